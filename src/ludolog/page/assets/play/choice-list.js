// The legal moves, or the pieces that can be dealt, as buttons.

import { splitLabel } from "../game/steps.js";
import { fill, html, parseDrawing, whenChanged } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { plural } from "../ui/words.js";
import { amountView, countedChoices } from "./amounts.js";
import { searchChoices } from "./search.js";

/** More moves than this are folded away if the drawing offers them, and can be searched. */
const SHORT_LIST = 12;
const MOST_PINNED = 4;
const NARROW_SCREEN = matchMedia("(max-width: 820px)");

/** A label, with its warning set apart. */
export function labelNodes(label) {
  const [words, warning] = splitLabel(label);
  return [words, warning && [" ", html("strong", { class: "refusal" }, warning)]];
}

export function isDeal(choice) {
  return choice?.text.startsWith("deal ") ?? false;
}

/** Moves of one word, such as `end` and `draw`, stay in sight whatever is clicked. */
function pinnedChoices(choices) {
  const plain = choices.filter((choice) => /^\p{L}+$/u.test(choice.text));
  return plain.length <= MOST_PINNED ? plain : [];
}

/** A move on the table that has no spots has lost them to a better move, such as a cheaper walk. */
function isOutdone(choice) {
  return choice.preview !== null && !choice.spots.length;
}

/** `search` is the input that filters the list. */
export function choiceListView(selection, search, confirm) {
  let isUnfolded = false;
  const buttons = new Map();
  const summary = html("p", { class: "hint summary row ends" });
  const pinned = html("div", { class: "choices pinned" });
  const list = html("div", {
    class: "choices listed",
    role: "group",
    "aria-label": "Moves to choose from",
  });

  function choiceButton(choice) {
    const picture = choice.picture && parseDrawing(choice.picture);
    picture?.setAttribute("aria-hidden", true);
    const content = [picture, html("span", {}, labelNodes(choice.label))];
    const node = button(content, () => selection.player.isBusy() || selection.take(choice), {
      class: "choice",
      title: choice.text,
      "data-move": choice.text,
      pointerenter: (event) => event.pointerType === "mouse" && selection.hover(choice),
      pointerleave: () => selection.hover(null),
      keydown(event) {
        if (event.key !== "Enter" || selection.selected !== choice) return;
        event.preventDefault();
        if (!event.repeat) confirm();
      },
    });
    buttons.set(choice, node);
    return node;
  }

  function unfold() {
    isUnfolded = true;
    show();
    if (!search.hidden) search.focus();
  }

  const foldAgain = whenChanged(() => (isUnfolded = false));

  const showList = whenChanged((choices, picked, typed) => {
    const counted = new Set(countedChoices(choices).values());
    const [candidates, complete] = [selection.candidates, selection.complete].map((some) =>
      some.filter((one) => !counted.has(one)),
    );
    const canClick = complete.length < candidates.length;
    const isLong = candidates.length > SHORT_LIST;
    const isFolded = canClick && (isLong || NARROW_SCREEN.matches) && !isUnfolded && !typed;
    const always = pinnedChoices(choices);
    selection.listed = searchChoices(selection.candidates, typed).found;
    // A move that clicks have singled out already stands beside Confirm.
    const isSingledOut = picked.length > 0 && candidates.length === 1;
    const offered = isSingledOut
      ? []
      : isFolded
        ? complete.filter((one) => !isOutdone(one))
        : selection.listed;
    const shown = offered.filter((one) => !always.includes(one) && !counted.has(one));
    buttons.clear();
    fill(pinned, always.map(choiceButton));
    fill(list, shown.map(choiceButton)).classList.toggle("pieces", isDeal(choices[0]));
    // A box that is being typed in stays, or the next letters would be taken for shortcuts.
    const isInUse = typed || document.activeElement === search;
    search.hidden = !isInUse && !isDeal(choices[0]) && (isFolded || !isLong);
    fill(
      summary,
      choices.length > 0 && html("span", {}, summaryText(selection)),
      isFolded && button("List all", unfold, { class: "quiet" }),
    );
  });

  const showSelected = whenChanged((selected) => {
    const hadFocus = [pinned, list].some((box) => box.contains(document.activeElement));
    for (const [choice, node] of buttons) node.setAttribute("aria-pressed", choice === selected);
    const node = buttons.get(selected);
    if (node && hadFocus) node.focus({ preventScroll: true });
    if (!list.contains(node ?? null)) return;
    const lowest = node.offsetTop + node.offsetHeight + 4 - list.clientHeight;
    list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, node.offsetTop - 4));
  });

  function show() {
    const { choices, picked, selected } = selection;
    foldAgain(picked);
    showList(choices, picked, search.value, isUnfolded);
    showSelected(selected, choices, picked, search.value, isUnfolded);
  }
  selection.watch(show);
  return [amountView(selection, confirm), pinned, summary, search, list];
}

function summaryText({ choices, listed: shown }) {
  const part = shown.length < choices.length ? `${shown.length} of ` : "";
  const all = plural(choices.length, isDeal(choices[0]) ? "piece" : "move");
  return `${part}${all}`;
}
