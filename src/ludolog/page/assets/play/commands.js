// Writes to a live game. One is sent at a time, and it is done once its result is on the screen.

import { Watched } from "../ui/dom.js";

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

  /** `seat` is the one that the host acts for. A seat's token needs none. */
  async send(method, route, body, { seat } = {}) {
    if (this.isSending) throw new Error("Something else is still being sent.");
    const { api, path, address, isHost } = this.#remote;
    this.#setRoute(route);
    try {
      const request = { body, query: { branch: address.branch, seat: isHost ? seat : null } };
      const status = await api.send(method, `${path}/${route}`, request);
      await this.#playback.refresh(status?.revision);
    } catch (error) {
      await this.#playback.refresh();
      if (error.code !== "stale-revision") throw error;
      throw new Error("The game moved on before this arrived, so nothing was done.", {
        cause: error,
      });
    } finally {
      this.#setRoute(null);
    }
  }

  #setRoute(route) {
    this.route = route;
    this.changed();
  }
}
