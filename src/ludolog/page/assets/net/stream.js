// Following a stream of server-sent events, through lost connections.

import { newWarning } from "../ui/notices.js";
import { PASSING_CODES } from "./api.js";
import { waitToRetry } from "./retry.js";

const RECONNECT_MILLISECONDS = 1000;
/** A browser keeps only six connections to a server, so a hidden tab connects only at intervals. */
const HIDDEN_TAB = { connected: 500, away: 5000 };
const USUAL_HEARTBEAT_SECONDS = 15;

/**
 * Call `onChange` with each change, until the screen ends. `query()` says where to start, on every
 * connection. Throws if the service ends the stream, or will not let this person follow it.
 */
export async function followStream(api, path, query, onChange, onConnect = () => {}) {
  const warn = newWarning();
  api.signal.addEventListener("abort", () => warn(null));
  while (!api.signal.aborted) {
    const connection = new AbortController();
    const signal = AbortSignal.any([connection.signal, api.signal]);
    const expectHeartbeat = watchdog(() => connection.abort(), signal);
    const leaveIfHidden = () =>
      setTimeout(() => document.hidden && connection.abort("hidden"), HIDDEN_TAB.connected);
    addEventListener("offline", () => connection.abort(), { signal });
    try {
      expectHeartbeat(USUAL_HEARTBEAT_SECONDS);
      const answer = await api.open(path, query(), { signal });
      onConnect();
      const seconds = Number(answer.headers.get("Heartbeat-Seconds")) || USUAL_HEARTBEAT_SECONDS;
      document.addEventListener("visibilitychange", leaveIfHidden, { signal });
      if (document.hidden) leaveIfHidden();
      for await (const message of messagesIn(answer.body)) {
        warn(null);
        expectHeartbeat(seconds);
        const data = JSON.parse(/^data: ?(.*)$/m.exec(message)?.[1] ?? null);
        const isEnd = /^event: ?end$/m.test(message);
        if (isEnd && !PASSING_CODES.includes(data.code)) throw { ...data, isFinal: true, isEnd };
        if (data && !isEnd) onChange(data);
      }
    } catch (error) {
      if (error.isFinal || error.code === "unknown-revision") throw error;
      if (!api.signal.aborted && signal.reason !== "hidden") {
        const cause = error.status ? error.message : "The connection is lost.";
        warn(`${cause} The game may have moved on. Trying again…`);
      }
    } finally {
      connection.abort();
    }
    await waitToRetry(document.hidden ? HIDDEN_TAB.away : RECONNECT_MILLISECONDS);
  }
}

/** A connection can die without closing, so a heartbeat that is well overdue ends it. */
function watchdog(onSilence, signal) {
  let timer;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return (seconds) => {
    clearTimeout(timer);
    timer = setTimeout(onSilence, 1000 * (1.2 * seconds + 2));
  };
}

/** The messages of a body of server-sent events, heartbeats included. */
async function* messagesIn(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const messages = (unread + chunk.value).split("\n\n");
    unread = messages.pop();
    yield* messages;
  }
}
