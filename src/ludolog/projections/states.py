"""States as canonical msgpack, for digests and snapshots.

A tuple is an array. A dataclass, named tuple, enum, model, frozenset or very large integer is a
map of one entry, from a tag to its parts.
"""

import dataclasses
import re
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, cached_property
from hashlib import blake2b
from operator import attrgetter
from typing import Any, get_args, get_origin, get_type_hints

import msgpack
from pydantic import BaseModel

from ludolog.events.values import remembered, unaliased

#: The modules of types that need no tag, and of `Annotated`, `Sequence` and the like.
_PLAIN = ("builtins", "typing", "types", "collections.abc")


@cache
def _field_names(cls: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls) if field.init)
    if issubclass(cls, BaseModel):
        return tuple(cls.model_fields)
    if issubclass(cls, Enum):
        return ("value",)
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return tuple(cls._fields)
    raise TypeError(f"A state cannot hold a value of type {cls.__name__}.")


def _encode(state: object, tag: Callable[[type], str]) -> bytes:
    def flatten(value: Any) -> Any:
        cls: type = type(value)
        if cls is tuple:
            return list(value)
        if cls is int:
            return {"int": value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True)}
        if cls is frozenset:
            return {"set": sorted(value, key=lambda member: _encode(member, tag))}
        return {tag(cls): [getattr(value, name) for name in _field_names(cls)]}

    data: bytes = msgpack.packb(state, default=flatten, strict_types=True)
    return data


def digest(state: object) -> bytes:
    """Equal for equal states, in any process. Stored witnesses depend on this form."""
    return blake2b(_encode(state, attrgetter("__qualname__")), digest_size=16).digest()


@remembered
def shape(state_type: type) -> bytes:
    """A digest of the state's classes: their names, and those and the types of their fields."""
    family = state_type.__module__.rpartition(".")[0] or state_type.__module__
    classes = [
        (cls.__qualname__, list(cls.__members__) if issubclass(cls, Enum) else _hints(cls))
        for cls in _classes_in(state_type, lambda sub: sub.__module__.startswith(family))
    ]
    # The same file has another module name when it is run as a script.
    described = {re.sub(r"[\w<>]+\.", "", repr(one)) for one in classes}
    return blake2b(repr(sorted(described)).encode(), digest_size=4).digest()


def _hints(cls: type) -> dict[str, Any]:
    if issubclass(cls, BaseModel):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    is_record = dataclasses.is_dataclass(cls) or issubclass(cls, tuple)
    try:
        return get_type_hints(cls) if is_record else {}
    except NameError:  # a class inside a function can name others that are not to be found
        return dict(cls.__annotations__)


def _classes_in(state_type: type, is_wanted: Callable[[type], bool]) -> Iterator[type]:
    """The classes that a state's annotations name, and such of their subclasses as are wanted."""
    seen: set[object] = set()
    hints: list[Any] = [state_type]
    while hints:
        hint = hints.pop()
        hints.extend(get_args(hint))
        hint = get_origin(hint) or hint
        if (meant := unaliased(hint)) is not hint and hint not in seen:
            seen.add(hint)  # an alias may name itself
            hints.append(meant)
        if isinstance(hint, type) and hint.__module__ not in _PLAIN and hint not in seen:
            seen.add(hint)
            yield hint
            subclasses: list[type] = type.__subclasses__(hint)
            hints.extend(sub for sub in subclasses if sub.__name__ != "_Draft" and is_wanted(sub))
            hints.extend(_hints(hint).values())


@cache
def _tag(cls: type) -> str:
    # msgpack interns each key that it reads, which costs nothing once the key is kept interned.
    return sys.intern(f"{cls.__module__.rpartition('.')[2]}.{cls.__qualname__}")


class StateCodec:
    """Stores one game's states. It builds only the classes that the state's annotations name."""

    def __init__(self, state_type: type) -> None:
        self._state_type = state_type

    @cached_property
    def _classes(self) -> dict[str, type]:
        classes: dict[str, type] = {}
        for cls in _classes_in(self._state_type, lambda _: True):
            # Adding slots replaces a class, and the original may linger among the subclasses.
            if _tag(cls) not in classes or "__slots__" in vars(cls):
                classes[_tag(cls)] = cls
        return classes

    def encode(self, state: object) -> bytes:
        return _encode(state, _tag)

    def decode(self, data: bytes) -> Any:
        return msgpack.unpackb(data, use_list=False, object_hook=self._build)

    def _build(self, entry: dict[Any, Any]) -> Any:
        ((tag, parts),) = entry.items()
        if tag == "int":
            return int.from_bytes(parts, "big", signed=True)
        if tag == "set":
            return frozenset(parts)
        if tag not in self._classes:
            raise TypeError(f"No annotation of {self._state_type.__name__} names the class {tag}.")
        cls = self._classes[tag]
        return cls(**dict(zip(_field_names(cls), parts, strict=True)))


state_codec = remembered(StateCodec)
