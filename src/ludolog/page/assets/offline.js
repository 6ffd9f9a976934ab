// The page as one file, which reads the game packed inside it.

import { html } from "./dom.js";
import { Journey } from "./journey.js";
import { Picker } from "./picker.js";
import { followPlace } from "./place.js";
import { tableScreen } from "./table.js";

async function unpackReel() {
  const text = atob(document.getElementById("game").textContent);
  const packed = new Blob([Uint8Array.from(text, (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function reelSource({ heading, tip, tree, moments, fragments }, place) {
  const branch = place.branch ?? heading.branch;
  const named = tree.find((line) => line.kind === "branch" && line.branch === branch);
  const end = place.event ?? (branch === heading.branch ? tip : named?.event);
  if (!Object.hasOwn(moments, end)) throw new Error("This file does not hold that line of play.");
  const steps = [];
  for (let moment = moments[end]; moment; moment = moments[moment.previous])
    steps.push(moment.step);
  const timeline = { ...heading, branch, steps: steps.reverse() };
  const frame = (event) => {
    const packed = moments[event].frame;
    return { ...packed, svg: packed.svg.map((number) => fragments[number]).join("<") };
  };
  return { frame, read: () => ({ timeline, head: frame(end), tree }) };
}

function whoseEyes({ players, seat, reveal }) {
  if (reveal) return "Every secret shown";
  return seat === null ? "As a spectator saw it" : `As ${players[seat]} saw it`;
}

const reel = unpackReel();

followPlace(
  async (place, signal) => {
    const journey = new Journey(reelSource(await reel, place), place.at);
    await journey.catchUp();
    const tools = html("span", { class: "role" }, whoseEyes(journey.timeline));
    return tableScreen(journey, new Picker(), place, signal, { tools });
  },
  () => html("a", { href: "#" }, "Back to the game"),
);
