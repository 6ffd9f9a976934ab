// The small parts that every screen uses.

import { fill, html, svg } from "./dom.js";

const ICONS = {
  first: "M6 5v14M18 6l-8 6 8 6z",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  last: "M18 5v14M6 6l8 6-8 6z",
  play: "M8 5l11 7-11 7z",
  pause: "M9 6v12M15 6v12",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 000 12h3",
  branch: "M7 3v18M7 16c0-6 10-2 10-9V4M14 7l3-3 3 3",
  link: "M10 14a4 4 0 006 0l3-3a4 4 0 00-6-6l-1 1M14 10a4 4 0 00-6 0l-3 3a4 4 0 006 6l1-1",
  zoom: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5M8 11h6M11 8v6",
  seats:
    "M9 4a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2 20a7 6 0 0114 0M16 4a3 3 0 010 7M22 20a6 6 0 00-3-5",
  help: "M9 9a3 3 0 115 2c-1 1-2 1.5-2 3M12 18v.01",
  close: "M6 6l12 12M18 6L6 18",
};
const NOTICE_MILLISECONDS = 6000;
const SEAT_COLOURS = 6;

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** A button that is only an icon, with a label for tooltips and screen readers. */
export function iconButton(name, label, click) {
  return button(icon(name), click, { class: "square", title: label, "aria-label": label });
}

/** A button with an icon and a label, which a narrow screen leaves out. */
export function toolButton(name, label, click) {
  const content = [icon(name), html("span", { class: "wide-only" }, label)];
  return button(content, click, { title: label, "aria-label": label });
}

export function field(label, input, hint) {
  const caption = html("label", {}, html("span", {}, label), input);
  return html("div", { class: "field" }, caption, hint && html("small", {}, hint));
}

/** A drop-down of [value, label] pairs. */
export function dropDown(pairs, chosen, attributes = {}) {
  const option = ([value, label]) => html("option", { value, selected: value === chosen }, label);
  return html("select", attributes, pairs.map(option));
}

export function seatClass(seat) {
  return `seat-${seat % SEAT_COLOURS}`;
}

export function seatBadge(seat) {
  return html("span", { class: `badge ${seatClass(seat)}`, title: `Seat ${seat}` }, seat);
}

/** A player's name, kept from reordering the text around it. */
export function playerName(name) {
  return html("bdi", { class: "name" }, name);
}

export function card(name, title, ...children) {
  const heading = html("h2", {}, title);
  return html("section", { class: `card ${name}`, "aria-label": title }, heading, children);
}

export function topBar(home, ...children) {
  const brand = html(home ? "a" : "span", { class: "brand", href: home }, "ludolog");
  return html("header", { class: "top" }, brand, children);
}

/** A form that shows in place why its `submit` was refused. */
export function form(submit, label, ...children) {
  const refusal = html("p", { class: "refusal", role: "alert" });
  const send = html("button", { class: "primary" }, label);
  async function run(event) {
    event.preventDefault();
    send.disabled = true;
    fill(refusal);
    try {
      await submit();
    } catch (error) {
      fill(refusal, error.message);
    }
    send.disabled = false;
  }
  return html("form", { submit: run }, children, refusal, send);
}

export function openDialog(title, ...children) {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = html(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    html("header", {}, html("h2", {}, title), close),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let noticeTimer;

export function notify(message) {
  const notice = fill(document.getElementById("notice"), message);
  // A popover shown last lies above any open dialog.
  notice.togglePopover(false);
  notice.togglePopover(true);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.togglePopover(false), NOTICE_MILLISECONDS);
}

export function report(error) {
  if (error.name !== "AbortError") notify(error.message);
}

export function linkBox(link, label) {
  const focus = (event) => event.target.select();
  return html("input", { readonly: true, value: link, "aria-label": label, focus });
}

/** Browsers keep the clipboard from pages on plain HTTP: there, the link is shown to be copied. */
export async function copyLink(link, done) {
  try {
    await navigator.clipboard.writeText(link);
    notify(done);
  } catch {
    const box = linkBox(link, "Link");
    openDialog("Copy this link", box);
    box.focus();
  }
}
