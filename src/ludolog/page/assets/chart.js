// The scores now, and over time. Lines differ in their dashes and labels as well as in colour.

import { fill, html, svg, whenChanged } from "./dom.js";
import { card, playerName, seatBadge, seatClass } from "./widgets.js";

const CHART = { width: 340, height: 96, left: 26, right: 322, top: 8, bottom: 88, label: 13 };

export function scoresView(playback, seek) {
  const legend = html("ul", { class: "players" });
  const plot = svg("g");
  const cursor = svg("line", { class: "cursor", y1: CHART.top - 4, y2: CHART.bottom + 4 });
  const chart = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${CHART.width} ${CHART.height}`,
      role: "img",
      "aria-label": "Scores over time",
      click: scrub,
      pointermove: (event) => event.buttons === 1 && event.pointerType === "mouse" && scrub(event),
    },
    plot,
    cursor,
  );
  const across = (ply) => CHART.left + ((CHART.right - CHART.left) * ply) / (playback.last || 1);

  function scrub(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x } = point.matrixTransform(chart.getScreenCTM().inverse());
    seek(Math.round(((x - CHART.left) / (CHART.right - CHART.left)) * playback.last));
  }

  const showPlot = whenChanged((steps) => fill(plot, plotScores(steps, across)));
  const showLegend = whenChanged((frame, players) => {
    const entry = (name, seat) => {
      const mark = frame.winners.includes(seat) ? "★" : frame.to_act.includes(seat) ? "◂" : "";
      const title = frame.is_over ? "Winner" : "To move";
      const score = html("b", { class: "score" }, frame.scores[seat]);
      return html("li", {}, seatBadge(seat), playerName(name), html("i", { title }, mark), score);
    };
    fill(legend, players.map(entry));
  });
  playback.watch(() => {
    showPlot(playback.timeline.steps);
    showLegend(playback.frame, playback.timeline.players);
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(playback.ply));
  });
  return card("scores", "Scores", legend, chart);
}

function plotScores(steps, across) {
  const all = steps.flatMap((step) => step.scores);
  const low = all.reduce((least, score) => Math.min(least, score), 0);
  const high = all.reduce((most, score) => Math.max(most, score), 1);
  const up = (score) => CHART.bottom - ((CHART.bottom - CHART.top) * (score - low)) / (high - low);
  const rules = [...new Set([low, Math.round((low + high) / 2), high])].map((score) => [
    svg("path", { class: "rule", d: `M${CHART.left} ${up(score)}H${CHART.right}` }),
    svg("text", { class: "tick", x: CHART.left - 5, y: up(score) }, score),
  ]);
  const finals = steps.at(-1).scores;
  const heights = spreadLabels(finals.map(up));
  const lines = finals.map((_, seat) => {
    const turns = steps
      .filter((step, ply) => ply && step.scores[seat] !== steps[ply - 1].scores[seat])
      .map((step) => `H${across(step.ply).toFixed(1)}V${up(step.scores[seat]).toFixed(1)}`);
    const d = `M${CHART.left} ${up(steps[0].scores[seat])}${turns.join("")}H${CHART.right}`;
    const [x, y] = [CHART.right + 10, heights[seat]];
    const label = [
      svg("circle", { cx: x, cy: y, r: CHART.label / 2 }),
      svg("text", { x, y }, seat),
    ];
    return svg("g", { class: `series ${seatClass(seat)}` }, svg("path", { d }), label);
  });
  return [rules, lines];
}

/** Heights for the lines' labels, moved apart where the lines end close together. */
function spreadLabels(ends) {
  const order = [...ends.keys()].sort((one, other) => ends[one] - ends[other]);
  const heights = [];
  let above = -Infinity;
  order.forEach((seat, rank) => {
    const lowest = CHART.bottom - (order.length - 1 - rank) * CHART.label;
    above = heights[seat] = Math.min(lowest, Math.max(ends[seat], above + CHART.label));
  });
  return heights;
}
