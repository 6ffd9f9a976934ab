// The scores over time. Lines differ in their dashes and labels as well as in colour.

import { fill, svg, whenChanged } from "../ui/dom.js";
import { seatClass } from "../ui/widgets.js";
import { initial } from "../ui/words.js";
import { firstDifference } from "./steps.js";

const CHART = { width: 300, height: 96, left: 28, right: 280, top: 9, bottom: 87, label: 16 };

export function chartView({ playback, comparison, seek }) {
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
  const longest = () => Math.max(1, playback.last, (comparison.steps?.length ?? 0) - 1);
  const across = (ply) => CHART.left + ((CHART.right - CHART.left) * ply) / longest();

  function scrub(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x } = point.matrixTransform(chart.getScreenCTM().inverse());
    seek(Math.round(((x - CHART.left) / (CHART.right - CHART.left)) * longest()));
  }

  const showPlot = whenChanged((timeline, others) =>
    fill(plot, plotScores(timeline, others, across)),
  );
  function show() {
    showPlot(playback.timeline, comparison.steps);
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(playback.frame.ply));
  }
  playback.watch(show);
  comparison.watch(show);
  return chart;
}

/** The seats' scores, and then those of any rival whom the rules play. */
function allScores(step) {
  return [...step.scores, ...Object.values(step.rivals)];
}

/** `others` are the steps of a line to compare with, drawn faintly from where it leaves this one. */
function plotScores({ steps, players }, others, across) {
  const all = [...steps, ...(others ?? [])].flatMap(allScores);
  const low = all.reduce((least, score) => Math.min(least, score), 0);
  const high = all.reduce((most, score) => Math.max(most, score), 1);
  const up = (score) => CHART.bottom - ((CHART.bottom - CHART.top) * (score - low)) / (high - low);
  const rules = [...new Set([low, Math.round((low + high) / 2), high])].map((score) => [
    svg("path", { class: "rule", d: `M${CHART.left} ${up(score)}H${CHART.right}` }),
    svg("text", { class: "tick", x: CHART.left - 5, y: up(score) }, score),
  ]);

  function trace(part, column) {
    const heights = part.map((step) => up(allScores(step)[column] ?? 0).toFixed(1));
    const turns = part.flatMap(({ ply }, index) =>
      index && heights[index] !== heights[index - 1]
        ? `H${across(ply).toFixed(1)}V${heights[index]}`
        : [],
    );
    const d = `M${across(part[0].ply)} ${heights[0]}${turns.join("")}H${across(part.at(-1).ply)}`;
    return svg("path", { d });
  }

  const fork = others && Math.max(0, firstDifference(steps, others) - 1);
  const finals = allScores(steps.at(-1));
  const names = [...players, ...Object.keys(steps.at(-1).rivals)];
  const labelHeights = spreadLabels(finals.map(up));
  const lines = finals.map((_, column) => {
    const seat = column < steps[0].scores.length ? column : null;
    const [x, y] = [CHART.right + 11, labelHeights[column]];
    const label = [
      svg("circle", { cx: x, cy: y, r: CHART.label / 2 }),
      svg("text", { x, y }, initial(names[column])),
    ];
    return [
      others &&
        svg("g", { class: `compared ${seatClass(seat)}` }, trace(others.slice(fork), column)),
      svg("g", { class: `series ${seatClass(seat)}` }, trace(steps, column), label),
    ];
  });
  return [rules, lines];
}

/** Heights for the lines' labels, moved apart where the lines end close together. */
function spreadLabels(ends) {
  const order = [...ends.keys()].sort((one, other) => ends[one] - ends[other]);
  const heights = [];
  let above = -Infinity;
  order.forEach((column, rank) => {
    const lowest = CHART.bottom - (order.length - 1 - rank) * CHART.label;
    above = heights[column] = Math.min(lowest, Math.max(ends[column], above + CHART.label));
  });
  return heights;
}
