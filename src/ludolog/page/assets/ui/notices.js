// Messages over the page: a notice goes by itself, and a warning stays until its cause is gone.

import { fill } from "./dom.js";

const NOTICE_MILLISECONDS = 6000;
const warnings = new Map();
let noticeTimer;

function showMessage(id, message) {
  const node = document.getElementById(id);
  if (message && node.textContent === message) return;
  // A popover shown last lies above any open dialog.
  fill(node, message).togglePopover(false);
  if (message) node.togglePopover(true);
}

export function notify(message) {
  showMessage("notice", message);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => showMessage("notice", null), NOTICE_MILLISECONDS);
}

export function report(error) {
  if (error.name !== "AbortError") notify(error.message);
}

/** A function that sets one warning, or clears it when given null. The newest one shows. */
export function newWarning() {
  return function warn(message) {
    if (message) warnings.set(warn, message);
    else warnings.delete(warn);
    showMessage("warning", [...warnings.values()].at(-1));
  };
}
