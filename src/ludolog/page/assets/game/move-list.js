// The list of a line's moves, each of which can be clicked to look at it.

import { fill, html, whenChanged } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, card, scrollBox, seatBadge } from "../ui/widgets.js";
import { happeningsOf, moveOf, notesOn, playedText } from "./steps.js";

/** A longer game's list holds only the block of plies being looked at, and those beside it. */
const BLOCK = 400;

export function moveListView({ playback, seek }) {
  const list = html("ol");
  const box = scrollBox("Moves", list);

  function row(step) {
    const move = moveOf(step);
    const hasNote = notesOn(playback.timeline, step).length > 0;
    const content = [
      html("span", { class: "ply" }, step.ply),
      move && seatBadge(move.seat, playback.timeline.players[move.seat]),
      html("span", { class: "label" }, move ? playedText(move) : "Start"),
      hasNote &&
        html("span", { class: "noted", role: "img", "aria-label": "Has a note" }, icon("note")),
    ];
    const title = move && playedText(move);
    return html(
      "li",
      { "data-ply": step.ply },
      button(content, () => seek(step.ply), { tabindex: -1, title }),
      happeningsOf(step).map(({ text }) => html("p", { class: "happening" }, text)),
    );
  }

  const showRows = whenChanged(({ steps }, block) => {
    fill(list, steps.slice(Math.max(0, block - 1) * BLOCK, (block + 2) * BLOCK).map(row));
  });

  function keepInSight() {
    const current = list.querySelector("[aria-current]");
    const top = current.offsetTop;
    const margin = current.firstChild.offsetHeight;
    const lowest = top + current.offsetHeight + margin - box.clientHeight;
    box.scrollTop = Math.min(top, Math.max(lowest, Math.min(box.scrollTop, top - margin)));
  }

  const showCurrent = whenChanged((timeline, ply) => {
    showRows(timeline, Math.floor(ply / BLOCK));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.querySelector(`[data-ply="${ply}"]`).setAttribute("aria-current", "step");
    keepInSight();
  });
  playback.watch(() => showCurrent(playback.timeline, playback.frame.ply));
  new ResizeObserver(keepInSight).observe(box);
  return card("moves", "Moves", box);
}
