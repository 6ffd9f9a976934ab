// A live game: its screen, with all that a player or the host can do there.

import { gameScreen, screenState } from "../game/game-screen.js";
import { Playback } from "../game/playback.js";
import { askToDeleteGame, askToRenameGame } from "../host/game-settings.js";
import { lobbyUrl } from "../host/game-list.js";
import { showSeats } from "../host/seats.js";
import { redirectTo } from "../ui/address.js";
import { holdControls, releaseControls } from "../ui/clicks.js";
import { html, whenChanged } from "../ui/dom.js";
import { adviceActions } from "./advice.js";
import { branchActions } from "./branches.js";
import { addTimeAction, clocksView } from "./clocks.js";
import { Commands } from "./commands.js";
import { correctionAction } from "./corrections.js";
import { endingActions } from "./endings.js";
import { keepCurrent } from "./following.js";
import { movePanel } from "./move-panel.js";
import { newsView } from "./news.js";
import { noteAction } from "./notes.js";
import { RemoteGame } from "./remote-game.js";
import { Runs } from "./runs.js";
import { takebackView, undoActions } from "./undo.js";
import { roleView, seatOffersView, viewerAction } from "./viewer.js";

export async function liveGameScreen(api, address, me) {
  const remote = new RemoteGame(api, address, me);
  const { read, at } = await remote.open();
  const playback = await new Playback(remote, read, api.signal).startAt(at);
  const commands = new Commands(playback);
  const runs = new Runs();
  const screen = { ...screenState(playback, remote.address, api.signal), remote, commands, runs };
  keepCurrent(playback);

  const panel = movePanel(screen);
  const { undo, redo, takeback } = undoActions(screen);
  const [resign, end] = endingActions(screen);
  const [seats, ...gameSettings] = hostActions(screen);
  return gameScreen(screen, {
    isLive: true,
    home: remote.isHost ? lobbyUrl(address.token) : null,
    role: roleView(screen),
    actions: [
      ...[viewerAction(screen), seats, undo, redo, takeback, resign],
      ...adviceActions(screen),
      ...[noteAction(screen), correctionAction(screen)],
      ...branchActions(screen),
      ...[addTimeAction(screen), end, ...gameSettings],
    ],
    controls: turnControls(screen, panel),
    clocks: clocksView(screen),
    news: newsView(screen),
    shortcuts: me.role === "spectator" ? [] : playerKeys(screen, panel, undo, redo),
    typingTarget: panel.typingTarget,
  });
}

/** When the game changes these controls, they are held until the player has had time to look. */
function turnControls(screen, panel) {
  const { playback, selection, remote } = screen;
  const node = html(
    "div",
    { class: "controls" },
    takebackView(screen),
    panel.node,
    remote.isInCharge && seatOffersView(screen),
  );
  const isChosen = () => selection.isTouched && !playback.head.takeback;
  const hold = whenChanged(() => isChosen() || holdControls(node));
  playback.watch(() => {
    const { head, at } = playback;
    hold(head.event, head.takeback?.id, head.is_over, at === null);
  });
  selection.watch(() => isChosen() && releaseControls(node));
  return node;
}

function hostActions({ remote, address, playback }) {
  const { api, isHost } = remote;
  const isOffered = () => isHost;
  const rename = () => askToRenameGame(api, remote.table, () => playback.refresh());
  const remove = () =>
    askToDeleteGame(api, remote.table, () => redirectTo({ token: address.token }));
  return [
    {
      icon: "seats",
      label: "Seats",
      bar: "wide",
      isOffered,
      run: () => showSeats(api, remote.table),
    },
    { icon: "edit", label: "Rename the game or a player", isOffered, run: rename },
    { icon: "bin", label: "Delete the game", isOffered, run: remove },
  ];
}

function playerKeys({ selection, board }, panel, undo, redo) {
  const ifOffered = (action) => () => action.isOffered() && action.run();
  const rotate = () => selection.rotate(board.hand.map((piece) => piece.dataset.spot));
  return [
    [
      "Step through the choices",
      { ArrowUp: () => selection.step(-1), ArrowDown: () => selection.step(1) },
    ],
    ["Turn the tile or card", { r: rotate }],
    ["Confirm the move", { Enter: panel.confirm }],
    ["Clear the choice", { Escape: panel.clear }],
    ["Undo or redo", { u: ifOffered(undo), U: ifOffered(redo) }],
  ];
}
