// Where the page is, kept in the URL's fragment, which a browser never sends to a server.
//
// game, branch; event: the end of a line that is no branch; at: a ply; as: whose eyes; token.

import { fill, html } from "./dom.js";
import { topBar } from "./widgets.js";

/** The fragment of the screen being shown. The address runs ahead of it when a link is followed. */
let shownFragment;

function readPlace() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function placeUrl(place) {
  const given = Object.entries(place).filter(([, value]) => value != null);
  return new URL(`#${new URLSearchParams(given)}`, location.href).href;
}

export function goToPlace(place) {
  location.assign(placeUrl(place));
}

export function showPlaceAgain() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Note a change in the address bar, without moving there or adding to the history. */
export function notePlace(place) {
  if (location.hash !== shownFragment) return;
  history.replaceState(null, "", placeUrl(place));
  shownFragment = location.hash;
}

/** The place of a line of the tree, as the same person. */
export function placeOfLine(place, line) {
  const { branch } = line;
  return { ...place, branch, event: line.kind === "branch" ? null : line.event, at: null };
}

/**
 * Show `await build(place, signal)` now and whenever the place changes. The signal ends the screen
 * before it. If it fails, `wayOut(place)` is offered beside the reason.
 */
export function followPlace(build, wayOut) {
  let screen;
  async function show() {
    screen?.abort();
    const { signal } = (screen = new AbortController());
    const place = readPlace();
    shownFragment = location.hash;
    const nodes = await build(place, signal).catch((error) => {
      const reason = html("p", { role: "alert" }, error.message);
      const heading = html("h1", {}, "This cannot be shown");
      return [topBar(null), html("main", { class: "card plain" }, heading, reason, wayOut(place))];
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
