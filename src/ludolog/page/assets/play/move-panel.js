// Choosing a move and sending it.

import { isHeld } from "../ui/clicks.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { button, iconButton } from "../ui/widgets.js";
import { choiceListView, isDeal, labelNodes } from "./choice-list.js";
import { byLabel, searchChoices } from "./search.js";

export function movePanel({ playback, selection, board, commands, remote }) {
  /** Names of pieces that were typed and entered while an earlier deal was being sent. */
  let typedAhead = [];
  /** The move last sent. While it is on its way it stays beside the button, whatever is clicked. */
  let sent = null;
  const chosen = html("p", { id: "chosen", "aria-live": "polite" });
  const send = button("", confirm, {
    id: "confirm",
    class: "primary",
    "aria-describedby": "chosen",
  });
  const steppers = [
    iconButton("up", "Previous choice", () => selection.step(-1)),
    iconButton("down", "Next choice", () => selection.step(1)),
  ];
  const clearButton = iconButton("close", "Clear", clear);
  const search = html("input", {
    type: "search",
    autocomplete: "off",
    input: selectTyped,
    keydown: searchKey,
  });
  const bar = html(
    "div",
    { class: "confirm-bar" },
    html("div", { class: "row" }, send, steppers, clearButton),
    chosen,
  );
  const node = html("div", { class: "chooser" }, bar, choiceListView(selection, search, confirm));

  function clear() {
    search.value = "";
    selection.clear();
  }

  function selectTyped() {
    selection.select(searchChoices(selection.candidates, search.value).best);
  }

  function searchKey(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) {
      event.preventDefault();
      selection.step(by);
    }
    if (event.key === "Escape" && !search.value) board.pane.focus();
    if (event.key !== "Enter" || event.repeat || event.isComposing) return;
    if (!commands.isSending) return confirm();
    if (!search.value || !isDeal(selection.choices[0])) return;
    typedAhead.push(search.value);
    clear();
  }

  function confirm() {
    if (!selection.selected || commands.isSending || isHeld(send)) return;
    const choice = selection.selected;
    search.value = "";
    if (document.activeElement !== search) board.pane.focus({ preventScroll: true });
    play(choice);
  }

  async function play(choice) {
    const seat = playback.head.pile === null ? remote.seat : null;
    sent = choice;
    try {
      await commands.write("moves", { move: choice.text }, { seat });
    } catch (error) {
      typedAhead = [];
      report(error);
    }
    if (typedAhead.length) dealTypedAhead();
  }

  function dealTypedAhead() {
    const name = typedAhead.shift();
    const { best } = searchChoices(selection.choices.filter(isDeal), name);
    if (best) return play(best);
    notify(
      `Not dealt: ${[name, ...typedAhead].join(", ")}. No single piece here matches “${name}”.`,
    );
    typedAhead = [];
  }

  const offer = whenChanged((head, mayAct) => {
    const choices = mayAct ? head.choices : [];
    selection.offer(isDeal(choices[0]) ? choices.toSorted(byLabel) : choices, commands.isSending);
    if (search.value && isDeal(choices[0])) selectTyped();
  });
  playback.watch(() =>
    offer(playback.head, playback.at === null && (remote.isHost || remote.isSeated)),
  );

  const showChosen = whenChanged((selected, isSending, isDealing) => {
    const noun = isDealing ? "piece" : "move";
    fill(send, isSending ? "Sending…" : selected ? "Confirm" : `Choose a ${noun}`);
    fill(chosen, selected && labelNodes(selected.label));
    send.dataset.move = selected?.text ?? "";
    send.disabled = !selected || isSending;
    search.placeholder = search.ariaLabel = `Find a ${noun}`;
    const isFixed = !bar.offsetParent; // as on a phone
    if (selected && !isFixed) bar.scrollIntoView({ block: "nearest" });
  });
  function show() {
    const { choices, picked, selected } = selection;
    bar.hidden = !choices.length;
    const { isSending, route } = commands;
    showChosen(route === "moves" ? sent : selected, isSending, isDeal(choices[0]));
    clearButton.disabled = isSending || (!picked.length && !selected);
    for (const stepper of steppers) stepper.disabled = isSending || selection.listed.length < 2;
  }
  selection.watch(show);
  commands.watch(show);
  return {
    node,
    confirm,
    clear,
    typingTarget: () => (isDeal(selection.choices[0]) ? search : null),
  };
}
