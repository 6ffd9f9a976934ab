"""The kinds of value that a move may hold, and how each is read, written and checked."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from types import GenericAlias
from typing import Annotated, Any, Literal, get_args, get_origin

from ludolog.events.text import spaced
from ludolog.events.values import unaliased

#: Two coordinates, written `2,-1`.
Cell = tuple[int, int]

_DIGITS = 15  # what JavaScript's numbers hold exactly
_LONGEST_MATCH = 128
_LARGEST = 10**_DIGITS - 1
_NUMBER = rf"[+-]?[0-9]{{1,{_DIGITS}}}"


class Field(ABC):
    """One kind of value. `pattern` matches its notation, and is used ignoring letter case."""

    pattern: str
    expected: str

    @abstractmethod
    def accepts(self, value: Any) -> bool: ...

    @abstractmethod
    def read(self, text: str) -> Any:
        """The value for text that matches the pattern, or None if the text leaves it open."""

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
        return text.lower()

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{self.pattern}$"}


class Matching(Field):
    """Text that matches the author's regular expression, letter case included."""

    def __init__(self, regex: re.Pattern[str], expected: str | None) -> None:
        if regex.flags != re.UNICODE:
            raise TypeError(f"JSON Schema has no flags, so write {regex} without them.")
        self._regex = regex
        self._unanchored = re.sub(r"^\^|(?<!\\)\$$", "", regex.pattern)
        self.pattern = f"(?-i:{self._unanchored})"
        self.expected = expected or f"text that matches {regex.pattern}"

    def accepts(self, value: Any) -> bool:
        is_text = type(value) is str and len(value) <= _LONGEST_MATCH and value.isprintable()
        return is_text and spaced(value) == value and self._regex.fullmatch(value) is not None

    def read(self, text: str) -> str:
        return text

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^(?:{self._unanchored})$"}


class OneOf:
    """A field's whole vocabulary, for when `Literal` would be too long to write out.

    `site: Annotated[str, OneOf(SITES)]`. An entry may have capitals, and several words.
    `also` gives other words that people may type for an entry, such as `{"bleu": "blue"}`.
    """

    def __init__(self, choices: Iterable[str | int], also: Mapping[str, str] | None = None) -> None:
        self.choices = tuple(dict.fromkeys(choices))
        self.also = {word.lower(): entry for word, entry in (also or {}).items()}


class Choice(Field):
    def __init__(self, choices: tuple[str | int, ...], also: Mapping[str, str] = {}) -> None:
        self.choices = choices
        exact = {str(choice): choice for choice in self.choices}
        folded = Counter(map(str.lower, exact))
        self._by_text = {t.lower(): one for t, one in exact.items() if folded[t.lower()] == 1}
        self._by_text = {**also, **self._by_text, **exact}
        self._typed = {(type(choice), choice) for choice in self.choices}
        self.pattern = "|".join(map(re.escape, sorted([*folded, *also], key=len, reverse=True)))
        more = ", ..." if len(self.choices) > 12 else ""
        self.expected = f"one of {', '.join(map(str, self.choices[:12]))}{more}"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | int) and (type(value), value) in self._typed

    def read(self, text: str) -> str | int | None:
        return self._by_text.get(text, self._by_text.get(text.lower()))

    def schema(self) -> dict[str, Any]:
        return {"enum": list(self.choices)}


def field_for(hint: Any) -> Field:
    """The kind of field that a type annotation stands for."""
    hint = unaliased(hint)
    if get_origin(hint) is Annotated:
        plain, *extras = get_args(hint)
        for extra in extras:
            if isinstance(extra, OneOf | Field):
                return Choice(extra.choices, extra.also) if isinstance(extra, OneOf) else extra
            if isinstance(extra, re.Pattern):
                return Matching(extra, next((one for one in extras if type(one) is str), None))
        return field_for(plain)
    if get_origin(hint) is Literal:
        return Choice(tuple(_literals(hint)))
    if get_origin(hint) is tuple:
        hint = GenericAlias(tuple, tuple(map(unaliased, get_args(hint))))
    for plain, kind in ((int, Number), (str, Word), (Cell, Pair)):
        if hint == plain:
            return kind()
    raise TypeError(
        f"A move's field is an int, str, Cell, Literal, OneOf or regular expression, not {hint}."
    )


def _literals(hint: Any) -> Iterator[str | int]:
    for one in map(unaliased, get_args(hint)):
        yield from _literals(one) if get_origin(one) is Literal else [one]
