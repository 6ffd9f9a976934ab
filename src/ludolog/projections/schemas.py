"""The JSON Schemas of a game's options, moves, events and view."""

from collections.abc import Iterable
from typing import Any

from ludolog.events.moves import Deal, Move, form_of
from ludolog.projections.models import Event
from ludolog.rules.protocol import AnyRules

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def _of_moves(move_types: Iterable[type[Move]]) -> list[dict[str, Any]]:
    return [form_of(move_type).schema() for move_type in move_types]


def schemas(rules: AnyRules) -> dict[str, dict[str, Any]]:
    event = Event.model_json_schema(mode="serialization")
    move = event["properties"]["move"]
    del move["anyOf"]
    move["oneOf"] = [*_of_moves((*rules.move_types, Deal)), {"type": "null"}]
    found = {
        "options": rules.options_type.model_json_schema(),
        "move": {"title": "Move", "oneOf": _of_moves(rules.move_types)},
        "event": event,
        "view": rules.view_type.model_json_schema(mode="serialization"),
    }
    return {name: DIALECT | schema for name, schema in found.items()}
