// The host's notes on moves.

import { OPENING_EVENT, dealsOf, moveOf, playedText, successorOf } from "../game/steps.js";
import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, hintText } from "../ui/widgets.js";

/** By game and origin, what has been typed and not saved. It outlasts the dialog and the screen. */
const noteDrafts = new Map();
addEventListener("beforeunload", (event) => noteDrafts.size > 0 && event.preventDefault());

export function noteAction({ playback, commands, remote, address }) {
  function entry(event, saved) {
    const key = `${remote.table.id} ${event.origin}`;
    const keep = () =>
      box.value.trim() === saved ? noteDrafts.delete(key) : noteDrafts.set(key, box.value);
    const attributes = { rows: 4, dir: "auto", autofocus: true, input: keep };
    const box = html("textarea", attributes, noteDrafts.get(key) ?? saved);
    async function save() {
      if (!noteDrafts.has(key)) return;
      const { id } = successorOf(event, playback.timeline.steps) ?? event;
      await commands.send("PUT", "notes", { event: id, text: box.value.trim() || null });
      noteDrafts.delete(key);
    }
    return { save, node: field(playedText(event), box, noteDrafts.has(key) && "Not saved yet.") };
  }

  function edit() {
    const { step, timeline } = playback;
    const noteOn = ({ id }) => timeline.notes.find((note) => note.event === id)?.text ?? "";
    const opening = { id: OPENING_EVENT, origin: OPENING_EVENT, label: "The start of the game" };
    const events = [moveOf(step) ?? opening, ...dealsOf(step).filter(noteOn)];
    const entries = events.map((event) => entry(event, noteOn(event)));
    async function submit() {
      for (const { save } of entries) await save();
    }
    openForm(
      step.ply ? `Note on move ${step.ply}` : "Note on the start",
      "Save",
      submit,
      entries.map(({ node }) => node),
      hintText("Players and spectators see notes once the game is over. An empty note is erased."),
    );
  }
  const isOffered = () => remote.isHost && !address.event;
  return { icon: "note", label: "Note on this move", isOffered, run: edit };
}
