// The stored games, newest first, filtered and a page at a time.

import { gamePath } from "../net/api.js";
import { addressUrl, recordAddress } from "../ui/address.js";
import { openMenu } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { button, dropDown, field, iconButton } from "../ui/widgets.js";
import { isolated, listed, seatNames } from "../ui/words.js";
import { askToDeleteGame, askToRenameGame } from "./game-settings.js";
import { showSeats } from "./seats.js";

const GAMES_A_PAGE = 10;
const FILTER_MILLISECONDS = 250;
const GAME_STATES = [
  ["", "Any"],
  ["false", "In progress"],
  ["true", "Finished"],
];

export function gameListView(api, address, allRules) {
  const { token } = address;
  const titles = new Map(allRules.map((rules) => [rules.name, rules.title]));
  const nameInput = (value) => html("input", { type: "search", value, placeholder: "Exact name" });
  const filters = {
    over: dropDown(GAME_STATES, address.over ?? ""),
    rules: dropDown([["", "Any"], ...titles], address.rules ?? ""),
    player: nameInput(address.player),
    awaiting: nameInput(address.awaiting),
  };
  /** The `after` of each page up to the one shown. */
  let pages = [null];
  let shown = [];
  let latest, timer;
  const list = html("ul", { class: "games" });
  const status = html("span", { class: "hint", role: "status" });
  const newer = button("Newer", () => turnTo(pages.slice(0, -1)));
  const older = button("Older", () => turnTo([...pages, shown.at(-1).id]));

  async function turnTo(wanted) {
    const chosen = Object.entries(filters).map(([name, input]) => [
      name,
      input.value.trim() || null,
    ]);
    const filter = Object.fromEntries(chosen);
    // One more than a page tells whether another follows.
    const query = { ...filter, newest_first: true, limit: GAMES_A_PAGE + 1, after: wanted.at(-1) };
    const request = api.read("games", query);
    latest = request;
    const games = await request.catch(report);
    if (latest !== request || !games) return;
    if (!games.length && wanted.length > 1) return turnTo(wanted.slice(0, -1));
    [pages, shown] = [wanted, games.slice(0, GAMES_A_PAGE)];
    recordAddress({ token, ...filter });
    fill(list, shown.map(row));
    const none = chosen.some(([, value]) => value) ? "No game matches." : "No games yet.";
    newer.disabled = pages.length === 1;
    older.disabled = games.length <= GAMES_A_PAGE;
    newer.hidden = older.hidden = newer.disabled && older.disabled;
    fill(status, games.length ? !newer.hidden && `Page ${pages.length}` : none);
  }
  const reload = () => turnTo(pages);

  function filterSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => turnTo([null]), FILTER_MILLISECONDS);
  }

  function manage({ name, damaged }) {
    const rename = () =>
      api
        .read(`${gamePath(name)}/table`)
        .then((table) => askToRenameGame(api, table, reload), report);
    const whole = [
      { icon: "seats", label: "Seats", run: () => showSeats(api, name) },
      { icon: "edit", label: "Rename the game or a player", run: rename },
    ];
    const remove = {
      icon: "bin",
      label: "Delete the game",
      run: () => askToDeleteGame(api, name, reload),
    };
    openMenu(name, [...(damaged ? [] : whole), remove]);
  }

  function row(game) {
    const facts = [
      game.tags.title,
      titles.get(game.rules) ?? game.rules,
      listed(game.players.map(isolated)),
    ];
    const link = html(
      "a",
      { href: addressUrl({ game: game.name, token }) },
      html("b", {}, game.name),
      html("small", {}, facts.filter(Boolean).join(" · ")),
      html("small", { class: game.damaged ? "refusal" : "state" }, progressText(game)),
    );
    return html(
      "li",
      { class: "row" },
      link,
      iconButton("menu", `Manage ${game.name}`, () => manage(game)),
    );
  }

  const fields = html(
    "div",
    { class: "pair", role: "search", input: filterSoon },
    field("State", filters.over),
    field("Game", filters.rules),
    field("Played by", filters.player),
    field("Waiting for", filters.awaiting),
  );
  newer.hidden = older.hidden = true;
  reload();
  const node = html(
    "div",
    { class: "stack" },
    fields,
    list,
    html("div", { class: "row ends" }, newer, status, older),
  );
  return { node, reload: () => turnTo([null]) };
}

function progressText(game) {
  const { damaged, updated } = game;
  if (damaged) return "Damaged";
  const day = updated && new Date(updated).toLocaleDateString(undefined, { dateStyle: "medium" });
  return [stateText(game), day].filter(Boolean).join(" · ");
}

function stateText({ is_over: isOver, ending, ply, players, to_act: awaited }) {
  if (ending?.seat != null) return `${isolated(players[ending.seat])} resigned at move ${ply}`;
  if (ending) return `Ended at move ${ply}: ${ending.reason}`;
  if (isOver) return `Finished at move ${ply}`;
  const waiting = awaited?.length ? `waiting for ${seatNames(players, awaited)}` : "in progress";
  return `Move ${ply}, ${waiting}`;
}
