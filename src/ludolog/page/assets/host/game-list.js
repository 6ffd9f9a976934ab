// The stored games, newest first, filtered and a page at a time.

import { leavingText } from "../game/outcome.js";
import { byId, gamePath } from "../net/api.js";
import { followStream } from "../net/stream.js";
import { addressUrl, recordAddress, reloadScreen } from "../ui/address.js";
import { openMenu } from "../ui/dialogs.js";
import { fill, html, isSameData } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { button, dropDown, field, iconButton } from "../ui/widgets.js";
import { isolated, listed, seatNames } from "../ui/words.js";
import { askToDeleteGame, askToRenameGame } from "./game-settings.js";
import { showSeats } from "./seats.js";

const GAMES_A_PAGE = 10;
const FILTER_MILLISECONDS = 250;
/** A busy club writes all the time, so its list is read again at most this often. */
const FEED_MILLISECONDS = 1000;
const GAME_STATES = [
  ["", "Any"],
  ["false", "In progress"],
  ["true", "Finished"],
];

/** The filters and the page that the lobby was left on. */
let lobbyPlace = {};

export function lobbyUrl(token) {
  return addressUrl({ token, ...lobbyPlace });
}

export function gameListView(api, address, allRules) {
  const { token } = address;
  const titles = new Map(allRules.map((rules) => [rules.name, rules.title]));
  const nameInput = (value) => html("input", { type: "search", value, placeholder: "Exact name" });
  const filters = {
    named: html("input", { type: "search", value: address.named, placeholder: "Any part of it" }),
    over: dropDown(GAME_STATES, address.over ?? ""),
    rules: dropDown([["", "Any"], ...titles], address.rules ?? ""),
    player: nameInput(address.player),
    awaiting: nameInput(address.awaiting),
  };
  /** The `after` of each page up to the one shown. */
  let pages = [null, ...(address.pages?.match(/\d+/g) ?? [])];
  /** The pages last asked for, which may still be loading. */
  let asked = pages;
  let shown = [];
  let latest, timer, feedTimer;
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
    [latest, asked] = [request, wanted];
    const games = await request.catch(report);
    if (latest !== request || !games) return;
    if (!games.length && wanted.length > 1) return turnTo(wanted.slice(0, -1));
    // A row that is replaced while it is pressed loses its click, so equal rows stay.
    const rows = games.slice(0, GAMES_A_PAGE).map((game) => {
      const index = shown.findIndex((old) => isSameData(old, game));
      return list.children[index] ?? row(game);
    });
    [...list.children].forEach((old) => rows.includes(old) || old.remove());
    rows.forEach(
      (one, index) => one.parentNode || list.insertBefore(one, list.children[index] ?? null),
    );
    [pages, shown] = [wanted, games.slice(0, GAMES_A_PAGE)];
    lobbyPlace = { ...filter, pages: pages.slice(1).join("-") || null };
    recordAddress({ token, ...lobbyPlace });
    const none = chosen.some(([, value]) => value) ? "No game matches." : "No games yet.";
    newer.disabled = pages.length === 1;
    older.disabled = games.length <= GAMES_A_PAGE;
    newer.hidden = older.hidden = newer.disabled && older.disabled;
    fill(status, games.length ? !newer.hidden && `Page ${pages.length}` : none);
  }
  const reload = () => turnTo(asked);

  function reloadSoon() {
    feedTimer ??= setTimeout(() => {
      feedTimer = null;
      if (!api.signal.aborted) reload();
    }, FEED_MILLISECONDS);
  }
  const fromNow = () => ({ after: "now" });
  followStream(api, "stream", fromNow, reloadSoon, reloadSoon).catch(() => reloadScreen());

  function filterSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => turnTo([null]), FILTER_MILLISECONDS);
  }

  function manage(game) {
    const rename = () =>
      api
        .read(`${gamePath(byId(game))}/table`)
        .then((table) => askToRenameGame(api, table, reload), report);
    const whole = [
      { icon: "seats", label: "Seats", run: () => showSeats(api, game) },
      { icon: "edit", label: "Rename the game or a player", run: rename },
    ];
    const remove = {
      icon: "bin",
      label: "Delete the game",
      run: () => askToDeleteGame(api, game, reload),
    };
    openMenu(game.name, [...(game.damaged ? [] : whole), remove]);
  }

  function row(game) {
    const facts = [
      game.tags.title,
      titles.get(game.rules) ?? game.rules,
      listed(game.players.map(isolated)),
    ];
    const link = html(
      "a",
      { href: addressUrl({ game: game.id ? byId(game) : game.name, token }) },
      html("b", {}, game.name),
      html("small", {}, facts.filter(Boolean).join(" · ")),
      html("small", { class: game.damaged ? "refusal" : "state" }, progressText(game)),
      game.takeback && html("small", { class: "asks" }, takebackText(game)),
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
    html("div", { class: "whole" }, field("Name of the game", filters.named)),
    field("State", filters.over),
    field("Rules", filters.rules),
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
  const { damaged, updated, deadline } = game;
  if (damaged) return "Damaged";
  const local = (time, style) => new Date(time).toLocaleString(undefined, style);
  const when = deadline
    ? `due ${local(deadline, { dateStyle: "medium", timeStyle: "short" })}`
    : updated && local(updated, { dateStyle: "medium" });
  return [stateText(game), when].filter(Boolean).join(" · ");
}

function stateText({ is_over: isOver, ending, ply, players, winners, to_act: awaited }) {
  if (!isOver) {
    const waiting = awaited?.length ? `waiting for ${seatNames(players, awaited)}` : "in progress";
    return `Move ${ply}, ${waiting}`;
  }
  const isDraw = winners.length > 1 && winners.length === players.length;
  const result = isDraw
    ? "Drawn"
    : winners.length
      ? `Won by ${seatNames(players, winners)}`
      : "Ended";
  const cause = ending && (ending.seat === null ? ending.reason : leavingText(players, ending));
  return `${result} at move ${ply}${cause ? `: ${cause}` : ""}`;
}

function takebackText({ players, takeback: { seat, waiting } }) {
  return `${isolated(players[seat])} asks ${seatNames(players, waiting)} for a take-back`;
}
