// The scores now: who plays, in which teams, and the sheet of points by category.

import { openDialog } from "../ui/dialogs.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { button, card, dataTable, playerName, scrollBox, seatBadge } from "../ui/widgets.js";
import { capitalised, seatNames } from "../ui/words.js";
import { chartView } from "./chart.js";
import { comparisonKey } from "./comparison.js";

export function scoresView(screen) {
  const { playback } = screen;
  const legend = html("ul", { class: "players" });
  const openSheet = () =>
    openDialog(`Score sheet at move ${playback.frame.ply}`, scoreSheet(playback));
  const sheetButton = button("Score sheet", openSheet, { class: "quiet corner" });

  const show = whenChanged((frame, { players, sides, steps }, bots) => {
    const seatEntries = players.map((name, seat) => {
      const partners = sides.find((side) => side.includes(seat)).filter((one) => one !== seat);
      const team = partners.length > 0 && `with ${seatNames(players, partners)}`;
      const tags = [team, bots[seat] && `${bots[seat]} bot`].filter(Boolean).join(", ");
      return playerEntry(seat, name, frame.scores[seat], tags, turnMark(frame, seat));
    });
    const rivals = Object.entries(steps[frame.ply].rivals);
    fill(
      legend,
      seatEntries,
      rivals.map(([name, score]) => playerEntry(null, name, score)),
    );
    sheetButton.hidden = sheetCategories(frame).length < 2;
  });
  playback.watch(() => show(playback.frame, playback.timeline, playback.bots));
  return card("scores", "Scores", sheetButton, legend, chartView(screen), comparisonKey(screen));
}

function turnMark(frame, seat) {
  const mark = (title, sign) => html("i", { title, role: "img", "aria-label": title }, sign);
  if (frame.winners.includes(seat)) return mark("Winner", "★");
  return frame.to_act.includes(seat) && mark("To move", "◂");
}

function playerEntry(seat, name, score, tags, mark) {
  const who = html("span", { class: "who" }, playerName(name), tags && html("small", {}, tags));
  return html("li", {}, seatBadge(seat, name), who, mark, html("b", { class: "score" }, score));
}

function sheetCategories(frame) {
  return [...new Set(frame.score_sheet?.flatMap((column) => Object.keys(column.points)))];
}

/** Partners who have the same points share a column. */
function sharedColumns(sheet, sides) {
  const columns = new Map();
  for (const column of sheet) {
    const side = sides.find((seats) => seats.includes(column.seat)) ?? column.name;
    const key = JSON.stringify([side, column.points]);
    columns.set(key, { ...column, names: [...(columns.get(key)?.names ?? []), column.name] });
  }
  return [...columns.values()];
}

/** The shown frame's points by category. Null if the game has only totals. */
export function scoreSheet({ frame, timeline }) {
  const categories = sheetCategories(frame);
  if (categories.length < 2) return null;
  const columns = sharedColumns(frame.score_sheet, timeline.sides);
  const heading = ({ names }) => html("span", { class: "heading" }, names.map(playerName));
  const pointsRow = (category) => [
    capitalised(category),
    ...columns.map((column) => column.points[category] ?? "–"),
  ];
  const rows = [
    ["Points", ...columns.map(heading)],
    ...categories.map(pointsRow),
    ["Total", ...columns.map((column) => column.total)],
  ];
  return scrollBox("Score sheet", dataTable("sheet", rows));
}
