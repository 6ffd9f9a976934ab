// The page as `ludolog serve` gives it.

import { lobbyScreen } from "./host/lobby.js";
import { signInScreen } from "./host/sign-in.js";
import { Api } from "./net/api.js";
import { retrying } from "./net/retry.js";
import { GAME_DELETED } from "./play/following.js";
import { liveGameScreen } from "./play/live-game.js";
import { addressUrl, followAddress } from "./ui/address.js";
import { html } from "./ui/dom.js";

async function liveScreen(address, signal) {
  const api = new Api(address.token ?? address.watch, signal);
  document.title = "ludolog";
  let me;
  try {
    me = await api.get("me");
    if (me.game ?? address.game) return await liveGameScreen(api, address, me);
  } catch (error) {
    throw Object.assign(error, deadLinkWords(error, address, me));
  }
  return me.role === "host" ? lobbyScreen(api, address) : signInScreen();
}

/** The service cannot tell a deleted game's token from a replaced one, so neither is blamed. */
function deadLinkWords({ code }, { game }, me) {
  if (code === "bad-token" && game) {
    const message = "The game may have been deleted, or the host may have replaced the link.";
    return { heading: "This link no longer works", message };
  }
  if (code !== "no-such-game") return {};
  if (me.role === "host") return game.startsWith("~") ? GAME_DELETED : {};
  const message = "No public game has this address. For a private one, ask the host for a link.";
  return { heading: "There is no such game", message };
}

function otherPlaces({ game, token, watch, branch, event, as }) {
  const link = (label, address) => html("a", { href: addressUrl(address) }, label);
  return html(
    "p",
    { class: "choices" },
    game && (branch || event || as) && link("Go to the main branch", { game, token, watch }),
    token && link("Go to the first page", { token }),
    link("Start again", {}),
  );
}

followAddress(
  (address, signal) => retrying(() => liveScreen(address, signal), signal, "The page is loading."),
  otherPlaces,
);
