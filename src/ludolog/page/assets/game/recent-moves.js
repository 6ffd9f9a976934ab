// What has just happened: the others' moves since the viewer's last turn, or else the last move.

import { fill, html, whenChanged } from "../ui/dom.js";
import { card, hintText, playerName, scrollBox, seatBadge } from "../ui/widgets.js";
import { plural } from "../ui/words.js";
import { dealsOf, happeningsOf, moveOf, notesOn, playedText } from "./steps.js";

const MOST_RECENT_MOVES = 80;
/** More deals than this, as in a set-up, are folded away. */
const MOST_OPEN_DEALS = 8;

export function recentMovesView({ playback }) {
  const title = html("span");
  const body = scrollBox("Recent moves");

  const show = whenChanged((frame, timeline, isPast) => {
    const step = timeline.steps[frame.ply];
    const recent = isPast ? [] : recentSteps(timeline);
    const steps = recent.length ? recent : [step];
    const heading = timeline.seat === null ? "Last turn" : "Since your last turn";
    fill(
      title,
      !step.ply ? "The start" : isPast ? `Move ${step.ply}` : recent.length ? heading : "Last move",
    );
    const changes = frame.changes.map((sentence) => html("li", {}, sentence));
    fill(
      body,
      // Among many moves a scoring round would be missed, so what happened comes first.
      recent.length > 0 && [causeOf(timeline, recent), ...recent].map(happeningLines),
      steps.map((one, index) => stepLines(timeline, one, steps[index - 1])),
      !recent.length && happeningLines(step),
      changes.length > 0 && [
        steps.length > 1 && hintText("After the last move:"),
        html("ul", { class: "changes" }, changes),
      ],
    ).scrollTop = 0;
  });
  playback.watch(() => show(playback.frame, playback.timeline, playback.isPast));
  return card("recent", title, body);
}

/** For a seat, the steps since its own last move. For anyone else, the last mover's run of steps. */
function recentSteps({ steps, seat, players }) {
  if (players.length === 1) return [];
  const lastMover = moveOf(steps.at(-1))?.seat;
  const isOlder = (mover) => (seat === null ? mover !== lastMover : mover === seat);
  const start = steps.findLastIndex((step) => !step.ply || isOlder(moveOf(step).seat));
  return steps.slice(start + 1).slice(-MOST_RECENT_MOVES);
}

/** The step before the recent ones: a turn's last move often sets off what the others then do. */
function causeOf({ steps }, recent) {
  return steps[recent[0].ply - 1];
}

function happeningLines(step) {
  return happeningsOf(step).map(({ text }) => html("p", { class: "happening" }, text));
}

function stepLines(timeline, step, before) {
  const move = moveOf(step);
  const isNewMover = move && move.seat !== (before && moveOf(before).seat);
  const name = move && timeline.players[move.seat];
  const deals = dealsOf(step);
  const seen = deals.filter((deal) => deal.move !== null);
  const hidden = deals.length - seen.length;
  const dealLine = (text) => html("p", { class: "dealt" }, text);
  const seenLines = seen.map((deal) => dealLine(deal.label));
  return [
    isNewMover && html("p", { class: "row" }, seatBadge(move.seat, name), playerName(name)),
    move
      ? html("p", { class: "played" }, playedText(move))
      : hintText("No move has been made yet."),
    notesOn(timeline, step).map((note) => html("p", { class: "note", dir: "auto" }, note.text)),
    seen.length > MOST_OPEN_DEALS
      ? html("details", {}, html("summary", {}, `${seen.length} pieces dealt`), seenLines)
      : seenLines,
    hidden > 0 && dealLine(`${plural(hidden, "piece")} dealt face down`),
  ];
}
