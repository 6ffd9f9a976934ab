"""What bots need: a guess at each seat's final score. The weights come from their matches."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heapify, heappop, heappush

from ludolog.games.tikal.board import Board
from ludolog.games.tikal.components import ENTER_COST, GUARDS, LEADER_FORCE, SCORING_ROUNDS, STACK
from ludolog.games.tikal.grid import NEIGHBOURS, SPACES
from ludolog.games.tikal.rules import scoring
from ludolog.games.tikal.state import IN_RESERVE, Expedition, State

#: The chance of holding an unguarded temple at a later scoring, by the lead in force there.
_KEEP = {-2: 0.08, -1: 0.16, 0: 0.3, 1: 0.62, 2: 0.68, 3: 0.72}
#: The points that one more wafer adds to each scoring.
_WAFER = 2.0
#: The part of a prize that counts before it is reached, and its decay with each action point.
_PROSPECT, _FADE = 0.45, 0.75
#: Prizes beyond the nearest few must wait for another turn, and may be gone by then.
_PRIZE_WEIGHTS = (1.0, 0.6, 0.4, 0.25)
#: The part of every prize that counts for being near a camp, since all later figures start there.
_ACCESS = 0.15
#: What an unused piece is worth at the start of the game. It is worth nothing at the end.
_FORCE, _CAMP, _GUARD = 1.0, 1.0, 13.0
_ACTION_POINT = 0.2


Spaces = tuple[int, ...]


def evaluate(state: State, seat: int) -> float:
    """The seat's expected lead over its rivals, the best of whom counts most."""
    acting = seat == state.seat and state.phase in ("act", "dig")
    temples = _open_temples(state.board.values, tuple([one.guards for one in state.expeditions]))
    forces = [_forces(one, temples) for one in state.expeditions]
    to_come = sum([len(pile.pieces) for pile in state.stack]) / len(STACK)
    worths = []
    for one, expedition in enumerate(state.expeditions):
        has_scored = bool(state.to_score) and one not in state.to_score
        scorings = SCORING_ROUNDS - state.rounds_scored - has_scored
        # A seat in its own scoring turn is sure of what it holds.
        sure = int(acting and one == seat and bool(state.to_score))
        rivals = _strongest(*forces[:one], *forces[one + 1 :])
        worth = _worth(state.board, expedition, temples, rivals, sure, scorings - sure, to_come)
        if state.auction and state.auction.leading == one:
            worth -= state.auction.bid
        if acting and one == seat:
            worth += _ACTION_POINT * state.action_points + scorings * _WAFER * (
                state.phase == "dig"
            )
        worths.append(worth)
    own = worths.pop(seat)
    if state.phase == "over":
        return own - max(worths)
    return own - (max(worths) + sum(worths) / len(worths)) / 2


# A bot tries many moves that leave most of the table as it was, so the parts are remembered.


@lru_cache(maxsize=256)
def _open_temples(values: bytes, guards: tuple[Spaces, ...]) -> Spaces:
    guarded = set().union(*guards)
    return tuple([space for space, value in enumerate(values) if value and space not in guarded])


@lru_cache(maxsize=1024)
def _forces(expedition: Expedition, temples: Spaces) -> bytes:
    return bytes(map(expedition.force, temples))


@lru_cache(maxsize=1024)
def _strongest(*forces: bytes) -> bytes:
    return bytes(map(max, zip(*forces, strict=True)))


@lru_cache(maxsize=2048)
def _worth(
    board: Board,
    own: Expedition,
    temples: Spaces,
    rivals: bytes,
    sure: int,
    later: int,
    to_come: float,
) -> float:
    """`rivals` is the strongest rival's force on each of the unguarded `temples`."""
    if not sure + later:
        return own.score
    safe = scoring.treasure_points(own) + sum([board.values[space] for space in own.guards])
    contested = _on_the_map(board, own, zip(temples, rivals, strict=True), sure, later)
    return own.score + (sure + later) * safe + contested + to_come * _in_hand(own)


def _in_hand(own: Expedition) -> float:
    force = own.reserve + len(own.explorers) + LEADER_FORCE * (own.leader >= IN_RESERVE)
    return _FORCE * force + _CAMP * own.camps_left + _GUARD * (GUARDS - len(own.guards))


def _on_the_map(
    board: Board, own: Expedition, temples: Iterable[tuple[int, int]], sure: int, later: int
) -> float:
    """The unguarded temples that a seat holds, and the prizes that its spare figures can reach."""
    spare = dict.fromkeys(own.occupied(), 0)
    prizes = {
        space: (sure + later) * _WAFER * min(wafers, 2)
        for space, wafers in enumerate(board.wafers)
        if wafers
    }
    worth = 0.0
    for space, rival in temples:
        value, lead, held = board.values[space], -rival, 0.0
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
    nearness = [0.0] * len(SPACES)
    queue = [(spent, space) for space, spent in starts]
    heapify(queue)
    while queue:
        spent, space = heappop(queue)
        if not nearness[space]:
            nearness[space], costs = _FADE**spent, crossings[space]
            for other, side in NEIGHBOURS[space].items():
                if costs[side] and not nearness[other]:
                    heappush(queue, (spent + costs[side], other))
    return nearness
