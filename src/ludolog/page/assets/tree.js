// The game's lines of play: named branches, and lines that were undone.

import { fill, html, svg, whenChanged } from "./dom.js";
import { addressOfLine, addressUrl } from "./address.js";
import { card } from "./widgets.js";

const GRAPH = { width: 112, margin: 9, row: 38 };

export function treeView(playback, address) {
  const body = html("div", { class: "scroll" });
  const node = card("tree", "Branches", body);
  const isCurrent = (line) =>
    address.event
      ? line.kind !== "branch" && line.event === Number(address.event)
      : line.kind === "branch" && line.branch === playback.timeline.branch;

  function row(line) {
    const title = line.kind === "branch" ? line.branch : `${line.kind} on ${line.branch}`;
    const span = line.parent === null ? "" : `from ${line.fork_ply} `;
    const first = line.parent !== null && line.first ? ` · ${line.first}` : "";
    const href = addressUrl(addressOfLine(address, line));
    const detail = html("small", {}, `${span}to move ${line.ply}${first}`);
    const attributes = { href, class: line.kind, "aria-current": isCurrent(line) && "true" };
    return html("a", attributes, html("b", {}, title), detail);
  }

  const show = whenChanged((tree) => {
    node.hidden = tree.length < 2;
    const lines = node.hidden ? [] : inTreeOrder(tree, 0);
    fill(body, lines.map(row), drawGraph(tree, lines));
  });
  playback.watch(() => show(playback.tree));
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
