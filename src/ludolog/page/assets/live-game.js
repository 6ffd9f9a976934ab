// A live game: the table, with all that a player or the host can do at it.

import { movePanel } from "./move-panel.js";
import { fill, html, whenChanged } from "./dom.js";
import { Playback } from "./playback.js";
import { MoveSelection } from "./selection.js";
import { goTo, addressUrl, reloadScreen } from "./address.js";
import { RemoteGame } from "./remote-game.js";
import { showSeats } from "./seats.js";
import { gameScreen } from "./game-screen.js";
import { button, dropDown, field, form, openDialog, report, toolButton } from "./widgets.js";

export async function liveGameScreen(api, address, me, signal) {
  const remote = new RemoteGame(api, address, me);
  const playback = new Playback(remote, address.at);
  const selection = new MoveSelection();
  await playback.catchUp();

  /** The revision that a command is on its way for. A second click is ignored. */
  let sentOn = null;
  async function command(send) {
    const { revision } = playback.head;
    if (sentOn === revision) return;
    sentOn = revision;
    playback.go(Infinity);
    await send(playback.head).catch(report);
    await playback.catchUp(revision + 1).catch(handleFailure);
    if (sentOn === revision) sentOn = null;
  }

  function confirm() {
    const move = selection.selected?.text;
    if (move) command((head) => remote.play(move, head));
    document.getElementById("board").focus({ preventScroll: true });
  }

  const chooser = movePanel(selection, confirm);
  const offer = whenChanged((frame, mayAct) => {
    selection.offer(mayAct ? frame.choices : []);
    if (sentOn === null || frame.revision <= sentOn) return;
    sentOn = null;
    selection.clear();
  });
  playback.watch(() => {
    const isOwn = remote.isHost || (me.role === "seat" && me.seat === playback.timeline.seat);
    offer(playback.frame, isOwn && playback.at === null);
  });

  const travel = (verb) => command((head) => remote.travel(verb, head));
  const undo = toolButton("undo", "Undo", () => travel("undo"));
  const redo = toolButton("redo", "Redo", () => travel("redo"));
  const branch = toolButton("branch", "Branch from here", () => askForBranch(remote, playback));
  const mayWrite = me.role !== "spectator";
  playback.watch(() => {
    const { timeline } = playback;
    undo.disabled = !timeline.can_undo || Boolean(address.event);
    redo.disabled = !timeline.can_redo || Boolean(address.event);
    branch.hidden = !remote.table.open;
  });

  const seats = toolButton("seats", "Seats", () => showSeats(api, address.game).catch(report));
  const playerKeys = [
    [
      "Step through the choices",
      {
        ArrowUp: () => selection.step(-1),
        ArrowDown: () => selection.step(1),
        r: () => selection.step(1),
      },
    ],
    ["Confirm the move", { Enter: confirm }],
    ["Clear the choice", { Escape: () => selection.clear() }],
    ["Undo or redo", { u: () => undo.click(), U: () => redo.click() }],
  ];
  return gameScreen(playback, selection, address, signal, {
    home: remote.isHost ? addressUrl({ token: address.token }) : null,
    tools: [viewerMenu(remote, playback), remote.isHost && seats, mayWrite && [undo, redo, branch]],
    turn: [
      connectionView(remote, playback),
      chooser,
      remote.isHost && seatOffers(remote, playback),
    ],
    shortcuts: mayWrite ? playerKeys : [],
  });
}

/** For someone who is shut out, showing the address afresh gives the reason and a way out. */
function handleFailure(error) {
  if (error.isFinal) reloadScreen();
  else report(error);
}

/** Keeps the playback up to date, and says so when it cannot. */
function connectionView(remote, playback) {
  const warning = html("p", { class: "refusal", role: "status" });
  const listeners = {
    changed: (revision) => playback.catchUp(revision).catch(handleFailure),
    connected(isConnected) {
      fill(warning, isConnected ? null : "The connection is lost. Trying again…");
      // The stream may have got ahead of a read that failed.
      if (isConnected) playback.catchUp().catch(handleFailure);
    },
  };
  remote.follow(playback.head.revision, listeners).catch(handleFailure);
  return warning;
}

/** Who this person is, and a choice of other views for those who may see them. */
function viewerMenu(remote, playback) {
  const { me, address, isHost } = remote;
  const { players } = playback.timeline;
  const own = isHost ? "Host" : me.role === "seat" ? players[me.seat] : "Spectator";
  const eyes = [
    ["", me.role === "seat" ? own : "a spectator"],
    ...players.map((name, seat) => [String(seat), name]).filter((_, seat) => seat !== me.seat),
    ...(isHost ? [["turn", "whoever is to move"]] : []),
    ["all", "all secrets shown"],
  ];
  const select = dropDown(eyes, address.as ?? "", {
    id: "eyes",
    "aria-label": "View as",
    change: () => goTo({ ...address, as: select.value || null, at: playback.at }),
  });
  const chooser = html(
    "label",
    { class: "row" },
    html("span", { class: "hint" }, "View as"),
    select,
  );
  playback.watch(() => (chooser.hidden = !remote.table.open));
  return [html("span", { class: "role" }, own), chooser];
}

/** The host has no seat, but may play for any seat that is to move. */
function seatOffers(remote, playback) {
  const offers = html("div", { class: "choices" });
  const offer = (label, as) => button(label, () => goTo({ ...remote.address, as, at: null }));
  const show = whenChanged((frame, at) => {
    const isIdle = at === null && !remote.address.event && !frame.choices.length;
    const people = isIdle ? remote.people(frame.to_act) : [];
    fill(
      offers,
      people.map((seat) => offer(`Play as ${playback.timeline.players[seat]}`, seat)),
      people.length > 0 && offer("Play every seat", "turn"),
    );
  });
  playback.watch(() => show(playback.frame, playback.at));
  return offers;
}

function askForBranch(remote, playback) {
  const { ply, event } = playback.timeline.steps[playback.ply];
  const taken = new Set(playback.tree.map((line) => line.branch));
  let suggestion = `from-${ply}`;
  for (let copy = 2; taken.has(suggestion); copy++) suggestion = `from-${ply}-${copy}`;
  const name = html("input", { required: true, autofocus: true, value: suggestion });
  const reshuffle = html("input", { type: "checkbox" });
  async function create() {
    const made = await remote.branch(name.value.trim(), event, reshuffle.checked);
    goTo({ ...remote.address, branch: made.branch, event: null, at: null });
  }
  const fields = [
    field("Name", name, "Letters, digits, - and _."),
    field("Reshuffle", reshuffle, "Otherwise the piles yield the same pieces as on this line."),
  ];
  openDialog(`Branch from move ${ply}`, form(create, "Create branch", fields));
  name.select();
}
