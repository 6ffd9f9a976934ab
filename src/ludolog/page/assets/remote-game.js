// One line of a game on the server: a Playback's source, and the commands that change it.

import { freshKey } from "./api.js";

const REMEMBERED_FRAMES = 100;

export class RemoteGame {
  #frames = new Map();
  /** The seat that a host views as while following the turn. */
  #currentSeat = null;

  constructor(api, address, me) {
    Object.assign(this, { api, address, me });
    this.path = `games/${encodeURIComponent(address.game)}`;
    this.isHost = me.role === "host";
  }

  /** The query that says which branch is read, and as whom. */
  get #who() {
    const { branch, as } = this.address;
    const seat = as === "turn" ? this.#currentSeat : /^\d+$/.test(as) ? as : null;
    return { branch, seat, reveal: as === "all" || null };
  }

  async read() {
    const { api, path, address } = this;
    const get = (part) => api.get(`${path}/${part}`, { ...this.#who, event: address.event });
    let head;
    [this.table, head] = await Promise.all([api.get(`${path}/table`), get("frame")]);
    if (address.as === "turn" && this.#followTurn(head.to_act)) head = await get("frame");
    const [timeline, tree] = await Promise.all([
      get("timeline"),
      this.table.open ? api.get(`${path}/tree`, this.#who) : [],
    ]);
    return { timeline, head, tree };
  }

  /** What a viewer saw after an event never changes, so it is asked for once. */
  async frame(event) {
    const query = { ...this.#who, event };
    const key = JSON.stringify(query);
    if (!this.#frames.has(key)) {
      if (this.#frames.size >= REMEMBERED_FRAMES) this.#frames.clear();
      this.#frames.set(key, await this.api.get(`${this.path}/frame`, query));
    }
    return this.#frames.get(key);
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

  play(move, frame) {
    const seat = frame.pile === null ? this.#who.seat : null;
    return this.#command("moves", { move, expect: frame.revision }, { seat });
  }

  travel(verb, frame) {
    return this.#command(verb, { expect: frame.revision });
  }

  branch(name, event, reshuffle) {
    return this.#command("branches", { name, event, reshuffle });
  }

  #command(route, body, more) {
    const query = { branch: this.address.branch, ...more };
    return this.api.send("POST", `${this.path}/${route}`, { query, body, key: freshKey() });
  }

  follow(revision, listeners) {
    return this.api.follow(
      `${this.path}/stream`,
      { branch: this.address.branch },
      revision,
      listeners,
    );
  }
}
