// A live game: the table, with all that a player or the host can do at it.

import { chooserView } from "./chooser.js";
import { fill, html, whenChanged } from "./dom.js";
import { Journey } from "./journey.js";
import { Picker } from "./picker.js";
import { goToPlace, placeUrl, showPlaceAgain } from "./place.js";
import { RemoteGame } from "./remote.js";
import { showSeats } from "./seats.js";
import { tableScreen } from "./table.js";
import { button, dropDown, field, form, openDialog, report, toolButton } from "./widgets.js";

export async function playingScreen(api, place, me, signal) {
  const remote = new RemoteGame(api, place, me);
  const journey = new Journey(remote, place.at);
  const picker = new Picker();
  await journey.catchUp();

  /** The revision that a command is on its way for. A second click on it is let go. */
  let sentOn = null;
  async function command(send) {
    const { revision } = journey.head;
    if (sentOn === revision) return;
    sentOn = revision;
    journey.go(Infinity);
    await send(journey.head).catch(report);
    await journey.catchUp(revision + 1).catch(giveUp);
    if (sentOn === revision) sentOn = null;
  }

  function confirm() {
    const move = picker.selected?.text;
    if (move) command((head) => remote.play(move, head));
    document.getElementById("board").focus({ preventScroll: true });
  }

  const chooser = chooserView(picker, confirm);
  const offer = whenChanged((frame, mayAct) => {
    picker.offer(mayAct ? frame.choices : []);
    if (sentOn === null || frame.revision <= sentOn) return;
    sentOn = null;
    picker.clear();
  });
  journey.watch(() => {
    const isOwn = remote.isHost || (me.role === "seat" && me.seat === journey.timeline.seat);
    offer(journey.frame, isOwn && journey.at === null);
  });

  const travel = (verb) => command((head) => remote.travel(verb, head));
  const undo = toolButton("undo", "Undo", () => travel("undo"));
  const redo = toolButton("redo", "Redo", () => travel("redo"));
  const branch = toolButton("branch", "Branch from here", () => askForBranch(remote, journey));
  const mayWrite = me.role !== "spectator";
  journey.watch(() => {
    const { timeline } = journey;
    undo.disabled = !timeline.can_undo || Boolean(place.event);
    redo.disabled = !timeline.can_redo || Boolean(place.event);
    branch.hidden = !remote.table.open;
  });

  const seats = toolButton("seats", "Seats", () => showSeats(api, place.game).catch(report));
  const playerKeys = [
    [
      "Step through the choices",
      { ArrowUp: () => picker.step(-1), ArrowDown: () => picker.step(1), r: () => picker.step(1) },
    ],
    ["Confirm the move", { Enter: confirm }],
    ["Clear the choice", { Escape: () => picker.clear() }],
    ["Undo or redo", { u: () => undo.click(), U: () => redo.click() }],
  ];
  return tableScreen(journey, picker, place, signal, {
    home: remote.isHost ? placeUrl({ token: place.token }) : null,
    tools: [eyesView(remote, journey), remote.isHost && seats, mayWrite && [undo, redo, branch]],
    turn: [connectionView(remote, journey), chooser, remote.isHost && seatOffers(remote, journey)],
    shortcuts: mayWrite ? playerKeys : [],
  });
}

/** For someone who is shut out, showing the place afresh gives the reason and a way out. */
function giveUp(error) {
  if (error.isFinal) showPlaceAgain();
  else report(error);
}

/** Keeps the journey up to date, and says so when it cannot. */
function connectionView(remote, journey) {
  const warning = html("p", { class: "refusal", role: "status" });
  const listeners = {
    changed: (revision) => journey.catchUp(revision).catch(giveUp),
    connected(isConnected) {
      fill(warning, isConnected ? null : "The connection is lost. Trying again…");
      // The stream may have got ahead of a read that failed.
      if (isConnected) journey.catchUp().catch(giveUp);
    },
  };
  remote.follow(journey.head.revision, listeners).catch(giveUp);
  return warning;
}

/** Who this person is, and a choice of other eyes for those who may borrow them. */
function eyesView(remote, journey) {
  const { me, place, isHost } = remote;
  const { players } = journey.timeline;
  const own = isHost ? "Host" : me.role === "seat" ? players[me.seat] : "Spectator";
  const eyes = [
    ["", me.role === "seat" ? own : "a spectator"],
    ...players.map((name, seat) => [String(seat), name]).filter((_, seat) => seat !== me.seat),
    ...(isHost ? [["turn", "whoever is to move"]] : []),
    ["all", "all secrets shown"],
  ];
  const select = dropDown(eyes, place.as ?? "", {
    id: "eyes",
    "aria-label": "View as",
    change: () => goToPlace({ ...place, as: select.value || null, at: journey.at }),
  });
  const chooser = html(
    "label",
    { class: "row" },
    html("span", { class: "hint" }, "View as"),
    select,
  );
  journey.watch(() => (chooser.hidden = !remote.table.open));
  return [html("span", { class: "role" }, own), chooser];
}

/** The host sits nowhere, but may take any seat that is to move. */
function seatOffers(remote, journey) {
  const offers = html("div", { class: "choices" });
  const offer = (label, as) => button(label, () => goToPlace({ ...remote.place, as, at: null }));
  const show = whenChanged((frame, at) => {
    const isIdle = at === null && !remote.place.event && !frame.choices.length;
    const people = isIdle ? remote.people(frame.to_act) : [];
    fill(
      offers,
      people.map((seat) => offer(`Play as ${journey.timeline.players[seat]}`, seat)),
      people.length > 0 && offer("Play every seat", "turn"),
    );
  });
  journey.watch(() => show(journey.frame, journey.at));
  return offers;
}

function askForBranch(remote, journey) {
  const { ply, event } = journey.timeline.steps[journey.ply];
  const taken = new Set(journey.tree.map((line) => line.branch));
  let suggestion = `from-${ply}`;
  for (let copy = 2; taken.has(suggestion); copy++) suggestion = `from-${ply}-${copy}`;
  const name = html("input", { required: true, autofocus: true, value: suggestion });
  const reshuffle = html("input", { type: "checkbox" });
  async function create() {
    const made = await remote.branch(name.value.trim(), event, reshuffle.checked);
    goToPlace({ ...remote.place, branch: made.branch, event: null, at: null });
  }
  const fields = [
    field("Name", name, "Letters, digits, - and _."),
    field("Reshuffle", reshuffle, "Otherwise the piles yield the same pieces as on this line."),
  ];
  openDialog(`Branch from move ${ply}`, form(create, "Create branch", fields));
  name.select();
}
