// Going back: undo and redo, and take-backs that the other seats must agree to.

import { moveOf, playedText } from "../game/steps.js";
import { openForm, openMenu } from "../ui/dialogs.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { button, hintText, paragraph } from "../ui/widgets.js";
import { isolated, moveRange, seatNames } from "../ui/words.js";
import { isPlaying } from "./endings.js";
import { whoPlayed, withNames } from "./refusals.js";

const REVEALS = "Pieces or secrets have been shown since then, and cannot be unseen.";

/** The actions {undo, redo, takeback}. */
export function undoActions({ playback, commands, remote, address, seek, runs }) {
  const mayWrite = () => remote.me.role !== "spectator" && !address.event;
  const mayAsk = () => mayWrite() && isPlaying(playback, remote) && playback.last > 0;

  function travel(route, body, head) {
    if (commands.isSending) return;
    seek(Infinity);
    const seat = remote.isHost ? null : remote.seat;
    commands.write(route, body, { head, seat }).catch(report);
  }

  function askForTakeback() {
    const { head, timeline, isPast, frame, last } = playback;
    const ownLatest = timeline.steps.findLastIndex((step) => moveOf(step)?.seat === remote.seat);
    const to = isPast ? frame.ply : (ownLatest > 0 ? ownLatest : last) - 1;
    openForm(
      "Ask for a take-back",
      "Ask",
      () => commands.write("takeback", { to }, { head, seat: remote.seat }),
      paragraph(`If the other players agree, this takes back ${lostMoves(timeline, to)}`),
      !isPast && hintText("To go further back, first look at the move to go back to."),
    );
  }
  const takeback = {
    icon: "undo",
    label: "Ask for a take-back",
    isOffered: () => mayAsk() && !playback.head.takeback,
    run: askForTakeback,
  };

  /** From the past the latest move is out of sight, so this says what it is and asks first. */
  function undoFromThePast() {
    const { head, frame, timeline, last } = playback;
    const goBack = {
      icon: "undo",
      label: `Take back ${moveRange(frame.ply + 1, last)}`,
      run: () => travel("undo", { to: frame.ply }, head),
    };
    openMenu(
      "You are looking at the past",
      [
        { icon: "last", label: "Show the latest move", run: () => seek(Infinity) },
        ...(remote.isHost ? [goBack] : takeback.isOffered() ? [takeback] : []),
      ],
      paragraph(`This is move ${frame.ply}. Undo would take back ${lostMoves(timeline, last - 1)}`),
    );
  }

  function undo() {
    const { can_undo: isAllowed, undo_refusal: reason } = playback.timeline;
    if (playback.at !== null) undoFromThePast();
    else if (isAllowed) travel("undo", { steps: runs.stepsBefore(playback.head) });
    else
      openMenu(
        "You cannot undo",
        takeback.isOffered() ? [takeback] : [],
        paragraph(withNames(reason, playback.timeline)),
      );
  }

  function redo() {
    const reason = remote.isHost
      ? "Nothing has been undone since the last move."
      : "You can redo only what you undid yourself, and only until another move is made.";
    if (playback.timeline.can_redo) travel("redo", { steps: runs.stepsAfter(playback.head) });
    else openMenu("You cannot redo", [], paragraph(reason));
  }

  return {
    undo: {
      icon: "undo",
      label: "Undo",
      bar: "always",
      isOffered: mayWrite,
      isRefused: () => !playback.timeline.can_undo,
      subject: () => playback.timeline.can_undo && latestStep(playback, remote),
      run: undo,
    },
    redo: {
      icon: "redo",
      label: "Redo",
      bar: "wide",
      isOffered: mayWrite,
      isRefused: () => !playback.timeline.can_redo,
      run: redo,
    },
    takeback,
  };
}

/** What Undo takes back. In a simultaneous turn, a seat's own move may not be the last. */
function latestStep({ timeline, head }, { isInCharge, seat }) {
  const step = timeline.steps.findLast(
    (one) => isInCharge || !one.ply || moveOf(one).seat === seat,
  );
  const event = moveOf(step) ?? step.events.at(-1);
  return head.ending ? "the end of the game" : event && `move ${step.ply}: ${playedText(event)}`;
}

/** The moves after a ply, as the end of a sentence. */
export function lostMoves({ steps, players }, to) {
  const first = moveOf(steps[to + 1]);
  const range = moveRange(to + 1, steps.length - 1);
  const joint = steps.length > to + 2 ? ". The first:" : ":";
  return `${range}${joint} ${whoPlayed(players, first)}.`;
}

/** An open request for a take-back, with the buttons that answer it. */
export function takebackView({ playback, commands, remote }) {
  const node = html("div", { class: "request", role: "status" });

  const show = whenChanged(() => {
    const request = playback.head.takeback;
    if (!request) return fill(node);
    const { timeline } = playback;
    const { seat } = remote;
    const answer = (label, accept, attributes) => {
      const body = { request: request.id, accept };
      const send = () => commands.send("POST", "takeback/answer", body, { seat }).catch(report);
      return button(label, () => commands.isSending || send(), attributes);
    };
    const isOwn = remote.isSeated && request.seat === seat;
    const isAsked = remote.isSeated && request.waiting.includes(seat);
    const asker = isOwn ? "You ask" : `${isolated(timeline.players[request.seat])} asks`;
    fill(
      node,
      paragraph(`${asker} to take back ${lostMoves(timeline, request.to)}`),
      request.reveals && html("p", { class: "refusal" }, REVEALS),
      !isAsked && hintText(`Waiting for ${seatNames(timeline.players, request.waiting)}.`),
      html(
        "div",
        { class: "choices" },
        isAsked && [answer("Accept", true, { class: "primary" }), answer("Refuse", false)],
        isOwn && answer("Withdraw", false),
      ),
    );
    if (isAsked) node.scrollIntoView({ block: "nearest" });
  });
  playback.watch(() => show(JSON.stringify([playback.head.takeback, remote.seat])));
  return node;
}
