// Keyboard shortcuts, and the dialog that lists them.

import { openDialog } from "./dialogs.js";
import { html } from "./dom.js";

/** After a letter that is no shortcut, further letters and Enter count as typing for this long. */
const TYPING_MILLISECONDS = 1500;
const KEY_CAPS = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  " ": "Space",
  U: "Shift U",
};

/**
 * Each shortcut is [what it does, {key: action}]. `typingTarget()` may give an input, which then
 * gets every letter and digit in place of the shortcuts.
 */
export function listenForKeys(shortcuts, typingTarget, signal) {
  const actions = Object.assign({}, ...shortcuts.map(([, keys]) => keys));
  let typedAt = -Infinity;

  function isTyping({ key, timeStamp }) {
    const isInWord = timeStamp - typedAt < TYPING_MILLISECONDS;
    if (key.length > 1) return isInWord && key === "Enter";
    const isLetter = /[\p{L}\p{N}]/u.test(key);
    const input = isLetter && typingTarget();
    if (input) input.focus();
    if (!input && !isInWord && !(isLetter && !actions[key])) return false;
    typedAt = timeStamp;
    return true;
  }

  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (target.closest("dialog, select, textarea, input:not([type=range])")) return;
    if ((key === " " || key === "Enter") && target.closest("button, a, summary")) return;
    if (isScrolling(event) || isTyping(event) || !actions[key]) return;
    event.preventDefault();
    // A key held down may run along the timeline, but must not play or undo move after move.
    if (!event.repeat || key.startsWith("Arrow")) actions[key]();
  }
  document.addEventListener("keydown", press, { signal });
}

/** A box that scrolls keeps the arrow keys that scroll it while it has the focus. */
function isScrolling({ key, target }) {
  if (target.closest(".zoomed")) return key.startsWith("Arrow");
  return target.matches(".scroll") && (key === "ArrowUp" || key === "ArrowDown");
}

export function showKeys(shortcuts) {
  const cap = (key) => html("kbd", {}, KEY_CAPS[key] ?? (key.length > 1 ? key : key.toUpperCase()));
  const entry = ([does, keys]) => [
    html("dt", {}, Object.keys(keys).map(cap)),
    html("dd", {}, does),
  ];
  openDialog("Keys", html("dl", { class: "keys" }, shortcuts.map(entry)));
}
