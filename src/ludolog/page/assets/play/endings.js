// Ending a game early: a seat resigns, or the host calls it off.

import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, hintText, paragraph } from "../ui/widgets.js";
import { isolated, seatNames } from "../ui/words.js";

export function endingActions({ playback, commands, remote, address }) {
  const isGoingOn = () => !playback.head.is_over && !address.event;

  function resign() {
    const { players, sides } = playback.timeline;
    const { seat } = remote;
    const winners = sides.find((side) => !side.includes(seat));
    const outcome = winners ? `, and ${seatNames(players, winners)} will have won` : "";
    openForm(
      `Resign as ${isolated(players[seat])}?`,
      "Resign",
      () => commands.send("POST", "resign", {}, { seat }),
      paragraph(`The game ends now${outcome}. Only the host can undo this.`),
    );
  }

  function end() {
    const { head, timeline } = playback;
    const boxes = timeline.sides.map(() => html("input", { type: "checkbox" }));
    const reason = html("input", { value: "timeout", required: true });
    function submit() {
      const winners = timeline.sides.filter((_, side) => boxes[side].checked).flat();
      return commands.write("end", { winners, reason: reason.value.trim() }, { head });
    }
    openForm(
      "End the game now?",
      "End the game",
      submit,
      hintText("The scores stay as they are, and everyone may then see every secret."),
      timeline.sides.map((side, index) =>
        field(`Won by ${seatNames(timeline.players, side)}`, boxes[index]),
      ),
      field("Reason", reason, "One word, such as timeout or abandoned."),
    );
  }

  return [
    {
      icon: "flag",
      label: "Resign",
      isOffered: () => isGoingOn() && remote.isSeated && playback.timeline.sides.length <= 2,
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
