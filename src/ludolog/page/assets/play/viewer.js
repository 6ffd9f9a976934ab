// Who this person is, and whose view of the game they have.

import { goTo } from "../ui/address.js";
import { openMenu } from "../ui/dialogs.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { isolated } from "../ui/words.js";
import { askForBots } from "./branches.js";

export function roleView({ playback, remote }) {
  const { me, isHost } = remote;
  const node = html("span");
  playback.watch(() => {
    const { players, seat, reveal } = playback.timeline;
    const own = isHost ? "Host" : me.role === "seat" ? players[me.seat] : "Spectator";
    const other = reveal
      ? ", all secrets"
      : seat === me.seat
        ? ""
        : ` as ${isolated(players[seat])}`;
    fill(node, own + other);
  });
  return node;
}

export function viewerAction({ playback, remote, address }) {
  const { me } = remote;
  function choose() {
    const { players } = playback.timeline;
    const viewers = [
      [null, me.role === "seat" ? players[me.seat] : "A spectator"],
      ...players.map((name, seat) => [String(seat), name]).filter((_, seat) => seat !== me.seat),
      ...(remote.isInCharge ? [["turn", "Whoever is to move"]] : []),
      ["all", "All secrets shown"],
    ];
    const item = ([as, label]) => ({
      label,
      isCurrent: as === (address.as ?? null),
      run: () => goTo({ ...address, as, at: playback.at }),
    });
    openMenu("View as", viewers.map(item));
  }
  return {
    icon: "eye",
    label: "View as",
    bar: "wide",
    isOffered: () => remote.table.open,
    run: choose,
  };
}

/** Whoever runs a branch may play for any seat that is to move, or hand a side branch to bots. */
export function seatOffersView({ playback, remote, address }) {
  const offers = html("div", { class: "choices" });
  const offer = (label, as) => button(label, () => goTo({ ...address, as, at: null }));
  const show = whenChanged((head, at) => {
    const isIdle = at === null && !address.event && !head.choices.length;
    const people = isIdle ? remote.people(head.to_act) : [];
    fill(
      offers,
      people.map((seat) => offer(`Play as ${playback.timeline.players[seat]}`, seat)),
      people.length > 0 && offer("Play every seat", "turn"),
      people.length > 0 && address.branch && button("Hand it to a bot", () => askForBots(playback)),
    );
  });
  playback.watch(() => show(playback.head, playback.at, playback.bots));
  return offers;
}
