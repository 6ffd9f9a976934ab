// Telling a player what the moves alone do not show: undos, bots, refusals and other branches.

import { eventsOf, playedText } from "../game/steps.js";
import { addressOfLine, addressUrl } from "../ui/address.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { iconButton, paragraph } from "../ui/widgets.js";
import { capitalised, isolated, moveRange, seatNames } from "../ui/words.js";

const MOST_NEWS = 3;

export function newsView({ playback, commands, remote, address }) {
  let before = null;
  let news = [];
  const items = html("div", { class: "stack", role: "status" });
  const dismiss = iconButton("close", "Dismiss", () => show([]));
  const node = html("div", { class: "card news" }, items, dismiss);

  function branchLink(line) {
    const href = addressUrl(addressOfLine(address, line));
    return paragraph("It is your move on the branch ", html("a", { href }, line.branch), ".");
  }

  const fillItems = whenChanged((sentences) =>
    fill(
      items,
      sentences.map((sentence) => paragraph(sentence)),
      awaitingBranches(playback, remote.me.seat).map(branchLink),
    ),
  );
  function show(sentences) {
    news = sentences;
    fillItems(news, JSON.stringify(awaitingBranches(playback, remote.me.seat)));
    dismiss.hidden = !news.length;
    node.classList.toggle("empty", !items.firstChild);
  }

  const compare = whenChanged((timeline, head, bots) => {
    const now = { timeline, head, bots };
    const fresh = before ? differences(before, now, remote.me.seat) : [];
    // News has been read once this person plays on. Their own undo needs only a passing notice.
    const kept = commands.isSending && head.event !== before?.head.event ? [] : news;
    const isOwnDoing = commands.isSending && commands.route !== "moves";
    before = now;
    if (fresh.length && isOwnDoing) notify(fresh.join(" "));
    show(fresh.length && !isOwnDoing ? [...kept, ...fresh].slice(-MOST_NEWS) : kept);
  });
  playback.watch(() => compare(playback.timeline, playback.head, playback.bots, playback.tree));
  return node;
}

function awaitingBranches({ tree, timeline }, seat) {
  const isOther = (line) => line.kind === "branch" && line.branch !== timeline.branch;
  return tree.filter((line) => isOther(line) && line.to_act.includes(seat)).slice(-MOST_NEWS);
}

function differences(before, now, ownSeat) {
  const { players } = now.timeline;
  const isSamePoint = before.head.event === now.head.event;
  const request = before.head.takeback;
  const whose = (seat) =>
    seat === ownSeat ? "your seat" : `the seat of ${isolated(players[seat])}`;
  const botNews = now.bots.map(
    (bot, seat) =>
      bot !== before.bots[seat] &&
      (bot ? `The ${bot} bot now plays ${whose(seat)}.` : `A bot no longer plays ${whose(seat)}.`),
  );
  const playerNews = before.timeline.players.map(
    (name, seat) =>
      name !== players[seat] && `${isolated(players[seat])} replaces ${isolated(name)}.`,
  );
  const takenBack = takenBackText(before.timeline, now.timeline);
  const unmet = isSamePoint ? "was refused or withdrawn" : "has lapsed";
  return [
    takenBack,
    before.head.ending && !now.head.ending && "The host took back the end of the game.",
    request && !now.head.takeback && !takenBack && `The request for a take-back ${unmet}.`,
    ...botNews,
    ...playerNews,
  ].filter(Boolean);
}

function takenBackText(before, now) {
  const [old, kept] = [eventsOf(before.steps), eventsOf(now.steps)];
  const start = old.findIndex((event, index) => event.id !== kept[index]?.id);
  if (start < 0) return null;
  const [first, last] = [old[start], old.at(-1)];
  const isOne = first.ply === last.ply;
  const what = isOne && first.seat === "dealer" ? "a deal" : moveRange(first.ply, last.ply);
  const fate = start < kept.length ? "taken back and replaced" : "taken back";
  const move = `${capitalised(seatNames(now.players, [first.seat]))}, “${playedText(first)}”`;
  return `${capitalised(what)} ${isOne ? `was ${fate}:` : `were ${fate}. The first:`} ${move}.`;
}
