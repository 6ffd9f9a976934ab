"""What bots need: a guess at a seat's final lead."""

from ludolog.games.network import Network
from ludolog.games.tikal.outlook import outlook
from ludolog.games.tikal.state import State

_NETWORK = Network.of("ludolog.games.tikal")


def evaluate(state: State, seat: int) -> float:
    """The seat's expected lead over its rivals, the best of whom counts most."""
    if state.phase == "over":
        scores = [one.score for one in state.expeditions]
        return scores.pop(seat) - max(scores)
    return _NETWORK.expect(outlook(state, seat))
