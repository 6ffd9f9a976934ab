// The host's dialog of who sits where: a link or a bot for each seat.

import { Api, byId, gamePath } from "../net/api.js";
import { addressUrl } from "../ui/address.js";
import { openForm, openLoading } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { linkRow, localLinkWarning } from "../ui/links.js";
import { report } from "../ui/notices.js";
import {
  button,
  dropDown,
  field,
  hintText,
  paragraph,
  playerName,
  seatBadge,
} from "../ui/widgets.js";
import { isolated } from "../ui/words.js";

const RECHECK_MILLISECONDS = 3000;

/** By game id. The server keeps only hashes, so only the page that asked for a token knows it. */
const issuedTokens = new Map();

export function botMenu(bots, chosen, whom, attributes) {
  const pairs = [["", "a person"], ...bots.map((bot) => [bot, `${bot} bot`])];
  return dropDown(pairs, chosen ?? "", { "aria-label": `Who plays for ${whom}`, ...attributes });
}

/** With a `branch`, the bot plays only there. */
export function seatBot(api, game, seat, bot, branch) {
  const [path, query] = [`${gamePath(game)}/bots/${seat}`, { branch }];
  return bot
    ? api.send("PUT", path, { query, body: { bot } })
    : api.send("DELETE", path, { query });
}

export function publicField(box) {
  return field("Public", box, "Anyone who knows the game's name may watch, without a link.");
}

/** `newTokens` are those of a game that has just been started. */
export function showSeats(api, game, newTokens, footer) {
  const dialog = openLoading(`Seats at ${game.name}`, "Loading…", async () => {
    const [table, bots] = await Promise.all([
      api.read(`${gamePath(game.id ? byId(game) : game.name)}/table`),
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
        spectatorsView(api, table),
      ),
      footer,
    ];
  });
}

function spectatorsView(api, table) {
  const path = gamePath(byId(table));
  const link = html("div");
  const isPublic = html("input", { type: "checkbox", checked: table.public, change: setPublic });

  async function setPublic() {
    const body = { public: isPublic.checked };
    await api.send("PATCH", path, { body }).then((now) => Object.assign(table, now), report);
    isPublic.checked = table.public;
  }

  function askToReplace() {
    const submit = async () =>
      showLink((await api.send("POST", `${path}/tokens/spectators`)).token);
    const effect =
      "Every earlier link for spectators stops working, also those that players copied.";
    openForm("New link for spectators?", "Make the link", submit, paragraph(effect));
  }

  function showLink(watch) {
    const replace = button("New link", askToReplace, { "aria-label": "New link for spectators" });
    fill(
      link,
      linkRow(addressUrl({ game: table.name, watch }), "the link for spectators", replace),
    );
  }
  showLink(table.spectator_token);
  return html("div", {}, html("b", {}, "Spectators"), link, publicField(isPublic));
}

function seatView(api, table, bots, tokens, seat) {
  const game = byId(table);
  let name = table.players[seat];
  let absence = "A link is shown only by the page that made it.";
  const player = botMenu(bots, table.bots[seat], name, { change: showBot });
  const apply = button("Apply", changeBot, { class: "primary" });
  const heading = html("div", { class: "row" });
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
    const holder = html("input", { required: true, value: name, maxlength: 64 });
    async function submit() {
      const typed = holder.value.trim();
      const body = typed === name ? null : { player: typed };
      tokens[seat] = (await api.send("POST", `${gamePath(game)}/tokens/${seat}`, { body })).token;
      name = typed;
      showLink();
    }
    openForm(
      `New link for the seat of ${isolated(name)}?`,
      "Make the link",
      submit,
      field("Player", holder, "To give the seat to someone else, write their name."),
      paragraph("The seat's earlier link stops working. The other players' links go on working."),
    );
  }

  function showLink() {
    player.ariaLabel = `Who plays for ${name}`;
    apply.ariaLabel = `Apply to ${name}`;
    fill(heading, seatBadge(seat, name), playerName(name), player, apply);
    const replace = button("New link or player", askToReplace, {
      "aria-label": `New link or player for ${name}`,
    });
    if (!tokens[seat])
      return fill(link, html("div", { class: "row ends" }, hintText(absence), replace));
    const href = addressUrl({ game: table.name, token: tokens[seat] });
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
  return { node: html("div", {}, heading, link), dropIfRevoked };
}
