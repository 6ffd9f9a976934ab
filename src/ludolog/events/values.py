"""Frozen values, their annotations, and a quick way to copy one with changes."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform, get_args, get_origin

T = TypeVar("T")
K = TypeVar("K")


def remembered(make: Callable[[K], T]) -> Callable[[K], T]:
    """`functools.cache` that keeps the type of its argument."""
    return cast(Callable[[K], T], cache(make))


def unaliased(hint: Any) -> Any:
    """What an alias such as `type Row[T] = tuple[T, ...]` stands for. Other hints are unchanged."""
    # By name, since Python 3.11 has the class only in typing_extensions.
    while type(alias := get_origin(hint) or hint).__name__ == "TypeAliasType":
        given = dict(zip(alias.__type_params__, get_args(hint), strict=False))
        hint = alias.__value__
        if given and isinstance(hint, TypeVar):
            hint = given[hint]
        elif given and (wanted := getattr(hint, "__parameters__", ())):
            hint = hint[tuple(given.get(one, one) for one in wanted)]
    return hint


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def frozen(cls: type[T]) -> type[T]:
    """Make a class a frozen, hashable dataclass with slots."""
    is_plain = _is_plain(cls)
    # `dataclass` would compile eq, hash and repr for each class, and a large game has scores.
    cls = dataclasses.dataclass(frozen=True, slots=True, eq=False, repr=False, init=not is_plain)(
        cls
    )
    fields = dataclasses.fields(cls)  # type: ignore[arg-type]
    if is_plain:
        cls.__init__ = _constructor(cls, fields)  # type: ignore[method-assign]
    compared = _getter(field.name for field in fields if field.compare)
    hashed = _getter(f.name for f in fields if (f.compare if f.hash is None else f.hash))

    def __eq__(self: T, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    def __hash__(self: T) -> int:
        return hash(hashed(self))

    def __repr__(self: T) -> str:
        shown = (f"{field.name}={getattr(self, field.name)!r}" for field in fields if field.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"

    for method in (__eq__, __hash__, __repr__):
        if vars(cls).get(method.__name__) is None:
            setattr(cls, method.__name__, method)
    return cls


def _is_plain(cls: type) -> bool:
    """Has it only fields of its own, with at most simple defaults?"""
    return not (
        dataclasses.is_dataclass(cls)
        or hasattr(cls, "__post_init__")
        or "__init__" in vars(cls)
        or any(isinstance(value, dataclasses.Field) for value in vars(cls).values())
        or re.search("InitVar|KW_ONLY", repr(inspect.get_annotations(cls)))
    )


def _constructor(cls: type, fields: tuple[dataclasses.Field[Any], ...]) -> Any:
    """An `__init__` that sets the slots directly. It makes a replay about 5% quicker."""
    scope = {f"_set_{field.name}": getattr(cls, field.name).__set__ for field in fields}
    scope |= {f"_default_{field.name}": field.default for field in fields}
    parameters = [
        one.name + ("" if one.default is dataclasses.MISSING else f"=_default_{one.name}")
        for one in fields
    ]
    this = "_self" if "self" in parameters else "self"
    body = "; ".join(f"_set_{one.name}({this}, {one.name})" for one in fields) or "pass"
    exec(f"def __init__({', '.join([this, *parameters])}): {body}", scope)
    constructor = scope["__init__"]
    constructor.__qualname__ = f"{cls.__qualname__}.__init__"
    constructor.__annotations__ = {one.name: one.type for one in fields} | {"return": None}
    return constructor


def _getter(names: Iterable[str]) -> Callable[[Any], object]:
    names = tuple(names)
    return attrgetter(*names) if names else type


_Copier = Callable[[Any, dict[str, Any]], Any]
_copiers: dict[type, _Copier] = {}


def _make_copier(cls: type) -> _Copier:
    """Compile `replace` for one class, since reducers spend a third of their time in it.

    A frozen class pays a function call for each field that it sets. The copier fills a
    writable class of the same layout instead, and then gives the object its real class.
    """
    if hasattr(cls, "__post_init__") or not vars(cls).get("__slots__") or cls.__dictoffset__:
        return lambda old, changes: dataclasses.replace(old, **changes)
    writable = {"__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    draft = type("_Draft", (cls,), {"__slots__": (), "__init__": object.__init__, **writable})
    source = "\n".join(
        [
            "def copier(old, changes):",
            "    new = draft()",
            *(f"    new.{field.name} = old.{field.name}" for field in dataclasses.fields(cls)),
            "    try:",
            "        for name in changes:",
            "            setattr(new, name, changes[name])",
            "    except AttributeError:",
            "        raise TypeError(f'{cls.__name__} has no field {name!r}.') from None",
            "    new.__class__ = cls",
            "    return new",
        ]
    )
    scope: dict[str, Any] = {"draft": draft, "cls": cls}
    exec(source, scope)
    copier: _Copier = scope["copier"]
    return copier


if TYPE_CHECKING:
    # Type checkers know this one, and check the names and types of the changes.
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        """A copy of a frozen value with some fields changed, like `dataclasses.replace`."""
        try:
            copier = _copiers[type(value)]
        except KeyError:
            copier = _copiers[type(value)] = _make_copier(type(value))
        return copier(value, changes)
