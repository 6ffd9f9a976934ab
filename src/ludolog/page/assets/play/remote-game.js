// One line of a game on the server, as a Playback's source.

import { plyOf } from "../game/steps.js";
import { gamePath } from "../net/api.js";

const REMEMBERED_FRAMES = 100;

export class RemoteGame {
  /** What has been read through each viewer's eyes: {steps, frames}. */
  #known = new Map();
  /** The seat that a host views as while following the turn. */
  #currentSeat = null;

  constructor(api, address, me) {
    Object.assign(this, { api, address, me });
    this.path = gamePath(address.game);
    this.isHost = me.role === "host";
  }

  /** The seat that is viewed as, or null. */
  get seat() {
    const { as } = this.address;
    if (as === "turn") return this.#currentSeat;
    return /^\d+$/.test(as) ? Number(as) : this.me.seat;
  }

  /** Whether this person may act for the seat that is viewed as. */
  get isSeated() {
    return this.seat !== null && (this.isHost || this.seat === this.me.seat);
  }

  /** The query that says which branch is read, and as whom. */
  get #viewer() {
    const { branch, as } = this.address;
    const seat = this.seat === this.me.seat ? null : this.seat;
    return { branch, seat, reveal: as === "all" || null };
  }

  /** Labels and drawings hold the players' names, so a rename makes all of them stale. */
  get #cache() {
    const key = JSON.stringify([this.#viewer, this.table.players]);
    if (!this.#known.has(key)) this.#known.set(key, { steps: [], frames: new Map() });
    return this.#known.get(key);
  }

  get(route, query) {
    return this.api.get(`${this.path}/${route}`, { ...this.#viewer, ...query });
  }

  /**
   * The first read. An address may name one event. If that is on the branch, the branch is read and
   * `at` is the event's ply. Otherwise the undone line that ends in it is read.
   */
  async open() {
    const { address } = this;
    this.address = { ...address, event: null };
    const live = await this.read();
    if (!address.event) return { read: live, at: address.at };
    const ply = plyOf(live.timeline.steps, Number(address.event));
    if (ply >= 0) return { read: live, at: address.at ?? ply };
    if (!this.table.open) {
      const error = new Error(
        "It is no longer part of the game, and is hidden until the game is over.",
      );
      throw Object.assign(error, { heading: "That move was taken back" });
    }
    this.address = address;
    return { read: await this.read(), at: address.at };
  }

  async read() {
    const { event, as } = this.address;
    let head;
    [this.table, head] = await Promise.all([this.readTable(), this.get("frame", { event })]);
    if (as === "turn" && this.#followTurn(head.to_act)) head = await this.get("frame", { event });
    const [timeline, tree] = await Promise.all([
      this.#timeline(),
      this.table.open ? this.get("lines") : [],
    ]);
    // The timeline was read second. It may have gone on from the frame, but must not have left it.
    if (timeline.steps[head.ply]?.event !== head.event) return this.read();
    if (timeline.steps.length > head.ply + 1)
      timeline.steps = timeline.steps.slice(0, head.ply + 1);
    return { timeline, head, tree, bots: this.table.bots };
  }

  readTable() {
    return this.api.get(`${this.path}/table`);
  }

  /** Only the steps that may be new are sent. The last known one may have gained deals. */
  async #timeline() {
    const cache = this.#cache;
    const after = cache.steps.at(-2)?.event;
    const timeline = await this.get("timeline", { event: this.address.event, after });
    const kept = timeline.steps[0]?.ply ?? cache.steps.length - 1;
    cache.steps = [...cache.steps.slice(0, kept), ...timeline.steps];
    return { ...timeline, steps: cache.steps };
  }

  /** What a viewer saw after an event never changes, so it is asked for once. */
  async frame(event) {
    const { frames } = this.#cache;
    if (!frames.has(event)) {
      if (frames.size >= REMEMBERED_FRAMES) frames.clear();
      frames.set(event, await this.get("frame", { event }));
    }
    return frames.get(event);
  }

  async steps({ branch, event }) {
    return (await this.get("timeline", { branch, event })).steps;
  }

  /** The awaited seats that no bot plays. */
  people(awaited) {
    return awaited.filter((seat) => seat !== "dealer" && !this.table.bots[seat]);
  }

  #followTurn(awaited) {
    const people = this.people(awaited);
    if (!people.length || people.includes(this.#currentSeat)) return false;
    this.#currentSeat = people[0];
    return true;
  }
}
