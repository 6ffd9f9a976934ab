// The service's refusals are written for programs too. Here they are put in the players' words.

import { eventsOf, moveOf, playedText } from "../game/steps.js";
import { capitalised, isolated, seatNames } from "../ui/words.js";

export function withNames(message, { players }) {
  return message.replace(/\bseat (\d+)\b/gi, (words, seat) =>
    players[seat] ? isolated(players[seat]) : words,
  );
}

/** A move with its player, such as: Ann, “Dig at camp B1”. */
export function whoPlayed(players, event) {
  return `${capitalised(seatNames(players, [event.seat]))}, “${playedText(event)}”`;
}

export function movedOnText({ steps, players }) {
  const move = moveOf(steps.at(-1));
  const latest = move ? `Its latest move is ${move.ply}: ${whoPlayed(players, move)}. ` : "";
  return `The game has changed since you opened this. ${latest}Press again if you still want to.`;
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
