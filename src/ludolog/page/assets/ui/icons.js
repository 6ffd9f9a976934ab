// Line icons on a 24 by 24 grid.

import { svg } from "./dom.js";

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
  menu: "M4 7h16M4 12h16M4 17h16",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  flag: "M6 21V4h12l-3 4 3 4H6",
  note: "M5 4h14v12h-8l-4 4v-4H5zM9 8h6M9 12h4",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zM10 21h4",
  bars: "M5 20v-8M12 20V4M19 20V9",
  compare: "M3 8h14M14 5l3 3-3 3M21 16H7M10 13l-3 3 3 3",
  clock: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 8v4l3 2",
  list: "M9 6h11M9 12h11M9 18h11M4 6v.01M4 12v.01M4 18v.01",
};

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}
