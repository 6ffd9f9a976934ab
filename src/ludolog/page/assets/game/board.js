// The drawing, its clickable spots and the preview that lies over it.

import { Watched, fill, html, parseDrawing, svg, whenChanged } from "../ui/dom.js";
import { iconButton } from "../ui/widgets.js";
import { spotBadges } from "./badges.js";
import { inertCopy, outline, outlineFilters } from "./outlines.js";
import { spotName, titleOf } from "./pieces.js";

function centreOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Board extends Watched {
  drawing = null;
  /** The piece of the drawing that was last clicked or focused, if it has words. */
  tapped = null;
  #selection;
  #layers = {
    spots: svg("g"),
    pointer: svg("g"),
    front: svg("g"),
    preview: svg("g", { class: "preview" }),
    badges: svg("g"),
    focus: svg("g"),
  };
  #overlay = svg(
    "g",
    { class: "overlay", "aria-hidden": "true" },
    outlineFilters(),
    Object.values(this.#layers),
  );

  constructor(playback, selection) {
    super();
    this.#selection = selection;
    this.pane = html("div", {
      id: "board",
      tabindex: 0,
      role: "group",
      "aria-label": "The table",
      ...this.#listeners(),
    });
    this.zoom = iconButton("zoom", "Zoom", () => this.#toggleZoom());
    this.zoom.setAttribute("aria-pressed", false);

    const showDrawing = whenChanged((markup) => this.#draw(markup));
    const showSpots = whenChanged(() => this.#markSpots());
    const showSelected = whenChanged(() => this.#keepPreviewInSight());
    const showPreview = whenChanged((markup) =>
      fill(this.#layers.preview, markup && parseDrawing(markup)),
    );
    const show = () => {
      const { frame } = playback;
      showDrawing(frame.svg);
      showSpots(frame.svg, selection.choices, selection.picked, selection.selected);
      showPreview((selection.hovered ?? selection.selected)?.preview);
      showSelected(selection.selected?.text);
      this.pane.dataset.ply = frame.ply;
      this.pane.classList.toggle("loading", frame.ply !== playback.ply);
      this.pane.classList.toggle("ended", Boolean(frame.ending));
    };
    playback.watch(show);
    selection.watch(show);
  }

  /** The pieces that the viewer holds or chooses among. */
  get hand() {
    return [...this.drawing.querySelectorAll("[data-hand]")];
  }

  /** Whether the drawing is wider than the room that it has. */
  get isCut() {
    return this.pane.scrollWidth > this.pane.clientWidth;
  }

  /** What the drawing says is being asked now. */
  get question() {
    const node = this.drawing.querySelector("[data-question]");
    return node && (titleOf(node) ?? node.textContent);
  }

  #listeners() {
    const selection = this.#selection;
    return {
      // Keeping the focus off the spots leaves Enter free to confirm the move.
      mousedown: (event) => {
        event.preventDefault();
        this.pane.focus({ preventScroll: true });
      },
      click: (event) => {
        const spot = this.#spotAt(event);
        const under = this.#nodesAt(event);
        const ofSpot = spot && under.find((node) => node.dataset.spot === spot && titleOf(node));
        this.#tap(ofSpot || under.find(titleOf));
        selection.click(this.#spotsAt(event), event.detail > 1);
      },
      pointermove: (event) =>
        this.#point(event.pointerType === "mouse" ? this.#spotsAt(event) : []),
      pointerleave: () => this.#point([]),
      focusin: ({ target }) => {
        fill(this.#layers.focus, this.#outlines("focused", new Set([target.dataset.spot])));
        if (target.dataset.spot) this.#tap(target);
      },
      focusout: () => fill(this.#layers.focus),
      keydown: (event) => {
        const { spot } = event.target.dataset;
        const isNew = event.key === "Enter" && !selection.picked.includes(spot);
        if (!spot || !(isNew || event.key === " ")) return;
        event.preventDefault();
        if (!event.repeat) selection.click([spot]);
      },
    };
  }

  /** Figures stand on spaces and cards overlap, so all that lies under the pointer counts. */
  #nodesAt({ target, clientX, clientY }) {
    const nodes = [];
    for (const hit of [target, ...document.elementsFromPoint(clientX, clientY)]) {
      for (let node = hit; this.drawing.contains(node.parentNode); node = node.parentNode) {
        nodes.push(node);
      }
    }
    return nodes;
  }

  #spotsAt(event) {
    return [...new Set(this.#nodesAt(event).flatMap((node) => node.dataset.spot ?? []))];
  }

  #spotAt(event) {
    return this.#selection.clickedSpot(this.#spotsAt(event));
  }

  #tap(node) {
    this.tapped = node && titleOf(node) ? node : null;
    this.changed();
  }

  #point(spots) {
    this.#outlinePointed(this.#selection.clickedSpot(spots));
    this.#selection.hover(this.#selection.wouldSelect(spots));
  }

  #outlinePointed = whenChanged((spot) => {
    this.pane.classList.toggle("pointing", Boolean(spot));
    fill(this.#layers.pointer, this.#outlines("pointed", new Set([spot])));
  });

  #spotNodes() {
    return [...this.drawing.querySelectorAll("[data-spot]")];
  }

  #outlines(kind, spots) {
    return this.#spotNodes()
      .filter((node) => spots.has(node.dataset.spot))
      .map((node) => outline(node, this.drawing, kind));
  }

  #markSpots() {
    const { picked, choices, next, chosenSpots } = this.#selection;
    const { spots, front } = this.#layers;
    const unchosen = new Set([...next].filter((spot) => !chosenSpots.has(spot)));
    this.#outlinePointed(null);
    fill(spots, this.#outlines("next", unchosen), this.#outlines("picked", chosenSpots));
    const inFront = spots.firstChild ? [...this.drawing.querySelectorAll("[data-front]")] : [];
    fill(
      front,
      inFront.map((node) => inertCopy(node, this.drawing)),
    );
    fill(this.#layers.badges, spotBadges(this.#selection.badges, this.drawing));
    const usable = new Set(choices.flatMap((choice) => choice.spots));
    const stops = new Set([...next, ...picked]);
    const nodes = this.#spotNodes();
    // Of the elements that share a spot, only the first is a control.
    const controls = new Set(nodes.filter((node) => usable.delete(node.dataset.spot)));
    for (const node of nodes) {
      const { spot } = node.dataset;
      // A button may not hold another, so a spot with spots inside it is a group.
      const isGroup = [...node.querySelectorAll("[data-spot]")].some((one) => controls.has(one));
      const attributes = {
        tabindex: stops.has(spot) ? 0 : -1,
        role: isGroup ? "group" : "button",
        "aria-label": titleOf(node) ? null : spotName(node),
        "aria-pressed": isGroup ? null : picked.includes(spot),
      };
      for (const [name, value] of Object.entries(attributes)) {
        if (controls.has(node) && value !== null) node.setAttribute(name, value);
        else node.removeAttribute(name);
      }
    }
  }

  #draw(markup) {
    const { pane } = this;
    const drawing = (this.drawing = parseDrawing(markup));
    drawing.setAttribute("role", "group");
    drawing.append(this.#overlay);
    const { width, height } = drawing.viewBox.baseVal;
    drawing.style.setProperty("--width", width);
    drawing.style.setProperty("--ratio", width / height);
    if (pane.contains(document.activeElement)) pane.focus({ preventScroll: true });
    const { scrollLeft, scrollTop } = pane;
    fill(pane, drawing).scrollTo(scrollLeft, scrollTop);
    this.#tap(null);
  }

  /** On a phone, or zoomed, a move that is chosen from the list may lie out of sight. */
  #keepPreviewInSight() {
    const preview = this.#layers.preview.firstChild;
    if (!preview) return;
    const [{ x, y }, view] = [centreOf(preview), this.pane.getBoundingClientRect()];
    if (x < view.left || x > view.right || y < view.top || y > view.bottom) this.#centreOn(preview);
  }

  #centreOn(node) {
    const [wanted, now] = [node, this.pane].map(centreOf);
    this.pane.scrollBy(wanted.x - now.x, wanted.y - now.y);
  }

  /** Zooming centres on the tapped piece, and hands the arrow keys to the table. */
  #toggleZoom() {
    const { pane } = this;
    const isZoomed = pane.classList.toggle("zoomed");
    this.zoom.setAttribute("aria-pressed", isZoomed);
    if (isZoomed) {
      this.#centreOn(this.tapped ?? this.#layers.spots.firstChild ?? this.drawing);
      pane.focus({ preventScroll: true });
    } else {
      pane.scrollTo(0, 0);
      this.#keepPreviewInSight();
    }
  }
}
