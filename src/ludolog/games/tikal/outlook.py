"""What bears on a seat's final lead, as features for the network.

A bot compares moves that end its turn with moves that do not. So only the seat's own turn shows
in the features, and they do not jump when the next seat's turn begins.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from ludolog.games.network import Aspect, Features, Outlook, at_least
from ludolog.games.tikal.board import Board
from ludolog.games.tikal.components import (
    DIG_COST,
    ENTER_COST,
    GUARD_COST,
    GUARDS,
    LEADER_FORCE,
    SCORING_ROUNDS,
    TILES,
    UNCOVER_COST,
    WORK_LIMIT,
)
from ludolog.games.tikal.grid import NEIGHBOURS, SPACES
from ludolog.games.tikal.rules import scoring
from ludolog.games.tikal.state import IN_RESERVE, Expedition, State

Spaces = tuple[int, ...]

#: No more action points than this are counted on the way to a space.
_FAR = 14


class _Foothold(NamedTuple):
    """One expedition on the map."""

    #: What it would score now: for treasures and guarded temples, and for the other temples.
    safe: int
    held: int
    aspects: list[Aspect]
    #: The cost and the value of each temple that it could take, the best bargain first.
    targets: list[tuple[int, int]]
    #: The cost of the first dig on each hex with wafers, and the hex.
    digs: list[tuple[int, int]]
    #: The temples where it has the majority.
    temples: list[int]


def outlook(state: State, seat: int) -> Outlook:
    """The lead is over a blend of the best rival and the mean one. Scorings divide the stages."""
    board, expeditions, auction = state.board, state.expeditions, state.auction
    has_turn = seat == state.seat and state.phase in ("act", "dig")
    is_scoring = has_turn and bool(state.to_score)
    temples = _open_temples(board.values, tuple([one.guards for one in expeditions]))
    forces = [_forces(one.explorers, one.leader, temples) for one in expeditions]
    tiles_left = board.tiles.count("")
    aspects: list[Aspect] = [(_table, len(expeditions), tiles_left)]
    totals = []
    for one, expedition in enumerate(expeditions):
        has_scored = bool(state.to_score) and one not in state.to_score
        scorings = SCORING_ROUNDS - state.rounds_scored - has_scored
        later = scorings - (is_scoring and one == seat)
        rivals = forces[1 - one] if len(forces) == 2 else _most(*forces[:one], *forces[one + 1 :])
        # Zero stands for the seat itself. A rival is one of so many.
        among = 0 if one == seat else len(expeditions) - 1
        foothold = _foothold(board, expedition, temples, forces[one], rivals, among, later)
        total = expedition.score + scorings * foothold.safe
        aspects += foothold.aspects
        if auction and auction.leading == one:
            total -= auction.bid
        if one == seat:
            stage = SCORING_ROUNDS - later
            total += is_scoring * foothold.held
            if has_turn:
                aspects += _turn(state, foothold, is_scoring, later)
            elif seat == state.seat and state.phase == "place":
                aspects.append((_tile, state.tile, later))
        totals.append(total)
    own = totals.pop(seat)
    points = own - (max(totals) + sum(totals) / len(totals)) / 2
    if state.phase == "over":
        return Outlook(points)
    if auction and auction.waiting:
        owed = [one for one in auction.waiting if not (has_turn and one == seat)]
        others = (len(owed) - (seat in owed)) / len(totals)
        first = state.seat if auction.leading is None else auction.leading
        aspects.append((_auction, seat in owed, others, first == seat, auction.display, stage))
    return Outlook(points, stage, aspects)


# A bot tries many moves that leave most of the table as it was, so the parts are remembered.


@lru_cache(256)
def _open_temples(values: bytes, guards: tuple[Spaces, ...]) -> Spaces:
    guarded = set().union(*guards)
    return tuple([space for space, value in enumerate(values) if value and space not in guarded])


@lru_cache(1024)
def _forces(explorers: Spaces, leader: int, temples: Spaces) -> bytes:
    return bytes([explorers.count(at) + LEADER_FORCE * (leader == at) for at in temples])


@lru_cache(1024)
def _most(*forces: bytes) -> bytes:
    return bytes(map(max, *forces))


@lru_cache(2048)
def _foothold(
    board: Board,
    own: Expedition,
    temples: Spaces,
    forces: bytes,
    rivals: bytes,
    among: int,
    later: int,
) -> _Foothold:
    """`forces` and `rivals` are its own and its strongest rival's, on each of the `temples`."""
    crossings, values, leader = board.crossings, board.values, own.leader
    leads = {at: force - rival for at, force, rival in zip(temples, forces, rivals, strict=True)}
    # An explorer is spare unless it digs, or a temple would be lost or given up without it.
    spare = {
        at
        for at in own.explorers
        if leads.get(at, 2) > 1 and not 0 < own.explorers.count(at) <= board.wafers[at]
    }
    from_camps = _distances(crossings, own.entry_points)
    fresh = ENTER_COST if own.reserve else _FAR
    from_spare = _distances(crossings, tuple(sorted(spare)))
    from_leader = _distances(crossings, (leader,) if leader >= 0 else ())
    if leader == IN_RESERVE:
        from_leader = [distance + ENTER_COST for distance in from_camps]
    leader_is_spare = leads.get(leader, _FAR) > LEADER_FORCE

    aspects: list[Aspect] = []
    targets, digs, held = [], [], []
    for at, lead in leads.items():
        entering = from_camps[at] + fresh
        if lead > 0:
            held.append(at)
            aspects.append((_held, among, later, values[at], lead, entering))
            continue
        nearest = entering if at in spare or entering < from_spare[at] else from_spare[at]
        cost = nearest - lead * (entering if own.reserve else nearest + 1)
        if at != leader:
            by_leader = from_leader[at] + 3 * (not leader_is_spare)
            cost = min(cost, by_leader + max(0, 1 - lead - LEADER_FORCE) * nearest)
        cost = min(cost, _FAR)
        targets.append((cost, values[at]))
        aspects.append((_wanted, among, later, values[at], lead, cost, entering))
    for at in _treasure_hexes(board.wafers):
        figures = own.figures(at)
        way = min(from_camps[at] + fresh, from_spare[at], from_leader[at] + 1, _FAR)
        digs.append((DIG_COST + (0 if figures else way), at))
        aspects.append((_wafers, among, later, board.wafers[at], figures, way))
    targets.sort(key=lambda target: -target[1] / (target[0] + 1))
    best = max([values[at] for at in held], default=0)
    tiles_left = board.tiles.count("")
    force = own.reserve, len(own.explorers), len(spare), min(leader, 0)
    aspects += (
        (_best_targets, among, later, tuple(targets[:3])),
        (_figures, among, tiles_left, *force),
        (_guards, among, later, tiles_left, len(own.guards), best),
        (_camps, among, tiles_left, _room(board.tiles, own.camps)),
        (_treasures, among, later, own.treasures),
    )
    safe = scoring.treasure_points(own) + sum([values[at] for at in own.guards])
    return _Foothold(safe, sum([values[at] for at in held]), aspects, targets, digs, held)


