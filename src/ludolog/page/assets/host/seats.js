// The host's dialog of who sits where: a link or a bot for each seat.

import { Api, gamePath } from "../net/api.js";
import { addressUrl } from "../ui/address.js";
import { openForm, openLoading } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { linkRow, localLinkWarning } from "../ui/links.js";
import { report } from "../ui/notices.js";
import { button, dropDown, hintText, paragraph, playerName, seatBadge } from "../ui/widgets.js";
import { isolated } from "../ui/words.js";

const RECHECK_MILLISECONDS = 3000;

/** By game id. The server keeps only hashes, so only the page that asked for a token knows it. */
const issuedTokens = new Map();

export function botMenu(bots, chosen, seat, attributes) {
  const pairs = [["", "a person"], ...bots.map((bot) => [bot, `${bot} bot`])];
  return dropDown(pairs, chosen ?? "", { "aria-label": `Who plays seat ${seat}`, ...attributes });
}

export function seatBot(api, game, seat, bot) {
  const path = `${gamePath(game)}/bots/${seat}`;
  return bot ? api.send("PUT", path, { body: { bot } }) : api.send("DELETE", path);
}

/** `newTokens` are those of a game that has just been started. */
export function showSeats(api, game, newTokens, footer) {
  const dialog = openLoading(`Seats at ${game}`, "Loading…", async () => {
    const [table, bots] = await Promise.all([
      api.read(`${gamePath(game)}/table`),
      api.read("bots"),
    ]);
    const tokens = newTokens ?? issuedTokens.get(table.id) ?? [];
    issuedTokens.set(table.id, tokens);
    const rows = table.players.map((_, seat) => seatView(api, table, bots, tokens, seat));

    async function recheck() {
      await Promise.all(rows.map((row) => row.dropIfRevoked()));
      setTimeout(() => dialog.open && recheck(), RECHECK_MILLISECONDS);
    }
    await recheck();
    return [
      hintText(
        "Send each player their own link. Whoever has it sees that seat's secrets and plays for it.",
      ),
      localLinkWarning(),
      html(
        "div",
        { class: "seats" },
        rows.map((row) => row.node),
        html(
          "div",
          {},
          html("b", {}, "Spectators"),
          linkRow(addressUrl({ game, watch: table.spectator_token }), "the link for spectators"),
        ),
      ),
      footer,
    ];
  });
}

function seatView(api, table, bots, tokens, seat) {
  const { name: game } = table;
  const name = table.players[seat];
  let absence = "A link is shown only by the page that made it.";
  const player = botMenu(bots, table.bots[seat], seat, { change: showBot });
  const apply = button("Apply", changeBot, {
    class: "primary",
    "aria-label": `Apply to seat ${seat}`,
  });
  const link = html("div");

  function showBot() {
    apply.hidden = player.value === (table.bots[seat] ?? "");
    link.hidden = Boolean(table.bots[seat]);
  }

  async function changeBot() {
    await seatBot(api, game, seat, player.value).then((now) => Object.assign(table, now), report);
    player.value = table.bots[seat] ?? "";
    player.focus();
    showBot();
  }

  function askToReplace() {
    async function submit() {
      tokens[seat] = (await api.send("POST", `${gamePath(game)}/tokens/${seat}`)).token;
      showLink();
    }
    const effect =
      "Any earlier link for this seat stops working. The other players' links go on working.";
    openForm(`New link for ${isolated(name)}?`, "Make the link", submit, paragraph(effect));
  }

  function showLink() {
    const replace = button("New link", askToReplace, { "aria-label": `New link for ${name}` });
    if (!tokens[seat])
      return fill(link, html("div", { class: "row ends" }, hintText(absence), replace));
    const href = addressUrl({ game, token: tokens[seat] });
    const open = html(
      "a",
      { class: "quiet", href, target: "_blank", "aria-label": `Open the link for ${name}` },
      "Open",
    );
    fill(link, linkRow(href, `the link for ${name}`, open, replace));
  }

  /** Another page, or a program, may have replaced the token. */
  async function dropIfRevoked() {
    const token = tokens[seat];
    if (!token) return;
    const refusal = await new Api(token, api.signal).get("me").catch((error) => error);
    if (refusal.status !== 401 || tokens[seat] !== token) return;
    tokens[seat] = null;
    absence = "The link made here was replaced elsewhere, and no longer works.";
    showLink();
  }

  showBot();
  showLink();
  const heading = html(
    "div",
    { class: "row" },
    seatBadge(seat, name),
    playerName(name),
    player,
    apply,
  );
  return { node: html("div", {}, heading, link), dropIfRevoked };
}
