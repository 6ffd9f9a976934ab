// The screen of one game, live or from a file.

import { boardView } from "./board.js";
import { scoresView } from "./chart.js";
import { fill, html, whenChanged } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { replaceAddress, addressUrl } from "./address.js";
import { lastMoveView, moveListView, headlineText } from "./move-list.js";
import { SeekBar } from "./seek-bar.js";
import { treeView } from "./tree.js";
import { button, copyLink, iconButton, toolButton, topBar } from "./widgets.js";

/** Browsers limit how often the address may change, and a slider changes it fast. */
const ADDRESS_MILLISECONDS = 200;

/** `parts` are what the live page adds: home, tools, turn and shortcuts. */
export function gameScreen(playback, selection, address, signal, parts) {
  const { game, branch, title } = playback.timeline;
  const seekBar = new SeekBar(playback, signal);
  const board = boardView(playback, selection);
  const seek = (ply) => seekBar.seek(ply);
  const shortcuts = [
    [
      "Back or forward one move",
      { ArrowLeft: () => seekBar.step(-1), ArrowRight: () => seekBar.step(1) },
    ],
    ["Ten moves at a time", { PageUp: () => seekBar.step(-10), PageDown: () => seekBar.step(10) }],
    ["To the start or the end", { Home: () => seek(0), End: () => seek(Infinity) }],
    ["Autoplay", { " ": () => seekBar.toggle() }],
    ...(parts.shortcuts ?? []),
    ["This list", { "?": () => showKeys(shortcuts) }],
  ];
  listenForKeys(shortcuts, signal);
  keepAddress(playback, address, signal);

  function copyPoint() {
    const link = addressUrl({
      game: address.game,
      branch: address.branch,
      event: address.event,
      at: playback.ply,
    });
    copyLink(link, `Copied a link to move ${playback.ply}. It holds no token.`);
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
  playback.watch(() => {
    const isAwaited = selection.choices.length > 0;
    showHeadline(headlineText(playback, isAwaited));
    back.hidden = playback.at === null;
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
        html("div", { class: "row" }, seekBar.node, board.zoom),
      ),
      html(
        "aside",
        {},
        turn,
        lastMoveView(playback),
        moveListView(playback, seek),
        treeView(playback, address),
        scoresView(playback, seek),
      ),
    ),
  ];
}

function keepAddress(playback, address, signal) {
  let timer;
  const note = whenChanged((at) => {
    clearTimeout(timer);
    timer = setTimeout(
      () => signal.aborted || replaceAddress({ ...address, at }),
      ADDRESS_MILLISECONDS,
    );
  });
  playback.watch(() => note(playback.at));
}
