// One line of a game on the server, as a Playback's source.

import { eventsOf, plyOf } from "../game/steps.js";
import { byId, gamePath } from "../net/api.js";

const REMEMBERED_FRAMES = 100;
/** The ids of the finished games whose other lines this tab shows. */
const lookedInto = new Set();

export const BRANCH_DELETED = {
  heading: "That branch was deleted",
  message: "Its moves are still in the game's tree, as an abandoned line.",
};

export class RemoteGame {
  /** The branch's name now. The main branch's may be left out. */
  branch = null;
  /** What to add to this device's time to get the server's, in milliseconds. */
  clockSkew = 0;
  /** This tab's request to delete the branch. The stream may tell of it before it is answered. */
  deletion = null;
  /** What the service says of a side branch: its id and its owner. */
  #side = null;
  /** The revision of the last read. */
  #revision = null;
  /** What has been read through each viewer's eyes: {steps, frames}. */
  #known = new Map();
  /** The seat that a host views as while following the turn. */
  #currentSeat = null;

  constructor(api, address, me) {
    Object.assign(this, { api, address, me });
    this.path = gamePath(me.game ?? address.game);
    this.isHost = me.role === "host";
  }

  /** The seat that is viewed as, or null. */
  get seat() {
    const { as } = this.address;
    if (as === "turn") return this.#currentSeat;
    return /^\d+$/.test(as) ? Number(as) : this.me.seat;
  }

  /** Whether this person runs the branch: the host, or the player who made it. */
  get isInCharge() {
    return this.isHost || (this.me.seat !== null && this.#side?.owner === this.me.seat);
  }

  /** Whether this person may act for the seat that is viewed as. */
  get isSeated() {
    return this.seat !== null && (this.isInCharge || this.seat === this.me.seat);
  }

  /**
   * A player who reads the other lines has looked into the game, which can then only be reopened.
   * So a tab that is merely open at the end does not read them, unless there is a branch to show.
   */
  get showsLines() {
    return this.table.open && (this.isHost || lookedInto.has(this.table.id));
  }

  lookInto() {
    lookedInto.add(this.table.id);
  }

  /** The query that says which branch is read, and as whom. */
  get #viewer() {
    const seat = this.seat === this.me.seat ? null : this.seat;
    return { branch: this.branch, seat, reveal: this.address.as === "all" || null };
  }

  /** Labels and drawings hold the players' names, so a rename makes all of them stale. */
  get #cache() {
    const key = JSON.stringify([this.seat, this.table.players]);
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
    const address = await this.#pinned(this.address);
    this.address = { ...address, event: null, undone: null };
    const live = await this.read();
    if (!address.event) return { read: live, at: address.at };
    const ply = plyOf(live.timeline.steps, Number(address.event), address.undone ? "id" : "origin");
    if (ply >= 0) return { read: live, at: address.at ?? ply };
    if (!this.table.open) {
      const error = new Error(
        "It is no longer part of the game, and is hidden until the game is over.",
      );
      throw Object.assign(error, { heading: "That move was taken back or corrected" });
    }
    this.address = { ...address, undone: 1 };
    return { read: await this.read(), at: address.at };
  }

  /** Names can change and pass to others, so from here on the game and the branch go by id. */
  async #pinned(address) {
    const table = await this.readTable();
    this.path = gamePath(byId(table));
    if (address.branch && address.branch !== "main") await this.#findSide(address.branch);
    // A seat's or a spectator's token names its game, so the name in that link is only for people.
    const game = this.me.game ?? byId(table);
    return { ...address, game, branch: this.#side && byId(this.#side) };
  }

  async #findSide(wanted) {
    const branches = await this.api.get(`${this.path}/branches`);
    const isNamed = ({ name }) =>
      name.normalize().toLowerCase() === wanted.normalize().toLowerCase();
    this.#side = branches.find((one) => byId(one) === wanted || isNamed(one));
    if (!this.#side) {
      const unknown = { message: `This game has no branch called ${wanted}.` };
      const words = wanted.startsWith("~") ? BRANCH_DELETED : unknown;
      throw Object.assign(new Error(), words, { isFinal: true });
    }
    this.branch = this.#side.name;
  }

  /** `commands` are the branch's changes since the read before, which say how it came about. */
  async read() {
    const { event, as, branch } = this.address;
    if (branch) await this.#findSide(branch);
    let frame;
    [this.table, frame] = await Promise.all([this.readTable(), this.get("frame", { event })]);
    while (as === "turn" && this.#followTurn(frame.to_act))
      frame = await this.get("frame", { event });
    if (!this.table.open) lookedInto.delete(this.table.id);
    else if (this.table.branches > 1 || as || event) this.lookInto();
    const { now, ...head } = frame;
    this.clockSkew = Date.parse(now) - Date.now();
    const since = this.#revision ?? head.revision;
    const [timeline, tree, changes] = await Promise.all([
      this.#timeline(),
      this.showsLines ? this.get("lines") : [],
      since < head.revision ? this.get("changes", { since }) : [],
    ]);
    // The timeline was read second. It may have gone on from the frame, but must not have left it.
    const hasLeft = timeline.steps[head.ply]?.event !== head.event;
    if (hasLeft && timeline.revision !== head.revision) return this.read();
    if (timeline.steps.length > head.ply + 1)
      timeline.steps = timeline.steps.slice(0, head.ply + 1);
    this.#revision = head.revision;
    const commands = changes.filter((change) => change.revision <= head.revision);
    return { timeline, head, tree, commands, bots: this.table.bots };
  }

  readTable() {
    return this.api.get(`${this.path}/table`, { branch: this.branch });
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

  /**
   * Forget what was read if the last of these steps is gone, and say whether it is. After a restore
   * from a backup, its id and its revision may belong to another move, but its time cannot.
   */
  async forgetIfLost(steps) {
    const [last] = steps.at(-1).events;
    if (!last) return false;
    const now = await this.get("timeline", { after: steps.at(-2)?.event });
    const isLost = !eventsOf(now.steps).some(({ id, time }) => id === last.id && time === last.time);
    if (isLost) this.#known.clear();
    return isLost;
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
