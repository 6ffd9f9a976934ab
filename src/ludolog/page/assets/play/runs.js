// What one click has played: a walk's steps, or a move and the forced steps after it.
// Undo and Redo take such a run whole.

import { playedText } from "../game/steps.js";

export class Runs {
  /** Each is {from, to, steps, forced}, where `from` and `to` are the events at its ends. */
  #runs = [];

  /** `before` and `after` are the game's head. A forced step joins the run that led to it. */
  add(choice, before, after, isForced) {
    this.#runs = this.#runs.filter(({ from }) => from !== before.event);
    if (choice.is_final) return;
    const last = isForced ? this.#endingAt(before) : null;
    const run = {
      from: last?.from ?? before.event,
      to: after.event,
      steps: (last?.steps ?? 0) + choice.moves.length,
      forced: isForced ? [...(last?.forced ?? []), playedText(choice)] : [],
    };
    this.#runs = [...this.#runs.filter((one) => one !== last), run];
  }

  /** The labels of the steps that took themselves on the way here. */
  forcedAt(head) {
    return this.#endingAt(head)?.forced ?? null;
  }

  stepsBefore(head) {
    return this.#endingAt(head)?.steps ?? 1;
  }

  stepsAfter(head) {
    return this.#runs.find(({ from }) => from === head.event)?.steps ?? 1;
  }

  #endingAt(head) {
    return this.#runs.find(({ to }) => to === head.event);
  }
}
