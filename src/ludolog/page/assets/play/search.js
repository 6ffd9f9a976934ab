// Finding a move or a piece by typing part of its words or its notation.

const naturalOrder = new Intl.Collator("en", { numeric: true });

export function byLabel(one, other) {
  return naturalOrder.compare(one.label, other.label);
}

/** Case, accents and apostrophes are ignored, and other punctuation parts words. */
function searchWords(text) {
  const plain = text.normalize("NFKD").replace(/[\p{M}'’‘`]/gu, "");
  return plain.toLowerCase().match(/-?\d+(?:,-?\d+)+|[\p{L}\p{N}]+/gu) ?? [];
}

/** From 0 for the very name, to 3 for a match anywhere in the words. It is -1 for no match. */
function matchRank(choice, typed) {
  const names = [choice.label.split(":")[0], choice.text.replace(/^deal /, "")].map(searchWords);
  const nameWords = names.flat();
  const everything = searchWords(`${choice.label} ${choice.text}`).join(" ");
  return [
    names.some((name) => name.join("") === typed.join("")),
    typed.every((word) => nameWords.includes(word)),
    typed.every((word) => nameWords.some((one) => one.startsWith(word))),
    typed.every((word) => everything.includes(word)),
  ].indexOf(true);
}

/** The choices that match, best first, and the best one if no other is as good. */
export function searchChoices(choices, text) {
  const typed = searchWords(text);
  if (!typed.length) return { found: choices, best: null };
  const ranked = choices
    .map((choice) => ({ choice, rank: matchRank(choice, typed) }))
    .filter(({ rank }) => rank >= 0)
    .sort((one, other) => one.rank - other.rank);
  const [first, second] = ranked;
  const best = first && first.rank !== second?.rank ? first.choice : null;
  return { found: ranked.map(({ choice }) => choice), best };
}
