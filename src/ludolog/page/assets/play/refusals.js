// The service's refusals are written for programs too. Here they are put in the players' words.

import { eventsOf, playedText } from "../game/steps.js";
import { isolated } from "../ui/words.js";

export function withNames(message, { players }) {
  return message.replace(/\bseat (\d+)\b/gi, (words, seat) =>
    players[seat] ? isolated(players[seat]) : words,
  );
}

/** The same error, with names for seats' numbers and labels for events' notation. */
export function inWords(error, timeline) {
  if (!error.code) return error;
  const labelled = (words, id) => {
    const event = eventsOf(timeline.steps).find((one) => one.id === Number(id));
    return event ? `“${playedText(event)}”` : words;
  };
  error.message =
    error.code === "stale-revision"
      ? "The game moved on before this arrived, so nothing was done."
      : withNames(error.message, timeline)
          .replace(/'[^']*' \(event (\d+)\)/g, labelled)
          .replace(/ \(Rule: [\w-]+\.\)| Moves: [^.]*\./g, "")
          .replace("Let the dealer deal again with redeal.", "Tick “Deal again” to go on.");
  return error;
}
