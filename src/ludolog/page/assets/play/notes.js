// The host's notes on moves.

import { OPENING_EVENT, dealsOf, moveOf, playedText } from "../game/steps.js";
import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, hintText } from "../ui/widgets.js";

export function noteAction({ playback, commands, remote, address }) {
  function edit() {
    const { step, timeline } = playback;
    const noteOn = ({ id }) => timeline.notes.find((note) => note.event === id)?.text ?? "";
    const main = moveOf(step) ?? { id: OPENING_EVENT, label: "The start of the game" };
    const entries = [main, ...dealsOf(step).filter(noteOn)].map((event) => ({
      event,
      box: html("textarea", { rows: 4, dir: "auto", autofocus: true }, noteOn(event)),
    }));
    async function submit() {
      for (const { event, box } of entries) {
        const text = box.value.trim();
        if (text === noteOn(event)) continue;
        await commands.send("PUT", "notes", { event: event.id, text: text || null });
      }
    }
    openForm(
      step.ply ? `Note on move ${step.ply}` : "Note on the start",
      "Save",
      submit,
      entries.map(({ event, box }) => field(playedText(event), box)),
      hintText("Players and spectators see notes once the game is over. An empty note is erased."),
    );
  }
  const isOffered = () => remote.isHost && !address.event;
  return { icon: "note", label: "Note on this move", isOffered, run: edit };
}
