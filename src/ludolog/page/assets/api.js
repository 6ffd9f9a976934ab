// The HTTP service. URLs are relative, so that it may be mounted under any prefix.

const RETRY_MILLISECONDS = 1000;
const TRIES = 3;
/** A browser keeps only six connections to a server, so a hidden tab connects only at intervals. */
const HIDDEN = { stay: 500, away: 5000 };

class Refused extends Error {
  constructor(status, { code, message }) {
    super(message);
    /** Whether the service has shut this person out, so that trying again is of no use. */
    this.isFinal = Boolean(code) && [401, 403, 404].includes(status);
  }
}

function pause(milliseconds) {
  return new Promise((done) => setTimeout(done, milliseconds));
}

export function freshKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export class Api {
  #token;
  #signal;

  constructor(token, signal) {
    this.#token = token;
    this.#signal = signal;
  }

  async get(path, query) {
    return (await this.#fetch(path, query, {})).json();
  }

  /** A write with a `key` takes effect once, so it is sent again if no answer comes. */
  async send(method, path, { query, body = {}, key } = {}) {
    const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) };
    for (let tries = key ? TRIES : 1; ; tries--) {
      try {
        const answer = await this.#fetch(path, query, {
          method,
          headers,
          body: JSON.stringify(body),
        });
        return await answer.json();
      } catch (error) {
        if (error instanceof Refused || this.#signal.aborted || tries === 1) throw error;
        await pause(RETRY_MILLISECONDS);
      }
    }
  }

  /**
   * Follow a stream of changes after a revision until the screen ends, reconnecting as needed.
   * Throws if the service will not let this person follow it any more.
   */
  async follow(path, query, revision, { changed, connected }) {
    while (!this.#signal.aborted) {
      const connection = new AbortController();
      const signal = AbortSignal.any([connection.signal, this.#signal]);
      const leaveIfHidden = () =>
        document.hidden && pause(HIDDEN.stay).then(() => connection.abort());
      document.addEventListener("visibilitychange", leaveIfHidden, { signal });
      try {
        const answer = await this.#fetch(path, query, {
          signal,
          headers: { "Last-Event-ID": revision },
        });
        connected(true);
        leaveIfHidden();
        for await (revision of eventIds(answer.body)) changed(revision);
      } catch (error) {
        if (error.isFinal) throw error;
        if (!signal.aborted) connected(false);
      }
      connection.abort();
      await waitToReconnect();
    }
  }

  async #fetch(path, query = {}, { headers, signal = this.#signal, ...init }) {
    const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
    headers = { ...headers, ...(this.#token && { Authorization: `Bearer ${this.#token}` }) };
    const request = new Request(given.size ? `${path}?${given}` : path, {
      ...init,
      headers,
      signal,
    });
    const answer = await fetch(request, { cache: "no-store" }).catch((error) => {
      throw signal.aborted ? error : new Error("The server cannot be reached.");
    });
    if (answer.ok) return answer;
    const unexplained = { message: `The server answered ${answer.status}.` };
    throw new Refused(answer.status, await answer.json().catch(() => unexplained));
  }
}

/** Wait before connecting again, but not once the tab is shown. */
function waitToReconnect() {
  return new Promise((done) => {
    function wake() {
      document.removeEventListener("visibilitychange", wake);
      done();
    }
    document.addEventListener("visibilitychange", wake);
    setTimeout(wake, document.hidden ? HIDDEN.away : RETRY_MILLISECONDS);
  });
}

/** The ids of a body of server-sent events. */
async function* eventIds(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const messages = (unread + chunk.value).split("\n\n");
    unread = messages.pop();
    for (const message of messages) {
      const id = /^id: ?(\d+)$/m.exec(message);
      if (id) yield Number(id[1]);
    }
  }
}
