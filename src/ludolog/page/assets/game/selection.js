// Narrowing the legal moves by the spots that a player clicks.

import { Watched } from "../ui/dom.js";
import { splitLabel } from "./steps.js";

/** With this few moves left the first is selected, so that its preview shows at once. */
const FEW_MOVES = 8;

/** A move is played at once unless it cannot be undone, or has a warning to read first. */
export function needsConfirming(choice) {
  return choice.is_final || splitLabel(choice.label)[1] !== null;
}

export class MoveSelection extends Watched {
  choices = [];
  /** The spots clicked so far. */
  picked = [];
  selected = null;
  /** Whether the player has chosen anything since these moves were offered. */
  isTouched = false;
  /** The move under the pointer, whose preview shows in place of the selected one's. */
  hovered = null;
  /** The moves that the panel lists, which `step` goes through. */
  listed = [];
  /** Whoever can act on clicks: {isBusy(), play(choice), explain(spots)}. A replay has nobody. */
  player = null;
  /** Whether the picked spots include the piece that a move begins with. */
  #hasBegun = false;

  get candidates() {
    return this.#matching(this.picked);
  }

  /** The remaining moves that no further click could single out. */
  get complete() {
    return this.#complete(this.picked);
  }

  /** The spots that come next in the remaining moves. */
  get next() {
    const unsettled = this.#unsettled(this.picked);
    return new Set(this.candidates.flatMap((choice) => unsettled(choice).slice(0, 1)));
  }

  /** The spots clicked, and those of the selected move. */
  get chosenSpots() {
    return new Set([...this.picked, ...(this.selected?.spots ?? [])]);
  }

  /** What to write on each spot that would complete a move, such as the cost of a walk. */
  get badges() {
    const isOneAway = ({ spots, badge }) =>
      badge && this.picked.length > 0 && spots.slice(0, -1).every((s) => this.picked.includes(s));
    return new Map(this.candidates.filter(isOneAway).map((one) => [one.spots.at(-1), one.badge]));
  }

  /** Offer these moves. Unless `afresh`, a half-made choice survives if they are the same. */
  offer(choices, afresh) {
    const texts = (moves) => moves.map((move) => move.text).join("\n");
    const isSame = !afresh && texts(choices) === texts(this.choices);
    const index = this.choices.indexOf(this.selected);
    this.choices = choices;
    this.isTouched = false;
    if (isSame) this.#show(choices[index] ?? null);
    else this.clear();
  }

  /** The only move there is, or else `end`, waits beside Confirm until another is chosen. */
  clear() {
    const { choices } = this;
    const end = choices.find((one) => one.text === "end" && !splitLabel(one.label)[1]);
    this.picked = [];
    this.#hasBegun = false;
    this.#show(choices.length === 1 ? choices[0] : (end ?? null));
  }

