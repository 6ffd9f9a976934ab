// The screens before a game: the host's list and new-game form, and sign-in for everyone else.

import { fill, html, listed, plural } from "./dom.js";
import { optionFields } from "./options.js";
import { goTo, addressUrl } from "./address.js";
import { botPicker, issuedTokens, seatBot, showSeats } from "./seats.js";
import { card, dropDown, field, form, seatBadge, topBar } from "./widgets.js";

export function signInScreen() {
  const game = html("input", { required: true });
  const token = html("input", { required: true, type: "password", autocomplete: "off" });
  const watch = () => goTo({ game: game.value.trim() });
  const host = () => goTo({ token: token.value.trim() });
  const advice = "To play, open the link that your host sent you.";
  const cards = [
    card("", "Watch a game", form(watch, "Watch", field("Game's name", game, advice))),
    card("", "Host", form(host, "Enter", field("Host's token", token, "ludolog serve prints it."))),
  ];
  return [topBar(null), html("main", { class: "lobby" }, cards)];
}

export async function lobbyScreen(api, { token }) {
  const [allRules, bots, games] = await Promise.all(
    ["rules", "bots", "games"].map((path) => api.get(path)),
  );
  const list = html("div", { class: "games" });
  const titles = new Map(allRules.map((rules) => [rules.name, rules.title]));

  function gameLink(game) {
    const state = game.damaged ? "damaged" : game.is_over ? "over" : plural(game.ply, "move");
    return html(
      "a",
      { href: addressUrl({ game: game.name, token }) },
      html("b", {}, game.name),
      html("span", { class: "role" }, state),
      html("small", {}, `${titles.get(game.rules) ?? game.rules} · ${listed(game.players)}`),
    );
  }

  function showGames(found) {
    const none = html("p", { class: "hint" }, "No games yet. Those that you start are kept here.");
    fill(list, found.length ? found.toReversed().map(gameLink) : none);
  }

  async function start(body, players) {
    const { name, tokens } = await api.send("POST", "games", { body });
    issuedTokens.set(name, tokens);
    for (const [seat, bot] of players.entries()) if (bot) await seatBot(api, name, seat, bot);
    const href = addressUrl({ game: name, token });
    await showSeats(api, name, html("a", { class: "primary", href }, "Go to the table"));
    showGames(await api.get("games"));
  }

  showGames(games);
  const cards = [card("", "New game", newGameForm(allRules, bots, start)), card("", "Games", list)];
  return [
    topBar(null, html("span", { class: "role" }, "Host")),
    html("main", { class: "lobby" }, cards),
  ];
}

function newGameForm(allRules, bots, start) {
  let rules, options;
  const seats = [];
  const count = html("select", { change: showCount });
  const seatList = html("div", { class: "stack" });
  const optionList = html("div", { class: "pair" });
  const summary = html("p", { class: "hint" });
  const name = html("input", { placeholder: "Made up if left empty" });
  const seed = html("input", {
    inputmode: "numeric",
    pattern: "\\d{1,15}",
    placeholder: "Secret and random",
  });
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
    const bot = botPicker(bots, null, seat);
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

  async function submit() {
    const seated = seats.slice(0, count.value);
    const body = {
      rules: rules.name,
      name: name.value.trim() || undefined,
      players: seated.map(({ player }) => player.value.trim() || player.placeholder),
      seed: seed.value ? Number(seed.value) : undefined,
      options: await options.values(),
      dealer: dealer.value,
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
    optionList,
    html("div", { class: "pair" }, field("Dealer", dealer), field("Seed", seed)),
  );
}
