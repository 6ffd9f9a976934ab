// For small screens: the hand and the tapped piece, copied out of the drawing at a readable size.

import { fill, html, whenChanged } from "../ui/dom.js";
import { button, hintText } from "../ui/widgets.js";
import { enlarged, spotName, titleOf } from "./pieces.js";

/** Beside its words, a tapped piece's picture is left out if it would be larger than this. */
const TAPPED_PICTURE = { width: 150, height: 150 };

/** A piece can be measured only on the screen, so `show` runs again when `node` comes into sight. */
function showWhenVisible(node, board, show) {
  const showIfVisible = () => node.offsetWidth > 0 && show();
  new ResizeObserver(() => requestAnimationFrame(showIfVisible)).observe(node);
  board.watch(showIfVisible);
}

function markPieces(node, selection) {
  const { candidates, chosenSpots } = selection;
  const usable = new Set(candidates.flatMap((choice) => choice.spots));
  for (const piece of node.querySelectorAll("[data-piece]")) {
    piece.setAttribute("aria-pressed", chosenSpots.has(piece.dataset.piece));
    piece.classList.toggle("usable", usable.has(piece.dataset.piece));
  }
}

function pieceButton(piece, content, selection) {
  const { spot } = piece.dataset;
  const pick = (event) => spot && selection.click([spot], event.detail > 1);
  return button(content, pick, { "data-piece": spot, title: spotName(piece) });
}

export function handView(board, selection) {
  const node = html("div", { class: "hand", role: "group", "aria-label": "Hand" });
  const show = whenChanged((drawing) => {
    fill(
      node,
      board.hand.map((piece) => pieceButton(piece, enlarged(piece, drawing), selection)),
    );
    markPieces(node, selection);
  });
  showWhenVisible(node, board, () => show(board.drawing));
  const keepInSight = whenChanged((chosen) => {
    if (!chosen) return;
    const rightmost = chosen.offsetLeft + chosen.offsetWidth + 12 - node.clientWidth;
    node.scrollLeft = Math.max(rightmost, Math.min(node.scrollLeft, chosen.offsetLeft - 12));
  });
  selection.watch(() => {
    markPieces(node, selection);
    keepInSight(node.querySelector('[aria-pressed="true"]'));
  });
  return node;
}

export function tappedView(board, selection) {
  const node = html("div", { class: "tapped", "aria-live": "polite" });
  const show = whenChanged((piece, isCut) => {
    const advice = `Tap anything on the table to read it.${isCut ? " Swipe it to see the rest." : ""}`;
    if (!piece) return fill(node, hintText(advice));
    const picture = enlarged(piece, board.drawing);
    const fits = ["width", "height"].every(
      (side) => picture[side].baseVal.value <= TAPPED_PICTURE[side],
    );
    const content = [fits && picture, html("span", {}, titleOf(piece))];
    const isUsable = selection.isUsable(piece.dataset.spot);
    fill(node, isUsable ? pieceButton(piece, content, selection) : html("p", {}, content));
    markPieces(node, selection);
  });
  showWhenVisible(node, board, () => show(board.tapped, board.isCut));
  selection.watch(() => markPieces(node, selection));
  return node;
}