def _turn(state: State, foothold: _Foothold, is_scoring: bool, later: int) -> list[Aspect]:
    """What the action points that are left could buy."""
    board, own, points = state.board, state.expeditions[state.seat], state.action_points
    left, taken = points, 0
    for cost, value in foothold.targets:
        if cost <= left:
            left, taken = left - cost, taken + value
    worked = state.worked
    digs = [cost for cost, at in foothold.digs if cost <= points and at not in worked]
    digs += [DIG_COST for _, at in foothold.digs if at in worked and state.may_work(at)]
    levels = best = 0
    for at in foothold.temples:
        best = max(best, board.values[at])
        if board.stock[board.values[at] + 1]:
            levels += min(own.figures(at), WORK_LIMIT) - worked.count(at)
    may_guard = points >= GUARD_COST and len(own.guards) < GUARDS
    return [
        (_action_points, is_scoring, later, points, state.phase == "dig"),
        (_within_reach, is_scoring, later, taken, best * may_guard),
        (_work, is_scoring, later, points, min(digs, default=_FAR), max(levels, 0)),
    ]


@lru_cache(256)
def _treasure_hexes(wafers: bytes) -> list[int]:
    return [space for space in SPACES if wafers[space]]


@lru_cache(1024)
def _room(tiles: tuple[str, ...], camps: Spaces) -> tuple[int, ...]:
    """For each camp, the empty spaces within two hexes that are not as near to an earlier one."""
    seen: set[int] = set()
    rooms = []
    for camp in camps:
        near = {far for beside in NEIGHBOURS[camp] for far in (beside, *NEIGHBOURS[beside])}
        rooms.append(sum(not tiles[space] for space in near - seen))
        seen |= near
    return tuple(rooms)


@cache
def _paths(space: int, costs: bytes) -> list[tuple[int, int]]:
    return [(other, costs[side]) for other, side in NEIGHBOURS[space].items() if costs[side]]


@lru_cache(2048)
def _distances(crossings: tuple[bytes, ...], starts: Spaces) -> list[int]:
    """The action points that it takes to walk to each space from the nearest start."""
    distances, queue = [_FAR] * len(SPACES), list(starts)
    for space in starts:
        distances[space] = 0
    for space in queue:
        here = distances[space]
        for other, cost in _paths(space, crossings[space]):
            if here + cost < distances[other]:
                distances[other] = here + cost
                queue.append(other)
    return distances


# The features. Most are multiplied by the scorings in which they can still pay.


def _whose(among: int, scale: float, *features: tuple[str, float]) -> Features:
    owner, share = ("rival", scale / among) if among else ("own", scale)
    return [(f"{owner} {name}", amount * share) for name, amount in features]


