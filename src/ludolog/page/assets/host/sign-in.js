// The first screen for someone who has no token.

import { goTo } from "../ui/address.js";
import { html } from "../ui/dom.js";
import { card, field, form, topBar } from "../ui/widgets.js";

export function signInScreen() {
  const game = html("input", { required: true });
  const token = html("input", { required: true, type: "password", autocomplete: "off" });
  const watch = () => goTo({ game: game.value.trim() });
  const host = () => goTo({ token: token.value.trim() });
  const advice = "To play, or to watch a private game, open the link that your host sent you.";
  const cards = [
    card("", "Watch a public game", form(watch, "Watch", field("Game's name", game, advice))),
    card("", "Host", form(host, "Enter", field("Host's token", token, "ludolog serve prints it."))),
  ];
  return [topBar(null, html("h1", {}, "Welcome")), html("main", { class: "lobby" }, cards)];
}
