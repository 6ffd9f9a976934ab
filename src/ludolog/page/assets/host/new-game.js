// The form that starts a game.

import { fill, html } from "../ui/dom.js";
import { dropDown, field, form, seatBadge } from "../ui/widgets.js";
import { optionFields } from "./options.js";
import { botMenu } from "./seats.js";

/** `start(body, bots)` is given the request's body, and the bot or "" for each of its players. */
export function newGameForm(allRules, bots, start) {
  let rules, options;
  const seats = [];
  const count = html("select", { change: showCount });
  const seatList = html("div", { class: "stack" });
  const optionList = html("div", { class: "pair" });
  const summary = html("p", { class: "hint" });
  const name = html("input", { placeholder: "Optional" });
  const seed = html("input", {
    inputmode: "numeric",
    pattern: "\\d{1,15}",
    placeholder: "Random",
  });
  const shuffle = html("input", { type: "checkbox" });
  const dealer = dropDown(
    [
      ["auto", "Automatic"],
      ["manual", "By hand, as at a real table"],
    ],
    "auto",
  );

  function seatRow(seat) {
    const label = `Name of seat ${seat}`;
    const player = html("input", {
      placeholder: `Seat ${seat}`,
      "aria-label": label,
      maxlength: 64,
    });
    const bot = botMenu(bots, null, seat);
    return { player, bot, node: html("div", { class: "row" }, seatBadge(seat), player, bot) };
  }

  function showCount() {
    while (seats.length < count.value) seats.push(seatRow(seats.length));
    fill(
      seatList,
      seats.slice(0, count.value).map((seat) => seat.node),
    );
  }

  function choose(chosen) {
    const wanted = Number(count.value || 2);
    rules = chosen;
    fill(
      count,
      rules.players.map((number) => html("option", { selected: number === wanted }, number)),
    );
    options = optionFields(rules.options);
    fill(summary, rules.summary);
    fill(optionList, options.nodes);
    showCount();
  }

  function rulesChoice(one, index) {
    const radio = html("input", {
      type: "radio",
      name: "rules",
      checked: !index,
      change: () => choose(one),
    });
    return html("label", {}, radio, html("b", {}, one.title || one.name));
  }

  /** A name such as "Seat 0" would mislead once the seats are shuffled. */
  const unnamed = (row) => (shuffle.checked ? `Player ${row + 1}` : `Seat ${row}`);

  async function submit() {
    const seated = seats.slice(0, count.value);
    const body = {
      rules: rules.name,
      name: name.value.trim() || undefined,
      players: seated.map(({ player }, row) => player.value.trim() || unnamed(row)),
      seed: seed.value ? Number(seed.value) : undefined,
      options: options.values(),
      dealer: dealer.value,
      shuffle_seats: shuffle.checked,
    };
    await start(
      body,
      seated.map(({ bot }) => bot.value),
    );
    name.value = "";
  }

  choose(allRules[0]);
  return form(
    submit,
    "Start the game",
    html(
      "div",
      { class: "rules", role: "radiogroup", "aria-label": "Rules" },
      allRules.map(rulesChoice),
    ),
    summary,
    html("div", { class: "pair" }, field("Game's name", name), field("Players", count)),
    seatList,
    field("Seat the players in random order", shuffle),
    optionList,
    html("div", { class: "pair" }, field("Dealer", dealer), field("Seed", seed)),
  );
}
