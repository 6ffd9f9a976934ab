// The host corrects a move or a deal that was entered wrongly, and keeps what followed it.

import { OPENING_EVENT, eventsOf, playedText } from "../game/steps.js";
import { openForm } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { dropDown, field, hintText } from "../ui/widgets.js";
import { labelNodes } from "./choice-list.js";
import { byLabel, searchChoices } from "./search.js";

const CORRECTIONS = [
  ["replace", "Replace it"],
  ["insert", "Insert something before it"],
  ["remove", "Remove it"],
];

export function correctionAction(screen) {
  const { playback, remote, address } = screen;
  const isOffered = () => remote.isHost && !address.event && playback.step.events.length > 0;
  return { icon: "edit", label: "Correct this move", isOffered, run: () => correct(screen) };
}

function correct({ playback, commands, remote }) {
  const { step, head, timeline } = playback;
  const all = eventsOf(timeline.steps);
  const pairs = step.events.map((event, index) => [index, playedText(event)]);
  const target = dropDown(pairs, 0, { change: load });
  const kind = dropDown(CORRECTIONS, "replace", { change: showKind });
  const alternatives = alternativesView();
  const typed = html("textarea", { rows: 3, spellcheck: "false" });
  const count = html("input", { type: "number", min: 1, value: 1, required: true });
  const redeal = html("input", { type: "checkbox" });
  const typedField = field("Moves in notation", typed, "One a line. They follow any chosen above.");
  const countField = field("Steps to take out", count, "Counted from this one.");

  function load() {
    const event = step.events[target.value];
    const before = all[all.indexOf(event) - 1]?.id ?? OPENING_EVENT;
    const seat = event.seat === "dealer" ? null : event.seat;
    alternatives.load(remote.get("moves", { event: before, seat, reveal: null, labels: true }));
  }

  function showKind() {
    alternatives.node.hidden = typedField.hidden = kind.value === "remove";
    countField.hidden = kind.value === "insert";
  }

  function submit() {
    const lines = [alternatives.chosen(), ...typed.value.split("\n")];
    const moves = kind.value === "remove" ? [] : lines.filter((line) => line?.trim());
    if (kind.value !== "remove" && !moves.length) throw new Error("Choose what was really played.");
    const body = {
      moves,
      event: step.events[target.value].id,
      count: kind.value === "insert" ? 0 : count.valueAsNumber,
      redeal: redeal.checked,
    };
    return commands.write("amend", body, { head });
  }

  openForm(
    step.ply ? `Correct move ${step.ply}` : "Correct the opening deals",
    "Correct",
    submit,
    hintText("The later moves are played again. If one no longer fits, nothing changes."),
    html("div", { class: "pair" }, field("What is wrong", target), field("Correction", kind)),
    alternatives.node,
    html(
      "details",
      {},
      html("summary", {}, "More than one step"),
      html("div", { class: "stack" }, typedField, countField),
    ),
    remote.table.dealer === "auto" && field("Deal again where a later deal no longer fits", redeal),
  );
  load();
}

/** The moves that were legal, to search and to choose one of. */
function alternativesView() {
  let moves = null;
  let latest;
  const search = html("input", {
    type: "search",
    placeholder: "Find a move",
    "aria-label": "Find a move",
    input: show,
  });
  const list = html("div", {
    class: "scroll options",
    role: "radiogroup",
    "aria-label": "What was really played",
  });

  function show() {
    if (!moves) return;
    const { found, best } = searchChoices(moves, search.value);
    const option = (move) => {
      const radio = html("input", {
        type: "radio",
        name: "move",
        value: move.text,
        checked: move === best,
      });
      return html("label", {}, radio, html("span", {}, labelNodes(move.label)));
    };
    fill(list, found.length ? found.map(option) : hintText("Nothing matches."));
  }

  async function load(request) {
    [latest, moves] = [request, null];
    fill(list, hintText("Loading…"));
    try {
      const loaded = await request;
      if (latest !== request) return;
      moves = loaded.toSorted(byLabel);
      show();
    } catch (error) {
      if (latest === request) fill(list, html("p", { class: "refusal" }, error.message));
    }
  }
  const chosen = () => list.querySelector(":checked")?.value;
  return { node: html("div", { class: "stack" }, search, list), load, chosen };
}
