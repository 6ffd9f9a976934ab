// The page as one file, which reads the game packed inside it.

import { gameScreen, screenState } from "./game/game-screen.js";
import { Playback } from "./game/playback.js";
import { followAddress } from "./ui/address.js";
import { html } from "./ui/dom.js";

async function unpackGame() {
  const text = atob(document.getElementById("game").textContent);
  const packed = new Blob([Uint8Array.from(text, (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function fileSource({ heading, tip, tree, moments, fragments }, address) {
  function steps({ event }) {
    const found = [];
    for (let moment = moments[event]; moment; moment = moments[moment.previous]) {
      found.push(moment.step);
    }
    return found.reverse();
  }

  function frame(event) {
    const packed = moments[event].frame;
    return { ...packed, svg: packed.svg.map((number) => fragments[number]).join("<") };
  }

  function read() {
    const branch = address.branch ?? heading.branch;
    const own = branch === heading.branch ? { ...heading, event: tip } : null;
    const named = own ?? tree.find((line) => line.kind === "branch" && line.branch === branch);
    const line = address.event ? { event: address.event } : named;
    if (!Object.hasOwn(moments, line?.event)) {
      throw new Error("This file does not hold that line of play.");
    }
    // An early ending belongs to a line, and not to the frame that other lines may pass through.
    const { ending, winners } = line;
    const ended = ending && { ending, winners, is_over: true, to_act: [], dealing: null };
    const timeline = { ...heading, branch, steps: steps(line) };
    return { timeline, head: { ...frame(line.event), ...ended }, tree, commands: [], bots: [] };
  }
  return { read, frame, steps };
}

function viewerName({ players, seat, reveal }) {
  if (reveal) return "Every secret shown";
  return seat === null ? "As a spectator saw it" : `As ${players[seat]} saw it`;
}

const packedGame = unpackGame();

followAddress(
  async (address, signal) => {
    const source = fileSource(await packedGame, address);
    const playback = await new Playback(source, source.read(), signal).startAt(address.at);
    const screen = screenState(playback, address, signal);
    return gameScreen(screen, { role: viewerName(playback.timeline) });
  },
  () => html("a", { href: "#" }, "Back to the game"),
);
