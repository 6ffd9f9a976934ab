// How a game stands or ended, in words.

import { isolated, listed, seatNames } from "../ui/words.js";
import { moveOf, playedText } from "./steps.js";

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

/** How a seat left the game, from a forfeit or an ending. */
export function leavingText(players, { seat, reason }) {
  return `${isolated(players[seat])} ${reason === "timeout" ? "ran out of time" : "resigned"}`;
}

/** Sentences on what the table does not show: who left, why it ended, and a choice that waits. */
export function remarks({ timeline, head, source }, isAwaited) {
  const canUndo = timeline.can_undo && !source.isInCharge;
  const { players, steps, seat } = timeline;
  const { ending, forfeits = [] } = head;
  const leavers = forfeits.filter((one) => one.seat !== ending?.seat);
  const own = steps.map(moveOf).findLast((move) => move?.seat === seat);
  const isWaiting = own && canUndo && !isAwaited && !head.is_over && !head.dealing;
  return [
    ...leavers.map((one) => `${leavingText(players, one)}${head.is_over ? "" : ", and is out"}.`),
    ending?.seat != null && `${leavingText(players, ending)}.`,
    ending?.seat === null && `The host ended the game: ${ending.reason}.`,
    head.reopened && "This game was reopened after its secrets had been shown.",
    isWaiting && `You played “${playedText(own)}”, and can still undo it.`,
  ].filter(Boolean);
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
