// A game's actions: the commonest as buttons in the top bar, and the rest in a menu.

import { holdControls } from "../ui/clicks.js";
import { openMenu } from "../ui/dialogs.js";
import { html, whenChanged } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/widgets.js";

/**
 * An action is {icon, label, run}, and may have:
 * - `bar`: "always" or "wide", to be a button on every screen or on wide ones;
 * - `isOffered()`: whether it applies now;
 * - `isRefused()`: whether it would only say why it cannot be done;
 * - `subject()`: what it would act on. Its button is held for a moment when that changes.
 */
export function toolbarView(playback, actions) {
  const isOffered = (action) => action.isOffered?.() ?? true;
  const buttons = new Map(actions.filter((one) => one.bar).map((one) => [one, toolButton(one)]));

  for (const [action, node] of buttons) {
    const showSubject = whenChanged((subject) => {
      node.title = subject ? `${action.label} ${subject}` : action.label;
      if (subject) holdControls(node);
    });
    playback.watch(() => {
      node.hidden = !isOffered(action);
      node.classList.toggle("refused", action.isRefused?.() ?? false);
      showSubject(action.subject?.());
    });
  }

  const isInMenu = (action) => isOffered(action) && !buttons.get(action)?.offsetWidth;
  const run = () => openMenu("More", actions.filter(isInMenu));
  return [...buttons.values(), toolButton({ icon: "menu", label: "More", bar: "always", run })];
}

function toolButton(action) {
  const { label, bar, run } = action;
  const content = [icon(action.icon), html("span", {}, label)];
  return button(content, () => run(), { class: `tool ${bar}`, title: label, "aria-label": label });
}
