// Writes to a live game. One is sent at a time, and it is done once its result is on the screen.

import { askYesOrNo } from "../ui/dialogs.js";
import { Watched } from "../ui/dom.js";
import { paragraph } from "../ui/widgets.js";
import { inWords, movedOnText } from "./refusals.js";

function askToReopen() {
  const effect =
    "Since the game ended, a player or a spectator has seen its secrets. If it goes on, everyone " +
    "is told that it was reopened, and the pieces that are still to be drawn are shuffled again.";
  return askYesOrNo("Put the game back in play?", "Reopen the game", paragraph(effect));
}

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
   * the person had in front of them. The host is asked before it reopens a game.
   */
  async write(route, body, { head = this.#playback.head, seat } = {}) {
    const post = (more) =>
      this.send("POST", route, { ...body, ...more, expect: head.revision }, { seat });
    try {
      return await post();
    } catch (error) {
      if (error.code !== "was-open") throw error;
      if (!(await askToReopen())) throw new Error("The game stays finished.", { cause: error });
      return post({ reopen: true });
    }
  }

  /** A `write` for a dialog. If the game moves on under it, it says so, and then works again. */
  dialogWriter() {
    let { head } = this.#playback;
    return (route, body, options) =>
      this.write(route, body, { ...options, head }).catch((error) => {
        head = this.#playback.head;
        if (error.code === "stale-revision") error.message = movedOnText(this.#playback.timeline);
        throw error;
      });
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
    const { api, path, branch, me } = this.#remote;
    const query = { branch, seat: seat === me.seat ? null : seat };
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
