"""The kinds of value that a move may hold, and how each is read, written and checked."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args, get_origin

#: Two coordinates, written `2,-1`.
Cell = tuple[int, int]

_DIGITS = 15  # what JavaScript's numbers hold exactly
_LARGEST = 10**_DIGITS - 1
_NUMBER = rf"[+-]?[0-9]{{1,{_DIGITS}}}"


class Field(ABC):
    """One kind of value. `pattern` matches its notation in lower case."""

    pattern: str
    expected: str

    @abstractmethod
    def accepts(self, value: Any) -> bool: ...

    @abstractmethod
    def read(self, text: str) -> Any: ...

    @abstractmethod
    def schema(self) -> dict[str, Any]: ...

    def write(self, value: Any) -> str:
        return str(value)


class Number(Field):
    pattern = _NUMBER
    expected = "a whole number"

    def accepts(self, value: Any) -> bool:
        return type(value) is int and -_LARGEST <= value <= _LARGEST

    def read(self, text: str) -> int:
        return int(text)

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": -_LARGEST, "maximum": _LARGEST}


class Pair(Field):
    pattern = f"{_NUMBER},{_NUMBER}"
    expected = "two whole numbers"
    _number = Number()

    def accepts(self, value: Any) -> bool:
        return type(value) is tuple and len(value) == 2 and all(map(self._number.accepts, value))

    def read(self, text: str) -> Cell:
        first, second = text.split(",")
        return int(first), int(second)

    def write(self, value: Any) -> str:
        return f"{value[0]},{value[1]}"

    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self._number.schema(), "minItems": 2, "maxItems": 2}


class Word(Field):
    pattern = r"[a-z0-9_-]{1,64}"
    expected = "one word in lower case"

    def accepts(self, value: Any) -> bool:
        return type(value) is str and re.fullmatch(self.pattern, value) is not None

    def read(self, text: str) -> str:
        return text

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{self.pattern}$"}


class OneOf:
    """A field's whole vocabulary, for when `Literal` would be too long to write out.

    `site: Annotated[str, OneOf(SITES)]`. An entry may have capitals, and several words.
    """

    def __init__(self, choices: Iterable[str | int]) -> None:
        self.choices = tuple(dict.fromkeys(choices))


class Choice(Field):
    def __init__(self, choices: tuple[str | int, ...]) -> None:
        self.choices = choices
        self._by_text = {str(choice).lower(): choice for choice in self.choices}
        self._typed = {(type(choice), choice) for choice in self.choices}
        self.pattern = "|".join(map(re.escape, sorted(self._by_text, key=len, reverse=True)))
        more = ", ..." if len(self.choices) > 12 else ""
        self.expected = f"one of {', '.join(map(str, self.choices[:12]))}{more}"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | int) and (type(value), value) in self._typed

    def read(self, text: str) -> str | int:
        return self._by_text[text]

    def schema(self) -> dict[str, Any]:
        return {"enum": list(self.choices)}


def field_for(hint: Any) -> Field:
    """The kind of field that a type annotation stands for."""
    if get_origin(hint) is Annotated:
        plain, *extras = get_args(hint)
        for extra in extras:
            if isinstance(extra, OneOf | Field):
                return Choice(extra.choices) if isinstance(extra, OneOf) else extra
        return field_for(plain)
    if get_origin(hint) is Literal:
        return Choice(get_args(hint))
    for plain, kind in ((int, Number), (str, Word), (Cell, Pair)):
        if hint == plain:
            return kind()
    raise TypeError(f"A move's field is an int, str, Cell, Literal or OneOf, not {hint}.")
