// A line of play, and the point on it that is being looked at.

import { report } from "./widgets.js";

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

/** A source gives `read()`: {timeline, head, tree}, and `frame(event)` for the past. */
export class Playback {
  #source;
  #watchers = [];
  #wanted = 0;

  constructor(source, at) {
    this.#source = source;
    /** The ply looked at, or null to stay with the end of the line as it grows. */
    this.at = /^\d+$/.test(at) ? Number(at) : null;
  }

  get last() {
    return this.timeline.steps.length - 1;
  }

  get ply() {
    return this.at ?? this.last;
  }

  /** Call a function now and after every change. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  go(ply) {
    this.at = ply >= this.last ? null : Math.max(0, ply);
    this.#notifyWatchers();
    return this.#fetchFrame().catch(report);
  }

  /** Read the line, unless it is known up to this revision, and all those asked for before. */
  catchUp(revision = 0) {
    this.#wanted = Math.max(this.#wanted, revision);
    return this.#read();
  }

  #read = coalesced(async () => {
    if (this.head?.revision >= this.#wanted) return;
    const { timeline, head, tree } = await this.#source.read();
    Object.assign(this, { timeline, head, tree });
    if (this.at >= this.last) this.at = null;
    await this.#fetchFrame();
  });

  #fetchFrame = coalesced(async () => {
    const event = this.timeline.steps[this.ply].event;
    this.frame = await (this.at === null ? this.head : this.#source.frame(event));
    this.#notifyWatchers();
  });

  #notifyWatchers() {
    for (const watcher of this.#watchers) watcher();
  }
}
