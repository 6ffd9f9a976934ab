"""What each viewer knows of where the pieces are.

For every piece in the game, a viewer has a *mark*: the set of places in which that piece may be.
Marks change only by what the viewer sees, so they cannot hold a secret. A piece that the viewer
sees moving gets a mark of one place. When a piece moves unseen, it may be any piece that could have
been there, so all their marks gain its new place.

A set of places or of viewers is a bit mask. All the marks of a game are packed into one integer,
by piece, then copy, then viewer, so that a move updates them in a few operations. That integer is
part of stored games' states: to compute it differently would be to change their rules.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from random import Random

Piece = int | str


@lru_cache(1024)
def members(mask: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)


class Marks:
    """Reads and updates `known`, the packed marks of one set of pieces, places and viewers."""

    def __init__(self, copies: Mapping[Piece, int], places: int, viewers: int) -> None:
        self._places, self._anywhere = places, (1 << places) - 1
        self._everyone, self._stride = (1 << viewers) - 1, places * viewers
        #: For each piece: the bit at which its marks start, and a mask as long as they are.
        self._spans: dict[Piece, tuple[int, int]] = {}
        self._end = 0
        for piece, number in copies.items():
            self._spans[piece] = self._end, (1 << number * self._stride) - 1
            self._end += number * self._stride
        self._place_0 = cache(self._find_place_0)
        self._viewer_0 = self._place_0(1) * self._anywhere
        # The same few patterns of marks come up again and again.
        self._change = lru_cache(8192)(self._find_change)
        self._change_for_one = lru_cache(8192)(self._find_change_for_one)

    def _find_place_0(self, viewers: int) -> int:
        """The bit for place 0 in every mark that these viewers have."""
        one_copy = sum(1 << viewer * self._places for viewer in members(viewers))
        return sum(one_copy << start for start in range(0, self._end, self._stride))

    def at_first(self, contents: Sequence[Sequence[Piece]]) -> int:
        """Everyone knows where the pieces start."""
        one_copy = self._place_0(self._everyone) & (1 << self._stride) - 1
        copies = sorted((self._spans[one], at) for at, held in enumerate(contents) for one in held)
        return sum(one_copy << n * self._stride + place for n, (_, place) in enumerate(copies))

    def seen(self, known: int, viewers: int, piece: Piece, source: int, target: int) -> int:
        """These viewers see the piece go from one place to another, or stay where it is."""
        start, mask = self._spans[piece]
        return known ^ self._change(known >> start & mask, viewers, source, target) << start

    def _find_change(self, copies: int, viewers: int, source: int, target: int) -> int:
        """The bits to flip in the marks of one piece's copies."""
        change = 0
        for viewer in members(viewers):
            shift = viewer * self._places
            own = copies >> shift & self._viewer_0
            change |= self._change_for_one(own, source, target) << shift
        return change

    def _find_change_for_one(self, copies: int, source: int, target: int) -> int:
        starts = range(0, copies.bit_length(), self._stride)
        marks = {at: copies >> at & self._anywhere for at in starts if copies >> at + source & 1}
        # Copies look alike, so any of these may be the one. We take the best known of them. If it
        # was really another, then that other's mark must now cover the copy that stayed.
        taken = min(marks, key=lambda at: marks[at].bit_count())
        after = {at: mark | marks[taken] for at, mark in marks.items()} | {taken: 1 << target}
        return sum((marks[at] ^ after[at]) << at for at in marks)

    def moved(self, known: int, seers: int, piece: Piece, source: int, target: int) -> int:
        """One piece moves. Its seers follow it, and to the others it may be any that was there."""
        if seers:
            start, mask = self._spans[piece]  # `seen`, written out: it is a tenth of a move's time
            known ^= self._change(known >> start & mask, seers, source, target) << start
        return known | (known >> source & self._place_0(self._everyone ^ seers)) << target

    def all_moved(
        self, known: int, shown: int, pieces: Sequence[Piece], source: int, target: int
    ) -> int:
        """Every piece leaves a place, and the viewers in `shown` see which they are."""
        for piece in pieces if shown else ():
            known = self.seen(known, shown, piece, source, target)
        known |= (known >> source & self._place_0(self._everyone ^ shown)) << target
        return self.emptied(known, source)

    def looked_into(self, known: int, viewers: int, pieces: Sequence[Piece], place: int) -> int:
        """The viewers lift each piece to the spare place, find nothing left, and put them back."""
        spare, rows = self._places - 1, self._place_0(viewers)
        for piece in pieces:
            known = self.seen(known, viewers, piece, place, spare)
        lifted = known >> spare & rows
        return known & ~(rows << place | rows << spare) | lifted << place

    def emptied(self, known: int, place: int) -> int:
        return known & ~(self._place_0(self._everyone) << place)

    def ruled_out(self, known: int, piece: Piece, place: int) -> int:
        start, mask = self._spans[piece]
        return known & ~(self._place_0(self._everyone) << place & mask << start)

    def copied(self, known: int, source: int, viewers: int) -> int:
        """With these viewers knowing just what the viewer `source` knows."""
        marks = known >> source * self._places & self._viewer_0
        known &= ~(self._place_0(viewers) * self._anywhere)
        return known | sum(marks << viewer * self._places for viewer in members(viewers))

    def of(self, known: int, viewer: int) -> Iterator[tuple[Piece, int]]:
        """Each copy of each piece, with the viewer's mark for it."""
        marks = known >> viewer * self._places & self._viewer_0
        for piece, (start, mask) in self._spans.items():
            copies = marks >> start & mask
            while copies:
                yield piece, copies & self._anywhere
                copies >>= self._stride


def scatter(
    marked: Sequence[tuple[Piece, int]], sizes: Sequence[int], random: Random
) -> list[list[Piece]] | None:
    """Fill places of these sizes at random, each piece within its mark. None if they cannot fit."""
    held: list[list[tuple[Piece, int]]] = [[] for _ in sizes]

    def put(one: tuple[Piece, int], full: set[int]) -> bool:
        places = members(one[1])
        room = [sizes[place] - len(held[place]) for place in places]
        if any(room):
            held[random.choices(places, room)[0]].append(one)
            return True
        for place in places:
            if place not in full:
                full.add(place)
                for index, other in enumerate(held[place]):
                    if put(other, full):  # it has gone elsewhere, which makes room
                        held[place][index] = one
                        return True
        return False

    # Those with the fewest places go first, which keeps the odds even and dead ends rare.
    order = sorted(random.sample(marked, len(marked)), key=lambda one: one[1].bit_count())
    if not all(put(one, set()) for one in order):
        return None
    return [[piece for piece, _ in place] for place in held]
