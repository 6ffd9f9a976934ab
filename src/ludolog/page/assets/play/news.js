// Telling a player what the moves alone do not show: undos, bots, refusals and other branches.

import { leavingText } from "../game/outcome.js";
import { eventsOf, playedText, successorOf } from "../game/steps.js";
import { addressOfLine, addressUrl } from "../ui/address.js";
import { fill, html, isSameData, whenChanged } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { iconButton, paragraph } from "../ui/widgets.js";
import { capitalised, isolated, listed, moveRange } from "../ui/words.js";
import { whoPlayed } from "./refusals.js";

const MOST_NEWS = 3;
/** What a person did by one of these needs only a passing notice to them. */
const OWN_ROUTES = ["undo", "redo", "amend", "time"];

export function newsView({ playback, commands, remote, address }) {
  let before = null;
  /** Each is {text}. News of a move that was taken back has that `event` too. */
  let news = [];
  const items = html("div", { class: "stack", role: "status" });
  const dismiss = iconButton("close", "Dismiss", () => show([]));
  const node = html("div", { class: "card news" }, items, dismiss);

  function branchLink(line) {
    const href = addressUrl(addressOfLine(address, line));
    return paragraph("It is your move on the branch ", html("a", { href }, line.branch), ".");
  }

  const fillItems = whenChanged((shown) =>
    fill(
      items,
      shown.map(({ text }) => paragraph(text)),
      awaitingBranches(playback, remote.me.seat).map(branchLink),
    ),
  );
  function show(latest) {
    if (!isSameData(news, latest)) news = latest;
    fillItems(news, JSON.stringify(awaitingBranches(playback, remote.me.seat)));
    dismiss.hidden = !news.length;
    node.classList.toggle("empty", !items.firstChild);
  }

  const compare = whenChanged((timeline, head, bots) => {
    const now = { timeline, head, bots, commands: playback.commands };
    const fresh = before ? differences(before, now, remote.me.seat) : [];
    // News has been read once this person plays on, and is untrue once its move is redone.
    const hasPlayed = commands.isSending && head.event !== before?.head.event;
    const isStillTrue = ({ event }) => !event || !successorOf(event, timeline.steps);
    const kept = hasPlayed ? [] : news.filter(isStillTrue);
    const isOwnDoing = OWN_ROUTES.includes(commands.route);
    before = now;
    if (isOwnDoing && (fresh.length || commands.route === "redo"))
      notify(fresh.map(({ text }) => text).join(" "));
    show(isOwnDoing ? kept : [...kept, ...fresh].slice(-MOST_NEWS));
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
  const commands = now.commands.filter(({ revision }) => revision > before.head.revision);
  const whose = (seat) =>
    seat === ownSeat ? "your seat" : `the seat of ${isolated(players[seat])}`;
  const botNews = now.bots.map(
    (bot, seat) =>
      bot !== before.bots[seat] &&
      (bot ? `The ${bot} bot now plays ${whose(seat)}.` : `A bot no longer plays ${whose(seat)}.`),
  );
  const playerNews = before.timeline.players.map(
    (name, seat) =>
      name !== players[seat] &&
      `The seat of ${isolated(name)} is now in the name of ${isolated(players[seat])}.`,
  );
  const beyond = (some, others) => some.head.forfeits.slice(others.head.forfeits.length);
  const sentences = [
    before.head.ending && !now.head.ending && "The host took back the end of the game.",
    takebackNews(before, now, commands),
    commands.some(({ kind }) => kind === "time") && "The host added time to the clocks.",
    ...beyond(now, before).map((forfeit) => `${leavingText(players, forfeit)}.`),
    ...beyond(before, now).map(({ seat }) => `${isolated(players[seat])} is back in the game.`),
    ...botNews,
    ...playerNews,
  ];
  const others = sentences.filter(Boolean).map((text) => ({ text }));
  return [lineNews(before.timeline, now.timeline, commands) ?? [], others].flat();
}

/** What became of events that are no longer on the line. Those played again keep their origin. */
function lineNews(before, now, commands) {
  const missingFrom = (some, other) => {
    const origins = new Set(eventsOf(other.steps).map((event) => event.origin));
    return eventsOf(some.steps).filter((event) => !origins.has(event.origin));
  };
  const [lost, gained] = [missingFrom(before, now), missingFrom(now, before)];
  const latest = (kind) => commands.findLast((command) => command.kind === kind);
  if (latest("amend")) return { text: correctionText(now.players, lost, gained, latest("amend")) };
  const promoted = latest("promote") ? "The host swapped this line with another." : "";
  if (!lost.length) return promoted ? { text: promoted } : null;
  const [first, last] = [lost[0], lost.at(-1)];
  const isOne = first.ply === last.ply;
  const what = isOne && first.seat === "dealer" ? "a deal" : moveRange(first.ply, last.ply);
  const fate = promoted ? "replaced" : "taken back";
  const told = `${capitalised(what)} ${isOne ? `was ${fate}:` : `were ${fate}. The first:`}`;
  return { text: `${promoted} ${told} ${whoPlayed(now.players, first)}.`.trim(), event: first };
}

function correctionText(players, [lost], [gained], { left_behind: branches }) {
  const changed = lost && gained ? (lost.ply <= gained.ply ? lost : gained) : (lost ?? gained);
  const isReplaced = lost && gained?.ply === lost.ply;
  const place = changed?.ply ? `move ${changed.ply}` : "the start";
  const isDeal = changed?.seat === "dealer";
  const how = isDeal
    ? `a deal at ${place}`
    : isReplaced
      ? `${place}. It is now ${whoPlayed(players, gained)}, and was “${playedText(lost)}”`
      : changed
        ? `the game at ${place}, ${changed === lost ? "removing" : "adding"} ${whoPlayed(players, changed)}`
        : "the game";
  const stale = branches?.length ? ` The mistake is still on ${listed(branches)}.` : "";
  return `The host corrected ${how}.${stale}`;
}

/** How a request for a take-back ended unmet. A bot may refuse one before it is ever shown. */
function takebackNews(before, now, commands) {
  const { players } = now.timeline;
  const said = commands.filter(({ kind }) => kind === "takeback");
  const asker = (before.head.takeback ?? said[0])?.seat;
  const isMet = commands.some(({ kind }) => kind === "undo");
  if (asker === undefined || now.head.takeback || isMet) return null;
  const answers = before.head.takeback ? said : said.slice(1);
  const last = answers.at(-1);
  if (!last) return "The request for a take-back has lapsed.";
  const name = isolated(players[last.seat]) + (now.bots[last.seat] ? " (bot)" : "");
  if (last.seat === asker) return `${name} withdrew the request for a take-back.`;
  // An answer that play followed may have been a consent, unless it was the last one awaited.
  const awaited = before.head.takeback?.waiting.length ?? players.length - 1;
  const isRefusal = last === commands.at(-1) || answers.length >= awaited;
  return isRefusal ? `${name} refused the take-back.` : "The take-back was not agreed.";
}
