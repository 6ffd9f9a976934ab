// Ending a game early: a seat resigns, or the host calls it off.

import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, hintText, paragraph } from "../ui/widgets.js";
import { isolated, seatNames } from "../ui/words.js";

export function isOut({ timeline, head }, seat) {
  const side = timeline.sides.find((one) => one.includes(seat));
  return head.forfeits.some((forfeit) => side.includes(forfeit.seat));
}

/** Whether this person acts for a seat that is still in a game that goes on. */
export function isPlaying(playback, remote) {
  return remote.isSeated && !playback.head.is_over && !isOut(playback, remote.seat);
}

export function endingActions({ playback, commands, remote, address }) {
  const isGoingOn = () => !playback.head.is_over && !address.event;

  function resign() {
    const { players, sides } = playback.timeline;
    const { seat } = remote;
    const others = sides.filter((side) => !side.includes(seat) && !isOut(playback, side[0]));
    const winners = others.length ? `, and ${seatNames(players, others[0])} will have won` : "";
    const outcome =
      others.length > 1
        ? "You are out, and the others play on. Your moves are made for you, and you may watch"
        : `The game ends now${winners}`;
    openForm(
      `Resign as ${isolated(players[seat])}?`,
      "Resign",
      () => commands.send("POST", "resign", {}, { seat }),
      paragraph(`${outcome}. Only the host can undo this.`),
    );
  }

  function end() {
    const { timeline } = playback;
    const write = commands.dialogWriter();
    const boxes = timeline.sides.map(() => html("input", { type: "checkbox" }));
    const reason = html("input", { value: "abandoned", required: true });
    function submit() {
      const winners = timeline.sides.filter((_, side) => boxes[side].checked).flat();
      return write("end", { winners, reason: reason.value.trim() });
    }
    openForm(
      "End the game now?",
      "End the game",
      submit,
      hintText("The scores stay as they are, and everyone may then see every secret."),
      timeline.sides.map((side, index) =>
        field(`Won by ${seatNames(timeline.players, side)}`, boxes[index]),
      ),
      field("Reason", reason, "One word, such as abandoned or agreed."),
    );
  }

  return [
    {
      icon: "flag",
      label: "Resign",
      isOffered: () => isGoingOn() && isPlaying(playback, remote),
      run: resign,
    },
    {
      icon: "flag",
      label: "End the game",
      isOffered: () => isGoingOn() && remote.isHost,
      run: end,
    },
  ];
}
