"""Chance: piles of pieces not yet seen, draws from them, and the dealer who answers."""

from collections.abc import Iterable
from dataclasses import field
from functools import lru_cache
from hashlib import blake2b
from typing import Literal

from ludolog.events.codec import pack
from ludolog.events.moves import Dealt, PieceName
from ludolog.events.values import frozen, replace

SEED_BYTES = 16


@lru_cache(1024)
def _writable(pieces: tuple[str, ...]) -> tuple[str, ...]:
    """Refuse pieces that `deal PIECE` could not name, before a stored game depends on them."""
    distinct = set(pieces)
    if len({piece.lower() for piece in distinct if PieceName().accepts(piece)}) < len(distinct):
        raise ValueError(
            "A piece is one word of ASCII letters, digits and _.+-, and differs from the others "
            f"in more than letter case: {sorted(distinct)}"
        )
    return pieces


@frozen
class Pile:
    """What is still unknown of one shuffle: a public name and an unordered bag of pieces.

    Make one with `Pile.of`, which keeps the pieces sorted as text. A piece is one word.
    """

    name: str
    pieces: tuple[str, ...]

    @classmethod
    def of(cls, name: str, pieces: Iterable[object]) -> "Pile":
        return cls(name, _writable(tuple(sorted(map(str, pieces)))))

    def without(self, piece: str) -> "Pile":
        """The pile after one copy of a piece has been dealt."""
        index = self.pieces.index(piece)
        return replace(self, pieces=self.pieces[:index] + self.pieces[index + 1 :])

    def __len__(self) -> int:
        return len(self.pieces)


@frozen
class Draw:
    """The rules wait for a piece from a pile. Only `seen_by` see it, or everyone if None."""

    pile: Pile
    seen_by: tuple[int, ...] | None = None

    def answer(self, piece: str) -> Dealt:
        return Dealt(self.pile.name, piece, self.seen_by)


def pile_key(pile: Pile) -> bytes:
    """The name alone will not do: on another branch, the same shuffle may hold other pieces."""
    return blake2b(pack([pile.name, sorted(pile.pieces)]), digest_size=8).digest()


@lru_cache(4096)  # packing takes as long as hashing, and every game has the same piles
def _packed(name: str, count: int) -> bytes:
    return pack([name, count])


@frozen
class Dealer:
    """Answers draws from a seed, unless it is `manual` and leaves them to a person.

    `recorded` holds the deals of an imported game that its seed would not give, by `pile_key`, so
    that its piles too yield the same sequence after an undo.
    """

    seed: int = field(repr=False)
    manual: bool = False
    recorded: dict[bytes, str] = field(default_factory=dict, repr=False, hash=False)

    @property
    def name(self) -> Literal["auto", "manual"]:
        return "manual" if self.manual else "auto"

    def pick(self, pile: Pile) -> str:
        if self.recorded and (piece := self.recorded.get(pile_key(pile))):
            return piece
        if len(pile.pieces) == 1:
            return pile.pieces[0]
        pieces = sorted(pile.pieces)
        # Seeded records depend on this formula: it is part of the format.
        key = self.seed.to_bytes(SEED_BYTES, "big")
        digest = blake2b(_packed(pile.name, len(pieces)), key=key, digest_size=16).digest()
        return pieces[int.from_bytes(digest, "big") % len(pieces)]
