"""Write the JSON Schemas in events/ and projections/ from the code: `python events/generate.py`."""

import json
from pathlib import Path

import ludolog
from ludolog.events.moves import Deal, form_of
from ludolog.rules.registry import find_rules

ROOT = Path(__file__).parent.parent
GAMES = ("arnak", "rune", "tikal")


def _one_of(move_types):
    return [form_of(move_type).schema() for move_type in move_types]


def _event(rules):
    schema = ludolog.Event.model_json_schema(mode="serialization")
    move = schema["properties"]["move"]
    del move["anyOf"]
    move["oneOf"] = [*_one_of((*rules.move_types, Deal)), {"type": "null"}]
    return schema


def schemas():
    """Each schema by its path from the root of the repository."""
    found = {
        "events/change.json": ludolog.Change.model_json_schema(mode="serialization"),
        "projections/status.json": ludolog.Status.model_json_schema(mode="serialization"),
    }
    for name in GAMES:
        rules = find_rules(name)
        found |= {
            f"events/{name}/options.json": rules.options_type.model_json_schema(),
            f"events/{name}/move.json": {"title": "Move", "oneOf": _one_of(rules.move_types)},
            f"events/{name}/event.json": _event(rules),
            f"projections/{name}/view.json": rules.view_type.model_json_schema(
                mode="serialization"
            ),
        }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {path: dialect | schema for path, schema in found.items()}


if __name__ == "__main__":
    for path, schema in schemas().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(json.dumps(schema, indent=2, ensure_ascii=False) + "\n", "utf-8")
