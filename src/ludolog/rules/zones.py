"""Zones: where a game's pieces lie, the deals that are due, and what each viewer knows of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from random import Random
from typing import Any

from ludolog.events.values import frozen, replace
from ludolog.rules.knowledge import Marks, Piece, members, scatter
from ludolog.rules.piles import Draw, Pile
from ludolog.rules.protocol import Viewer

#: A zone's name, or its name and a seat. With no seat, a zone that each seat has means them all.
Where = str | tuple[str, int]
#: A zone's name, its seat if it has one, and who sees it.
Place = tuple[str, int | None, str]
#: A deal that is due: from and to which place, who sees the piece, and where to refill from.
Due = tuple[int, int, int, int | None]
Contents = tuple[tuple[Piece, ...], ...]

SEEN_BY = ("nobody", "everyone", "owner", "others")
UNKNOWN = "?"


@dataclass(frozen=True)
class Layout:
    """The part of the zones that never changes, and tables that are worked out from it.

    A *place* is the number of a shared zone, or of one seat's zone. One spare place, the last,
    holds pieces in mid-air. Viewers are the seats, and after them the spectators.
    """

    players: int
    #: All but the spare.
    places: tuple[Place, ...]
    #: Each piece with its number of copies, in sorted order.
    pieces: tuple[tuple[Piece, int], ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, (self.players, self.places, self.pieces)  # without the tables

    @cached_property
    def everyone(self) -> int:
        return (2 << self.players) - 1

    @cached_property
    def seers(self) -> tuple[int, ...]:
        """For each place, the viewers who see into it."""
        seers = []
        for _, seat, seen_by in self.places:
            owner = 0 if seat is None else 1 << seat
            choices = 0, self.everyone, owner, self.everyone >> 1 ^ owner
            seers.append(choices[SEEN_BY.index(seen_by)])
        return *seers, 0

    @cached_property
    def index(self) -> dict[Where, int | slice]:
        index: dict[Where, int | slice] = {}
        for place, (name, seat, _) in enumerate(self.places):
            if seat is None:
                index[name] = place
            else:
                index[name, seat] = place
                index.setdefault(name, slice(place, place + self.players))
        return index

    @cached_property
    def rank(self) -> dict[Piece, int]:
        return {piece: rank for rank, (piece, _) in enumerate(self.pieces)}

    @cached_property
    def named(self) -> dict[str, Piece]:
        return {str(piece): piece for piece, _ in self.pieces}

    @cached_property
    def marks(self) -> Marks:
        return _marks(self.pieces, len(self.places) + 1, self.players + 1)

    def find(self, where: Where) -> Sequence[int]:
        found = self.index.get(where)
        if found is None:
            zones = {n: repr(n) if s is None else f"({n!r}, SEAT)" for n, s, _ in self.places}
            raise ValueError(
                f"There is no zone {where!r}. There are {', '.join(zones.values())}, "
                f"with seats from 0 to {self.players - 1}."
            )
        return (found,) if isinstance(found, int) else range(found.start, found.stop)

    def routes(self, source: Where, target: Where) -> Sequence[tuple[int, int]]:
        """Pairs of places. Where both are every seat's, each seat's goes with its own."""
        if (routes := self._routes.get((source, target))) is None:
            sources, targets = self.find(source), self.find(target)
            routes = self._routes[source, target] = [
                (sources[number % len(sources)], targets[number % len(targets)])
                for number in range(max(len(sources), len(targets)))
            ]
        return routes

    @cached_property
    def _routes(self) -> dict[tuple[Where, Where], Sequence[tuple[int, int]]]:
        return {}

    def tidy(self, place: int, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """Only an open zone keeps the order of arrival. In any other, that would be a secret."""
        if len(pieces) < 2 or self.seers[place] == self.everyone or place == len(self.places):
            return pieces
        try:
            return tuple(sorted(pieces, key=self.rank.__getitem__))
        except Peeked:  # tidying shows the mover nothing
            return pieces


@lru_cache(16)  # so that the states of a game share one, however they were loaded
def _marks(pieces: tuple[tuple[Piece, int], ...], places: int, viewers: int) -> Marks:
    return Marks(dict(pieces), places, viewers)


@frozen
class Zones:
    """A game's pieces, zone by zone. Each method gives new `Zones`, so calls can be chained.

    `zones["deck"]` and `zones["hand", 1]` are tuples of pieces, and `zones["hand"]` has one such
    tuple for each seat. Get the first `Zones` from `ZoneRules.lay_out`. An unknown zone, or a piece
    that is not where it is said to be, raises ValueError.
    """

    _layout: Layout
    _contents: Contents
    _known: int
    _due: tuple[Due, ...]
    #: A pile may never grow, so a place that gains a piece after a deal becomes a new pile. This
    #: counts up for each place: to an odd number when it is dealt from, and to even when it gains.
    _shuffles: tuple[int, ...]

    def __getitem__(self, where: Where) -> tuple[Any, ...]:
        try:
            return self._contents[self._layout.index[where]]
        except KeyError:
            self._layout.find(where)
            raise

    def __repr__(self) -> str:
        zones = self.seen_by(Viewer(everything=True))
        return f"Zones({', '.join(f'{name}={pieces}' for name, pieces in zones.items())})"

    def deal(
        self,
        source: Where,
        target: Where,
        count: int = 1,
        *,
        face_up: bool = False,
        refill: Where | None = None,
    ) -> "Zones":
        """Ask the dealer for random pieces. They arrive after the calling method has returned.

        Whenever `source` is empty, `refill` is shuffled into it. With nothing left, dealing stops.
        """
        layout, due = self._layout, self._due
        refills = () if refill is None else layout.routes(source, refill)
        if len(spares := dict(refills)) < len(refills):
            raise ValueError(f"Say whose {refill!r} is to refill {source!r}.")
        for one, other in layout.routes(source, target):
            seers = layout.everyone if face_up else layout.seers[one] | layout.seers[other]
            due += ((one, other, seers, spares.get(one)),) * count
        return Zones(layout, self._contents, self._known, due, self._shuffles)

    def move(
        self, source: Where, target: Where, piece: Piece | None = None, *, face_up: bool = False
    ) -> "Zones":
        """Move one piece, or else all. Those who see either zone see what moves, or everyone."""
        layout, zones = self._layout, self
        routes = layout.routes(source, target)
        if len(routes) > 1 and (piece is not None or routes[0][0] == routes[1][0]):
            raise ValueError(f"Say whose zone is meant, in the move from {source!r} to {target!r}.")
        for one, other in routes:
            seers = layout.everyone if face_up else layout.seers[one] | layout.seers[other]
            if piece is None:
                zones = _carry_all(zones, one, other, seers)
            else:
                zones = _carry(zones, one, other, seers, piece, zones._due, zones._shuffles)
        return zones

    def swap(self, *zones: Where) -> "Zones":
        """Exchange two zones' pieces. With more, each passes its pieces to the next, in a ring."""
        layout, after = self._layout, self
        places = [place for where in zones for place in layout.find(where)]
        if len(set(places)) < len(places):
            raise ValueError(f"A swap names a zone twice: {zones}.")
        spare = len(layout.places)
        for target, source in pairwise([spare, *reversed(places), spare]):
            after = _carry_all(after, source, target, layout.seers[target])
        return after

    def show(self, zone: Where, piece: Piece | None = None, *, to: int | None = None) -> "Zones":
        """Show one piece, or else all, to one seat, or else to everyone. The pieces stay."""
        layout, known = self._layout, self._known
        if to is not None and to not in range(layout.players):
            raise ValueError(f"There is no seat {to!r} to show {zone!r} to.")
        viewers = layout.everyone if to is None else 1 << to
        for place in layout.find(zone):
            if piece is None:
                shown = viewers & ~layout.seers[place]
                known = layout.marks.looked_into(known, shown, self._contents[place], place)
            elif piece in self._contents[place]:
                known = layout.marks.seen(known, viewers, piece, place, place)
            else:
                raise _not_there(layout, piece, place)
        return replace(self, _known=known)

    def rule_out(self, zone: Where, pieces: Iterable[Piece]) -> "Zones":
        """Tell everyone that a zone holds none of these, as when a seat does not follow suit."""
        layout, known = self._layout, self._known
        for piece in pieces:
            for place in layout.find(zone):
                if piece in self._contents[place]:
                    raise ValueError(f"{piece!r} cannot be ruled out, since it is in {zone!r}.")
                if piece in layout.rank:
                    known = layout.marks.ruled_out(known, piece, place)
        return replace(self, _known=known)

    def seen_by(self, viewer: Viewer) -> dict[str, tuple[Any, ...]]:
        """Each zone as `zones[name]` gives it, with "?" for a piece that the viewer cannot name."""
        layout, pictures = self._layout, list(self._contents)
        if not viewer.everything:
            who = layout.players if viewer.seat is None else viewer.seat
            certain: list[list[Piece]] = [[] for _ in pictures]
            for piece, mark in layout.marks.of(self._known, who):
                if mark.bit_count() == 1:
                    certain[mark.bit_length() - 1].append(piece)
            for place, pieces in enumerate(certain):
                if not layout.seers[place] >> who & 1:
                    pictures[place] = *pieces, *[UNKNOWN] * (len(pictures[place]) - len(pieces))
        return {name: tuple(pictures[layout.index[name]]) for name, _, _ in layout.places}


