// Trying again until the server answers, and saying so meanwhile.

import { newWarning } from "../ui/notices.js";

const RETRY = { first: 500, longest: 3000 };
const SLOW_MILLISECONDS = 3000;

/** Wait, but not once the tab is shown or the network is back. */
export function waitToRetry(milliseconds) {
  return new Promise((done) => {
    const waiting = new AbortController();
    function wake() {
      waiting.abort();
      done();
    }
    document.addEventListener("visibilitychange", wake, { signal: waiting.signal });
    addEventListener("online", wake, { signal: waiting.signal });
    setTimeout(wake, milliseconds);
  });
}

/**
 * Run a task until it succeeds, or fails in a way that `mayRetry` rejects. While it is failing or
 * slow, a warning begins with `consequence`.
 */
export async function retrying(
  task,
  signal,
  consequence,
  mayRetry = (error) => error.isUnanswered,
) {
  const warn = newWarning();
  const slow = setTimeout(() => warn(`${consequence} Waiting for the server…`), SLOW_MILLISECONDS);
  const clear = () => warn(null);
  signal.addEventListener("abort", clear);
  try {
    for (let wait = RETRY.first; ; wait = Math.min(2 * wait, RETRY.longest)) {
      try {
        return await task();
      } catch (error) {
        signal.throwIfAborted();
        if (!mayRetry(error)) throw error;
        clearTimeout(slow);
        warn(`${consequence} ${error.message} Trying again…`);
        await waitToRetry(wait);
      }
    }
  } finally {
    clearTimeout(slow);
    signal.removeEventListener("abort", clear);
    clear();
  }
}
