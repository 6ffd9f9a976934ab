// What the others have changed on the table since the viewer's last turn.

import { parseDrawing } from "../ui/dom.js";
import { titleOf } from "./pieces.js";
import { moveOf } from "./steps.js";

/** The step before the others' moves. For a spectator, those are the last mover's. */
function stepBeforeOthers({ steps, seat }) {
  const lastMover = moveOf(steps.at(-1))?.seat;
  // A rival whom the rules play has no moves: it acts in the deals that follow one.
  if (Object.keys(steps.at(-1).rivals).length) return steps.at(-2);
  const isOlder = (mover) => (seat === null ? mover !== lastMover : mover === seat);
  return steps.findLast((step) => !step.ply || isOlder(moveOf(step)?.seat));
}

/** The pieces marked `data-watch` whose titles were not on the table then. The past has none. */
export async function changedPieces(playback, drawing) {
  const watched = [...drawing.querySelectorAll("[data-watch]")];
  const step = watched.length > 0 && !playback.isPast && stepBeforeOthers(playback.timeline);
  if (!step || step.ply === playback.frame.ply) return [];
  const earlier = parseDrawing((await playback.source.frame(step.event)).svg);
  const known = new Set([...earlier.querySelectorAll("[data-watch]")].map(titleOf));
  return watched.filter((piece) => !known.has(titleOf(piece)));
}
