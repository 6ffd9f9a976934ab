// The drawing, its clickable spots and the preview that lies over it.

import { fill, html, parseDrawing, svg, whenChanged } from "./dom.js";
import { iconButton } from "./widgets.js";

export function boardView(journey, picker) {
  const overlay = svg("g", { class: "preview" });
  const pane = html("div", {
    id: "board",
    tabindex: -1,
    // Keeping the focus off the spots leaves Enter free to confirm the move.
    mousedown(event) {
      event.preventDefault();
      pane.focus({ preventScroll: true });
    },
    click(event) {
      const spot = spotAt(event);
      if (spot) picker.pick(spot);
    },
    pointermove(event) {
      const spot = event.pointerType === "mouse" ? spotAt(event) : undefined;
      point(spot);
      picker.hover(spot ? picker.foresee(spot) : null);
    },
    pointerleave() {
      point(undefined);
      picker.hover(null);
    },
    keydown(event) {
      const spot = event.target.dataset.spot;
      const picks = event.key === " " || (event.key === "Enter" && !picker.picked.includes(spot));
      if (!spot || !picks) return;
      event.preventDefault();
      picker.pick(spot);
    },
  });
  const zoom = iconButton("zoom", "Zoom", () => {
    zoom.setAttribute("aria-pressed", pane.classList.toggle("zoomed"));
  });
  zoom.setAttribute("aria-pressed", false);

  const spotNodes = () => pane.querySelectorAll("[data-spot]");

  /** Figures stand on spaces and cards overlap, so all that lies under the pointer counts. */
  function spotAt(event) {
    const spots = [];
    for (const hit of [event.target, ...document.elementsFromPoint(event.clientX, event.clientY)]) {
      for (let node = hit; pane.contains(node); node = node.parentNode) {
        if (node.dataset.spot) spots.push(node.dataset.spot);
      }
    }
    return picker.meant(spots);
  }

  function point(spot) {
    pane.classList.toggle("pointing", spot !== undefined);
    for (const node of spotNodes()) node.classList.toggle("pointed", node.dataset.spot === spot);
  }

  function markSpots() {
    const { picked, choices, candidates, selected } = picker;
    const usable = new Set(choices.flatMap((choice) => choice.spots));
    const next = new Set(candidates.map(({ spots }) => spots.find((one) => !picked.includes(one))));
    for (const node of spotNodes()) {
      const spot = node.dataset.spot;
      node.classList.toggle("next", next.has(spot));
      node.classList.toggle("picked", picked.includes(spot) || !!selected?.spots.includes(spot));
      // Of the elements that share a spot, only the first is a stop for the Tab key.
      makeButton(node, usable.delete(spot), picked.includes(spot));
    }
  }

  const showPreview = whenChanged((markup) => fill(overlay, markup ? parseDrawing(markup) : null));
  const showSpots = whenChanged(markSpots);
  const showDrawing = whenChanged((markup) => {
    const drawing = parseDrawing(markup);
    drawing.setAttribute("role", "group");
    drawing.append(overlay);
    if (pane.contains(document.activeElement)) pane.focus({ preventScroll: true });
    const { scrollLeft, scrollTop } = pane;
    fill(pane, drawing).scrollTo(scrollLeft, scrollTop);
  });

  function show() {
    showDrawing(journey.frame.svg);
    showSpots(journey.frame.svg, picker.choices, picker.picked, picker.selected);
    showPreview((picker.hovered ?? picker.selected)?.preview);
    pane.dataset.ply = journey.frame.ply;
  }
  journey.watch(show);
  picker.watch(show);
  return html("div", { class: "board" }, pane, zoom);
}

function makeButton(node, isButton, isPressed) {
  const label = node.querySelector("title")?.textContent ?? node.dataset.spot;
  const attributes = { tabindex: 0, role: "button", "aria-label": label, "aria-pressed": isPressed };
  for (const [name, value] of Object.entries(attributes)) {
    if (isButton) node.setAttribute(name, value);
    else node.removeAttribute(name);
  }
}
