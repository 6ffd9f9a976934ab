// Comparing the line on the screen with another line of the tree.

import { openDialog } from "../ui/dialogs.js";
import { Watched, fill, html, whenChanged } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { button, dataTable, hintText, playerName, seatBadge } from "../ui/widgets.js";
import { resultText } from "./outcome.js";
import { firstDifference, moveOf, playedText } from "./steps.js";

export function lineName(line) {
  return line.kind === "branch" ? line.branch : `${line.kind} on ${line.branch}`;
}

export class Comparison extends Watched {
  /** The other line and its steps, or null for both. */
  line = null;
  steps = null;
  #playback;
  #wanted = null;

  constructor(playback) {
    super();
    this.#playback = playback;
    // A branch is followed as it grows, and a line that has left the tree is dropped.
    playback.watch(() => {
      const now = playback.tree.find((line) => this.has(line)) ?? null;
      if (this.line && now?.event !== this.line.event) this.compareWith(now);
    });
  }

  has(line) {
    const key = line.kind === "branch" ? "branch" : "event";
    return this.line?.kind === line.kind && this.line[key] === line[key];
  }

  async compareWith(line) {
    this.#wanted = line;
    try {
      const steps = line && (await this.#playback.source.steps(line));
      if (this.#wanted !== line) return;
      Object.assign(this, { line, steps });
      this.changed();
    } catch (error) {
      report(error);
    }
  }
}

/** Says under the chart what its faint lines are. */
export function comparisonKey({ playback, comparison }) {
  const words = html("span", { class: "hint" });
  const open = button("Side by side", () => showSideBySide(playback, comparison), {
    class: "quiet",
  });
  const node = html("p", { class: "row ends" }, words, open);
  const bringIntoSight = whenChanged((name) => name && node.scrollIntoView({ block: "center" }));
  comparison.watch(() => {
    node.hidden = !comparison.line;
    fill(words, comparison.line && `Wide, faint lines: ${lineName(comparison.line)}`);
    bringIntoSight(comparison.line && lineName(comparison.line));
  });
  return node;
}

function showSideBySide({ timeline, head }, { line, steps }) {
  const both = [timeline.steps, steps];
  const start = firstDifference(...both);
  const outcome = (end) =>
    end.is_over ? resultText(timeline, end) : `Not over at move ${end.ply}`;
  const scoreRows = timeline.players.map((name, seat) => [
    playerName(name),
    head.scores[seat],
    line.scores[seat],
  ]);
  const rivalRows = Object.keys(steps.at(-1).rivals).map((name) => [
    name,
    ...both.map((one) => one.at(-1).rivals[name]),
  ]);

  function cell(step) {
    const move = step && moveOf(step);
    if (!move) return step && "Start";
    return html(
      "span",
      { class: "row" },
      seatBadge(move.seat, timeline.players[move.seat]),
      playedText(move),
    );
  }
  const longer = steps.length > timeline.steps.length ? steps : timeline.steps;
  const moveRows = longer
    .slice(start)
    .map(({ ply }) => [ply, ...both.map((one) => cell(one[ply]))]);
  const names = ["This line", lineName(line)];
  openDialog(
    "Two lines compared",
    dataTable("lines", [
      ["Result", ...names],
      ["Outcome", outcome(head), outcome(line)],
      ...scoreRows,
      ...rivalRows,
    ]),
    hintText(start ? `They are the same up to move ${start - 1}.` : "They differ from the start."),
    moveRows.length > 0 && dataTable("lines", [["Move", ...names], ...moveRows]),
  ).classList.add("wide");
}
