// Building elements. Text only ever becomes a text node, so it is never read as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** An HTML element. An attribute whose value is a function is a listener: `{click: play}`. */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/** Replace a node's children, leaving out those that are null, false or empty. */
export function fill(node, ...children) {
  const isShown = (child) => child != null && child !== false && child !== "";
  node.replaceChildren(...children.flat(Infinity).filter(isShown));
  return node;
}

/** A drawing or a preview from the rules, whose `Svg` class has escaped all its text. */
export function parseDrawing(markup) {
  const wrapped = `<svg xmlns="${SVG_NAMESPACE}">${markup}</svg>`;
  const parsed = new DOMParser().parseFromString(wrapped, "image/svg+xml");
  return document.adoptNode(parsed.documentElement.firstElementChild);
}

/** Wrap a function so that it runs only when its arguments differ from the last call's. */
export function whenChanged(run) {
  let last = null;
  return (...now) => {
    if (last?.every((value, index) => value === now[index])) return;
    last = now;
    run(...now);
  };
}

export function isSameData(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** State that parts of the page show. */
export class Watched {
  #watchers = [];

  /** Call a function now and after every change. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  changed() {
    for (const watcher of this.#watchers) watcher();
  }
}
