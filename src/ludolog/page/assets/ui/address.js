// What the page shows is kept in the URL's fragment, which a browser never sends to a server.
//
// game, branch: a name, or ~ and an id; event: a move's origin, or with `undone` the end of an
// undone line; at: a ply; as: the viewer; and the lobby's filters and page.
// token is the host's or a seat's. watch is the spectators' token, which is safe to share.

import { guardClicks } from "./clicks.js";
import { fill, html } from "./dom.js";
import { topBar } from "./widgets.js";

/** The fragment of the screen being shown. The URL runs ahead of it when a link is followed. */
let shownFragment;

export function addressUrl(address) {
  const given = Object.entries(address).filter(([, value]) => value != null);
  return new URL(`#${new URLSearchParams(given)}`, location.href).href;
}

export function goTo(address) {
  location.assign(addressUrl(address));
}

/** Go to an address that takes this one's place, as after a rename. Back will skip the old one. */
export function redirectTo(address) {
  location.replace(addressUrl(address));
}

/** Build the screen again, or given a `failure` {heading, message}, show that in its place. */
export function reloadScreen(failure) {
  dispatchEvent(new CustomEvent("hashchange", { detail: failure }));
}

/** Change the address bar, without building the screen again or adding to the history. */
export function recordAddress(address) {
  if (location.hash !== shownFragment) return;
  history.replaceState(null, "", addressUrl(address));
  shownFragment = location.hash;
}

/** The address of a line of the tree, as the same person. */
export function addressOfLine(address, line) {
  const { branch } = line;
  const undone = line.kind === "branch" ? null : 1;
  return { ...address, branch, event: undone && line.event, undone, at: null };
}

/**
 * Show `await buildScreen(address, signal)` now and whenever the address changes. The signal ends
 * the screen. If it fails, `alternatives(address)` are offered beside the reason.
 */
export function followAddress(buildScreen, alternatives) {
  const app = document.getElementById("app");
  let screen, focused;

  function failureScreen(error, address) {
    const heading = html("h1", {}, error.heading ?? "This cannot be shown");
    const reason = html("p", { role: "alert" }, error.message);
    const body = html("main", { class: "card plain" }, heading, reason, alternatives(address));
    return [topBar(null), body];
  }

  async function show({ detail: failure } = {}) {
    screen?.abort();
    const { signal } = (screen = new AbortController());
    const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const isNewPlace = location.hash !== shownFragment;
    shownFragment = location.hash;
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    if (!app.inert) focused = document.activeElement.id;
    app.inert = true; // the old screen stays in sight, but its controls no longer work
    const nodes = failure
      ? failureScreen(failure, address)
      : await buildScreen(address, signal).catch((error) => failureScreen(error, address));
    if (signal.aborted) return;
    fill(app, nodes).inert = false;
    if (isNewPlace) scrollTo(0, 0);
    document.getElementById(focused || "board")?.focus({ preventScroll: true });
  }
  guardClicks();
  addEventListener("hashchange", show);
  show();
}
