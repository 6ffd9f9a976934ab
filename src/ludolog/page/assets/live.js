// The page as `ludolog serve` gives it.

import { Api } from "./api.js";
import { html } from "./dom.js";
import { signInScreen, lobbyScreen } from "./lobby.js";
import { followAddress, addressUrl } from "./address.js";
import { liveGameScreen } from "./live-game.js";

followAddress(
  async (address, signal) => {
    const api = new Api(address.token, signal);
    const me = await api.get("me");
    const game = address.game ?? me.game;
    document.title = "ludolog";
    if (game) return liveGameScreen(api, { ...address, game }, me, signal);
    return me.role === "host" ? lobbyScreen(api, address) : signInScreen();
  },
  ({ game, token, branch, event, as }) => {
    const link = (label, address) => html("a", { href: addressUrl(address) }, label);
    return html(
      "p",
      { class: "choices" },
      game && (branch || event || as) ? link("Go to the main branch", { game, token }) : null,
      game && token ? link("Watch as a spectator", { game }) : null,
      link("Go to the first page", {}),
    );
  },
);
