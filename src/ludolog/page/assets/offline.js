// The page as one file, which reads the game packed inside it.

import { html } from "./dom.js";
import { Playback } from "./playback.js";
import { MoveSelection } from "./selection.js";
import { followAddress } from "./address.js";
import { gameScreen } from "./game-screen.js";

async function unpackGame() {
  const text = atob(document.getElementById("game").textContent);
  const packed = new Blob([Uint8Array.from(text, (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function fileSource({ heading, tip, tree, moments, fragments }, address) {
  const branch = address.branch ?? heading.branch;
  const named = tree.find((line) => line.kind === "branch" && line.branch === branch);
  const end = address.event ?? (branch === heading.branch ? tip : named?.event);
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

function viewerName({ players, seat, reveal }) {
  if (reveal) return "Every secret shown";
  return seat === null ? "As a spectator saw it" : `As ${players[seat]} saw it`;
}

const packedGame = unpackGame();

followAddress(
  async (address, signal) => {
    const playback = new Playback(fileSource(await packedGame, address), address.at);
    await playback.catchUp();
    const tools = html("span", { class: "role" }, viewerName(playback.timeline));
    return gameScreen(playback, new MoveSelection(), address, signal, { tools });
  },
  () => html("a", { href: "#" }, "Back to the game"),
);
