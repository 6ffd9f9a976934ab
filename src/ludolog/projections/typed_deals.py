"""Deals as someone at a real table types them: several at once, and by their printed names."""

import re
from collections.abc import Iterator
from unicodedata import combining, normalize

from ludolog.errors import BadNotation, IllegalMove, quote, suggest
from ludolog.events.moves import Actor, Deal, Dealt, Played
from ludolog.events.notation import MoveLike
from ludolog.events.text import tidy
from ludolog.projections.labels import piece_name
from ludolog.projections.position import Position, admit, advance, not_in_pile
from ludolog.rules.piles import Draw

MAX_DEALS_LENGTH = 2_000

_DEAL = re.compile(r"\s*deal\s+(?=\S)", re.IGNORECASE)


def typed_deals(move: object) -> str | None:
    """What follows the word `deal`, if this is the text of one or more deals."""
    if not isinstance(move, str) or not (match := _DEAL.match(move)):
        return None
    if len(move) > MAX_DEALS_LENGTH:
        raise BadNotation(f"Deals are at most {MAX_DEALS_LENGTH:,} characters at a time.")
    pieces = tidy(move[match.end() :])
    return pieces if any(map(str.isalnum, pieces)) else None


def admit_all(position: Position, move: MoveLike, seat: Actor | None) -> Iterator[Played | Dealt]:
    """As `admit`, but a text may deal several pieces. Raises BadNotation or IllegalMove."""
    pieces = typed_deals(move)
    if pieces is None:
        yield admit(position, move, seat)
        return
    words, dealt = pieces.replace(",", " ").split() or [pieces], 0
    while words:
        if (draw := position.draw) is None or seat not in (None, "dealer"):
            if dealt:
                left = quote(" ".join(words))
                message = f"Only {dealt} of those pieces can be dealt now, so not {left}."
                raise IllegalMove(message, code="no-draw")
            admit(position, Deal("any"), seat)  # which refuses, and says why
        assert draw is not None
        piece, words = _first_piece(position, draw, words)
        yield (event := draw.answer(piece))
        position, dealt = advance(position, event), dealt + 1


def _loose(text: str) -> str:
    """A name without its capitals, accents, spaces and punctuation."""
    letters = normalize("NFKD", text.casefold())
    return "".join(one for one in letters if one.isalnum() and not combining(one))


def _first_piece(position: Position, draw: Draw, words: list[str]) -> tuple[str, list[str]]:
    """The piece that the longest run of the first words names, and the words after it."""
    pile = draw.pile
    ids = {piece.lower(): piece for piece in pile.pieces}
    if len(words) == 1 and words[0].lower() in ids:
        return ids[words[0].lower()], []
    printed = {piece: piece_name(position, pile.name, piece) for piece in ids.values()}
    by_name: dict[str, list[str]] = {}
    for piece, name in printed.items():
        if name != piece:
            by_name.setdefault(_loose(name), []).append(piece)
    longest = max(len(name.replace("-", " ").split()) for name in printed.values())
    for count in range(min(longest, len(words)), 0, -1):
        typed = " ".join(words[:count])
        # Ids come before names, and `G1 2` must not be read as the piece called `G12`.
        if count == 1 and typed.lower() in ids:
            return ids[typed.lower()], words[1:]
        named = [p for p in by_name.get(_loose(typed), ()) if _digits(printed[p]) == _digits(typed)]
        if len(named) > 1:
            message = f"Several pieces are called {quote(typed)}. Say which: {', '.join(named)}."
            raise IllegalMove(message, code="not-in-pile")
        if named:
            return named[0], words[count:]
    if near := suggest(words[0], printed):
        raise not_in_pile(pile, words[0], near)
    typed = " ".join(words[:longest])
    raise not_in_pile(pile, typed, suggest(typed, printed.values()))


def _digits(text: str) -> list[str]:
    return re.findall("[0-9]+", text)
