// The game's lines of play, with their results: named branches, and lines that were undone.

import { addressOfLine, addressUrl } from "../ui/address.js";
import { fill, html, svg, whenChanged } from "../ui/dom.js";
import { card, iconButton } from "../ui/widgets.js";
import { lineName } from "./comparison.js";
import { resultText, scoreText } from "./outcome.js";

const GRAPH = { width: 72, margin: 9, row: 44 };

export function treeView({ playback, comparison, address }) {
  const body = html("div", { class: "scroll" });
  const node = card("tree", "Branches", body);
  const compareButtons = new Map();
  const isCurrent = (line) =>
    address.event
      ? line.kind !== "branch" && line.event === Number(address.event)
      : line.kind === "branch" && line.branch === playback.timeline.branch;

  function compareButton(line) {
    const toggle = () => comparison.compareWith(comparison.has(line) ? null : line);
    compareButtons.set(line, iconButton("compare", `Compare with ${lineName(line)}`, toggle));
    return compareButtons.get(line);
  }

  function row(line) {
    const { timeline } = playback;
    const isRun = line.parent !== null && line.fork_ply < line.ply;
    const span = isRun ? `moves ${line.fork_ply}–${line.ply}` : `move ${line.ply}`;
    const result = [line.is_over && resultText(timeline, line), scoreText(timeline, line.scores)];
    const attributes = {
      href: addressUrl(addressOfLine(address, line)),
      class: line.kind,
      title: line.parent !== null && line.label && `Begins with: ${line.label}`,
      "aria-current": isCurrent(line) && "true",
    };
    const link = html(
      "a",
      attributes,
      html("span", {}, html("b", {}, lineName(line)), " ", html("small", {}, span)),
      html("small", { class: "result" }, result.filter(Boolean).join(", ")),
    );
    return html("div", { class: "row" }, link, !isCurrent(line) && compareButton(line));
  }

  function markCompared() {
    for (const [line, one] of compareButtons)
      one.setAttribute("aria-pressed", comparison.has(line));
  }

  const show = whenChanged((tree) => {
    node.hidden = tree.length < 2;
    const lines = node.hidden ? [] : inTreeOrder(tree, 0);
    compareButtons.clear();
    fill(body, lines.map(row), drawGraph(tree, lines));
    markCompared();
  });
  playback.watch(() => show(playback.tree, JSON.stringify(playback.timeline.players)));
  comparison.watch(markCompared);
  return node;
}

/** A line and all that leave it, latest fork first, so that no two strokes cross. */
function inTreeOrder(tree, index) {
  const children = [...tree.keys()].filter((child) => tree[child].parent === index);
  children.sort((one, other) => tree[other].fork_ply - tree[one].fork_ply);
  return [tree[index], ...children.flatMap((child) => inTreeOrder(tree, child))];
}

function drawGraph(tree, lines) {
  const longest = Math.max(1, ...lines.map((line) => line.ply));
  const x = (ply) => GRAPH.margin + ((GRAPH.width - 3 * GRAPH.margin) * ply) / longest;
  const y = (line) => (lines.indexOf(line) + 0.5) * GRAPH.row;
  const strokes = lines.map((line) => {
    const start = `M${x(line.fork_ply)} ${y(tree[line.parent] ?? line)}`;
    const bend = line.parent === null ? "" : `V${y(line) - 6}q0 6 6 6`;
    const end = x(line.ply) + GRAPH.margin;
    const path = svg("path", { d: `${start}${bend}H${end}` });
    return svg("g", { class: line.kind }, path, svg("circle", { cx: end, cy: y(line), r: 4 }));
  });
  const size = { width: GRAPH.width, height: lines.length * GRAPH.row };
  return svg("svg", { ...size, "aria-hidden": "true" }, strokes);
}
