// The screen of one game, live or from a file.

import { addressUrl, recordAddress } from "../ui/address.js";
import { openDialog } from "../ui/dialogs.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { listenForKeys, showKeys } from "../ui/keys.js";
import { linkRow, localLinkWarning } from "../ui/links.js";
import { hintText, scrollBox, topBar } from "../ui/widgets.js";
import { Board } from "./board.js";
import { tappedView } from "./close-ups.js";
import { Comparison } from "./comparison.js";
import { moveListView } from "./move-list.js";
import { allTitles } from "./pieces.js";
import { recentMovesView } from "./recent-moves.js";
import { scoresView } from "./scores.js";
import { SeekBar } from "./seek-bar.js";
import { MoveSelection } from "./selection.js";
import { originOf } from "./steps.js";
import { toolbarView } from "./toolbar.js";
import { treeView } from "./tree.js";
import { turnView } from "./turn.js";

/** Browsers limit how often the address may change, and a slider changes it fast. */
const ADDRESS_MILLISECONDS = 200;

/** The state that the parts of a game's screen share. */
export function screenState(playback, address, signal) {
  const selection = new MoveSelection();
  const seekBar = new SeekBar(playback, signal);
  const board = new Board(playback, selection, signal);
  const comparison = new Comparison(playback);
  const seek = (ply) => seekBar.seek(ply);
  return { playback, address, signal, selection, seekBar, board, comparison, seek };
}

/**
 * `parts` are the viewer's `role`, and what only a live game has: `isLive`, `home`, `actions`,
 * `controls`, `clocks`, `news`, `shortcuts` and `typingTarget`.
 */
export function gameScreen(screen, parts) {
  const { playback, board, seekBar, selection, signal } = screen;
  const { home, role, isLive, actions = [], typingTarget = () => null } = parts;
  const shortcuts = [
    ...travelKeys(screen),
    ...(parts.shortcuts ?? []),
    ["This list", { "?": () => showKeys(shortcuts) }],
  ];
  listenForKeys(shortcuts, typingTarget, signal);
  keepAddress(screen, isLive);

  const tools = toolbarView(playback, [
    ...actions,
    { icon: "link", label: "Copy link", bar: "wide", run: () => showLinks(screen, isLive) },
    { icon: "list", label: "The table in words", run: () => showPieces(board) },
    { icon: "help", label: "Keys", run: () => showKeys(shortcuts) },
  ]);
  const stage = html(
    "div",
    { class: "stage" },
    board.pane,
    html("div", { class: "under" }, tappedView(board, signal), seekBar.node, board.zoom),
  );
  const panels = html(
    "div",
    { class: "panels" },
    turnView(screen, parts.controls, parts.clocks),
    parts.news,
    [recentMovesView, moveListView, treeView, scoresView].map((view) => view(screen)),
  );
  return [
    topBar(
      home,
      gameHeading(playback),
      html("div", { class: "row tools" }, html("span", { class: "role" }, role), tools),
    ),
    html("main", { class: "table" }, stage, panels),
  ];
}

function gameHeading(playback) {
  const heading = html("h1");
  playback.watch(() => {
    const { game, branch, title, caption } = playback.timeline;
    const point = branch === "main" ? game : `${game}:${branch}`;
    fill(heading, html("bdi", {}, caption ?? title), " ", html("span", {}, point));
  });
  return heading;
}

function travelKeys({ seekBar, seek }) {
  const by = (plies) => () => seekBar.step(plies);
  return [
    ["Back or forward one move", { ArrowLeft: by(-1), ArrowRight: by(1) }],
    ["Ten moves at a time", { PageUp: by(-10), PageDown: by(10) }],
    ["To the start or the end", { Home: () => seek(0), End: () => seek(Infinity) }],
    ["Autoplay", { " ": () => seekBar.toggle() }],
  ];
}

/** An undo can give a ply of a live branch to another move, so there a move is named by its origin. */
function pointOf({ playback, address }, isLive, ply) {
  return isLive && !address.event ? { event: originOf(playback.timeline.steps[ply]) } : { at: ply };
}

function keepAddress(screen, isLive) {
  const { playback, address, signal } = screen;
  let timer;
  const record = whenChanged((at) => {
    const now = { ...address, at: null, ...(at !== null && pointOf(screen, isLive, at)) };
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || recordAddress(now), ADDRESS_MILLISECONDS);
  });
  playback.watch(() => record(playback.at, playback.at !== null && originOf(playback.step)));
}

function showLinks(screen, isLive) {
  const { branch, event, undone } = screen.address;
  const watch = screen.remote?.table.spectator_token;
  const game = watch ? screen.remote.table.name : screen.address.game;
  const { ply } = screen.playback.frame;
  const live = addressUrl({ game, branch, watch });
  const toMove = addressUrl({
    game,
    branch,
    event,
    undone,
    ...pointOf(screen, isLive, ply),
    watch,
  });
  const entry = (title, link, name) => html("div", {}, html("b", {}, title), linkRow(link, name));
  openDialog(
    "Copy link",
    localLinkWarning(),
    isLive && entry("The game as it goes on", live, "the live link"),
    entry(`Move ${ply}`, toMove, "the link to this move"),
    isLive && hintText("Neither holds your seat: whoever opens one watches as a spectator."),
  );
}

function showPieces({ drawing }) {
  const titles = allTitles(drawing);
  const texts = [...drawing.querySelectorAll("text")].map((text) => text.textContent);
  const items = (titles.length ? titles : texts).map((words) => html("li", {}, words));
  openDialog("The table in words", scrollBox("Pieces", html("ul", { class: "changes" }, items)));
}
