// The HTTP service. URLs are relative, so that it may be mounted under any prefix.

import { retrying } from "./retry.js";

const FIRST_TIMEOUT_MILLISECONDS = 10_000;
/** The server, or its database, is away for a moment. */
export const PASSING_CODES = ["busy", "shutting-down", "unavailable", "commit-unknown"];

/** A request that failed. Its `status` is 0 if no answer came. */
export class RequestError extends Error {
  constructor(status, { code, message }) {
    super(message);
    Object.assign(this, { status, code });
    /** The service has not decided: an error with no code comes from a proxy on the way. */
    this.isUnanswered = !status || (status >= 500 && (!code || PASSING_CODES.includes(code)));
    /** The service has shut this person out, so trying again is of no use. */
    this.isFinal = Boolean(code) && [401, 403, 404].includes(status);
  }
}

/** `game` is a name, or what `byId` gives. */
export function gamePath(game) {
  return `games/${encodeURIComponent(game)}`;
}

/** How an address names a game or a branch for good, whatever it is called later. */
export function byId({ id }) {
  return `~${id}`;
}

export class Api {
  #token;
  /** It doubles after each timeout, so that a slow server is still heard in the end. */
  #timeout = FIRST_TIMEOUT_MILLISECONDS;

  constructor(token, signal) {
    this.#token = token;
    this.signal = signal;
  }

  /** One try at a read. A slow one, such as an analysis, brings its own `timeout`. */
  get(path, query, timeout) {
    return this.#json(path, query, {}, timeout);
  }

  /** A read, tried until it is answered. */
  read(path, query) {
    return retrying(() => this.get(path, query), this.signal, "This is still loading.");
  }

  /** A write, sent until it is answered. Its key makes it take effect once. */
  send(method, path, { query, body = {} } = {}) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    let tries = 0;
    const attempt = () => {
      tries++;
      return this.#json(path, query, { method, headers, body: JSON.stringify(body) });
    };
    return retrying(attempt, this.signal, "This is still being sent.").catch((error) => {
      const wasDeleted = method === "DELETE" && tries > 1 && error.status === 404;
      if (!wasDeleted) throw error;
    });
  }

  /** The answer to a request, with its body unread. Throws a RequestError unless it is a success. */
  async open(path, query = {}, { headers, ...init }) {
    const pairs = ([name, value]) => [value ?? []].flat().map((one) => [name, one]);
    const given = new URLSearchParams(Object.entries(query).flatMap(pairs));
    headers = { ...headers, ...(this.#token && { Authorization: `Bearer ${this.#token}` }) };
    const request = new Request(given.size ? `${path}?${given}` : path, { ...init, headers });
    const answer = await fetch(request, { cache: "no-store" }).catch(() => this.#unreachable());
    if (answer.ok) return answer;
    const unexplained = { message: `The server answered ${answer.status}.` };
    const reason = await answer.json().catch(() => null);
    throw new RequestError(answer.status, { ...unexplained, ...reason });
  }

  async #json(path, query, init, timeout = this.#timeout) {
    const late = AbortSignal.timeout(timeout);
    try {
      const signal = AbortSignal.any([this.signal, late]);
      const answer = await this.open(path, query, { ...init, signal });
      return answer.status === 204 ? null : await answer.json().catch(() => this.#unreachable());
    } finally {
      if (late.aborted && timeout === this.#timeout) this.#timeout *= 2;
    }
  }

  #unreachable() {
    this.signal.throwIfAborted();
    throw new RequestError(0, { message: "The server cannot be reached." });
  }
}
