// The host's dialog of who sits where: a link or a bot for each seat.

import { fill, html } from "./dom.js";
import { addressUrl } from "./address.js";
import {
  button,
  copyLink,
  dropDown,
  linkBox,
  openDialog,
  playerName,
  report,
  seatBadge,
} from "./widgets.js";

/** The server keeps only hashes, so tokens are known just to the page that asked for them. */
export const issuedTokens = new Map();

export function botPicker(bots, chosen, seat, attributes) {
  const pairs = [["", "a person"], ...bots.map((bot) => [bot, `${bot} bot`])];
  return dropDown(pairs, chosen ?? "", { "aria-label": `Who plays seat ${seat}`, ...attributes });
}

export function seatBot(api, game, seat, bot) {
  const path = `games/${encodeURIComponent(game)}/bots/${seat}`;
  return bot ? api.send("PUT", path, { body: { bot } }) : api.send("DELETE", path);
}

export async function showSeats(api, game, ...footer) {
  const path = `games/${encodeURIComponent(game)}`;
  const [table, bots] = await Promise.all([api.get(`${path}/table`), api.get("bots")]);
  const body = html("div", { class: "seats" });

  function linkRow(token, who) {
    const link = addressUrl({ game, token });
    const copy = () => copyLink(link, `Copied the link for ${who}.`);
    return html(
      "div",
      { class: "row" },
      linkBox(link, `Link for ${who}`),
      button("Copy", copy, { "aria-label": `Copy the link for ${who}` }),
      html("a", { href: link, target: "_blank", "aria-label": `Open the link for ${who}` }, "Open"),
    );
  }

  function seatRow(name, seat) {
    const token = issuedTokens.get(game)?.[seat];
    const link = token ? linkRow(token, name) : html("div");
    link.hidden = Boolean(table.bots[seat]);
    async function change() {
      await seatBot(api, game, seat, player.value).then((now) => Object.assign(table, now), report);
      player.value = table.bots[seat] ?? "";
      link.hidden = Boolean(player.value);
    }
    const player = botPicker(bots, table.bots[seat], seat, { change });
    return html(
      "div",
      {},
      html("div", { class: "row" }, seatBadge(seat), playerName(name), player),
      link,
    );
  }

  async function reissue() {
    issuedTokens.set(game, (await api.send("POST", `${path}/tokens`)).tokens);
    show();
  }

  function show() {
    const advice = issuedTokens.has(game)
      ? "Send each player their own link. Whoever has it sees that seat's secrets and plays for it."
      : "Links are shown only when they are made. New ones end the old ones.";
    const renew = button("Make new links", () => reissue().catch(report));
    fill(
      body,
      html("p", { class: "hint" }, advice),
      table.players.map(seatRow),
      html("div", {}, html("b", {}, "Spectators"), linkRow(null, "spectators")),
      html("div", { class: "row ends" }, renew, footer),
    );
  }
  show();
  openDialog(`Seats at ${game}`, body);
}
