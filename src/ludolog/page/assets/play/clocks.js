// The seats' clocks, which count down, and the host's dialog that adds to them.

import { openForm } from "../ui/dialogs.js";
import { fill, html, whenChanged } from "../ui/dom.js";
import { dropDown, field, playerName, seatBadge } from "../ui/widgets.js";
import { isOut } from "./endings.js";

const TIME_UNITS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };
const TICK_MILLISECONDS = 250;
const SHORT_SECONDS = 30;

/** Such as "2d 5h", "1:05:09" or "4:59". */
function timeLeftText(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function clocksView({ playback, remote, signal }) {
  const node = html("div", { class: "clocks", role: "timer", "aria-label": "Clocks" });
  const showFaces = whenChanged((json) => {
    const face = ({ name, text, isRunning, isShort }, seat) =>
      html(
        "span",
        { class: `row ${isRunning ? "running" : ""} ${isShort ? "short" : ""}` },
        seatBadge(seat, name),
        playerName(name),
        html("time", {}, text),
      );
    fill(node, JSON.parse(json).map(face));
  });
  function show() {
    const now = Date.now() + remote.clockSkew;
    const faces = (playback.head.clocks ?? []).map(({ left, deadline }, seat) => {
      const seconds = deadline ? (Date.parse(deadline) - now) / 1000 : left;
      const name = playback.timeline.players[seat];
      const text = isOut(playback, seat) ? "out" : timeLeftText(seconds);
      return { name, text, isRunning: deadline !== null, isShort: seconds < SHORT_SECONDS };
    });
    showFaces(JSON.stringify(faces));
  }
  playback.watch(show);
  if (remote.table.clock) {
    const ticking = setInterval(show, TICK_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(ticking));
  }
  return node;
}

export function addTimeAction({ playback, commands, remote }) {
  function ask() {
    const amount = html("input", { type: "number", min: 1, value: 1, required: true });
    const units = Object.entries(TIME_UNITS).map(([name, seconds]) => [seconds, name]);
    const isByPost = remote.table.clock.includes("d");
    const unit = dropDown(units, isByPost ? TIME_UNITS.days : TIME_UNITS.minutes);
    const whom = dropDown([["", "Everyone"], ...playback.timeline.players.entries()], "");
    function submit() {
      const seat = whom.value === "" ? null : Number(whom.value);
      return commands.send("POST", "time", { seconds: amount.valueAsNumber * unit.value, seat });
    }
    const howMuch = html("div", { class: "pair" }, field("Amount", amount), field("Unit", unit));
    openForm("Add time", "Add time", submit, howMuch, field("For", whom));
  }
  const isOffered = () => remote.isHost && Boolean(playback.head.clocks) && !playback.head.is_over;
  return { icon: "clock", label: "Add time", isOffered, run: ask };
}
