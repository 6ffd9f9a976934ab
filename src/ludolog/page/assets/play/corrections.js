// The host corrects a move or a deal that was entered wrongly, and keeps what followed it.

import { OPENING_EVENT, eventsOf, playedText, successorOf } from "../game/steps.js";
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
const SWAP = ["swap", "Swap it with another deal"];

export function correctionAction(screen) {
  const { playback, remote, address } = screen;
  const isOffered = () => remote.isHost && !address.event && playback.step.events.length > 0;
  return { icon: "edit", label: "Correct this move", isOffered, run: () => correct(screen) };
}

function correct({ playback, commands, remote }) {
  const { step, timeline } = playback;
  const write = commands.dialogWriter();
  const all = eventsOf(timeline.steps);
  const pairs = step.events.map((event, index) => [index, playedText(event)]);
  const target = dropDown(pairs, 0, { change: load });
  const maySwap = remote.table.dealer === "manual" && step.events.some((event) => event.pile);
  const kind = dropDown([...CORRECTIONS, ...(maySwap ? [SWAP] : [])], "replace", {
    change: showKind,
  });
  const [alternatives, otherDeals] = ["What was really played", "The other deal"].map(
    alternativesView,
  );
  const typed = html("textarea", { rows: 3, spellcheck: "false" });
  const count = html("input", { type: "number", min: 1, value: 1, required: true });
  const redeal = html("input", { type: "checkbox" });
  const typedField = field("Moves in notation", typed, "One a line. They follow any chosen above.");
  const countField = field("Steps to take out", count, "Counted from this one.");
  const more = html(
    "details",
    {},
    html("summary", {}, "More than one step"),
    html("div", { class: "stack" }, typedField, countField),
  );
  const wrong = () => step.events[target.value];
  const openLine = () => remote.get("events", { seat: null, reveal: true, labels: true });

  function load() {
    const event = wrong();
    const before = all[all.indexOf(event) - 1]?.id ?? OPENING_EVENT;
    const seat = event.seat === "dealer" ? null : event.seat;
    alternatives.load(remote.get("moves", { event: before, seat, reveal: null, labels: true }));
    showKind();
  }

  function showKind() {
    const isSwap = kind.value === "swap";
    alternatives.node.hidden = typedField.hidden = isSwap || kind.value === "remove";
    countField.hidden = kind.value === "insert";
    otherDeals.node.hidden = !isSwap;
    more.hidden = isSwap;
    if (isSwap) otherDeals.load(openLine().then((line) => dealsBeside(wrong(), line)));
  }

  function replacement() {
    const lines = [alternatives.chosen(), ...typed.value.split("\n")];
    const moves = kind.value === "remove" ? [] : lines.filter((line) => line?.trim());
    if (kind.value !== "remove" && !moves.length) throw new Error("Choose what was really played.");
    return {
      moves,
      event: stillThere(wrong(), playback.timeline.steps).id,
      count: kind.value === "insert" ? 0 : count.valueAsNumber,
      redeal: redeal.checked,
    };
  }

  async function submit() {
    if (kind.value !== "swap") return write("amend", replacement());
    if (!otherDeals.chosen()) throw new Error("Choose the deal that it was mixed up with.");
    const deals = [wrong(), { origin: Number(otherDeals.chosen()) }];
    return write("amend", swapping(deals, await openLine()));
  }

  openForm(
    step.ply ? `Correct move ${step.ply}` : "Correct the opening deals",
    "Correct",
    submit,
    hintText("The later moves are played again. If one no longer fits, nothing changes."),
    html("div", { class: "pair" }, field("What is wrong", target), field("Correction", kind)),
    alternatives.node,
    otherDeals.node,
    more,
    remote.table.dealer === "auto" && field("Deal again where a later deal no longer fits", redeal),
  );
  load();
}

function stillThere(event, steps) {
  const found = successorOf(event, steps);
  if (!found) throw new Error("That is no longer part of the game.");
  return found;
}

/** The other deals from a deal's pile, as choices whose text is their origin. */
function dealsBeside(deal, line) {
  const isOther = (event) => deal.pile && event.pile === deal.pile && event.origin !== deal.origin;
  const when = ({ ply }) => (ply ? `After move ${ply}` : "At the start");
  const choice = (event) => ({ text: `${event.origin}`, label: `${when(event)}. ${event.label}` });
  return line.filter(isOther).map(choice);
}

/** The amendment that swaps two deals. Dealt by hand, every event between them is a step. */
function swapping(deals, line) {
  const places = deals.map((deal) => line.indexOf(stillThere(deal, [{ events: line }])));
  const span = line.slice(Math.min(...places), Math.max(...places) + 1);
  const moves = [span.at(-1), ...span.slice(1, -1), span[0]].map((event) => event.text);
  return { moves, event: span[0].id, count: span.length };
}

/** Moves or deals, to search and to choose one of. */
function alternativesView(name) {
  let moves = null;
  let latest;
  const search = html("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": `Search: ${name}`,
    input: show,
  });
  const list = html("div", {
    class: "scroll options",
    role: "radiogroup",
    "aria-label": name,
  });

  function show() {
    if (!moves) return;
    const { found, best } = searchChoices(moves, search.value);
    const option = (move) => {
      const radio = html("input", {
        type: "radio",
        name,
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
