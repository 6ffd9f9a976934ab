// Keyboard shortcuts, and the dialog that lists them.

import { html } from "./dom.js";
import { openDialog } from "./widgets.js";

const KEY_CAPS = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  " ": "Space",
  U: "Shift U",
};

/** Each shortcut is [what it does, {key: action}]. */
export function listenForKeys(shortcuts, signal) {
  const actions = Object.assign({}, ...shortcuts.map(([, keys]) => keys));
  function press(event) {
    const { key, target } = event;
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = target.closest("dialog, select, textarea, input:not([type=range])");
    const isPressing = (key === " " || key === "Enter") && target.closest("button, a");
    if (!actions[key] || event.defaultPrevented || isModified || isTyping || isPressing) return;
    event.preventDefault();
    // A key held down may run along the timeline, but must not play or undo move after move.
    if (!event.repeat || key.startsWith("Arrow")) actions[key]();
  }
  document.addEventListener("keydown", press, { signal });
}

export function showKeys(shortcuts) {
  const cap = (key) => html("kbd", {}, KEY_CAPS[key] ?? (key.length > 1 ? key : key.toUpperCase()));
  const entry = ([does, keys]) => [
    html("dt", {}, Object.keys(keys).map(cap)),
    html("dd", {}, does),
  ];
  openDialog("Keys", html("dl", { class: "keys" }, shortcuts.map(entry)));
}
