// Where the page is, kept in the URL's fragment, which a browser never sends to a server.
//
// game, branch; event: the end of a line that is no branch; at: a ply; as: the viewer; token.

import { fill, html } from "./dom.js";
import { topBar } from "./widgets.js";

/** The fragment of the screen being shown. The address runs ahead of it when a link is followed. */
let shownFragment;

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function addressUrl(address) {
  const given = Object.entries(address).filter(([, value]) => value != null);
  return new URL(`#${new URLSearchParams(given)}`, location.href).href;
}

export function goTo(address) {
  location.assign(addressUrl(address));
}

export function reloadScreen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Note a change in the address bar, without moving there or adding to the history. */
export function replaceAddress(address) {
  if (location.hash !== shownFragment) return;
  history.replaceState(null, "", addressUrl(address));
  shownFragment = location.hash;
}

/** The address of a line of the tree, as the same person. */
export function addressOfLine(address, line) {
  const { branch } = line;
  return { ...address, branch, event: line.kind === "branch" ? null : line.event, at: null };
}

/**
 * Show `await build(address, signal)` now and whenever the address changes. The signal ends the screen
 * before it. If it fails, `alternatives(address)` is offered beside the reason.
 */
export function followAddress(build, alternatives) {
  let screen;
  async function show() {
    screen?.abort();
    const { signal } = (screen = new AbortController());
    const address = readAddress();
    shownFragment = location.hash;
    const nodes = await build(address, signal).catch((error) => {
      const reason = html("p", { role: "alert" }, error.message);
      const heading = html("h1", {}, "This cannot be shown");
      return [
        topBar(null),
        html("main", { class: "card plain" }, heading, reason, alternatives(address)),
      ];
    });
    if (signal.aborted) return;
    const focused = document.activeElement.id;
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    fill(document.getElementById("app"), nodes);
    document.getElementById(focused || "board")?.focus({ preventScroll: true });
  }
  addEventListener("hashchange", show);
  show();
}
