// The form that starts a game.

import { fill, html } from "../ui/dom.js";
import { dropDown, field, form, seatBadge } from "../ui/widgets.js";
import { namesakeWarning } from "./game-settings.js";
import { optionFields } from "./options.js";
import { botMenu, publicField } from "./seats.js";

const USUAL_CLOCKS = ["10m", "30m+10s", "1d/turn", "3d/turn", "7d+1d max 7d"];
const CLOCK_HINT = "Such as 10m for the game, 10m+5s with more after each turn, or 3d/turn.";

/** `start(body, bots)` is given the request's body, and the bot or "" for each of its players. */
export function newGameForm(allRules, bots, start) {
  let rules, options;
  const seats = [];
  const count = html("select", { change: showCount });
  const namesakes = namesakeWarning(() => seats.slice(0, count.value).map((seat) => seat.player));
  const seatList = html("div", { class: "stack", input: namesakes.check });
  const clock = html("input", { placeholder: "None", list: "usual-clocks", autocomplete: "off" });
  const usualClocks = USUAL_CLOCKS.map((value) => html("option", { value }));
  const isPublic = html("input", { type: "checkbox" });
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
    const player = html("input", {
      placeholder: unnamed(seat),
      "aria-label": `Name of player ${seat + 1}`,
      maxlength: 64,
    });
    const bot = botMenu(bots, null, `player ${seat + 1}`);
    return { player, bot, node: html("div", { class: "row" }, seatBadge(seat), player, bot) };
  }

  function showCount() {
    while (seats.length < count.value) seats.push(seatRow(seats.length));
    fill(
      seatList,
      seats.slice(0, count.value).map((seat) => seat.node),
    );
    namesakes.check();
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

  const unnamed = (row) => `Player ${row + 1}`;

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
      clock: clock.value.trim() || undefined,
      public: isPublic.checked,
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
    namesakes.node,
    field("Seat the players in random order", shuffle),
    optionList,
    html("div", { class: "pair" }, field("Dealer", dealer), field("Seed", seed)),
    field("Clock", clock, CLOCK_HINT),
    html("datalist", { id: "usual-clocks" }, usualClocks),
    publicField(isPublic),
  );
}
