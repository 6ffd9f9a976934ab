"""Options, views and patches must arrive whole when they are stored or sent as JSON."""

import json
import math
from collections.abc import Iterator
from random import Random
from typing import Any

from pydantic import BaseModel, PydanticUserError, ValidationError
from pydantic_core import PydanticSerializationError

import ludolog
from ludolog.errors import LudologError
from ludolog.events.values import remembered
from ludolog.projections.diff import diff
from ludolog.projections.position import Position
from ludolog.projections.setup import options_data
from ludolog.testing.trace import CheckFailed, Trace


def options_survive(trace: Trace) -> None:
    """Start a game from the options' JSON as a client would, then export it and import it."""
    rules, options = trace.rules, trace.setup.options
    with ludolog.open(":memory:", rules=[rules]) as store:
        try:
            sent = options_data(options)
            players = len(trace.setup.players)
            game = store.create(rules, players=players, options=sent, dealer="manual")
            copy = store.import_record(game.export(), name="copy")
            arrived = [game.position.options, copy.position.options]
        except (LudologError, PydanticSerializationError) as error:
            message = f"The options {options!r} cannot be stored and read again: {error}"
            raise CheckFailed("bad-options", message) from None
    for other in arrived:
        if other != options:
            message = f"The options {options!r} come back from their JSON as {other!r}."
            raise CheckFailed("bad-options", message)


@remembered
def _view_schema(view_type: type[BaseModel]) -> object:
    return view_type.model_json_schema(mode="serialization")


def view_has_a_schema(trace: Trace) -> None:
    try:
        _view_schema(trace.rules.view_type)
    except PydanticUserError as error:
        message = f"The service cannot publish the view's JSON Schema: {error.message}"
        raise CheckFailed("bad-view", message) from None


def view_can_be_sent(trace: Trace, random: Random) -> None:
    _as_sent(_view(trace.position, *_any_viewer(trace, random)))


def view_arrives_whole(trace: Trace, random: Random) -> None:
    view_type = trace.rules.view_type
    view = _view(trace.position, *_any_viewer(trace, random))
    _require_nothing_lost(view)
    text = view.model_dump_json(by_alias=False, round_trip=True, warnings=False)
    try:
        copy = view_type.model_validate_json(text, by_alias=False, by_name=True)
    except ValidationError:
        # A serializer need not have a validator that undoes it, so blame only wrong types.
        _as_sent(view, strict=True)
        return
    if copy != view and _as_sent(copy) != _as_sent(view):
        raise CheckFailed("round-trip", "A view reads back from JSON as something else.")


def _view(position: Position, seat: int | None, reveal: bool) -> BaseModel:
    view: BaseModel = position.view(seat, reveal=reveal)
    view_type: type[BaseModel] = position.rules.view_type
    if not isinstance(view, view_type):
        message = f"`view` gave a {type(view).__name__}, not the game's view_type."
        raise CheckFailed("bad-view", message)
    return view


def _as_sent(view: BaseModel, *, strict: bool = False) -> Any:
    """The view as a client of the service reads it."""
    try:
        return json.loads(view.model_dump_json(by_alias=True, warnings=strict and "error"))
    except PydanticSerializationError as error:
        reason = " ".join(str(error).split())[:300]
        raise CheckFailed("bad-view", f"The view cannot be sent as JSON: {reason}") from None


def _require_nothing_lost(view: BaseModel) -> None:
    for path, loss in _losses("", view, _as_sent(view)):
        raise CheckFailed("bad-view", f"The view does not survive as JSON: at {path}, {loss}.")


def _losses(path: str, value: object, sent: Any) -> Iterator[tuple[str, str]]:
    """What pydantic drops without an error, with the path to it."""
    if isinstance(value, float) and not math.isfinite(value) and not isinstance(sent, str):
        yield path, f"JSON has no number {value}"
    elif isinstance(value, tuple | list) and isinstance(sent, list):
        for index, (part, sent_part) in enumerate(zip(value, sent, strict=False)):
            if not isinstance(part, int | str):
                yield from _losses(f"{path}/{index}", part, sent_part)
    elif isinstance(value, dict) and isinstance(sent, dict):
        if len(sent) < len(value) and not all(isinstance(key, str) for key in value):
            yield path, "two keys become the same text"
        elif len(sent) == len(value):
            for part, (key, sent_part) in zip(value.values(), sent.items(), strict=True):
                yield from _losses(f"{path}/{key}", part, sent_part)
    elif isinstance(value, BaseModel) and isinstance(sent, dict):
        for name, field in type(value).model_fields.items():
            key = field.serialization_alias or name
            if key in sent:
                yield from _losses(f"{path}/{key}", getattr(value, name), sent[key])
            elif key in value.model_dump(by_alias=True, warnings=False):
                kind = type(value).__name__
                yield path, f"the field '{name}' is lost, since the annotation does not name {kind}"


def patch_leads_to_the_view(trace: Trace, random: Random) -> None:
    seat, reveal = _any_viewer(trace, random)
    pair = [trace.position, random.choice(random.choice([trace.positions, trace.positions[-2:]]))]
    random.shuffle(pair)
    views = [_view(position, seat, reveal) for position in pair]
    old, new = map(_as_sent, views)
    patch = diff(pair[0], pair[1], seat, reveal=reveal, by_alias=True)
    told = f"The JSON Patch from ply {pair[0].ply} to ply {pair[1].ply}"
    for operation in json.loads(json.dumps(patch)):
        try:
            old = _patched(old, operation)
        except (LookupError, TypeError, ValueError):
            message = f"{told} names {operation['path']}, which the view as sent does not have."
            raise CheckFailed("bad-patch", message) from None
    # As text, since Python takes False to equal 0.
    if json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True):
        for view in views:  # the patch is not to blame for a view that JSON cannot hold
            _require_nothing_lost(view)
        raise CheckFailed("bad-patch", f"{told} does not turn the one view into the other.")


def _patched(document: Any, operation: dict[str, Any]) -> Any:
    """The document after one `add`, `remove` or `replace` of RFC 6902. It is changed in place."""
    root = {"": document}
    *path, last = [
        key.replace("~1", "/").replace("~0", "~") for key in operation["path"].split("/")
    ]
    container: Any = root
    for key in path:
        container = container[int(key) if isinstance(container, list) else key]
    place = int(last) if isinstance(container, list) else last
    if operation["op"] != "add":
        del container[place]
    if operation["op"] != "remove" and isinstance(container, list):
        container.insert(int(place), operation["value"])
    elif operation["op"] != "remove":
        container[place] = operation["value"]
    return root[""]


def _any_viewer(trace: Trace, random: Random) -> tuple[int | None, bool]:
    """A seat, a spectator or the host, as the `seat` and `reveal` of a view."""
    seat = random.choice([*range(len(trace.setup.players)), None])
    return seat, seat is None and random.random() < 0.5
