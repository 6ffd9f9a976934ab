"""What a seat scores at the end of its turn in a scoring round."""

from ludolog.games.tikal.components import SET_POINTS
from ludolog.games.tikal.rules.temples import holder
from ludolog.games.tikal.state import Expedition, State
from ludolog.rules import replace


def temple_points(state: State, seat: int) -> int:
    own, values = state.expeditions[seat], state.board.values
    present = {*own.guards, *own.occupied()}
    return sum(values[space] for space in present if values[space] and holder(state, space) == seat)


def treasure_points(expedition: Expedition) -> int:
    return sum(map(SET_POINTS.__getitem__, expedition.treasures))


def scored(state: State, seat: int) -> Expedition:
    """A seat's expedition once it has scored."""
    own = state.expeditions[seat]
    temples, treasures = temple_points(state, seat), treasure_points(own)
    return replace(
        own,
        score=own.score + temples + treasures,
        scored_temples=own.scored_temples + temples,
        scored_treasures=own.scored_treasures + treasures,
    )
