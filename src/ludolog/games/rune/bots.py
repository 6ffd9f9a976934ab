"""What bots need: how well a side stands, and a guess at the hands that they cannot see."""

from random import Random

from ludolog.games.rune.board import Board, size
from ludolog.games.rune.components import POINTS, side_of
from ludolog.games.rune.rules.zones import controlled, points
from ludolog.games.rune.state import State
from ludolog.rules import Pile, replace

# The weights were chosen by matches between greedy bots.
#: What one more card to lay adds to a side's lead.
_CARD = 3.0
#: The share of a free zone's points that a side can count on: if it picks next, and if later.
_NEXT_PICK = 0.8
_LATER_PICK = 0.5
#: For each card in the deck, the worth of a Master that can still choose its zone.
_PATIENCE = 0.2


def resample(state: State, seat: int, random: Random) -> State:
    """Deal the other hands afresh from all the cards that a seat has not seen."""
    others = [hand for holder, hand in enumerate(state.hands) if holder != seat]
    unseen = sorted([*map(int, state.undealt.pieces), *sum(others, ())])
    random.shuffle(unseen)
    hands = tuple(
        hand if holder == seat else tuple(sorted([unseen.pop() for _ in hand]))
        for holder, hand in enumerate(state.hands)
    )
    return replace(state, hands=hands, undealt=Pile.of(state.undealt.name, unseen))


def evaluate(state: State, seat: int) -> float:
    """A side's lead in points, with a guess at those to come."""
    board = state.board
    held = controlled(board, 0), controlled(board, 1)
    worth = [float(points(board, cells)) for cells in held]
    if state.step != "over":
        _add_cards(state, worth)
        _add_masters(state, worth, _free_zones(board, held[0] | held[1]))
    return worth[side_of(seat)] - worth[1 - side_of(seat)]


def _add_cards(state: State, worth: list[float]) -> None:
    deck = state.deck_size if state.drawing_is_open else 0
    for seat, hand in enumerate(state.hands):
        cards = len(hand) + deck / len(state.hands)
        worth[side_of(seat)] += _CARD * cards + _PATIENCE * deck * state.masters_left[seat]


def _add_masters(state: State, worth: list[float], zones: list[int]) -> None:
    """Share out the best free zones, in turn, among the Masters still to be put."""
    left = list(state.masters_left)
    seat = state.turn + (state.step in ("draw", "token"))
    share = _NEXT_PICK
    while zones and any(left):
        seat %= len(left)
        if left[seat]:
            left[seat] -= 1
            worth[side_of(seat)] += share * zones.pop()
            share = _LATER_PICK
        seat += 1


def _free_zones(board: Board, held: int) -> list[int]:
    """The points of each zone that nobody controls, the best last."""
    zones = []
    for worth, runes in zip(POINTS, board.colours, strict=True):
        free = runes & ~held
        grouped = free & board.beside(free)
        zones += [worth] * size(free & ~grouped)
        zones += [worth * size(zone) for zone in board.zones_at(grouped, grouped)]
    return sorted(zones)
