"""Moves, and the two events that a reducer is given."""

import dataclasses
import re
from collections.abc import Sequence
from functools import cached_property
from operator import call
from string import Formatter
from typing import Annotated, Any, ClassVar, Final, Literal, get_type_hints

from ludolog.errors import BadNotation, quote
from ludolog.events.fields import Field, Word, field_for
from ludolog.events.text import spaced
from ludolog.events.values import frozen, remembered

#: Who acts when a draw waits for the manual dealer.
DEALER: Final = "dealer"
Actor = int | Literal["dealer"]


class Move:
    """The base of a game's moves. `notation` gives a move its text, JSON and stored forms.

    ```
    @frozen
    class Lay(Move):
        notation = "lay {card} r{rotation} {at}"
        card: int
        rotation: int
        at: Cell
    ```

    `kind` is the stable name under which the move is stored, and its `type` in JSON. It is the
    first word of the notation; set it yourself when two moves begin with the same word. A notation
    needs no verb: `{origin}{target}` is one, and its kind is `origin-target`.
    """

    __slots__ = ()
    notation: ClassVar[str]
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "notation" in vars(cls) and not cls.notation.strip():
            raise TypeError(f"The notation of {cls.__name__} is blank.")
        if "notation" in vars(cls) and "kind" not in vars(cls):
            first = cls.notation.split()[0]
            cls.kind = "-".join(re.findall(r"{(\w+)", first)) if first[0] == "{" else first

    def __str__(self) -> str:
        return form_of(type(self)).write(self)

    def to_json(self) -> dict[str, Any]:
        """The JSON form: `{"type": "lay", "card": 7, "rotation": 1, "at": [-1, 2]}`."""
        data: dict[str, Any] = {"type": self.kind}
        for name in form_of(type(self)).fields:
            value = getattr(self, name)
            data[name] = list(value) if type(value) is tuple else value
        return data


def verb_of(move_type: type[Move]) -> str | None:
    """The fixed word that begins a notation, in lower case. None if that word holds a field."""
    if not hasattr(move_type, "notation") or not dataclasses.is_dataclass(move_type):
        name = move_type.__name__
        raise TypeError(f"The move {name} needs the decorator @frozen, and a `notation`.")
    first = spaced(move_type.notation).split()[0]
    return None if "{" in first else first.lower()


class Form:
    """How one type of move is written. `fields` follow the order of its notation."""

    def __init__(self, move_type: type[Move]) -> None:
        self.move_type = move_type
        as_typed = spaced(move_type.notation)
        self._parts = [(text, name) for text, name, _, _ in Formatter().parse(as_typed)]
        hints = get_type_hints(move_type, include_extras=True)
        names = [name for _, name in self._parts if name]
        own = dataclasses.fields(move_type)  # type: ignore[arg-type]
        declared = [field.name for field in own]
        if sorted(names) != sorted(declared) or {"type", "kind", "notation"} & set(names):
            raise TypeError(
                f"The notation of {move_type.__name__} must name each of its fields once, "
                "and no field may be called type, kind or notation."
            )
        self.fields: dict[str, Field] = {name: field_for(hints[name]) for name in names}
        self._checks = [field.accepts for field in self.fields.values()]
        self._is_positional = names == declared and not any(field.kw_only for field in own)
        self.usage = move_type.notation.format(**{name: f"<{name}>" for name in names})

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        groups = {name: f"(?P<_{name}>{field.pattern})" for name, field in self.fields.items()}
        parts = (re.escape(text.lower()) + groups.get(name or "", "") for text, name in self._parts)
        return re.compile("".join(parts), re.IGNORECASE)

    def write(self, move: Move) -> str:
        words = {name: field.write(getattr(move, name)) for name, field in self.fields.items()}
        return self.move_type.notation.format_map(words)

    def read(self, text: str) -> Move | None:
        """The move that tidy text stands for, if it has this form."""
        match = self._pattern.fullmatch(text)
        if match is None:
            return None
        values = [field.read(match[f"_{name}"]) for name, field in self.fields.items()]
        return None if None in values else self.build(values)

    def values(self, move: Move) -> list[Any]:
        return [getattr(move, name) for name in self.fields]

    def check(self, values: Sequence[Any]) -> None:
        """Refuse values of the wrong type, even equal ones such as True for 1."""
        if len(values) != len(self.fields):
            raise BadNotation(f"The move is written '{self.usage}'.")
        for (name, field), value in zip(self.fields.items(), values, strict=True):
            if not field.accepts(value):
                raise BadNotation(
                    f"In '{self.usage}', {name} is {field.expected}, not {quote(value)}."
                )

    def build(self, values: Sequence[Any]) -> Move:
        # A replay builds each distinct move, and these two short cuts halve the time of that.
        if len(values) != len(self._checks) or not all(map(call, self._checks, values)):
            self.check(values)
        if self._is_positional:
            return self.move_type(*values)
        return self.move_type(**dict(zip(self.fields, values, strict=True)))

    def schema(self) -> dict[str, Any]:
        """The JSON Schema of this move's JSON form."""
        properties = {name: field.schema() for name, field in self.fields.items()}
        return {
            "title": self.move_type.__name__,
            "description": self.usage,
            "type": "object",
            "properties": {"type": {"const": self.move_type.kind}, **properties},
            "required": ["type", *properties],
            "additionalProperties": False,
        }


form_of = remembered(Form)


class PieceName(Word):
    """Keeps capitals, which only the pile that holds the piece can supply."""

    pattern = r"[A-Za-z0-9_.+-]{1,64}"
    expected = "the name of a piece"


@frozen
class Deal(Move):
    """The manual dealer's answer to a draw."""

    notation = "deal {piece}"
    piece: Annotated[str, PieceName()]


@frozen
class Played:
    """The event of a seat making a move."""

    seat: int
    move: Move

    def __str__(self) -> str:
        return str(self.move)


@frozen
class Dealt:
    """The event of a piece being turned up. `seen_by` is None when everyone sees it."""

    pile: str
    piece: str
    seen_by: tuple[int, ...] | None = None

    def __str__(self) -> str:
        return f"deal {self.piece}"
