// A long press of a finger. Safari sends no `contextmenu` for one, so it is timed here.

const LONG_PRESS_MILLISECONDS = 450;

/** Call `run` with the press's first event. The press then makes no click, and opens no menu. */
export function onLongPress(node, run) {
  let [timer, isTouch, isLong] = [null, false, false];
  node.addEventListener("pointerdown", (event) => {
    [isTouch, isLong] = [event.pointerType !== "mouse", false];
    clearTimeout(timer);
    if (!isTouch) return;
    timer = setTimeout(() => {
      isLong = true;
      run(event);
    }, LONG_PRESS_MILLISECONDS);
  });
  for (const end of ["pointerup", "pointercancel"]) {
    node.addEventListener(end, () => clearTimeout(timer));
  }
  node.addEventListener("contextmenu", (event) => isTouch && event.preventDefault());
  node.addEventListener("click", (event) => isLong && event.stopImmediatePropagation(), true);
}