def _near(cost: int, reach: int) -> float:
    """From 1 at no cost down to 0 at the reach, steeply at first."""
    left = max(0, 1 - cost / reach)
    return left * left


def _table(players: int, tiles_left: int) -> Features:
    return [(f"{players} players", 1), (f"{players} players' tiles", tiles_left / 16)]


def _held(among: int, later: int, value: int, lead: int, entering: int) -> Features:
    return _whose(
        among,
        later / 4,
        ("held", value),
        ("held temples", 2),
        *((f"held by {step}+", value) for step in range(2, min(lead, 4) + 1)),
        ("held near camp", value * _near(entering, _FAR)),
    )


def _wanted(among: int, later: int, value: int, lead: int, cost: int, entering: int) -> Features:
    return _whose(
        among,
        later / 4,
        (f"behind by {min(-lead, 3)}", value / 2),
        ("wanted", value * _near(cost, _FAR)),
        ("wanted close by", value * _near(cost, 6)),
        ("wanted near camp", value * _near(entering, _FAR)),
    )


def _best_targets(among: int, later: int, targets: tuple[tuple[int, int], ...]) -> Features:
    prizes = [value * _near(cost, _FAR) for cost, value in targets]
    return [
        *_whose(among, later / 4, *((f"target {n}", prize) for n, prize in enumerate(prizes))),
        *_whose(among, bool(later) / 2, *((f"next target {n}", p) for n, p in enumerate(prizes))),
    ]


def _wafers(among: int, later: int, wafers: int, figures: int, way: int) -> Features:
    return _whose(
        among,
        later / 2,
        ("wafers", wafers * (1 if figures else _near(way, _FAR))),
        ("wafer hexes", 1 if figures else _near(way, 7)),
        ("diggers", min(figures, wafers, WORK_LIMIT)),
        ("second digger", (figures == 1 and wafers > 1) * _near(way, 7)),
    )


def _figures(
    among: int, tiles_left: int, reserve: int, explorers: int, spare: int, leader: int
) -> Features:
    features = (
        ("reserve", reserve / 4),
        ("last of the reserve", min(reserve, 4) / 2),
        ("explorers", explorers / 2),
        ("spare explorers", spare),
        ("leader in reserve", leader == IN_RESERVE),
        ("leader", leader >= IN_RESERVE),
    )
    early = [(f"early {name}", amount) for name, amount in features]
    return [*_whose(among, 1, *features), *_whose(among, tiles_left / 16, *early)]


def _guards(among: int, later: int, tiles_left: int, used: int, best: int) -> Features:
    left = GUARDS - used
    return _whose(
        among,
        1,
        *at_least("guards left", left * bool(later), GUARDS),
        ("guards for later", left * later),
        ("early guards", left * tiles_left / 16),
        ("worth guarding", bool(left) * later * max(0, best - 4) / 2),
    )


def _camps(among: int, tiles_left: int, rooms: tuple[int, ...]) -> Features:
    return _whose(
        among,
        1,
        *at_least("camps", len(rooms), 2),
        *((f"early camp {number}", tiles_left / 8) for number in range(len(rooms))),
        ("room round camps", sum(rooms) / 2),
    )


def _treasures(among: int, later: int, held: bytes) -> Features:
    return _whose(among, later / 2, ("singles", held.count(1)), ("pairs", held.count(2)))


def _in_turn(is_scoring: bool, later: int, *features: tuple[str, float]) -> Features:
    for name, amount in features:
        yield f"{name} now", amount * is_scoring
        yield f"{name} for later", amount * later / 4


def _action_points(is_scoring: bool, later: int, points: int, is_digging: bool) -> Features:
    yield from at_least("action points", points, 5)
    yield from _in_turn(is_scoring, later, ("action points", points / 2), ("wafer", is_digging))


def _within_reach(is_scoring: bool, later: int, taken: int, to_guard: int) -> Features:
    return _in_turn(is_scoring, later, ("takings", taken / 2), ("guard", max(0, to_guard - 4)))


def _work(is_scoring: bool, later: int, points: int, dig: int, levels: int) -> Features:
    return _in_turn(
        is_scoring,
        later,
        ("dig", dig <= points),
        ("points after a dig", max(0, points - dig) / 4),
        ("levels", min(levels, points // UNCOVER_COST)),
    )


def _tile(name: str, later: int) -> Features:
    terrain, value, _ = TILES[name]
    return [("to lay", 1), ("to lay early", later), (f"to lay {terrain}", (1 + value) * later / 4)]


def _auction(
    is_owed: bool, others: float, is_first: bool, display: tuple[str, ...], stage: int
) -> Features:
    yield from (("turn owed", 2 * is_owed), ("rivals' turns owed", 2 * others))
    if is_owed and others:
        who, later = "own" if is_first else "rival", SCORING_ROUNDS - stage
        values = [TILES[name].value for name in display] or [0]
        yield f"{who} choice", 1
        yield f"{who} choice matters", (max(values) - min(values)) * later / 4
