// Small helpers for sentences.

export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(words) {
  return new Intl.ListFormat("en-GB").format(words);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Players who gave no names would all have one letter, so each gets their number. */
export function initial(name) {
  const number = name.match(/^(?:Player|Seat) (\d)$/)?.[1];
  return number ?? new Intl.Segmenter().segment(name).containing(0)?.segment.toUpperCase() ?? "";
}

/** A user's text for use in a sentence, kept from reordering the words around it. */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

export function seatNames(players, seats) {
  return listed(seats.map((seat) => (seat === "dealer" ? "the dealer" : isolated(players[seat]))));
}

/** "move 8", or "moves 5 to 8". */
export function moveRange(first, last) {
  return first >= last ? `move ${last}` : `moves ${first} to ${last}`;
}