  /**
   * Of the spots under the pointer, topmost first, the one that a click means: if possible, one
   * that narrows. But a piece that begins a move of its own is not taken for the space under it.
   */
  clickedSpot(spots) {
    if (this.picked.length && this.#begins(spots[0])) return spots[0];
    const open = new Set(this.candidates.flatMap(this.#unsettled(this.picked)));
    return spots.find((spot) => open.has(spot)) ?? spots.find((spot) => this.isUsable(spot));
  }

  isUsable(spot) {
    return this.choices.some((choice) => choice.spots.includes(spot));
  }

  /**
   * A click on the spots under the pointer. It plays the one move that an outlined spot leaves, or
   * the move that the pointer has been showing on its last spot. The second click of a double click
   * never plays, and never drops what the first one picked.
   */
  click(spots, isRepeat = false) {
    if (!spots.length || !this.choices.length || this.player?.isBusy()) return;
    const spot = this.clickedSpot(spots);
    const isDropped = this.picked.includes(spot);
    if (isRepeat && (!spot || isDropped)) return;
    if (this.#isRefused(spots)) return this.#refuse(spots);
    const [fits, shown] = [this.#fits(spot), this.hovered];
    const isOutlined = fits && spots.some((one) => this.next.has(one));
    const begins = spots.some((one) => this.#begins(one));
    this.#hasBegun = !isDropped && (begins || (fits && this.#hasBegun));
    this.#pickAll(this.#after(spot));
    const wasShown = shown && shown === this.selected && shown.spots.at(-1) === spot;
    const isMeant = this.candidates.length === 1 ? isOutlined || wasShown : wasShown && shown.badge;
    if (isMeant && !isDropped && !isRepeat) this.take(this.selected);
  }

  /** Once a move is begun, a spot must go on with it or begin another. */
  #isRefused(spots) {
    const spot = this.clickedSpot(spots);
    return !spot || (this.#hasBegun && !this.#fits(spot) && !spots.some((s) => this.#begins(s)));
  }

  #fits(spot) {
    return this.#matching([...this.picked, spot]).length > 0;
  }

  /** Select a move, and play it if it needs no confirming. */
  take(choice) {
    this.select(choice);
    if (!needsConfirming(choice)) this.player?.play(choice);
  }

  /** Nothing stays selected, so that Confirm cannot play what was chosen before. */
  #refuse(spots) {
    const clicked = [...spots, ...this.picked.toReversed()];
    if (this.candidates.length === 1) [this.picked, this.#hasBegun] = [[], false];
    this.select(null);
    this.player?.explain(clicked);
  }

  #begins(spot) {
    return this.choices.some((choice) => spot && choice.spots[0] === spot);
  }

  /** The move that a click on these spots would select. */
  wouldSelect(spots) {
    const spot = this.clickedSpot(spots);
    const isNew = !this.#isRefused(spots) && !this.picked.includes(spot);
    return isNew ? this.#likeliest(this.#after(spot)) : null;
  }

  select(choice) {
    if (choice && !this.candidates.includes(choice)) this.picked = [];
    this.isTouched = true;
    this.#show(choice);
  }

  hover(choice) {
    if (choice === this.hovered) return;
    this.hovered = choice;
    this.changed();
  }

  step(by) {
    const moves = this.listed;
    const index = moves.indexOf(this.selected);
    const next = index < 0 ? Math.min(by, 0) : index + by;
    if (moves.length) this.select(moves.at(next % moves.length));
  }

  /**
   * Turn the piece. Each rotation is one of the spots in the `hand`, so a clicked one gives way to
   * the next that fits the other clicks. If none was clicked, the remaining moves are the rotations.
   */
  rotate(hand) {
    const held = this.picked.find((spot) => hand.includes(spot));
    if (!held) return this.step(1);
    const others = this.picked.filter((spot) => spot !== held);
    const fitting = hand.filter((spot) => this.#matching([...others, spot]).length > 0);
    // Spots that every move of this rotation has, such as its card, tell the piece from another.
    const own = this.#settled([held]).filter((spot) => spot !== held && !others.includes(spot));
    const samePiece = fitting.filter((spot) => this.#matching([...others, ...own, spot]).length);
    const turns = samePiece.length > 1 ? samePiece : fitting;
    this.#pickAll([...others, turns[(turns.indexOf(held) + 1) % turns.length]]);
  }

  #pickAll(spots) {
    this.picked = spots;
    if (spots.length) this.select(this.#likeliest(spots));
    else this.clear();
  }

  #show(choice) {
    this.selected = choice;
    this.hovered = null;
    this.changed();
  }

  #matching(spots) {
    return this.choices.filter((choice) => spots.every((spot) => choice.spots.includes(spot)));
  }

  /** The spots that every move has after these clicks: a turned card settles the card too. */
  #settled(spots) {
    const left = spots.length ? this.#matching(spots) : [];
    return left[0]?.spots.filter((spot) => left.every((one) => one.spots.includes(spot))) ?? [];
  }

  #unsettled(spots) {
    const settled = this.#settled(spots);
    return (choice) => choice.spots.filter((spot) => !settled.includes(spot));
  }

  #complete(spots) {
    const unsettled = this.#unsettled(spots);
    return this.#matching(spots).filter((choice) => !unsettled(choice).length);
  }

  /** A second click drops a spot. A new one keeps as many of the others as can go with it. */
  #after(spot) {
    if (this.picked.includes(spot)) return this.picked.filter((other) => other !== spot);
    const kept = [];
    for (const other of this.picked) {
      if (this.#matching([...kept, other, spot]).length) kept.push(other);
    }
    return [...kept, spot];
  }

  #likeliest(spots) {
    const left = this.#matching(spots);
    const isShortcutTo = (one) => one.badge && spots.length === 1 && one.spots.at(-1) === spots[0];
    const exact = left.find(isShortcutTo) ?? this.#complete(spots)[0];
    if (exact || left.length > FEW_MOVES) return exact ?? null;
    // Moving a turned tile to another place should leave it turned.
    const shared = (choice) => choice.spots.filter((one) => this.selected?.spots.includes(one));
    return left.reduce((best, one) => (shared(one).length > shared(best).length ? one : best));
  }
}
