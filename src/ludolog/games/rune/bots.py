"""What bots need: how well a side stands, and a guess at the hands that they cannot see."""

from random import Random

from ludolog.games.network import Network
from ludolog.games.rune.outlook import outlook
from ludolog.games.rune.state import State
from ludolog.rules import Pile, replace

_NETWORK = Network.of("ludolog.games.rune")


def evaluate(state: State, seat: int) -> float:
    """The expected lead of the seat's side at the end."""
    return _NETWORK.expect(outlook(state, seat))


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
