// Links to copy and send.

import { html } from "./dom.js";
import { notify } from "./notices.js";
import { button } from "./widgets.js";

const THIS_COMPUTER = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** A link in a box, with a button that copies it. `name` is such as "the link for Ann". */
export function linkRow(link, name, ...more) {
  const box = html("input", {
    readonly: true,
    value: link,
    "aria-label": `Address of ${name}`,
    focus: () => box.select(),
  });
  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // Pages on plain HTTP have no clipboard object, but may copy what is selected.
      box.focus();
      if (!document.execCommand("copy")) return notify("The link is selected. Copy it from there.");
    }
    notify(`Copied ${name}.`);
  }
  const copyButton = button("Copy", copy, { "aria-label": `Copy ${name}` });
  return html("div", { class: "row link" }, box, copyButton, more);
}

/** A warning if links made from this page's address lead nowhere on other people's devices. */
export function localLinkWarning() {
  const words =
    `These links work only on this computer, because its address is ${location.hostname}. ` +
    "For other devices, the host starts ludolog serve with --host 0.0.0.0 and opens this page " +
    "at the computer's network address.";
  return THIS_COMPUTER.test(location.hostname) && html("p", { class: "caution" }, words);
}
