// Form fields for a game's options, made from their JSON Schema.

import { html } from "./dom.js";
import { dropDown, field } from "./widgets.js";

/** The fields, and a function that gives the options that were filled in. */
export function optionFields(schema) {
  const entries = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const [input, read] = optionInput(plainSchema(property, schema));
    const label = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
    return { name, read, node: field(label, input, property.description) };
  });
  async function values() {
    const pairs = await Promise.all(entries.map(async ({ name, read }) => [name, await read()]));
    return Object.fromEntries(pairs);
  }
  return { nodes: entries.map((entry) => entry.node), values };
}

/** A property with its reference followed, and with "or null" taken off. */
function plainSchema(property, root) {
  const { $ref, anyOf = [], ...own } = property;
  const kinds = anyOf.filter((kind) => kind.type !== "null");
  const inner = $ref ? root.$defs[$ref.split("/").pop()] : kinds.length === 1 ? kinds[0] : null;
  return inner ? { ...plainSchema(inner, root), ...own } : own;
}

/** An input and its reader. A reader gives undefined to leave the option at its default. */
function optionInput(property) {
  const usual = property.default;
  if (property.from_file) {
    const input = html("input", { type: "file" });
    return [input, () => input.files[0]?.text()];
  }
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
