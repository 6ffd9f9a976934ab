"""Writes the manual's tables of routes and limits from the code: python docs/generate.py"""

import inspect
import re
from dataclasses import fields
from pathlib import Path

import ludolog
from ludolog import bots
from ludolog.server import Limits, create_app

HERE = Path(__file__).parent
#: The routes' tags in the order of reading.
GROUPS = ("about", "games", "seats", "playing", "reading", "study", "following")
#: Query parameters that the page explains once for all routes.
SHARED = {"branch", "seat", "reveal", "expect"}


def _route(path, method, operation, schemas):
    query = [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
    query = "&".join(name for name in query if name not in SHARED)
    usage = f"{method.upper()} {_short(path)}{f'?{query}' if query else ''}"
    body = _json_schema(operation.get("requestBody", {}))
    if model := _model(body.get("anyOf", [body])[0]):
        usage += _fields(schemas[model])
    answer = _json_schema(operation["responses"][min(operation["responses"])])
    if model := _model(answer.get("items", answer)):
        usage += f"` → `[{model}]" if "items" in answer else f"` → `{model}"
    return f"- `{usage}`: {' '.join(operation['description'].split())}", model


def _short(path):
    return path.replace("/games/{name}", "G")


def _json_schema(part):
    return part.get("content", {}).get("application/json", {}).get("schema", {})


def _model(schema):
    return schema.get("$ref", "").rpartition("/")[2]


def _fields(schema):
    names = [name for name in schema["properties"] if name != "expect"]
    marked = [name if name in schema.get("required", ()) else f"{name}?" for name in names]
    return f" {{{', '.join(marked)}}}" if marked else ""


def routes():
    with ludolog.open(":memory:") as store:
        document = create_app(store, token="unused").openapi()
    schemas = document["components"]["schemas"]
    groups, answers, for_the_page = {tag: [] for tag in GROUPS}, set(), []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            (tag,) = operation["tags"]
            if tag == "page":
                for_the_page.append(f"`{_short(path)}`")
                continue
            line, answer = _route(path, method, operation, schemas)
            groups[tag].append(line)
            answers.add(answer)
    own = sorted(answers - {"", *ludolog.__all__, *bots.__all__})
    groups["answers that Python has no model for"] = [
        f"- `{name}{_fields(schemas[name])}`" for name in own
    ]
    sections = [
        f"### {title[0].upper()}{title[1:]}\n\n" + "\n".join(lines)
        for title, lines in groups.items()
    ]
    return "\n\n".join([f"Only our own page needs {', '.join(for_the_page)}.", *sections])


def limits():
    meanings = {
        name: meaning
        for meaning, name in re.findall(r"#: (.*)\n +(\w+):", inspect.getsource(Limits))
    }
    return "\n".join(
        f"- `{field.name}={field.default}`: {meanings[field.name]}" for field in fields(Limits)
    )


PAGES = {"server.md": routes, "hosting.md": limits}


def current(page):
    """The page, with what stands between its two marks written anew."""
    marked = re.compile(r"(<!-- generated -->\n).*?(<!-- end -->)", re.DOTALL)
    before, opening, closing, after = marked.split((HERE / page).read_text("utf-8"))
    return f"{before}{opening}\n{PAGES[page]()}\n\n{closing}{after}"


if __name__ == "__main__":
    for page in PAGES:
        (HERE / page).write_text(current(page), encoding="utf-8", newline="\n")
