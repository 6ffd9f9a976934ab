// Keeping a live game's screen current.

import { waitToRetry } from "../net/retry.js";
import { followStream } from "../net/stream.js";
import { redirectTo, reloadScreen } from "../ui/address.js";
import { isSameData } from "../ui/dom.js";

/** Spectators may be many, and have nothing to answer. */
const POLL_MILLISECONDS = { host: 3000, seat: 3000, spectator: 15_000 };

export function keepCurrent(playback) {
  const { api, path, address } = playback.source;
  const rebuild = () => api.signal.aborted || reloadScreen();

  function onChange({ game, branch, kind, revision }) {
    const isRenamed = (now, known) => now && now.normalize() !== known.normalize();
    if (isRenamed(game, address.game)) redirectTo({ ...address, game });
    else if (isRenamed(branch, address.branch ?? "main")) redirectTo({ ...address, branch });
    else if (address.event && kind === "redo")
      rebuild(); // the undone line may be back in play
    else playback.refresh(revision);
  }
  const since = () => playback.head.revision;
  followStream(api, `${path}/stream`, { branch: address.branch }, since, onChange).catch(rebuild);
  pollForTheRest(playback).catch(rebuild);
}

/** A branch's stream tells nothing of bots' seats or of the other branches. */
async function pollForTheRest(playback) {
  const remote = playback.source;
  const { api, path } = remote;
  let knownBranches = null;
  for (;;) {
    await waitToRetry(POLL_MILLISECONDS[remote.me.role]);
    api.signal.throwIfAborted();
    if (document.hidden) continue;
    try {
      const table = await remote.readTable();
      const branches = table.open ? await api.get(`${path}/branches`) : null;
      const others = branches?.filter((one) => one.name !== playback.timeline.branch) ?? null;
      if (!isSameData([table, others], [remote.table, knownBranches])) await playback.refresh();
      knownBranches = others;
    } catch (error) {
      // The stream warns of a lost connection, and it alone can tell a rename from a deletion.
      if (error.isFinal !== false && error.status !== 404) throw error;
    }
  }
}
