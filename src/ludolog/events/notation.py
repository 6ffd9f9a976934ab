"""Reading a game's moves from text, JSON or objects. No state is needed."""

import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ludolog.errors import BadNotation, quote, suggest
from ludolog.events.fields import Choice, Matching
from ludolog.events.moves import Deal, Form, Move, form_of, verb_of
from ludolog.events.text import spaced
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
        self._verbless: list[type[Move]] = []
        self._parse_known = lru_cache(_REMEMBERED_TEXTS)(self._parse)
        with_deal: list[type[Move]] = [*move_types, Deal]
        for move_type in with_deal:
            verb = verb_of(move_type)
            if move_type is not Deal and verb in RESERVED_WORDS:
                raise TypeError(f"A move's notation may not begin with {verb!r}.")
            if self.types.setdefault(move_type.kind, move_type) is not move_type:
                raise TypeError(f"Two moves are of kind {move_type.kind!r}: give one its own.")
            (self._by_verb.setdefault(verb, []) if verb else self._verbless).append(move_type)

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
        """The move that a text stands for, whatever its spacing.

        Letter case matters only where it tells moves apart, and in a regular expression's field.
        """
        if len(text) > MAX_MOVE_LENGTH:
            raise BadNotation(f"A move is at most {MAX_MOVE_LENGTH} characters long.")
        return self._parse_known(text)

    def _parse(self, text: str) -> Move:
        typed = spaced(text)
        forms, verb = self._forms(typed), typed.partition(" ")[0].lower()
        if not _keep_case(forms):
            for form in forms:
                if (move := form.read(typed.lower())) is not None:
                    return move
        elif moves := [move for form in forms if (move := form.read(typed)) is not None]:
            return _meant(typed, moves)
        if verb in self._by_verb:
            raise BadNotation(f"Cannot read {quote(text)}. {_advice(typed, forms)}")
        verbs = f" Moves begin with: {', '.join(self._by_verb)}."
        others = [verb for verb in self._by_verb if verb != Deal.kind]
        if forms:
            verbs = f" {_advice('', forms)}"
            verbs += f" Other moves begin with: {', '.join(others)}." if others else ""
        known, rest = others if forms else self._by_verb, typed[len(verb) :]
        fitting = [one for one in known if not rest or self._has_form(one + rest)]
        hint = suggest(verb, fitting) or verbs
        raise BadNotation(f"{quote(text)} is not a move of this game.{hint}")

    def _has_form(self, text: str) -> bool:
        return any(form.read(text) is not None for form in self._forms(text))

    def _forms(self, text: str) -> tuple[Form, ...]:
        """The forms that a text may have."""
        verb = text.partition(" ")[0].lower()
        verbless = () if verb == Deal.kind else self._verbless
        return tuple(map(form_of, (*self._by_verb.get(verb, ()), *verbless)))

    def keeps_case(self, move: Move) -> bool:
        """Might this move's text be another move, or none, in other letter case?"""
        return _keep_case(self._forms(str(move)))

    def key_text(self, move: Move) -> str:
        """What a retry must match: the text in lower case, unless that is not the same move."""
        text = str(move)
        with suppress(BadNotation):
            if not self.keeps_case(move) or self.parse(text.lower()) == move:
                return text.lower()
        return text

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


@remembered
def _keep_case(forms: tuple[Form, ...]) -> bool:
    fields = [field for form in forms for field in form.fields.values()]
    words = {str(one) for field in fields if isinstance(field, Choice) for one in field.choices}
    words.update(form.usage for form in forms)
    return (
        any(verb_of(form.move_type) is None for form in forms)
        or any(isinstance(field, Matching) for field in fields)
        or len(set(map(str.lower, words))) < len(words)
    )


def _meant(typed: str, moves: list[Move]) -> Move:
    """The move that is written just so, or else the first, unless it has a twin in other case."""
    by_text = {spaced(str(move)): move for move in reversed(moves)}
    if typed in by_text:
        return by_text[typed]
    twins = sorted(text for text in by_text if text.lower() == spaced(str(moves[0])).lower())
    if len(twins) > 1:
        raise BadNotation(f"Letter case matters here: write {' or '.join(map(quote, twins))}.")
    return moves[0]


def _advice(typed: str, forms: tuple[Form, ...]) -> str:
    """How the move is written, and a change of one word that makes a move of the text."""
    usage = "Write " + " or ".join(f"'{form.usage}'" for form in forms) + "."
    named = [(name, field) for form in forms for name, field in form.fields.items()]
    lists = [field for _, field in named if isinstance(field, Choice)]
    known = {w.lower(): w for field in lists for one in field.choices for w in str(one).split()}
    words = re.sub(r"(?<=[(\[]) | (?=[)\]])", "", typed).split()
    for n, word in enumerate(words):
        near = [known[one] for one in get_close_matches(word.lower(), known)]
        for meant in (word.strip("()[]"), *near):
            mended = " ".join([*words[:n], meant, *words[n + 1 :]])
            if meant != word and any(form.read(mended) is not None for form in forms):
                return f"{usage} Did you mean {quote(meant)}?"
    told = {name: field for name, field in named if isinstance(field, Choice | Matching)}
    return usage + "".join(f" <{name}> is {field.expected}." for name, field in told.items())


notation_for = remembered(Notation)
