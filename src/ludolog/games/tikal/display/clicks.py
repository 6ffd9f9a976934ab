"""Walks to any hex in reach, and why a click on the drawing picks no move."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from ludolog.games.tikal import moves
from ludolog.games.tikal.components import ENTER_COST, PRICES, SWAP_COST, TRANSFER_COST
from ludolog.games.tikal.display import labels, svg_preview
from ludolog.games.tikal.display.spots import cell_spot
from ludolog.games.tikal.grid import CELLS, NEIGHBOURS, SPACE_AT, written
from ludolog.games.tikal.moves import Enter, Figure, Transfer, Walk
from ludolog.games.tikal.rules import play
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.state import State
from ludolog.games.tikal.views import TikalView, view_of
from ludolog.rules import Cell, Move, Shortcut

Steps = tuple[Enter | Transfer | Walk, ...]

_WORK = {"uncover": moves.Uncover, "dig": moves.Dig, "camp": moves.Camp, "guard": moves.Guard}
_NEEDS = {
    "uncover": "You have no figure free on an unguarded temple whose next level is in stock.",
    "dig": "You have no figure free on a hex that still has treasure.",
    "camp": "You need a camp left to build, and jungle or an emptied treasure hex that has none.",
    "guard": "You need a guard left to set, and the majority on an unguarded temple.",
    "swap": "A swap trades one of your single treasures for a rival's single one of another kind.",
}


def walks(view: TikalView, seat: int, names: Sequence[str]) -> list[Shortcut]:
    """Each figure's best way to every hex in reach, cheapest first and the leader's last."""
    found = [
        (cost, figure, steps, (spot, cell_spot("hex", end)))
        for spot, (figure, start) in _figures(view, seat).items()
        for end, (cost, steps) in _routes(view, seat, figure, start).items()
        if cost <= view.action_points
    ]
    return [
        Shortcut(
            steps,
            labels.journey(view, seat, steps, cost, names),
            spots,
            badge=f"{cost} AP",
            preview=svg_preview.journey(view, seat, steps),
        )
        for cost, _, steps, spots in sorted(found, key=lambda walk: walk[:2])
    ]


def _figures(view: TikalView, seat: int) -> dict[str, tuple[Figure, Cell | None]]:
    """By spot, each figure that may move now, and its hex. The reserve has none."""
    if view.phase != "act":
        return {}
    own, found = view.expeditions[seat], dict[str, tuple[Figure, Cell | None]]()
    if own.reserve:
        found["reserve-explorer"] = "explorer", None
    if own.leader == "reserve":
        found["reserve-leader"] = "leader", None
    for place in view.hexes:
        if place.explorers[seat]:
            found[cell_spot("explorer", place.at)] = "explorer", place.at
        if seat in place.leaders:
            found[cell_spot("leader", place.at)] = "leader", place.at
    return found


def _routes(
    view: TikalView, seat: int, figure: Figure, start: Cell | None
) -> dict[Cell, tuple[int, Steps]]:
    """The cost and the steps of the cheapest way to each other hex, by Dijkstra's method."""
    hexes = {place.at: place for place in view.hexes}
    camps = [at for at, place in hexes.items() if place.terrain == "base" or place.camp == seat]

    def ways_out(at: Cell | None) -> Iterator[tuple[int, Cell, Enter | Transfer | Walk]]:
        if at is None:
            yield from ((ENTER_COST, camp, Enter(figure, camp)) for camp in camps)
            return
        if at in camps:
            yield from ((TRANSFER_COST, camp, Transfer(figure, at, camp)) for camp in camps)
        for space, side in NEIGHBOURS[SPACE_AT[at]].items():
            if cost := hexes[at].crossings[side]:
                yield cost, CELLS[space], Walk(figure, at, CELLS[space])

    order, reached = count(), dict[Cell | None, tuple[int, Steps]]()
    queue: list[tuple[int, int, Cell | None, Steps]] = [(0, next(order), start, ())]
    while queue:
        spent, _, at, steps = heappop(queue)
        if at not in reached:
            reached[at] = spent, steps
            for cost, end, step in ways_out(at):
                heappush(queue, (spent + cost, next(order), end, (*steps, step)))
    return {at: route for at, route in reached.items() if at and at != start}


def why_not(state: State, seat: int, spots: Sequence[str]) -> str | None:
    view = view_of(state)
    cells, figures = {cell_spot("hex", cell): cell for cell in CELLS}, _figures(view, seat)
    at = next((cells[spot] for spot in spots if spot in cells), None)
    work = next((spot for spot in spots if spot in _WORK), None)
    if view.phase == "place" and at:
        turns = [n for n in range(6) if f"rotation-{n}" in spots]
        refusal = play.why_illegal(state, moves.Lay(at, turns[0] if turns else 0))
        if refusal and refusal.code == "no-link":
            return f"No stone would link the tile at {written(at)} to an explored hex."
        return refusal.message if refusal else None
    if view.phase != "act":
        return f"Not now: {play.EXPECTED[view.phase]}."
    if work:
        return _refusal(state, _WORK[work](at)) if at else _no_work(view, work)
    if figure := next((figures[spot] for spot in spots[::-1] if spot in figures), None):
        return _no_walk(view, seat, *figure, at)
    if any(spot.startswith("treasure-") for spot in spots):
        too_dear = view.action_points < SWAP_COST
        return _too_dear(view, "A swap", SWAP_COST) if too_dear else _NEEDS["swap"]
    return f"None of your figures can get to {written(at)} now." if at else None


def _refusal(state: State, move: Move) -> str | None:
    refusal = play.why_illegal(state, move)
    return refusal.message if refusal else None


def _no_work(view: TikalView, work: str) -> str:
    if PRICES[work] > view.action_points:
        return _too_dear(view, "That", PRICES[work])
    return _NEEDS[work]


def _no_walk(
    view: TikalView, seat: int, figure: Figure, start: Cell | None, end: Cell | None
) -> str:
    routes = _routes(view, seat, figure, start)
    if end in routes:
        return _too_dear(view, f"The way to {written(end)}", routes[end][0])
    if end not in (None, start):
        return f"No path leads this {figure} to {written(end)}."
    if not routes:
        return f"No path leads this {figure} away."
    cheapest = min(cost for cost, _ in routes.values())
    return _too_dear(view, f"This {figure}'s cheapest move", cheapest)


def _too_dear(view: TikalView, what: str, cost: int) -> str:
    return f"{what} costs {counted(cost, 'action point')}, and you have {view.action_points}."
