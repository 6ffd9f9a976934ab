// The legal moves as buttons, and the button that confirms one.

import { fill, html, plural, whenChanged } from "./dom.js";
import { button, iconButton } from "./widgets.js";

/** More moves than this are folded away if the drawing offers them, and can be searched. */
const SHORT_LIST = 12;

export function movePanel(selection, confirm) {
  let isUnfolded = false;
  const buttons = new Map();
  const hint = html("p", { class: "hint" });
  const send = button("", confirm, { id: "confirm", class: "primary" });
  const steppers = [
    iconButton("up", "Previous choice", () => selection.step(-1)),
    iconButton("down", "Next choice", () => selection.step(1)),
  ];
  const clear = iconButton("close", "Clear", () => selection.clear());
  const search = html("input", {
    type: "search",
    placeholder: "Find a move",
    "aria-label": "Find a move",
    input() {
      show();
      selection.select(selection.listed.length === 1 ? selection.listed[0] : null);
    },
    keydown: (event) => event.key === "Enter" && confirm(),
  });
  const list = html("div", { class: "choices", role: "group", "aria-label": "Legal moves" });
  const actions = html("div", { class: "row" }, send, steppers, clear);
  const panel = html("div", { class: "chooser", hidden: true }, actions, hint, search, list);

  function choiceButton(choice) {
    const node = button(choice.text, () => selection.select(choice), {
      class: "choice",
      pointerenter: (event) => event.pointerType === "mouse" && selection.hover(choice),
      pointerleave: () => selection.hover(null),
      keydown(event) {
        if (event.key !== "Enter" || selection.selected !== choice) return;
        event.preventDefault();
        confirm();
      },
    });
    buttons.set(choice, node);
    return node;
  }

  function unfold() {
    isUnfolded = true;
    show();
    search.focus();
  }

  const startOver = whenChanged(() => {
    isUnfolded = false;
    search.value = "";
  });

  const showList = whenChanged((choices, picked) => {
    const { candidates: left, complete } = selection;
    const canClick = complete.length < left.length;
    const isFolded = canClick && !isUnfolded && left.length > SHORT_LIST;
    const words = search.value.toLowerCase().split(/\s+/);
    const isFound = (choice) => words.every((word) => choice.text.toLowerCase().includes(word));
    selection.listed = left.filter(isFound);
    buttons.clear();
    fill(
      list,
      (isFolded ? complete : selection.listed).map(choiceButton),
      isFolded && button(`List all ${left.length}`, unfold, { class: "quiet" }),
    );
    search.hidden = isFolded || left.length <= SHORT_LIST;
    const count = picked.length ? `${left.length} of ` : "";
    const advice = canClick ? " Click what is outlined." : "";
    fill(hint, `${count}${plural(choices.length, "legal move")}.${advice}`);
  });

  const showSelected = whenChanged((selected) => {
    const hasFocus = list.contains(document.activeElement);
    for (const [choice, node] of buttons) node.setAttribute("aria-pressed", choice === selected);
    fill(send, selected ? ["Confirm ", html("code", {}, selected.text)] : "Choose a move");
    send.disabled = !selected;
    const node = buttons.get(selected);
    if (node && hasFocus) node.focus({ preventScroll: true });
    if (node) list.scrollTop = node.offsetTop - list.clientHeight / 2;
  });

  function show() {
    const { choices, picked, selected } = selection;
    panel.hidden = !choices.length;
    startOver(picked);
    showList(choices, picked, isUnfolded, search.value);
    showSelected(selected, selection.listed);
    clear.disabled = !picked.length && !selected;
    for (const stepper of steppers) stepper.disabled = selection.listed.length < 2;
  }
  selection.watch(show);
  return panel;
}
