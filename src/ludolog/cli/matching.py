"""Matching typed words against the legal moves."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ludolog import LegalMove
from ludolog.cli.wording import label_of
from ludolog.errors import quote
from ludolog.events.notation import MAX_MOVE_LENGTH
from ludolog.events.text import spaced

_OFFERED = 3
_ALIKE = 0.6


def plain(typed: str) -> str:
    return spaced(typed).lower()


def beginning_with(typed: str, legal: Sequence[str]) -> list[str]:
    """In the typed letter case if any move has it, since `bxc3` and `Bxc3` may be two moves."""
    exact, wanted = spaced(typed), plain(typed)
    whole = [text for text in legal if f"{text} ".startswith(f"{exact} ")] or [
        text for text in legal if f"{text.lower()} ".startswith(f"{wanted} ")
    ]
    # A word may be cut short, but `lay 1` is no way to ask for `lay 16`.
    if whole or wanted[-1:].isdigit():
        return whole
    return [text for text in legal if text.lower().startswith(wanted)]


def labelled_with(typed: str, legal: Sequence[LegalMove]) -> list[LegalMove]:
    """The moves whose labels have words that begin with all the typed ones."""
    wanted = _label_words(typed)

    def has_all(words: list[str]) -> bool:
        return all(
            any(word == one or (word.startswith(one) and not one.isdigit()) for word in words)
            for one in wanted
        )

    return [move for move in legal if wanted and has_all(_label_words(label_of(move)))]


def _label_words(text: str) -> list[str]:
    return re.findall(r"\w+", plain(text).replace("'", ""))


def nearest_hint(typed: str, legal: Sequence[str]) -> str:
    """A sentence that offers the legal moves most like a refused one, or nothing if none is."""
    wanted = plain(typed[:MAX_MOVE_LENGTH])
    ranked = []
    for text in legal:
        likeness = SequenceMatcher(None, wanted, text.lower()).ratio()
        if likeness >= _ALIKE or len(legal) <= _OFFERED:
            same_words = sum(map(str.__eq__, wanted.split(), text.lower().split()))
            ranked.append((-same_words, -likeness, text))
    near = [quote(text, MAX_MOVE_LENGTH) for *_, text in sorted(ranked)[:_OFFERED]]
    return f" Nearest legal move{'s' * (len(near) > 1)}: {', '.join(near)}." if near else ""
