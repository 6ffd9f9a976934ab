// How a game stands or ended, in words.

import { isolated, listed, seatNames } from "../ui/words.js";

/** Who won. `end` is a frame or a line of the tree. */
export function resultText({ players, sides }, end) {
  const winning = sides.filter((side) => side.some((seat) => end.winners.includes(seat)));
  const names = seatNames(players, end.winners);
  if (winning.length > 1)
    return winning.length === sides.length ? "A draw" : `${names} tie for the win`;
  if (winning.length) return `${names} ${end.winners.length === 1 ? "wins" : "win"}`;
  const rival = end.score_sheet?.find((column) => column.seat === null);
  const isAhead = rival && !end.ending && rival.total > Math.max(...end.scores);
  return isAhead ? `${rival.name} wins` : "Game over";
}

/** Why a game ended early, if it did. */
export function endingText({ players }, { ending }) {
  if (!ending) return null;
  if (ending.seat !== null) return `${isolated(players[ending.seat])} resigned.`;
  return `The host ended the game: ${ending.reason}.`;
}

/** Each side's score, such as "12 – 9". */
export function scoreText({ sides }, scores) {
  return sides.map(([seat]) => scores[seat]).join(" – ");
}

/** What a frame is waiting for. `isAwaited` says that it waits for the viewer. */
export function standingText({ timeline, frame, bots }, isAwaited) {
  const name = (seat) => isolated(timeline.players[seat]) + (bots[seat] ? " (bot)" : "");
  if (frame.is_over) return resultText(timeline, frame);
  if (frame.dealing) return `${isAwaited ? "Deal" : "Waiting for a deal"}: ${frame.dealing}`;
  if (isAwaited) return `Your move, ${isolated(timeline.players[timeline.seat])}`;
  return `${listed(frame.to_act.map(name))} to move`;
}
