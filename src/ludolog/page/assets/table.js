// The screen of one game, live or from a file.

import { boardView } from "./board.js";
import { scoresView } from "./chart.js";
import { fill, html, whenChanged } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { notePlace, placeUrl } from "./place.js";
import { lastMoveView, moveListView, standing } from "./story.js";
import { Transport } from "./transport.js";
import { treeView } from "./tree.js";
import { button, copyLink, iconButton, toolButton, topBar } from "./widgets.js";

/** Browsers limit how often the address may change, and a slider changes it fast. */
const ADDRESS_MILLISECONDS = 200;

/** `parts` are what the live page adds: home, tools, turn and shortcuts. */
export function tableScreen(journey, picker, place, signal, parts) {
  const { game, branch, title } = journey.timeline;
  const transport = new Transport(journey, signal);
  const board = boardView(journey, picker);
  const seek = (ply) => transport.seek(ply);
  const shortcuts = [
    [
      "Back or forward one move",
      { ArrowLeft: () => transport.step(-1), ArrowRight: () => transport.step(1) },
    ],
    [
      "Ten moves at a time",
      { PageUp: () => transport.step(-10), PageDown: () => transport.step(10) },
    ],
    ["To the start or the end", { Home: () => seek(0), End: () => seek(Infinity) }],
    ["Autoplay", { " ": () => transport.toggle() }],
    ...(parts.shortcuts ?? []),
    ["This list", { "?": () => showKeys(shortcuts) }],
  ];
  listenForKeys(shortcuts, signal);
  keepAddress(journey, place, signal);

  function copyPoint() {
    const link = placeUrl({
      game: place.game,
      branch: place.branch,
      event: place.event,
      at: journey.ply,
    });
    copyLink(link, `Copied a link to move ${journey.ply}. It holds no token.`);
  }

  const headline = html("h2", { "aria-live": "polite" });
  const back = button("To the latest move", () => seek(Infinity), { class: "quiet" });
  const turn = html(
    "section",
    { class: "card turn" },
    html("header", {}, headline, back),
    parts.turn,
  );
  const showHeadline = whenChanged((words) => fill(headline, words));
  journey.watch(() => {
    const isAwaited = picker.choices.length > 0;
    showHeadline(standing(journey, isAwaited));
    back.hidden = journey.at === null;
    turn.classList.toggle("awaited", isAwaited);
    document.title = `${isAwaited ? "● " : ""}${game} · ${title}`;
  });

  const point = branch === "main" ? game : `${game}:${branch}`;
  const tools = [
    parts.tools,
    toolButton("link", "Copy link", copyPoint),
    html(
      "span",
      { class: "keyboard-only" },
      iconButton("help", "Keys", () => showKeys(shortcuts)),
    ),
  ];
  return [
    topBar(
      parts.home,
      html("h1", {}, title, " ", html("span", {}, point)),
      html("div", { class: "row tools" }, tools),
    ),
    html(
      "main",
      { class: "table" },
      html(
        "div",
        { class: "stage" },
        board.pane,
        html("div", { class: "row" }, transport.node, board.zoom),
      ),
      html(
        "aside",
        {},
        turn,
        lastMoveView(journey),
        moveListView(journey, seek),
        treeView(journey, place),
        scoresView(journey, seek),
      ),
    ),
  ];
}

function keepAddress(journey, place, signal) {
  let timer;
  const note = whenChanged((at) => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || notePlace({ ...place, at }), ADDRESS_MILLISECONDS);
  });
  journey.watch(() => note(journey.at));
}
