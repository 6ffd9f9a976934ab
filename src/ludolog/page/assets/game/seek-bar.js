// Travel along the line: the slider, the step buttons and autoplay.

import { fill, html } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, dropDown, iconButton } from "../ui/widgets.js";

const MOVES_A_SECOND = [1, 2, 5, 15];

export class SeekBar {
  #playback;
  /** A new object for each run of autoplay, so that a stopped one cannot carry on. */
  #run = null;
  #toggle = button("", () => this.toggle(), { class: "square primary" });
  #pace = dropDown(
    MOVES_A_SECOND.map((pace) => [pace, `${pace}/s`]),
    2,
    { "aria-label": "Moves a second" },
  );

  constructor(playback, signal) {
    this.#playback = playback;
    signal.addEventListener("abort", () => this.#autoplay(null));
    const back = [
      iconButton("first", "To the start", () => this.seek(0)),
      iconButton("back", "Back one move", () => this.step(-1)),
    ];
    const forward = [
      iconButton("forward", "Forward one move", () => this.step(1)),
      iconButton("last", "To the end", () => this.seek(Infinity)),
    ];
    const slider = html("input", {
      type: "range",
      "aria-label": "Timeline",
      input: () => this.seek(slider.valueAsNumber),
    });
    const count = html("span", { class: "count" });
    playback.watch(() => {
      const { ply, last } = playback;
      Object.assign(slider, { max: last, value: ply });
      slider.setAttribute("aria-valuetext", `Move ${ply} of ${last}`);
      fill(count, html("b", {}, playback.frame.ply), ` / ${last}`);
      for (const node of back) node.disabled = ply === 0;
      for (const node of forward) node.disabled = ply === last;
      this.#toggle.disabled = last === 0;
    });
    this.#autoplay(null);
    const parts = [back, this.#toggle, forward, slider, count, this.#pace];
    this.node = html("nav", { class: "seek-bar", "aria-label": "Time travel" }, parts);
  }

  seek(ply) {
    this.#autoplay(null);
    this.#playback.go(ply);
  }

  step(by) {
    this.seek(this.#playback.ply + by);
  }

  toggle() {
    this.#autoplay(this.#run ? null : {});
  }

  async #autoplay(run) {
    const playback = this.#playback;
    const label = run ? "Pause" : "Autoplay";
    this.#run = run;
    fill(this.#toggle, icon(run ? "pause" : "play")).setAttribute("aria-label", label);
    this.#toggle.title = label;
    for (let ply = playback.at === null ? 0 : playback.ply + 1; run && this.#run === run;) {
      const interval = new Promise((done) => setTimeout(done, 1000 / this.#pace.value));
      await playback.go(ply++);
      if (playback.at === null && this.#run === run) this.#autoplay(null);
      await interval;
    }
  }
}
