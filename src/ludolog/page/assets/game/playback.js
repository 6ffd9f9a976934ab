// A line of play, and the point on it that is being looked at.

import { retrying } from "../net/retry.js";
import { reloadScreen } from "../ui/address.js";
import { Watched, isSameData } from "../ui/dom.js";
import { originOf, plyOf } from "./steps.js";

/** Wrap a task so that calls made while it runs are all answered by one more run. */
function coalesced(task) {
  let running = null;
  let again = false;
  async function run() {
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}

/**
 * A source gives `read()`: {timeline, head, tree, bots, commands}; `frame(event)` for the past; and
 * `steps(line)` for another line of the tree.
 *
 * `frame` is what is on the screen, and is always a point of `timeline`. Whatever stands beside the
 * drawing describes that frame, and not the ply that was asked for, which may still be loading.
 */
export class Playback extends Watched {
  /** The ply asked for, or null to stay with the end of the line as it grows. */
  at = null;
  #signal;
  /** The newest revision that is known of and not yet read. */
  #wanted = 0;

  constructor(source, firstRead, signal) {
    super();
    Object.assign(this, firstRead, { source, frame: firstRead.head });
    this.#signal = signal;
  }

  get last() {
    return this.timeline.steps.length - 1;
  }

  get ply() {
    return this.at ?? this.last;
  }

  /** The step of the frame on the screen. */
  get step() {
    return this.timeline.steps[this.frame.ply];
  }

  get isPast() {
    return this.frame.ply < this.last;
  }

  /** Begin at the ply that an address gives, if it gives one. */
  async startAt(at) {
    if (/^\d+$/.test(at)) await this.go(Number(at));
    return this;
  }

  go(ply) {
    this.at = ply >= this.last ? null : Math.max(0, ply);
    if (this.at === null) this.frame = this.head;
    this.changed();
    return this.#update();
  }

  /** Read the line again. Given a revision, only if that one has not been read. */
  refresh(revision = Infinity) {
    this.#wanted = Math.max(this.#wanted, revision);
    return this.#update();
  }

  #update = coalesced(async () => {
    const wanted = this.#wanted;
    this.#wanted = 0;
    try {
      if (wanted > this.head.revision) await this.#readLine();
      if (this.at !== null) await this.#readFrame();
    } catch (error) {
      // Building the screen again gives a reason, unless the stream has given a better one by then.
      if (error.isFinal) setTimeout(() => this.#signal.aborted || reloadScreen(), 500);
      else if (!this.#signal.aborted) throw error;
    }
  });

  async #readLine() {
    const read = await this.#persist(() => this.source.read(), "This is not the latest move.");
    // A part that is new is drawn again, and a button that is replaced while pressed loses its click.
    for (const part of Object.keys(read)) {
      if (isSameData(read[part], this[part])) read[part] = this[part];
    }
    const { steps } = read.timeline;
    const shown = this.at === null ? null : this.#followed(this.frame.ply, read);
    const load = () => this.source.frame(steps[shown].event);
    const frame = shown === null ? read.head : await this.#persist(load, "This is not up to date.");
    this.at = this.at === null ? null : this.#followed(this.at, read);
    this.frame = this.at === null ? read.head : frame;
    Object.assign(this, read);
    this.changed();
  }

  /** Where a ply's move is in a new read, or null for the end. A corrected move keeps its ply. */
  #followed(ply, { timeline: { steps }, commands }) {
    const found = plyOf(steps, originOf(this.timeline.steps[ply]), "origin");
    const now = found < 0 && commands.some(({ kind }) => kind === "amend") ? ply : found;
    return now >= 0 && now < steps.length - 1 ? now : null;
  }

  async #readFrame() {
    const load = () => this.at !== null && this.source.frame(this.timeline.steps[this.at].event);
    const frame = await this.#persist(load, "The move that you asked for is not shown yet.");
    if (!frame || this.at === null) return;
    this.frame = frame;
    this.changed();
  }

  #persist(task, consequence) {
    return retrying(task, this.#signal, consequence, (error) => error.isFinal === false);
  }
}