# What follows is for ZoneRules. They are functions so that the public names of Zones stay few.


@lru_cache(64)
def laid_out(
    players: int,
    shared: tuple[tuple[str, str], ...],
    own: tuple[tuple[str, str], ...],
    given: tuple[tuple[str, tuple[Piece, ...]], ...],
) -> Zones:
    places = (
        *((name, None, seen_by) for name, seen_by in shared),
        *((name, seat, seen_by) for name, seen_by in own for seat in range(players)),
    )
    bare = Layout(players, places, ())
    contents: list[tuple[Piece, ...]] = [()] * (len(places) + 1)
    for name, pieces in given:
        if odd := [piece for piece in pieces if type(piece) not in (int, str)]:
            raise ValueError(f"A piece is a whole number or a word, and {odd[0]!r} is neither.")
        for place in bare.find(name):
            contents[place] = pieces
    copies = Counter(piece for pieces in contents for piece in pieces)
    if len(set(Pile.of("", copies).pieces)) < len(copies):
        raise ValueError("A number and its text, such as 1 and '1', cannot both be pieces.")
    order = sorted(copies.items(), key=lambda item: (isinstance(item[0], str), item))
    layout = Layout(players, places, tuple(order))
    known = layout.marks.at_first(contents)
    tidied = tuple(layout.tidy(place, pieces) for place, pieces in enumerate(contents))
    return Zones(layout, tidied, known, (), (0,) * len(contents))


