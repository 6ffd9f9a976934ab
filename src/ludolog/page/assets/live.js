// The page as `ludolog serve` gives it.

import { lobbyScreen } from "./host/lobby.js";
import { signInScreen } from "./host/sign-in.js";
import { Api } from "./net/api.js";
import { retrying } from "./net/retry.js";
import { liveGameScreen } from "./play/live-game.js";
import { addressUrl, followAddress } from "./ui/address.js";
import { html } from "./ui/dom.js";

async function liveScreen(address, signal) {
  const api = new Api(address.token ?? address.watch, signal);
  const me = await api.get("me");
  // A seat's or a spectator's token names its game, so its link outlasts a rename.
  const game = me.game ?? address.game;
  document.title = "ludolog";
  if (game) return liveGameScreen(api, { ...address, game }, me);
  return me.role === "host" ? lobbyScreen(api, address) : signInScreen();
}

function otherPlaces({ game, token, watch, branch, event, as }) {
  const link = (label, address) => html("a", { href: addressUrl(address) }, label);
  return html(
    "p",
    { class: "choices" },
    game && (branch || event || as) && link("Go to the main branch", { game, token, watch }),
    game && (token || watch) && link("Watch as a spectator", { game }),
    token && link("Go to the first page", { token }),
    link("Start again", {}),
  );
}

followAddress(
  (address, signal) => retrying(() => liveScreen(address, signal), signal, "The page is loading."),
  otherPlaces,
);
