// Form fields for a game's options, made from their JSON Schema.

import { html } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { dropDown, field } from "../ui/widgets.js";
import { capitalised } from "../ui/words.js";

/** The fields, and a function that gives the options that were filled in. */
export function optionFields(schema) {
  const entries = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const label = capitalised(name.replaceAll("_", " "));
    const plain = plainSchema(property, schema);
    if (plain.from_file) return { name, ...fileField(label, property.description) };
    const [input, read] = optionInput(plain);
    return { name, read, node: field(label, input, property.description) };
  });
  const values = () => Object.fromEntries(entries.map(({ name, read }) => [name, read()]));
  return { nodes: entries.map((entry) => entry.node), values };
}

/** A property with its reference followed, and with "or null" taken off. */
function plainSchema(property, root) {
  const { $ref, anyOf = [], ...own } = property;
  const kinds = anyOf.filter((kind) => kind.type !== "null");
  const inner = $ref ? root.$defs[$ref.split("/").pop()] : kinds.length === 1 ? kinds[0] : null;
  return inner ? { ...plainSchema(inner, root), ...own } : own;
}

/**
 * A browser refuses to read a file that has changed since it was chosen. So the file is read at
 * once, into a box where it can be corrected, and the chooser is emptied to take it again.
 */
function fileField(label, description) {
  const text = html("textarea", {
    rows: 3,
    spellcheck: "false",
    placeholder: "Type or paste here, or load a file",
  });
  const chooser = html("input", {
    type: "file",
    "aria-label": `Load a file for ${label}`,
    change: load,
  });
  async function load() {
    const [file] = chooser.files;
    try {
      text.value = await file.text();
      text.rows = 8;
    } catch {
      notify(`${file.name} could not be read. Choose it again.`);
    }
    chooser.value = "";
  }
  const advice = "The text above is what counts: if you change the file, load it again.";
  const node = html(
    "div",
    { class: "field whole" },
    field(label, text, description),
    chooser,
    html("small", {}, advice),
  );
  return { node, read: () => (text.value.trim() ? text.value : undefined) };
}

/** An input and its reader. A reader gives undefined to leave the option at its default. */
function optionInput(property) {
  const usual = property.default;
  if (property.enum) {
    const values = property.enum.includes(usual) ? property.enum : [usual, ...property.enum];
    const pairs = values.map((value, index) => [index, String(value ?? "none")]);
    const input = dropDown(pairs, values.indexOf(usual));
    return [input, () => values[input.value]];
  }
  if (property.type === "boolean") {
    const input = html("input", { type: "checkbox", checked: usual });
    return [input, () => input.checked];
  }
  if (property.type === "integer" || property.type === "number") {
    const { minimum: min, maximum: max } = property;
    const step = property.type === "integer" ? 1 : "any";
    const input = html("input", { type: "number", value: usual, min, max, step });
    return [input, () => (input.value ? input.valueAsNumber : undefined)];
  }
  if (property.type === "string") {
    const input = html("input", { value: usual });
    return [input, () => input.value || undefined];
  }
  const input = html("input", { placeholder: `JSON, such as ${JSON.stringify(usual)}` });
  return [input, () => (input.value ? JSON.parse(input.value) : undefined)];
}
