"""Reading a game's moves from text, JSON or objects. No state is needed."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ludolog.errors import BadNotation, quote, suggest
from ludolog.events.fields import Choice
from ludolog.events.moves import Deal, Form, Move, form_of
from ludolog.events.text import tidy
from ludolog.events.values import remembered

MAX_MOVE_LENGTH = 200
RESERVED_WORDS = ("deal", "branch")
_REMEMBERED_TEXTS = 4096

#: A move, its text or its JSON form.
MoveLike = Move | str | Mapping[str, Any]


class Notation:
    """The moves of one game, and the dealer's."""

    def __init__(self, move_types: tuple[type[Move], ...]) -> None:
        self.types: dict[str, type[Move]] = {}
        self._by_verb: dict[str, list[type[Move]]] = {}
        self._parse_known = lru_cache(_REMEMBERED_TEXTS)(self._parse)
        with_deal: list[type[Move]] = [*move_types, Deal]
        for move_type in with_deal:
            verb = move_type.notation.split()[0].lower()
            if move_type is not Deal and (verb in RESERVED_WORDS or not verb[0].isalpha()):
                raise TypeError(f"A move's notation may not begin with {verb!r}.")
            if re.search("[:#]", move_type.notation):
                raise TypeError(f"Records give : and # a meaning: {move_type.notation!r}.")
            if self.types.setdefault(move_type.kind, move_type) is not move_type:
                raise TypeError(f"Two moves are of kind {move_type.kind!r}: give one its own.")
            self._by_verb.setdefault(verb, []).append(move_type)

    def read(self, move: object) -> Move:
        """A checked move from any of its forms. Raises BadNotation."""
        if isinstance(move, str):
            return self.parse(move)
        if isinstance(move, Move):
            if self.types.get(getattr(move, "kind", "")) is not type(move):
                raise BadNotation(f"{type(move).__name__} is not a move of this game.")
            form = form_of(type(move))
            form.check(form.values(move))
            return move
        if isinstance(move, Mapping):
            return self._from_json(move)
        raise BadNotation(f"A move is a Move, its text or its JSON form, not {quote(move)}.")

    def parse(self, text: str) -> Move:
        """The move that a text stands for, whatever its letter case and spacing."""
        if len(text) > MAX_MOVE_LENGTH:
            raise BadNotation(f"A move is at most {MAX_MOVE_LENGTH} characters long.")
        return self._parse_known(text)

    def _parse(self, text: str) -> Move:
        plain = re.sub(" ?, ?", ",", tidy(text).lower())
        verb = plain.partition(" ")[0]
        if verb not in self._by_verb:
            hint = suggest(verb, self._by_verb) or f" Moves begin with: {', '.join(self._by_verb)}."
            raise BadNotation(f"{quote(text)} is not a move of this game.{hint}")
        forms = [form_of(move_type) for move_type in self._by_verb[verb]]
        for form in forms:
            if (move := form.read(plain)) is not None:
                return move
        raise BadNotation(f"Cannot read {quote(text)}. {_advice(plain, forms)}")

    def form(self, kind: object) -> Form:
        if not isinstance(kind, str) or kind not in self.types:
            hint = suggest(kind, self.types) or f" The types are: {', '.join(self.types)}."
            raise BadNotation(f"No move of this game has the type {quote(kind)}.{hint}")
        return form_of(self.types[kind])

    def _from_json(self, data: Mapping[Any, Any]) -> Move:
        if "type" not in data:
            raise BadNotation(f"A move's JSON form needs a 'type': {', '.join(self.types)}.")
        form = self.form(data["type"])
        if set(data) != {"type", *form.fields}:
            keys = ", ".join(["type", *form.fields])
            raise BadNotation(f"The JSON form of '{form.usage}' has exactly these keys: {keys}.")
        values = [data[name] for name in form.fields]
        return form.build([tuple(value) if type(value) is list else value for value in values])


def _advice(plain: str, forms: list[Form]) -> str:
    """How the move is written, and the nearest known word to the first unknown one."""
    usage = "Write " + " or ".join(f"'{form.usage}'" for form in forms) + "."
    named = [(name, field) for form in forms for name, field in form.fields.items()]
    lists = {name: field for name, field in named if isinstance(field, Choice)}
    known = [word for field in lists.values() for one in field.choices for word in str(one).split()]
    folded = {word.lower() for word in known}
    for word in plain.split()[1:]:
        if word not in folded and (hint := suggest(word, known)):
            return usage + hint
    return usage + "".join(f" <{name}> is {field.expected}." for name, field in lists.items())


notation_for = remembered(Notation)
