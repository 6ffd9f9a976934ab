// The drawing, its clickable spots and the preview that lies over it.

import { Watched, fill, html, svg, whenChanged } from "../ui/dom.js";
import { onLongPress } from "../ui/presses.js";
import { iconButton } from "../ui/widgets.js";
import { spotBadges } from "./badges.js";
import { NARROW_LAYOUT, PHONE_UNITS, laidOut } from "./layouts.js";
import { changedPieces } from "./marks.js";
import { inertCopy, outline, outlineFilters } from "./outlines.js";
import { spotName, titleOf } from "./pieces.js";
import { moveOf } from "./steps.js";

function centreOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Board extends Watched {
  drawing = null;
  /** The piece of the drawing that was last clicked or focused, if it has words. */
  tapped = null;
  /** The piece whose words are asked for, by a long press or by a tap that picks nothing. */
  reading = null;
  #selection;
  #layers = {
    marks: svg("g"),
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

  constructor(playback, selection, signal) {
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

    onLongPress(this.pane, (event) => this.read(this.#nodesAt(event).find(titleOf)));

    const showDrawing = whenChanged((markup) => this.#draw(markup));
    const showMarks = whenChanged(() => this.#markChanges(playback));
    const showSpots = whenChanged(() => this.#markSpots());
    const showSelected = whenChanged(() => {
      const { steps, seat } = playback.timeline;
      const isMidTurn = selection.isTouched || moveOf(steps.at(-1))?.seat === seat;
      if (isMidTurn) requestAnimationFrame(() => this.#keepChoiceInSight());
    });
    const showPreview = whenChanged((markup) =>
      fill(this.#layers.preview, markup && laidOut(markup)),
    );
    const show = () => {
      const { frame } = playback;
      showDrawing(frame.svg, NARROW_LAYOUT.matches);
      showMarks(this.drawing, frame.event, playback.isPast);
      showSpots(this.drawing, selection.choices, selection.picked, selection.selected);
      showPreview((selection.hovered ?? selection.selected)?.preview, NARROW_LAYOUT.matches);
      showSelected(selection.selected?.text, selection.picked);
      this.pane.dataset.ply = frame.ply;
      this.pane.classList.toggle("loading", frame.ply !== playback.ply);
      this.pane.classList.toggle("picking", selection.picked.length > 0);
      this.pane.classList.toggle("ended", Boolean(frame.ending));
    };
    playback.watch(show);
    selection.watch(show);
    NARROW_LAYOUT.addEventListener("change", show, { signal });
  }

  /** The pieces that the viewer holds or chooses among. */
  get hand() {
    return [...this.drawing.querySelectorAll("[data-hand]")];
  }

  /** What the drawing says is being asked now. */
  get question() {
    const node = this.drawing.querySelector("[data-question]");
    return node && (titleOf(node) ?? node.textContent);
  }

  /** Show a piece's words beside it, or with no piece put them away. */
  read(piece) {
    this.reading = piece ?? null;
    this.changed();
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
        this.read(spot ? null : this.tapped);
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
    const { spots } = this.#layers;
    const unchosen = new Set([...next].filter((spot) => !chosenSpots.has(spot)));
    this.#outlinePointed(null);
    fill(spots, this.#outlines("next", unchosen), this.#outlines("picked", chosenSpots));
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

  async #markChanges(playback) {
    const { drawing } = this;
    const { frame } = playback;
    fill(this.#layers.marks);
    // Marks are only a help, and a failed connection is reported by whoever follows the game.
    const pieces = await changedPieces(playback, drawing).catch(() => []);
    if (drawing !== this.drawing || frame.event !== playback.frame.event) return;
    fill(
      this.#layers.marks,
      pieces.map((piece) => outline(piece, drawing, "changed")),
    );
  }

  #draw(markup) {
    const { pane } = this;
    const drawing = (this.drawing = laidOut(markup));
    drawing.setAttribute("role", "group");
    fill(
      this.#layers.front,
      [...drawing.querySelectorAll("[data-front]")].map((node) => inertCopy(node, drawing)),
    );
    drawing.append(this.#overlay);
    const { width, height } = drawing.viewBox.baseVal;
    drawing.style.setProperty("--width", width);
    drawing.style.setProperty("--ratio", width / height);
    drawing.style.setProperty("--screens", width / PHONE_UNITS);
    if (pane.contains(document.activeElement)) pane.focus({ preventScroll: true });
    const { scrollLeft, scrollTop } = pane;
    fill(pane, drawing).scrollTo(scrollLeft, scrollTop);
    this.reading = null;
    this.#tap(null);
  }

  /** On a phone, or zoomed, the chosen move or all that can be picked next may lie out of sight. */
  #keepChoiceInSight() {
    const { next, selected } = this.#selection;
    const preview = selected?.preview && this.#layers.preview.firstChild;
    const isNext = (node) => next.has(node.dataset.spot) && !node.matches("[data-hand]");
    const wanted = (preview ? [preview] : this.#spotNodes().filter(isNext)).filter(
      (node) => getComputedStyle(node).visibility === "visible",
    );
    const isInSight = ({ x, y }) => this.pane.contains(document.elementFromPoint(x, y));
    if (wanted.map(centreOf).some(isInSight)) return;
    wanted[0]?.scrollIntoView({ block: "center", inline: "center" });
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
      this.#keepChoiceInSight();
    }
  }
}
