// Reading the steps of a timeline. A step is a move and the deals that follow it.

/** The id of a game's creation, which holds the note on the opening. */
export const OPENING_EVENT = 1;

/** A step's move. The opening has none. */
export function moveOf(step) {
  return step.ply ? step.events[0] : null;
}

export function dealsOf(step) {
  return step.events.filter((event) => event.seat === "dealer");
}

export function eventsOf(steps) {
  return steps.flatMap((step) => step.events);
}

/** The ply that holds an event, or -1 if it is not on this line. `key` is "id" or "origin". */
export function plyOf(steps, id, key = "id") {
  if (id === OPENING_EVENT) return 0;
  return steps.findIndex((step) => step.events.some((event) => event[key] === id));
}

/** What names a step for good: a correction of an earlier move changes its id, but not this. */
export function originOf(step) {
  return moveOf(step)?.origin ?? OPENING_EVENT;
}

/** An event as it now stands on a line, after any correction before it. */
export function successorOf(event, steps) {
  return eventsOf(steps).find((one) => one.origin === event.origin);
}

export function happeningsOf(step) {
  return step.events.flatMap((event) => event.happenings ?? []);
}

/** The first ply at which two lines differ, or the shorter one's length. */
export function firstDifference(steps, others) {
  const ply = steps.findIndex((step, index) => step.event !== others[index]?.event);
  return ply < 0 ? steps.length : ply;
}

export function notesOn({ notes }, step) {
  return notes.filter((note) => note.ply === step.ply && plyOf([step], note.event) === 0);
}

/** A label's words, and the warning that may end it. */
export function splitLabel(label) {
  const at = label.indexOf("Warning: ");
  return at < 0 ? [label, null] : [label.slice(0, at).trim(), label.slice(at)];
}

/** What was played, without the warning that was meant for before. */
export function playedText(event) {
  return splitLabel(event.label)[0];
}
