// A bot's advice, for the host, and for the players once the game is over.

import { playedText } from "../game/steps.js";
import { goTo } from "../ui/address.js";
import { openLoading } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { button, dataTable, hintText, paragraph, seatBadge } from "../ui/widgets.js";
import { isolated, plural } from "../ui/words.js";
import { freeBranchName } from "./branches.js";

const THINKING_MILLISECONDS = 180_000;
const MOST_HINTS = 8;
const MOST_MISTAKES = 12;
/** A smaller loss than this is within the noise of the bot's estimates. */
const SMALLEST_LOSS = 0.05;

/** The moves of one decision, which may be a whole turn. */
function inOrder(labels) {
  return html(
    "span",
    {},
    labels.map((label) => paragraph(playedText({ label }))),
  );
}

export function adviceActions({ playback, selection, remote, address, seek }) {
  const { api, path } = remote;
  const mayAsk = () => remote.table.open && remote.me.role !== "spectator";
  const ask = (route, query) =>
    api.get(`${path}/${route}`, { branch: remote.branch, ...query }, THINKING_MILLISECONDS);
  const awaitedSeat = () => {
    const seats = playback.frame.to_act.filter((seat) => seat !== "dealer");
    return seats.includes(remote.seat) ? remote.seat : seats[0];
  };

  function hint() {
    const { frame, timeline } = playback;
    const seat = awaitedSeat();
    const name = isolated(timeline.players[seat]);
    openLoading(`Hint for ${name}`, "Thinking…", async (close) => {
      const ranked = await ask("hint", { event: frame.event, seat });
      function row(move) {
        const isSamePoint = playback.frame.event === frame.event;
        const choice = isSamePoint && selection.choices.find((one) => one.text === move.text);
        function choose() {
          close();
          selection.select(choice);
        }
        const label = choice ? button(move.label, choose, { class: "choice" }) : move.label;
        return [label, move.points.toFixed(1)];
      }
      return [
        hintText(
          `A bot's estimate of the lead in points after each move, from what ${name} knows.`,
        ),
        dataTable("advice", [["Move", "Lead"], ...ranked.slice(0, MOST_HINTS).map(row)]),
      ];
    });
  }

  /** The last analysis asked for. It goes on when its dialog is closed, and can be rejoined. */
  let analysis = {};
  function analysisAt(event) {
    if (analysis.event !== event) {
      analysis = { event, request: ask("analysis") };
      analysis.request.catch(() => (analysis = {}));
    }
    return analysis.request;
  }

  /** The bot's moves may rest on a guess about a secret, so they are played as far as they fit. */
  async function playOut({ ply, seat, best }) {
    const name = freeBranchName(playback, `better-${ply}`);
    const body = { name, event: playback.timeline.steps[ply - 1].event };
    await api.send("POST", `${path}/branches`, { query: { branch: remote.branch }, body });
    const query = { branch: name, seat };
    try {
      for (const move of best) await api.send("POST", `${path}/moves`, { query, body: { move } });
    } catch (error) {
      if (error.status !== 422) throw error;
      notify("The rest of the bot's line does not fit the pieces that were really there.");
    }
    goTo({ ...address, branch: name, as: "turn", event: null, at: null });
  }

  function analyse() {
    const { event } = playback.head;
    openLoading(
      "Analysis",
      "Thinking. This can take a minute, and goes on if you close this…",
      async (close) => {
        const decisions = await analysisAt(event);
        const costly = decisions.filter((one) => one.points_lost >= SMALLEST_LOSS);
        costly.sort((one, other) => other.points_lost - one.points_lost);
        function row(decision) {
          function play() {
            close();
            playOut(decision).catch(report);
          }
          function look() {
            close();
            seek(decision.ply - 1);
          }
          return [
            button(decision.ply, look, { class: "quiet", title: "Look at the table before it" }),
            html(
              "span",
              { class: "row" },
              seatBadge(decision.seat, playback.timeline.players[decision.seat]),
              inOrder(decision.played_labels),
            ),
            [inOrder(decision.best_labels), button("Play it out", play, { class: "quiet" })],
            decision.points_lost.toFixed(1),
          ];
        }
        const headings = ["Move", "Played", "Better", "Points lost"];
        return [
          hintText(
            `A bot weighed ${plural(decisions.length, "decision")}, and would change ${costly.length}. The costliest come first.`,
          ),
          costly.length > 0 &&
            dataTable("advice", [headings, ...costly.slice(0, MOST_MISTAKES).map(row)]),
        ];
      },
    ).classList.add("wide");
  }

  const mayAnalyse = () => mayAsk() && playback.last > 0 && !address.event;
  return [
    {
      icon: "bulb",
      label: "Hint",
      isOffered: () => mayAsk() && awaitedSeat() !== undefined,
      run: hint,
    },
    { icon: "bars", label: "Analysis", isOffered: mayAnalyse, run: analyse },
  ];
}
