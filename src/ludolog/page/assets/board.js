// The drawing, its clickable spots and the preview that lies over it.

import { fill, html, parseDrawing, svg, whenChanged } from "./dom.js";
import { inertCopy, outline, outlineFilters } from "./outlines.js";
import { iconButton } from "./widgets.js";

export function boardView(playback, selection) {
  const [outlines, pointerOutlines, focusOutline, front] = [svg("g"), svg("g"), svg("g"), svg("g")];
  const preview = svg("g", { class: "preview" });
  const layers = [outlineFilters(), outlines, pointerOutlines, front, preview, focusOutline];
  const overlay = svg("g", { class: "overlay", "aria-hidden": "true" }, layers);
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
      if (spot) selection.pick(spot);
    },
    pointermove(event) {
      const spot = event.pointerType === "mouse" ? spotAt(event) : undefined;
      point(spot);
      selection.hover(spot ? selection.wouldSelect(spot) : null);
    },
    pointerleave() {
      point(undefined);
      selection.hover(null);
    },
    focusin: ({ target }) =>
      fill(
        focusOutline,
        outlined("focused", (spot) => spot === target.dataset.spot),
      ),
    focusout: () => fill(focusOutline),
    keydown(event) {
      const spot = event.target.dataset.spot;
      const picks =
        event.key === " " || (event.key === "Enter" && !selection.picked.includes(spot));
      if (!spot || !picks) return;
      event.preventDefault();
      selection.pick(spot);
    },
  });
  const zoom = iconButton("zoom", "Zoom", () => {
    zoom.setAttribute("aria-pressed", pane.classList.toggle("zoomed"));
  });
  zoom.setAttribute("aria-pressed", false);

  const spotNodes = () => [...pane.querySelectorAll("[data-spot]")];

  /** Figures stand on spaces and cards overlap, so all that lies under the pointer counts. */
  function spotAt(event) {
    const spots = [];
    for (const hit of [event.target, ...document.elementsFromPoint(event.clientX, event.clientY)]) {
      for (let node = hit; pane.contains(node); node = node.parentNode) {
        if (node.dataset.spot) spots.push(node.dataset.spot);
      }
    }
    return selection.clickedSpot(spots);
  }

  const outlined = (kind, isOne) =>
    spotNodes()
      .filter((node) => isOne(node.dataset.spot))
      .map((node) => outline(node, pane.firstChild, kind));

  const point = whenChanged((spot) => {
    pane.classList.toggle("pointing", spot !== undefined);
    fill(
      pointerOutlines,
      outlined("pointed", (one) => one === spot),
    );
  });

  function markSpots() {
    const { picked, choices, next, selected } = selection;
    const usable = new Set(choices.flatMap((choice) => choice.spots));
    const chosen = new Set([...picked, ...(selected?.spots ?? [])]);
    point(undefined);
    fill(
      outlines,
      outlined("next", (spot) => next.has(spot) && !chosen.has(spot)),
      outlined("picked", (spot) => chosen.has(spot)),
    );
    const inFront = outlines.firstChild ? [...pane.querySelectorAll("[data-front]")] : [];
    fill(
      front,
      inFront.map((node) => inertCopy(node, pane.firstChild)),
    );
    const stops = new Set([...next, ...picked]);
    for (const node of spotNodes()) {
      const { spot } = node.dataset;
      // Of the elements that share a spot, only the first is a button.
      makeButton(node, usable.delete(spot), stops.has(spot), picked.includes(spot));
    }
  }

  const showPreview = whenChanged((markup) => fill(preview, markup ? parseDrawing(markup) : null));
  const showSpots = whenChanged(markSpots);
  const showDrawing = whenChanged((markup) => {
    const drawing = parseDrawing(markup);
    drawing.setAttribute("role", "group");
    drawing.append(overlay);
    const { width, height } = drawing.viewBox.baseVal;
    drawing.style.setProperty("--width", width);
    drawing.style.setProperty("--ratio", width / height);
    if (pane.contains(document.activeElement)) pane.focus({ preventScroll: true });
    const { scrollLeft, scrollTop } = pane;
    fill(pane, drawing).scrollTo(scrollLeft, scrollTop);
  });

  function show() {
    showDrawing(playback.frame.svg);
    showSpots(playback.frame.svg, selection.choices, selection.picked, selection.selected);
    showPreview((selection.hovered ?? selection.selected)?.preview);
    pane.dataset.ply = playback.frame.ply;
  }
  playback.watch(show);
  selection.watch(show);
  return { pane, zoom };
}

function makeButton(node, isButton, isTabStop, isPressed) {
  const label = node.querySelector("title")?.textContent ?? node.dataset.spot;
  const attributes = {
    tabindex: isTabStop ? 0 : -1,
    role: "button",
    "aria-label": label,
    "aria-pressed": isPressed,
  };
  for (const [name, value] of Object.entries(attributes)) {
    if (isButton) node.setAttribute(name, value);
    else node.removeAttribute(name);
  }
}
