// The game in words: who is to act, what the last move changed, and the list of moves.

import { fill, html, listed, whenChanged } from "./dom.js";
import { button, card, playerName, seatBadge } from "./widgets.js";

/** A longer game's list holds only the block of plies being looked at, and those beside it. */
const BLOCK = 400;

export function headlineText({ timeline, frame }, isAwaited) {
  const names = (seats) => listed(seats.map((seat) => `\u2068${timeline.players[seat]}\u2069`));
  if (frame.is_over) {
    const verb = frame.winners.length === 1 ? "wins" : "win";
    return frame.winners.length ? `${names(frame.winners)} ${verb}` : "Game over";
  }
  if (frame.pile !== null) return `${isAwaited ? "Deal" : "A deal is due"} from ${frame.pile}`;
  if (isAwaited) return `Your move, ${names([timeline.seat])}`;
  return `${names(frame.to_act)} to move`;
}

export function lastMoveView(playback) {
  const body = html("div", { class: "scroll", tabindex: 0 });
  const show = whenChanged((frame, step) => {
    const move = step?.events.find((event) => event.seat !== "dealer");
    const name = move && playerName(playback.timeline.players[move.seat]);
    fill(
      body,
      move
        ? html("p", { class: "row" }, seatBadge(move.seat), name, html("code", {}, move.text))
        : html("p", { class: "hint" }, "No move has been made yet."),
      html(
        "ul",
        {},
        frame.changes.map((sentence) => html("li", {}, sentence)),
      ),
    );
  });
  playback.watch(() => show(playback.frame, playback.timeline.steps[playback.frame.ply]));
  return card("last-move", "Last move", body);
}

export function moveListView(playback, seek) {
  const list = html("ol", { class: "scroll", tabindex: 0 });

  function row({ ply, events }) {
    const [move, ...deals] = ply ? events : [null, ...events];
    const dealt = deals.map((deal) => deal.text.replace(/^deal /, "")).join(", ");
    const content = [
      html("span", { class: "ply" }, ply),
      move ? [seatBadge(move.seat), html("code", {}, move.text)] : html("span", {}, "Start"),
      dealt && html("span", { class: "deals", title: dealt }, `deal ${dealt}`),
    ];
    return html(
      "li",
      { "data-ply": ply },
      button(content, () => seek(ply), { tabindex: -1 }),
    );
  }

  const showRows = whenChanged((steps, block) => {
    fill(list, steps.slice(Math.max(0, block - 1) * BLOCK, (block + 2) * BLOCK).map(row));
  });

  function keepInSight() {
    const current = list.querySelector("[aria-current]");
    const top = current.offsetTop;
    const lowest = top + 2 * current.offsetHeight - list.clientHeight;
    list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, top - current.offsetHeight));
  }

  const showCurrent = whenChanged((steps, ply) => {
    showRows(steps, Math.floor(ply / BLOCK));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.querySelector(`[data-ply="${ply}"]`).setAttribute("aria-current", "step");
    keepInSight();
  });
  playback.watch(() => showCurrent(playback.timeline.steps, playback.ply));
  new ResizeObserver(keepInSight).observe(list);
  return card("moves", "Moves", list);
}
