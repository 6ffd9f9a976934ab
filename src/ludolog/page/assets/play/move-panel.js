// Choosing a move and sending it.

import { isHeld } from "../ui/clicks.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { button, iconButton } from "../ui/widgets.js";
import { choiceListView, isDeal, labelNodes } from "./choice-list.js";
import { withNames } from "./refusals.js";
import { byLabel, searchChoices } from "./search.js";

export function movePanel({ playback, selection, board, commands, remote, runs }) {
  /** Names of pieces that were typed and entered while an earlier deal was being sent. */
  let typedAhead = [];
  /** The move last sent. While it is on its way it stays beside the button, whatever is clicked. */
  let sent = null;
  /** Why the last click did nothing, until the next one. */
  const why = html("p", { class: "why refusal", role: "alert" });
  let latestQuestion = null;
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
    why,
    chosen,
  );
  const done = html("p", { class: "done hint" });
  const list = choiceListView(selection, search, confirm);
  const node = html("div", { class: "chooser" }, bar, list, done);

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
    play(selection.selected);
  }

  function play(choice) {
    search.value = "";
    return playOn(choice);
  }

  /** Play a move, and then each step that has one answer and can be undone. */
  async function playOn(choice) {
    // The seat that was offered the move. While the turn is followed, the next may be loading.
    const seat = playback.head.pile === null ? playback.timeline.seat : null;
    if (document.activeElement !== search) board.pane.focus({ preventScroll: true });
    try {
      for (let isForced = false; choice; isForced = true) {
        sent = choice;
        const before = playback.head;
        const after = await commands.play(choice.moves, seat);
        runs.add(choice, before, after, isForced);
        const [only, other] = playback.head.revision === after.revision ? selection.choices : [];
        choice = only && !other && !only.is_final && playback.timeline.seat === seat ? only : null;
      }
    } catch (error) {
      typedAhead = [];
      report(error);
    }
    show();
    if (typedAhead.length) dealTypedAhead();
  }

  async function explain(spots) {
    const question = (latestQuestion = remote.get("refusal", { spots }));
    const answer = await question.catch((error) => error);
    if (latestQuestion === question) fill(why, withNames(answer.message, playback.timeline));
  }
  const forgetWhy = whenChanged(() => {
    latestQuestion = null;
    fill(why);
  });
  selection.player = { isBusy: () => commands.isSending, play, explain };

  function dealTypedAhead() {
    const name = typedAhead.shift();
    const { best } = searchChoices(selection.choices.filter(isDeal), name);
    if (best) return playOn(best); // the next name may be half typed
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
    const verb = selected?.text === "end" ? "End the turn" : "Confirm";
    fill(send, isSending ? "Sending…" : selected ? verb : `Choose a ${noun}`);
    send.dataset.move = selected?.text ?? "";
    send.disabled = !selected || isSending;
    search.placeholder = search.ariaLabel = `Find a ${noun}`;
    const isFixed = !bar.offsetParent; // as on a phone
    if (selected && selection.isTouched && !isFixed) bar.scrollIntoView({ block: "nearest" });
  });
  const showLabel = whenChanged((choice) => fill(chosen, choice && labelNodes(choice.label)));
  const showDone = whenChanged((labels) =>
    fill(done, labels?.length > 0 && `Played for you, as the only answer: ${labels.join(". ")}`),
  );
  function show() {
    const { choices, picked, selected, hovered, isTouched } = selection;
    bar.hidden = !choices.length;
    const { isSending, route } = commands;
    const current = route === "moves" ? sent : selected;
    forgetWhy(choices, picked, selected);
    showChosen(current, isSending, isDeal(choices[0]));
    chosen.classList.toggle("invites", !isSending && selection.next.size > 0);
    showLabel(isSending ? current : (hovered ?? current));
    showDone(choices.length > 0 ? runs.forcedAt(playback.head) : null);
    clearButton.disabled = isSending || (!picked.length && !(selected && isTouched));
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
