"""A guess at each seat's final score, for bots. The weights come from matches between bots."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heapify, heappop, heappush

from ludolog.games.tikal import scoring
from ludolog.games.tikal.components import ENTER_COST, GUARDS, LEADER_FORCE, SCORING_ROUNDS, STACK
from ludolog.games.tikal.grid import NEIGHBOURS, SPACES
from ludolog.games.tikal.state import IN_RESERVE, Expedition, State

#: The chance of holding an unguarded temple at a later scoring, by the lead in force there.
_KEEP = {-2: 0.08, -1: 0.16, 0: 0.3, 1: 0.62, 2: 0.68, 3: 0.72}
#: The points that one more wafer adds to each scoring.
_WAFER = 1.6
#: The part of a prize that counts before it is reached, and its decay with each action point.
_PROSPECT, _FADE = 0.45, 0.77
#: Prizes beyond the nearest few must wait for another turn, and may be gone by then.
_PRIZE_WEIGHTS = (1.0, 0.6, 0.4, 0.25)
#: The part of every prize that counts for being near a camp, since all later figures start there.
_ACCESS = 0.15
#: What an unused piece is worth at the start of the game. It is worth nothing at the end.
_FORCE, _CAMP, _GUARD = 0.5, 1.0, 13.0
_ACTION_POINT = 0.2
_UNREACHABLE = 99


def evaluate(state: State, seat: int) -> float:
    """The seat's expected lead over its rivals, the best of whom counts most."""
    acting = seat == state.seat and state.phase in ("act", "dig")
    worths = [_worth(state, one, acting and one == seat) for one in range(len(state.expeditions))]
    own = worths.pop(seat)
    if state.phase == "over":
        return own - max(worths)
    return own - (max(worths) + sum(worths) / len(worths)) / 2


def _worth(state: State, seat: int, acting: bool) -> float:
    own = state.expeditions[seat]
    scorings = SCORING_ROUNDS - state.rounds_scored
    if state.to_score and seat not in state.to_score:
        scorings -= 1
    safe = scoring.treasure_points(own) + sum(state.board.values[space] for space in own.guards)
    worth: float = own.score + scorings * safe
    if state.auction and state.auction.leading == seat:
        worth -= state.auction.bid
    if acting:
        worth += _ACTION_POINT * state.action_points + scorings * _WAFER * (state.phase == "dig")
    if scorings:
        # A seat in its own scoring turn is sure of what it holds.
        sure = int(acting and bool(state.to_score))
        worth += _on_the_map(state, seat, sure, scorings - sure)
        worth += _in_hand(own) * sum([len(pile.pieces) for pile in state.stack]) / len(STACK)
    return worth


def _in_hand(own: Expedition) -> float:
    force = own.reserve + len(own.explorers) + LEADER_FORCE * (own.leader >= IN_RESERVE)
    return _FORCE * force + _CAMP * own.camps_left + _GUARD * (GUARDS - len(own.guards))


def _on_the_map(state: State, seat: int, sure: int, later: int) -> float:
    """The unguarded temples that a seat holds, and the prizes that its spare figures can reach."""
    own, board = state.expeditions[seat], state.board
    rivals = state.expeditions[:seat] + state.expeditions[seat + 1 :]
    guarded = {space for one in state.expeditions for space in one.guards}
    spare = dict.fromkeys(own.occupied(), 0)
    prizes = {
        space: (sure + later) * _WAFER * min(wafers, 2)
        for space, wafers in enumerate(board.wafers)
        if wafers
    }
    worth = 0.0
    for space, value in enumerate(board.values):
        if not value or space in guarded:
            continue
        lead = -max([rival.force(space) for rival in rivals])
        held = 0.0
        if space in spare:
            lead += own.force(space)
            held = sure * (lead > 0) + later * _KEEP[min(max(lead, -2), 3)]
            worth += value * held
            if lead <= (1 if space in own.explorers else LEADER_FORCE):
                del spare[space]
        if lead <= 0:
            prizes[space] = value * (sure + later * _KEEP[1] - held) / (1 - lead)

    entries = dict.fromkeys(own.entry_points if own.reserve else (), ENTER_COST)
    near = _nearness(board.crossings, tuple((entries | spare).items()))
    worth += _PROSPECT * _best([prize * near[space] for space, prize in prizes.items()])
    near = _nearness(board.crossings, tuple(entries.items()))
    return worth + _ACCESS * sum([prize * near[space] for space, prize in prizes.items()])


def _best(prizes: Iterable[float]) -> float:
    return sum(map(float.__mul__, _PRIZE_WEIGHTS, sorted(prizes, reverse=True)))


@lru_cache(maxsize=1024)
def _nearness(crossings: tuple[bytes, ...], starts: tuple[tuple[int, int], ...]) -> list[float]:
    """For each space, 1 faded by every action point needed from any (space, points spent)."""
    distances = [_UNREACHABLE] * len(SPACES)
    queue = [(spent, space) for space, spent in starts]
    heapify(queue)
    while queue:
        spent, space = heappop(queue)
        if distances[space] == _UNREACHABLE:
            distances[space] = spent
            for other, side in NEIGHBOURS[space].items():
                if crossings[space][side] and distances[other] == _UNREACHABLE:
                    heappush(queue, (spent + crossings[space][side], other))
    return [_FADE**distance for distance in distances]
