// Narrowing the legal moves by the spots that a player clicks.

/** With this few moves left the first is selected, so that its preview shows at once. */
const FEW_MOVES = 8;

export class MoveSelection {
  choices = [];
  /** The spots clicked so far. */
  picked = [];
  selected = null;
  /** The move under the pointer, whose preview shows in place of the selected one's. */
  hovered = null;
  /** The moves that the panel lists, which `step` goes through. */
  listed = [];
  #watchers = [];

  watch(watcher) {
    this.#watchers.push(watcher);
  }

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

  /** Offer these moves. A half-made choice survives if the moves are the same as before. */
  offer(choices) {
    const texts = (moves) => moves.map((move) => move.text).join("\n");
    const isSame = texts(choices) === texts(this.choices);
    const index = this.choices.indexOf(this.selected);
    this.choices = choices;
    if (isSame) this.select(choices[index] ?? null);
    else this.clear();
  }

  clear() {
    this.picked = [];
    this.select(this.choices.length === 1 ? this.choices[0] : null);
  }

  /** Of the spots under the pointer, the one that a click means: best, one that narrows. */
  clickedSpot(spots) {
    const open = new Set(this.candidates.flatMap(this.#unsettled(this.picked)));
    return (
      spots.find((spot) => open.has(spot)) ??
      spots.find((spot) => this.#matching([spot]).length > 0)
    );
  }

  pick(spot) {
    this.picked = this.#after(spot);
    if (this.picked.length) this.select(this.#likeliest(this.picked));
    else this.clear();
  }

  /** The move that a click on a spot would select. */
  wouldSelect(spot) {
    return this.picked.includes(spot) ? null : this.#likeliest(this.#after(spot));
  }

  select(choice) {
    this.selected = choice;
    this.hovered = null;
    this.#notifyWatchers();
  }

  hover(choice) {
    if (choice === this.hovered) return;
    this.hovered = choice;
    this.#notifyWatchers();
  }

  step(by) {
    const moves = this.listed;
    const index = moves.indexOf(this.selected);
    const next = index < 0 ? Math.min(by, 0) : index + by;
    if (moves.length) this.select(moves.at(next % moves.length));
  }

  #matching(spots) {
    return this.choices.filter((choice) => spots.every((spot) => choice.spots.includes(spot)));
  }

  /** A move's spots, less those that these clicks settle: a turned card settles the card too. */
  #unsettled(spots) {
    const left = spots.length ? this.#matching(spots) : [];
    const settled = left[0]?.spots.filter((spot) => left.every((one) => one.spots.includes(spot)));
    return (choice) => choice.spots.filter((spot) => !settled?.includes(spot));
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
    const [exact] = this.#complete(spots);
    if (exact || left.length > FEW_MOVES) return exact ?? null;
    // Moving a turned tile to another place should leave it turned.
    const shared = (choice) => choice.spots.filter((one) => this.selected?.spots.includes(one));
    return left.reduce((best, one) => (shared(one).length > shared(best).length ? one : best));
  }

  #notifyWatchers() {
    for (const watcher of this.#watchers) watcher();
  }
}