def _not_there(layout: Layout, piece: Piece, place: int) -> ValueError:
    name, seat, _ = layout.places[place]
    return ValueError(f"{piece!r} is not in the zone {name if seat is None else (name, seat)!r}.")


def _counted_up(shuffles: tuple[int, ...], place: int) -> tuple[int, ...]:
    return *shuffles[:place], shuffles[place] + 1, *shuffles[place + 1 :]


def _carry(
    zones: Zones,
    source: int,
    target: int,
    seers: int,
    piece: Piece,
    due: tuple[Due, ...],
    shuffles: tuple[int, ...],
) -> Zones:
    layout, contents = zones._layout, list(zones._contents)
    left = list(contents[source])
    left.reverse()  # of equal pieces, the top one goes
    try:
        left.remove(piece)
    except ValueError:
        raise _not_there(layout, piece, source) from None
    left.reverse()
    contents[source] = tuple(left)
    there = contents[target]
    contents[target] = layout.tidy(target, (*there, piece)) if there else (piece,)
    known = layout.marks.moved(zones._known, seers, piece, source, target)
    if not contents[source]:
        known = layout.marks.emptied(known, source)
    if shuffles[target] & 1:
        shuffles = _counted_up(shuffles, target)
    return Zones(layout, tuple(contents), known, due, shuffles)


def _carry_all(zones: Zones, source: int, target: int, seers: int) -> Zones:
    layout, contents, shuffles = zones._layout, list(zones._contents), zones._shuffles
    pieces = contents[source]
    if not pieces or source == target:
        return zones
    shown = seers & ~layout.seers[source]
    known = layout.marks.all_moved(zones._known, shown, pieces, source, target)
    contents[source], contents[target] = (), layout.tidy(target, contents[target] + pieces)
    if shuffles[target] & 1:
        shuffles = _counted_up(shuffles, target)
    return Zones(layout, tuple(contents), known, zones._due, shuffles)


