// Writes to a live game. One is sent at a time, and it is done once its result is on the screen.

import { Watched } from "../ui/dom.js";
import { inWords } from "./refusals.js";

export class Commands extends Watched {
  /** The route of the write that is on its way, or null. */
  route = null;
  #playback;
  #remote;

  constructor(playback) {
    super();
    this.#playback = playback;
    this.#remote = playback.source;
  }

  get isSending() {
    return this.route !== null;
  }

  /**
   * Write to the line of play. It is refused if the game has moved on from `head`, the frame that
   * the person had in front of them. A dialog keeps the one that it was opened on.
   */
  write(route, body, { head = this.#playback.head, seat } = {}) {
    return this.send("POST", route, { ...body, expect: head.revision }, { seat });
  }

  /** `seat` is the one to act for. */
  send(method, route, body, { seat } = {}) {
    return this.#sending(route, () => this.#request(method, route, body, seat));
  }

  /** Play moves one after another, each on the position that the one before led to. */
  play(moves, seat) {
    return this.#sending("moves", async () => {
      let status = this.#playback.head;
      for (const move of moves) {
        status = await this.#request("POST", "moves", { move, expect: status.revision }, seat);
      }
      return status;
    });
  }

  #request(method, route, body, seat) {
    const { api, path, address, me } = this.#remote;
    const query = { branch: address.branch, seat: seat === me.seat ? null : seat };
    return api.send(method, `${path}/${route}`, { body, query });
  }

  async #sending(route, requests) {
    if (this.isSending) throw new Error("Something else is still being sent.");
    this.#setRoute(route);
    try {
      const status = await requests();
      await this.#playback.refresh(status?.revision);
      return status;
    } catch (error) {
      await this.#playback.refresh();
      throw inWords(error, this.#playback.timeline);
    } finally {
      this.#setRoute(null);
    }
  }

  #setRoute(route) {
    this.route = route;
    this.changed();
  }
}
