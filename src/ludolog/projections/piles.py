"""Chance: piles of pieces not yet seen, draws from them, and the dealer who answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

from ludolog.events.codec import pack
from ludolog.events.moves import Dealt
from ludolog.events.values import frozen, replace

SEED_BYTES = 16


@frozen
class Pile:
    """What is still unknown of one shuffle: a public name and an unordered bag of pieces.

    Make one with `Pile.of`, which keeps the pieces sorted as text. A piece is one word.
    """

    name: str
    pieces: tuple[str, ...]

    @classmethod
    def of(cls, name: str, pieces: Iterable[object]) -> "Pile":
        return cls(name, tuple(sorted(map(str, pieces))))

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


@dataclass(frozen=True, slots=True)
class Dealer:
    """Answers draws from a seed, unless it is `manual` and leaves them to a person.

    `recorded` holds the deals of an imported game that its seed would not give, by pile name and
    count left, so that its piles too yield the same sequence after an undo.
    """

    seed: int = field(repr=False)
    manual: bool = False
    recorded: dict[tuple[str, int], str] = field(default_factory=dict, repr=False, hash=False)

    def pick(self, pile: Pile) -> str:
        pieces = sorted(pile.pieces)
        if self.recorded and (piece := self.recorded.get((pile.name, len(pieces)))) in pieces:
            return str(piece)
        # Seeded records depend on this formula: it is part of the format.
        key = self.seed.to_bytes(SEED_BYTES, "big")
        digest = blake2b(pack([pile.name, len(pieces)]), key=key, digest_size=16).digest()
        return pieces[int.from_bytes(digest, "big") % len(pieces)]
