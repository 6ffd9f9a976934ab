// Travel along the line: the slider, the step buttons and autoplay.

import { fill, html } from "./dom.js";
import { button, dropDown, icon, iconButton } from "./widgets.js";

const MOVES_A_SECOND = [1, 2, 5, 15];

export class Transport {
  #journey;
  /** A new object for each spell of autoplay, so that a stopped one cannot carry on. */
  #spell = null;
  #toggle = button("", () => this.toggle(), { class: "square primary" });
  #pace = dropDown(
    MOVES_A_SECOND.map((pace) => [pace, `${pace}/s`]),
    2,
    { "aria-label": "Moves a second", class: "wide-only" },
  );

  constructor(journey, signal) {
    this.#journey = journey;
    signal.addEventListener("abort", () => this.#run(null));
    const back = [
      iconButton("first", "To the start", () => this.seek(0)),
      iconButton("back", "Back one move", () => this.step(-1)),
    ];
    const forward = [
      iconButton("forward", "Forward one move", () => this.step(1)),
      iconButton("last", "To the end", () => this.seek(Infinity)),
    ];
    for (const node of [back[0], forward[1]]) node.classList.add("wide-only");
    const slider = html("input", {
      type: "range",
      "aria-label": "Timeline",
      input: () => this.seek(slider.valueAsNumber),
    });
    const count = html("span", { class: "count" });
    journey.watch(() => {
      const { ply, last } = journey;
      Object.assign(slider, { max: last, value: ply });
      slider.setAttribute("aria-valuetext", `Move ${ply} of ${last}`);
      fill(count, html("b", {}, ply), ` / ${last}`);
      for (const node of back) node.disabled = ply === 0;
      for (const node of forward) node.disabled = ply === last;
      this.#toggle.disabled = last === 0;
    });
    this.#run(null);
    const parts = [back, this.#toggle, forward, slider, count, this.#pace];
    this.node = html("nav", { class: "transport", "aria-label": "Time travel" }, parts);
  }

  seek(ply) {
    this.#run(null);
    this.#journey.go(ply);
  }

  step(by) {
    this.seek(this.#journey.ply + by);
  }

  toggle() {
    this.#run(this.#spell ? null : {});
  }

  async #run(spell) {
    const journey = this.#journey;
    const label = spell ? "Pause" : "Autoplay";
    this.#spell = spell;
    fill(this.#toggle, icon(spell ? "pause" : "play")).setAttribute("aria-label", label);
    this.#toggle.title = label;
    for (let ply = journey.at === null ? 0 : journey.ply + 1; spell && this.#spell === spell;) {
      const beat = new Promise((done) => setTimeout(done, 1000 / this.#pace.value));
      await journey.go(ply++);
      if (journey.at === null && this.#spell === spell) this.#run(null);
      await beat;
    }
  }
}