def is_dealing(zones: Zones) -> bool:
    return bool(zones._due)


def can_deal(zones: Zones) -> bool:
    return bool(zones._due and zones._contents[zones._due[0][0]])


def ready_to_deal(zones: Zones) -> Zones:
    """Refill the next deal's source if it is empty, and drop the deals that cannot be made."""
    while zones._due and not can_deal(zones):
        source, _, _, refill = zones._due[0]
        if refill is not None and zones._contents[refill]:
            return _carry_all(zones, refill, source, zones._layout.seers[source])
        zones = replace(zones, _due=zones._due[1:])
    return zones


def next_draw(zones: Zones) -> Draw | None:
    if not zones._due:
        return None
    source, _, seers, _ = zones._due[0]
    layout, shuffle = zones._layout, zones._shuffles[source] >> 1
    seen_by = None if seers == layout.everyone else members(seers)
    return _draw(layout.places[source], shuffle, zones._contents[source], seen_by)


@lru_cache(4096)  # making one takes as long as the deal itself, and a small deck repeats itself
def _draw(
    place: Place, shuffle: int, pieces: tuple[Piece, ...], seen_by: tuple[int, ...] | None
) -> Draw:
    name, seat, _ = place
    if seat is not None:
        name = f"{name}-{seat}"
    if shuffle:
        name = f"{name}-{shuffle + 1}"
    return Draw(Pile(name, tuple(sorted(map(str, pieces)))), seen_by)


def dealt(zones: Zones, piece: str) -> Zones:
    due, shuffles = zones._due, zones._shuffles
    source, target, seers, _ = due[0]
    if not shuffles[source] & 1:
        shuffles = _counted_up(shuffles, source)
    return _carry(zones, source, target, seers, zones._layout.named[piece], due[1:], shuffles)


def is_complete(zones: Zones) -> bool:
    found = Counter(piece for pieces in zones._contents for piece in pieces)
    return found == dict(zones._layout.pieces)


def resampled(zones: Zones, seat: int, random: Random) -> Zones:
    """The pieces where the seat thinks they may be. The others know what is public, or in sight."""
    layout, marks, spectators = zones._layout, zones._layout.marks, zones._layout.players
    sizes = [len(pieces) for pieces in zones._contents]
    own, public = list(marks.of(zones._known, seat)), list(marks.of(zones._known, spectators))
    while True:
        world = scatter(own, sizes, random)
        assert world is not None
        if _agrees(world, public, own, random):
            break
    contents = tuple(
        real if layout.seers[place] >> seat & 1 else layout.tidy(place, tuple(world[place]))
        for place, real in enumerate(zones._contents)
    )
    rivals = layout.everyone >> 1 ^ 1 << seat
    known = marks.copied(zones._known, spectators, rivals)
    for place, pieces in enumerate(contents):
        if layout.seers[place] & rivals and layout.seers[place] != layout.everyone:
            known = marks.looked_into(known, layout.seers[place] & rivals, pieces, place)
    return replace(zones, _contents=contents, _known=known)


def _agrees(
    world: list[list[Piece]],
    public: list[tuple[Piece, int]],
    own: list[tuple[Piece, int]],
    random: Random,
) -> bool:
    """Does it fit the public marks too? Among copies, a seat's own marks can be the vaguer."""
    pairs = zip(public, own, strict=True)
    for piece in dict.fromkeys(piece for (piece, wide), (_, mark) in pairs if mark & ~wide):
        marked = [one for one in public if one[0] == piece]
        if scatter(marked, [pieces.count(piece) for pieces in world], random) is None:
            return False
    return True


class Peeked(TypeError):
    """The rules used a piece that `blindfolded` had covered."""


class _Covered:
    """Stands for a hidden piece. It can be counted and carried, and any other use of it raises."""

    def _refuse(self, *others: object) -> Any:
        raise Peeked

    __eq__ = __hash__ = __bool__ = __repr__ = _refuse


def blindfolded(zones: Zones, seat: int) -> Zones:
    """With a cover in place of each piece in the zones that the seat does not see."""
    contents: list[Any] = [
        pieces if seers >> seat & 1 else tuple(_Covered() for _ in pieces)
        for pieces, seers in zip(zones._contents, zones._layout.seers, strict=True)
    ]
    return replace(zones, _contents=tuple(contents))
