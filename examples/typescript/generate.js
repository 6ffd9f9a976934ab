// Writes generated/ from a running server: node generate.js ADDRESS RULES

import { mkdir, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";
import openapi, { astToString } from "openapi-typescript";

const [address = "http://127.0.0.1:8000", rules = "arnak"] = process.argv.slice(2);

async function read(path) {
  const response = await fetch(address + path);
  const body = await response.json();
  if (!response.ok) throw new Error(`${path}: ${body.message}`);
  return body;
}

// Before JSON Schema 2020-12, which the generator does not read, a tuple's `prefixItems` were `items`.
function withOldTuples(schema) {
  return JSON.parse(JSON.stringify(schema), (_, node) => {
    if (!Array.isArray(node?.prefixItems)) return node;
    const { prefixItems, ...rest } = node;
    return { ...rest, items: prefixItems };
  });
}

const schemas = await read(`/rules/${rules}/schemas`);
const routes = await openapi(await read("/openapi.json"), { defaultNonNullable: false });

await mkdir("generated", { recursive: true });
await writeFile("generated/routes.ts", astToString(routes));
for (const [name, title] of Object.entries({ options: "Options", move: "Move", view: "View" })) {
  const schema = withOldTuples({ ...schemas[name], title });
  const types = await compile(schema, title, { additionalProperties: false, format: false });
  await writeFile(`generated/${name}.ts`, types);
}
await writeFile("generated/rules.ts", `export const RULES = ${JSON.stringify(rules)};\n`);
