// Keeping a click from landing on a control that has just replaced another.
//
// The second click of a double click counts only if it meets the same control with the same words.
// Controls that the game has changed, and not the user, are also held for a moment.

const HOLD_MILLISECONDS = 500;
/** Not every browser counts taps, so a double tap is told by time and distance. */
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const holdTimers = new WeakMap();

export function holdControls(node) {
  releaseControls(node);
  node.setAttribute("aria-disabled", true);
  holdTimers.set(
    node,
    setTimeout(() => releaseControls(node), HOLD_MILLISECONDS),
  );
}

export function releaseControls(node) {
  clearTimeout(holdTimers.get(node));
  node.removeAttribute("aria-disabled");
}

export function isHeld(node) {
  return node.closest('[aria-disabled="true"]') !== null;
}

export function guardClicks() {
  let pressed = null;
  let previous = null;

  function describe({ target, clientX, clientY, timeStamp, pointerType }) {
    const control = target.closest("button, a, label, summary");
    const words = control && [control.textContent, control.title, control.dataset.move].join();
    const isTouch = pointerType === "touch";
    return { control, words, isHeld: isHeld(target), isTouch, clientX, clientY, timeStamp };
  }
  const isSame = (one, other) => one.control === other.control && one.words === other.words;
  const isDoubleTap = (tap) =>
    tap.isTouch &&
    tap.timeStamp - previous.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(tap.clientX - previous.clientX, tap.clientY - previous.clientY) < DOUBLE_TAP.pixels;

  function isStray(event) {
    const click = describe(event);
    const press = pressed;
    pressed = null;
    if (!press || event.detail === 0) return click.isHeld; // by a key, or passed on by a label
    if (click.isHeld || press.isHeld) return true;
    if (click.control === press.control && click.words !== press.words) return true;
    const isRepeat = previous && (event.detail > 1 || isDoubleTap(press));
    if (isRepeat && click.control && !isSame(click, previous)) return true;
    previous = click;
    return false;
  }

  function check(event) {
    if (!isStray(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("pointerdown", (event) => (pressed = describe(event)), true);
  addEventListener("click", check, true);
}
