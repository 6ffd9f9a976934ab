// The host's first screen: start a game, or find one.

import { addressUrl } from "../ui/address.js";
import { html } from "../ui/dom.js";
import { button, card, topBar } from "../ui/widgets.js";
import { gameListView } from "./game-list.js";
import { newGameForm } from "./new-game.js";
import { seatBot, showSeats } from "./seats.js";

export async function lobbyScreen(api, address) {
  const [allRules, bots] = await Promise.all([api.get("rules"), api.get("bots")]);
  const list = gameListView(api, address, allRules);

  async function start(body, botsAsked) {
    const { name, tokens, players } = await api.send("POST", "games", { body });
    // The seats may have been shuffled, and a bot goes with its player's name.
    const unseated = body.players.map((player, row) => ({ player, bot: botsAsked[row] }));
    for (const [seat, player] of players.entries()) {
      const row = unseated.findIndex((one) => one.player.normalize() === player.normalize());
      const [{ bot }] = unseated.splice(Math.max(0, row), 1);
      if (bot) await seatBot(api, name, seat, bot);
    }
    const href = addressUrl({ game: name, token: address.token });
    showSeats(api, { name }, tokens, html("a", { class: "primary", href }, "Go to the table"));
    list.reload();
  }

  const cards = [
    card("", "New game", newGameForm(allRules, bots, start)),
    card("", "Games", list.node),
  ];
  const toGames = button("To the games", () => cards[1].scrollIntoView(), { class: "to-games" });
  return [
    topBar(null, html("h1", {}, "Lobby"), html("span", { class: "role" }, "Host"), toGames),
    html("main", { class: "lobby" }, cards),
  ];
}
