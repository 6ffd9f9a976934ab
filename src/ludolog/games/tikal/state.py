"""Everything about a game at one moment. No seat knows more of it than another."""

from typing import Literal

from ludolog.games.tikal.board import Board
from ludolog.games.tikal.components import (
    CAMPS,
    EXPLORERS,
    LEADER_FORCE,
    TREASURE_KINDS,
    WORK_LIMIT,
)
from ludolog.games.tikal.grid import BASE_CAMP
from ludolog.games.tikal.moves import Figure
from ludolog.rules import Pile, frozen, replace

#: `draw` waits for a tile to be dealt, and `dig` for a wafer.
Phase = Literal["draw", "bid", "choose", "place", "act", "dig", "over"]

# Where a leader is when it is on no space.
IN_RESERVE, GUARDING, REMOVED = -1, -2, -3


@frozen
class Expedition:
    """One seat's pieces. Tuples of spaces are sorted."""

    score: int = 0
    #: The space of each explorer on the board. Guards are not among them.
    explorers: tuple[int, ...] = ()
    leader: int = IN_RESERVE
    #: Explorers yet to enter.
    reserve: int = EXPLORERS
    #: Explorers that left the game when a guard was set.
    removed: int = 0
    camps: tuple[int, ...] = ()
    guards: tuple[int, ...] = ()
    #: How many wafers it holds of each kind.
    treasures: bytes = bytes(len(TREASURE_KINDS))
    tiles_laid: int = 0
    #: Where the score came from, for the score sheet.
    scored_temples: int = 0
    scored_treasures: int = 0
    bids_paid: int = 0

    @property
    def camps_left(self) -> int:
        return CAMPS - len(self.camps)

    @property
    def entry_points(self) -> tuple[int, ...]:
        return BASE_CAMP, *self.camps

    def occupied(self) -> list[int]:
        """The spaces where it has a figure."""
        spaces = {*self.explorers, self.leader} if self.leader >= 0 else set(self.explorers)
        return sorted(spaces)

    def has(self, figure: Figure, space: int) -> bool:
        return self.leader == space if figure == "leader" else space in self.explorers

    def figures(self, space: int) -> int:
        return self.explorers.count(space) + (self.leader == space)

    def force(self, space: int) -> int:
        return self.explorers.count(space) + LEADER_FORCE * (self.leader == space)


@frozen
class Auction:
    """A round of the auction game."""

    #: The face-up tiles not yet chosen.
    display: tuple[str, ...] = ()
    #: The seats that have yet to finish their turn in this round.
    waiting: tuple[int, ...] = ()
    #: The seats that have not passed in the present auction, clockwise from the one to speak.
    bidders: tuple[int, ...] = ()
    bid: int = 0
    #: Who wins if nobody bids higher: the high bidder or, before any bid, the opener.
    leading: int | None = None


@frozen
class State:
    board: Board
    expeditions: tuple[Expedition, ...]
    #: The letters that still have tiles, the top one first.
    stack: tuple[Pile, ...]
    #: Every wafer not yet dug, whether in the pool or on a hex: its kind is dealt when it is dug.
    wafers: Pile
    #: None in the basic game.
    auction: Auction | None
    phase: Phase = "draw"
    seat: int = 0
    #: The tile that has been drawn or chosen and not yet laid.
    tile: str | None = None
    action_points: int = 0
    #: A space for each uncover and dig of this action turn, sorted.
    worked: tuple[int, ...] = ()
    #: The seats still to score in a scoring round, the acting one first.
    to_score: tuple[int, ...] = ()
    rounds_scored: int = 0
    turns_played: int = 0

    @property
    def tiles_left(self) -> tuple[str, ...]:
        return tuple(tile for pile in self.stack for tile in pile.pieces)

    @property
    def wafer_pool(self) -> int:
        """How many wafers have not yet been put on a hex."""
        return len(self.wafers) - sum(self.board.wafers) - (self.phase == "dig")

    def seats_from(self, first: int) -> tuple[int, ...]:
        """Every seat, clockwise."""
        count = len(self.expeditions)
        first %= count
        return *range(first, count), *range(first)

    def with_expedition(self, seat: int, expedition: Expedition) -> tuple[Expedition, ...]:
        expeditions = list(self.expeditions)
        expeditions[seat] = expedition
        return tuple(expeditions)

    def spend(self, cost: int, own: Expedition) -> "State":
        """After an action that changes only the acting seat's expedition."""
        expeditions = self.with_expedition(self.seat, own)
        return replace(self, expeditions=expeditions, action_points=self.action_points - cost)

    def may_work(self, space: int) -> bool:
        """Each uncover or dig on a hex takes another figure there, up to the limit for a turn."""
        done = self.worked.count(space)
        return done < WORK_LIMIT and done < self.expeditions[self.seat].figures(space)


def adding(spaces: tuple[int, ...], space: int) -> tuple[int, ...]:
    return tuple(sorted((*spaces, space)))
