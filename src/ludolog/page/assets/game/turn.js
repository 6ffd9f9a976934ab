// The card that says whose turn it is, or that the past or an undone line is being shown.

import { addressUrl } from "../ui/address.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { handView } from "./close-ups.js";
import { remarks, standingText } from "./outcome.js";
import { scoreSheet } from "./scores.js";

export function turnView({ playback, selection, board, address, seek }, controls, clocks) {
  const headline = html("h2", { "aria-live": "polite" });
  const detail = html("p", { class: "detail" });
  const question = html("p", { class: "question" });
  const sheet = html("div", { class: "final" });
  const toLatest = button("To the latest move", () => seek(Infinity), { class: "quiet" });
  const href = addressUrl({ ...address, event: null, at: null });
  const exit = address.event
    ? html("a", { class: "quiet", href }, "To the game as it is")
    : toLatest;
  const node = html(
    "section",
    { class: "card turn" },
    html("header", {}, headline, exit),
    clocks,
    detail,
    question,
    sheet,
    handView(board, selection),
    controls,
  );

  function words(isAwaited) {
    const { timeline, frame, isPast, last } = playback;
    const standing = standingText(playback, isAwaited);
    const point = `move ${frame.ply} of ${last}`;
    if (address.event) {
      return [
        `Undone line, ${point}`,
        `This line is no longer part of ${timeline.branch}. At this point: ${standing}.`,
      ];
    }
    if (isPast) return [`Looking back at ${point}`, `At this point: ${standing}.`];
    return [standing, remarks(playback, isAwaited).join(" ")];
  }

  const showHeadline = whenChanged((text) => fill(headline, text));
  const showSheet = whenChanged((frame) => fill(sheet, frame.is_over && scoreSheet(playback)));
  function show() {
    const { frame, head, timeline, isPast } = playback;
    const isAwaited = selection.choices.length > 0;
    const [first, second] = words(isAwaited);
    showHeadline(first);
    fill(detail, second);
    fill(question, !frame.is_over && !frame.dealing && board.question);
    showSheet(frame);
    toLatest.hidden = !isPast;
    node.classList.toggle("awaited", isAwaited);
    for (const one of [node, board.pane]) one.classList.toggle("past", isPast || !!address.event);
    const isWanted = head.choices.length > 0 || head.takeback?.waiting.includes(timeline.seat);
    document.title = `${isWanted ? "● " : ""}${timeline.game} · ${timeline.title}`;
  }
  playback.watch(show);
  selection.watch(show);
  return node;
}
