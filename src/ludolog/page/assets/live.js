// The page as `ludolog serve` gives it.

import { Api } from "./api.js";
import { html } from "./dom.js";
import { doorScreen, lobbyScreen } from "./lobby.js";
import { followPlace, placeUrl } from "./place.js";
import { playingScreen } from "./playing.js";

followPlace(
  async (place, signal) => {
    const api = new Api(place.token, signal);
    const me = await api.get("me");
    const game = place.game ?? me.game;
    document.title = "ludolog";
    if (game) return playingScreen(api, { ...place, game }, me, signal);
    return me.role === "host" ? lobbyScreen(api, place) : doorScreen();
  },
  ({ game, token, branch, event, as }) => {
    const link = (label, place) => html("a", { href: placeUrl(place) }, label);
    return html(
      "p",
      { class: "choices" },
      game && (branch || event || as) ? link("Go to the main branch", { game, token }) : null,
      game && token ? link("Watch as a spectator", { game }) : null,
      link("Go to the first page", {}),
    );
  },
);
