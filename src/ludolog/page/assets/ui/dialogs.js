// Modal dialogs: plain ones, forms and menus.

import { fill, html } from "./dom.js";
import { icon } from "./icons.js";
import { button, form, hintText, iconButton } from "./widgets.js";

export function openDialog(title, ...children) {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = html(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    html("header", {}, html("h2", {}, title), close),
    html("div", { class: "stack" }, children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A form that closes once `submit` succeeds. The focus starts on Close unless a field asks for it,
 * so a stray Enter confirms nothing.
 */
export function openForm(title, label, submit, ...children) {
  async function submitAndClose() {
    await submit();
    dialog.close();
  }
  const dialog = openDialog(title, form(submitAndClose, label, children));
  return dialog;
}

/** Whether the person presses the button, and does not close the dialog. */
export function askYesOrNo(title, label, ...children) {
  return new Promise((answer) => {
    const dialog = openForm(title, label, () => answer(true), children);
    dialog.addEventListener("close", () => answer(false));
  });
}

/** A dialog that says `waiting` until `load(close)` gives its contents. */
export function openLoading(title, waiting, load) {
  const body = html("div", { class: "stack", "aria-live": "polite" }, hintText(waiting));
  const dialog = openDialog(title, body);
  load(() => dialog.close()).then(
    (contents) => fill(body, contents),
    (error) => fill(body, html("p", { class: "refusal" }, error.message)),
  );
  return dialog;
}

/** A dialog of actions, each {label, run} and perhaps an `icon` or `isCurrent`. */
export function openMenu(title, actions, ...introduction) {
  function item(action) {
    function run() {
      dialog.close();
      action.run();
    }
    const current = { "aria-current": action.isCurrent && "true" };
    return button([action.icon && icon(action.icon), action.label], run, current);
  }
  const items = actions.length > 0 && html("div", { class: "menu" }, actions.map(item));
  const dialog = openDialog(title, introduction, items);
}
