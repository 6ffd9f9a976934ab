"""How two positions differ, as one viewer sees them."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from ludolog.errors import BadOptions
from ludolog.projections.position import Position

Path = tuple[str | int, ...]
_ABSENT: Any = object()


class Diff(list[dict[str, Any]]):
    """A JSON Patch (RFC 6902) from one view to another. `sentences` says the same in words."""

    sentences: Sequence[str] = ()

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(sentence)}</li>" for sentence in self.sentences)
        return f"<ul>{items}</ul>" if items else "<p>Nothing changed.</p>"


def diff(
    before: Position,
    after: Position,
    seat: int | None = None,
    *,
    reveal: bool = False,
    by_alias: bool | None = None,
) -> Diff:
    """What changed between two positions of a game, for a seat or by default a spectator.

    The patch applies to `view.model_dump(mode="json", by_alias=by_alias)`. The service and the
    command line send both views and patches by alias.
    """
    if not (isinstance(before, Position) and isinstance(after, Position)):
        raise BadOptions("A diff compares two Positions, such as game.at(0) and game.position.")
    if (before.rules.name, before.rules.version) != (after.rules.name, after.rules.version):
        raise BadOptions(
            f"Cannot compare a game of {before.rules.name} {before.rules.version} "
            f"with one of {after.rules.name} {after.rules.version}.",
            code="different-rules",
        )
    old, new = before.view(seat, reveal=reveal), after.view(seat, reveal=reveal)
    sent = [view.model_dump(mode="json", by_alias=by_alias) for view in (old, new)]
    changes = list(_changes((), *sent))
    patch = Diff(_operation(*change) for change in changes)
    # A game's own account takes the players and options to be the same on both sides.
    same_table = len(before.players) == len(after.players) and before.options == after.options
    described = after.rules.describe(old, new, after.players) if same_table and changes else None
    patch.sentences = tuple(described or (_sentence(*change) for change in changes))
    return patch


def _changes(path: Path, old: Any, new: Any) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes((*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_changes(path, old, new)
    elif old != new or type(old) is not type(new):
        yield path, old, new


def _same(old: Any, new: Any) -> bool:
    """Python alone would take false for 0."""
    return old == new and not any(_changes((), old, new))


def _list_changes(path: Path, old: list[Any], new: list[Any]) -> Iterator[tuple[Path, Any, Any]]:
    # Leaving the common end alone turns one insertion or removal into one operation.
    old_end, new_end = len(old), len(new)
    while old_end != new_end and old_end and new_end and _same(old[old_end - 1], new[new_end - 1]):
        old_end, new_end = old_end - 1, new_end - 1
    shared = min(old_end, new_end)
    for index in range(shared):
        yield from _changes((*path, index), old[index], new[index])
    for index in reversed(range(shared, old_end)):
        yield (*path, index), old[index], _ABSENT
    for index in range(shared, new_end):
        yield (*path, index), _ABSENT, new[index]


def _operation(path: Path, old: Any, new: Any) -> dict[str, Any]:
    pointer = "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)
    if new is _ABSENT:
        return {"op": "remove", "path": pointer}
    return {"op": "add" if old is _ABSENT else "replace", "path": pointer, "value": new}


def _sentence(path: Path, old: Any, new: Any) -> str:
    def shown(value: Any) -> str:
        return "nothing" if value in (_ABSENT, None) else json.dumps(value, ensure_ascii=False)

    return f"{' '.join(map(str, path)).replace('_', ' ')}: {shown(old)} -> {shown(new)}"
