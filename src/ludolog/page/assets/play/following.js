// Keeping a live game's screen current.

import { waitToRetry } from "../net/retry.js";
import { followStream } from "../net/stream.js";
import { reloadScreen } from "../ui/address.js";
import { isSameData } from "../ui/dom.js";
import { BRANCH_DELETED } from "./remote-game.js";

/** Spectators may be many, and have nothing to answer. */
const POLL_MILLISECONDS = { host: 3000, seat: 3000, spectator: 15_000 };

export const GAME_DELETED = {
  heading: "This game was deleted",
  message: "The host has erased it, with all its moves.",
};
const STREAM_ENDINGS = {
  "no-such-game": GAME_DELETED,
  "no-such-branch": BRANCH_DELETED,
  "bad-token": {
    heading: "This link was replaced",
    message: "The host has made a new link in its place. Ask them for it.",
  },
};

export function keepCurrent(playback) {
  const remote = playback.source;
  const { api, path, address } = remote;

  async function rebuild(error) {
    await remote.deletion?.catch(() => {});
    if (api.signal.aborted) return;
    // A stream with no token also ends as "no such game" when the game is made private.
    const isCertain = error?.isEnd && (address.token ?? address.watch);
    reloadScreen(isCertain ? STREAM_ENDINGS[error.code] : null);
  }

  function onChange({ kind, revision, branch }) {
    if (kind === "delete") return; // the stream's end follows, and says what was deleted
    if (branch) remote.branch = branch;
    // After a redo, the undone line that is being shown may be back in play.
    if (address.event && kind === "redo") rebuild();
    else playback.refresh(revision);
  }
  let connections = 0;
  async function onConnect() {
    if (!connections++ || document.hidden || address.event) return;
    const isLost = await remote.forgetIfLost(playback.timeline.steps).catch(() => false);
    if (isLost) playback.refresh();
  }
  const query = () => ({ branch: remote.branch, since: playback.head.revision });
  followStream(api, `${path}/stream`, query, onChange, onConnect).catch(rebuild);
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
      const branches = table.open && remote.showsLines ? await api.get(`${path}/branches`) : null;
      const others = branches?.filter((one) => one.name !== remote.branch) ?? null;
      if (!isSameData([table, others], [remote.table, knownBranches])) await playback.refresh();
      knownBranches = others;
    } catch (error) {
      // The stream warns of a lost connection, and it alone knows why a game is out of reach.
      if (error.isFinal !== false && error.status !== 404 && error.status !== 401) throw error;
    }
  }
}
