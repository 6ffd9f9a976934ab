// The small parts that every screen uses.

import { fill, html } from "./dom.js";
import { icon } from "./icons.js";
import { initial } from "./words.js";

const SEAT_COLOURS = 6;

export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** A button that is only an icon, with a label for tooltips and screen readers. */
export function iconButton(name, label, click) {
  return button(icon(name), click, { class: "square", title: label, "aria-label": label });
}

export function field(label, input, hint) {
  const caption = html("label", {}, html("span", {}, label), input);
  return html("div", { class: "field" }, caption, hint && html("small", {}, hint));
}

/** A drop-down of [value, label] pairs. Arrow keys change it, so a change must never act. */
export function dropDown(pairs, chosen, attributes = {}) {
  const option = ([value, label]) => html("option", { value, selected: value === chosen }, label);
  return html("select", attributes, pairs.map(option));
}

export function paragraph(...children) {
  return html("p", {}, children);
}

export function hintText(...children) {
  return html("p", { class: "hint" }, children);
}

/** The class that gives a seat its colour. A rival whom the rules play has no seat. */
export function seatClass(seat) {
  return seat === null ? "rival" : `seat-${seat % SEAT_COLOURS}`;
}

/** A player's colour and initial. */
export function seatBadge(seat, name = "") {
  const title = seat === null ? "Played by the rules" : name;
  return html("span", { class: `badge ${seatClass(seat)}`, title }, initial(name) || "\u00a0");
}

/** A player's name, kept from reordering the text around it. */
export function playerName(name) {
  return html("bdi", { class: "name" }, name);
}

export function card(name, title, ...children) {
  return html("section", { class: `card ${name}` }, html("h2", {}, title), children);
}

/** A region that scrolls, and so must take the focus. */
export function scrollBox(label, ...children) {
  const attributes = { class: "scroll", tabindex: 0, role: "group", "aria-label": label };
  return html("div", attributes, children);
}

/** A table whose first row, and the first cell of each other row, are headings. */
export function dataTable(name, [headings, ...rows]) {
  const heading = (cell) => html("th", { scope: "col" }, cell);
  const row = ([first, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      cells.map((cell) => html("td", {}, cell)),
    );
  const head = html("thead", {}, html("tr", {}, headings.map(heading)));
  return html("table", { class: name }, head, html("tbody", {}, rows.map(row)));
}

export function topBar(home, ...children) {
  const brand = html(home ? "a" : "span", { class: "brand", href: home }, "ludolog");
  return html("header", { class: "top" }, brand, children);
}

/** A form that is sent once at a time, and shows in place why its `submit` was refused. */
export function form(submit, label, ...children) {
  const refusal = html("p", { class: "refusal", role: "alert" });
  const send = html("button", { class: "primary" }, label);
  let isSending = false;
  async function run(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    send.setAttribute("aria-disabled", true);
    fill(refusal);
    try {
      await submit();
    } catch (error) {
      if (error.name !== "AbortError") fill(refusal, error.message);
    }
    isSending = false;
    send.removeAttribute("aria-disabled");
  }
  return html("form", { submit: run }, children, refusal, send);
}
