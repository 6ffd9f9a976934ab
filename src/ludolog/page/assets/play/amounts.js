// Moves that differ only in a number, such as bids, as one box to type it in.

import { fill, html, whenChanged } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { capitalised } from "../ui/words.js";

const FEWEST_AMOUNTS = 5;

/** By their number, the moves that are one word and a number, if there are many and none has spots. */
export function countedChoices(choices) {
  const counted = choices.filter(
    (one) => !one.spots.length && /^(?!deal)\p{L}+ \d+$/u.test(one.text),
  );
  const verbs = new Set(counted.map((one) => one.text.split(" ")[0]));
  const isOneRange = counted.length >= FEWEST_AMOUNTS && verbs.size === 1;
  return new Map(isOneRange ? counted.map((one) => [Number(one.text.split(" ")[1]), one]) : []);
}

export function amountView(selection, confirm) {
  let byNumber = new Map();
  const verb = html("b");
  const range = html("span", { class: "hint" });
  const input = html("input", {
    type: "number",
    inputmode: "numeric",
    input: () => selection.select(byNumber.get(input.valueAsNumber) ?? null),
    keydown: (event) => event.key === "Enter" && !event.repeat && confirm(),
  });
  function step(by) {
    const moves = [...byNumber.values()];
    const index = moves.indexOf(selection.selected);
    selection.select(moves[index < 0 ? 0 : index + by] ?? moves[index]);
  }
  const stepper = (sign, label, by) =>
    button(sign, () => step(by), { class: "square", "aria-label": label });
  const node = html(
    "div",
    { class: "row amount" },
    verb,
    stepper("−", "One less", -1),
    input,
    stepper("+", "One more", 1),
    range,
  );

  const showRange = whenChanged((choices) => {
    byNumber = new Map([...countedChoices(choices)].sort(([one], [other]) => one - other));
    node.hidden = !byNumber.size;
    if (node.hidden) return;
    const numbers = [...byNumber.keys()];
    const word = capitalised(byNumber.get(numbers[0]).text.split(" ")[0]);
    Object.assign(input, { min: numbers[0], max: numbers.at(-1), value: "", ariaLabel: word });
    fill(verb, word);
    fill(range, `${input.min} to ${input.max}`);
  });
  selection.watch(() => {
    showRange(selection.choices);
    const [number] = [...byNumber].find(([, choice]) => choice === selection.selected) ?? [];
    const isBeingTyped = document.activeElement === input;
    if (number !== undefined && number !== input.valueAsNumber) input.value = number;
    else if (number === undefined && !isBeingTyped) input.value = "";
  });
  return node;
}
