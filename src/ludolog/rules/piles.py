"""Chance: piles of pieces not yet seen, dice, draws from them, and the dealer who answers."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from math import gcd, lcm
from typing import Any, Literal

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
        pieces = list(self.pieces)
        try:
            pieces.remove(piece)
        except ValueError:
            hint = "" if isinstance(piece, str) else " A piece is text."
            raise ValueError(f"{piece!r} is not in the pile '{self.name}'.{hint}") from None
        return replace(self, pieces=tuple(pieces))

    def __len__(self) -> int:
        return len(self.pieces)


@frozen
class Die:
    """Chance that is never used up: a public name, faces with weights, and a count of its rolls.

    Make one with `Die.of`, keep it in the state, and put `die.rolled()` there after each roll.
    """

    name: str
    faces: tuple[str, ...]
    weights: tuple[int, ...]
    rolls: int = 0

    @classmethod
    def of(cls, name: str, faces: Iterable[object] | Mapping[Any, int | Fraction]) -> "Die":
        """`Die.of("d6", range(1, 7))`, or `Die.of("weather", {"sun": 3, "rain": 1})`.

        A face is one word. One that is listed twice is twice as likely, and one of weight 0 is
        left out. Raises ValueError.
        """
        if isinstance(faces, int):
            raise ValueError(f"Give the faces of the die '{name}': range(1, {faces + 1}), say.")
        given = faces.items() if isinstance(faces, Mapping) else ((face, 1) for face in faces)
        shares: dict[str, int | Fraction] = {}
        for face, weight in given:
            if type(weight) not in (int, Fraction) or weight < 0:
                raise ValueError(
                    f"A weight is a whole number or a Fraction, from 0 up: the face {face} of "
                    f"the die '{name}' has {weight!r}."
                )
            if weight:
                shares[str(face)] = shares.get(str(face), 0) + weight
        if not shares:
            raise ValueError(f"The die '{name}' needs a face that can come up.")
        # The smallest whole weights, so that dice with the same odds are equal and roll alike.
        words = _writable(tuple(sorted(shares)))
        scale = lcm(*(share.denominator for share in shares.values()))
        weights = [int(shares[word] * scale) for word in words]
        common = gcd(*weights)
        return cls(name, words, tuple(weight // common for weight in weights))

    def rolled(self) -> "Die":
        """The die for the next roll."""
        return replace(self, rolls=self.rolls + 1)

    def chances(self) -> dict[str, Fraction]:
        """Each face with its odds."""
        total = sum(self.weights)
        return {face: Fraction(n, total) for face, n in zip(self.faces, self.weights, strict=True)}

    @property
    def pieces(self) -> tuple[str, ...]:
        """The faces, so that `draw.pile.pieces` is what any draw can give."""
        return self.faces


@frozen
class Draw:
    """The rules wait for a piece or a roll. Only `seen_by` see it, or everyone if None."""

    pile: Pile | Die
    seen_by: tuple[int, ...] | None = None

    def answer(self, piece: str) -> Dealt:
        return Dealt(self.pile.name, piece, self.seen_by)


def odds(pile: Pile | Die) -> dict[str, Fraction]:
    if isinstance(pile, Die):
        return pile.chances()
    return {piece: Fraction(n, len(pile)) for piece, n in sorted(Counter(pile.pieces).items())}


def called(pile: Pile | Die) -> str:
    return f"the {'die' if isinstance(pile, Die) else 'pile'} '{pile.name}'"


def pile_key(pile: Pile | Die) -> bytes:
    """The name alone will not do: on another branch, the same shuffle may hold other pieces."""
    roll = [pile.rolls] if isinstance(pile, Die) else []
    return blake2b(pack([pile.name, sorted(pile.pieces), *roll]), digest_size=8).digest()


@lru_cache(4096)  # packing takes as long as hashing, and every game has the same piles
def _packed(name: str, count: int) -> bytes:
    return pack([name, count])


@lru_cache(64)  # copying a keyed hash is quicker than making one
def _keyed(seed: int) -> blake2b:
    return blake2b(key=seed.to_bytes(SEED_BYTES, "big"), digest_size=16)


def _hashed(seed: int, message: bytes) -> int:
    """BLAKE2b-128 of a message, with the seed as its key."""
    hasher = _keyed(seed).copy()
    hasher.update(message)
    return int.from_bytes(hasher.digest(), "big")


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

    def pick(self, pile: Pile | Die) -> str:
        if self.recorded and (piece := self.recorded.get(pile_key(pile))):
            return piece
        if type(pile) is not Pile and isinstance(pile, Die):  # the first test spares piles 3%
            return self._roll(pile)
        if len(pile.pieces) == 1:
            return pile.pieces[0]
        pieces = sorted(pile.pieces)
        # Seeded records depend on this formula: it is part of the format.
        return pieces[_hashed(self.seed, _packed(pile.name, len(pieces))) % len(pieces)]

    def _roll(self, die: Die) -> str:
        # This formula is part of the format too. Unlike a remainder, scaling suits any weights.
        number = _hashed(self.seed, pack(["die", die.name, die.rolls]))
        ends = list(accumulate(die.weights))
        return die.faces[bisect_right(ends, number * ends[-1] >> 128)]
