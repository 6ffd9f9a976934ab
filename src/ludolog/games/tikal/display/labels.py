"""Moves, draws, components and the score sheet in the players' words."""

from collections.abc import Sequence

from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.components import (
    AUCTION_STARTING_SCORE,
    EXPLORERS,
    LEADER_FORCE,
    LEVELS,
    PRICES,
    SET_POINTS,
    STACK,
    TILES,
    TRANSFER_COST,
    TREASURE_KINDS,
    WAFERS_OF_A_KIND,
)
from ludolog.games.tikal.display import words
from ludolog.games.tikal.display.outcomes import (
    could_transfer,
    crossing_cost,
    hex_at,
    holder_after,
    new_paths,
    swap_gain,
)
from ludolog.games.tikal.display.words import TREASURES, place_words
from ludolog.games.tikal.grid import written
from ludolog.games.tikal.moves import (
    Bid,
    Camp,
    Choose,
    Dig,
    End,
    Enter,
    Guard,
    Lay,
    Pass,
    Swap,
    Transfer,
    Uncover,
    Walk,
)
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, HexView, TikalView, TileView
from ludolog.rules import Component, Move, ScoreColumn

_FIGURES = {"explorer": "an explorer", "leader": "the leader"}


def label(view: TikalView, seat: int, move: Move, names: Sequence[str]) -> str | None:
    match move:
        case Lay() if view.tile:
            return _lay(view, view.tile, move)
        case Enter(figure, at):
            deed = f"Bring {_FIGURES[figure]} into {place_words(hex_at(view, at))}"
            return _action(view, deed, PRICES["enter"])
        case Transfer(figure, source, target):
            start, end = place_words(hex_at(view, source)), place_words(hex_at(view, target))
            return _action(
                view, f"Transfer {_FIGURES[figure]} from {start} to {end}", PRICES["transfer"]
            )
        case Walk():
            return _walk(view, seat, move, names)
        case Uncover(at):
            return _uncover(view, seat, hex_at(view, at), names)
        case Dig(at):
            left = hex_at(view, at).wafers
            which = "the last treasure" if left == 1 else f"1 of the {left} treasures"
            return _action(view, f"Dig up {which} at {written(at)}", PRICES["dig"])
        case Swap():
            return _swap(view, seat, move, names)
        case Camp(at):
            return _action(view, f"Build a camp on {place_words(hex_at(view, at))}", PRICES["camp"])
        case Guard(at):
            return _guard(view, seat, hex_at(view, at))
        case End():
            return _end(view, seat)
        case Bid() | Pass() if view.auction:
            return _speak(view.auction, move, names)
        case Choose(name):
            follows = ": a scoring round begins" if TILES[name].terrain == "volcano" else ""
            return f"Choose the {words.tile_words(name)}{follows}"
    return None


def _action(
    view: TikalView, deed: str, cost: int, gains: Sequence[str] = (), warning: str = ""
) -> str:
    price = counted(cost, "action point")
    if cost == view.action_points:
        price += ", which ends the turn"
    return f"{deed}: {'; '.join([price, *gains])}" + (f". Warning: {warning}" if warning else "")


def _lay(view: TikalView, tile: TileView, move: Lay) -> str:
    deed = f"Lay the {words.terrain_words(tile.name)} at {written(move.at)}"
    if tile.terrain == "volcano":
        return deed
    deed += f", with {words.stone_words(STONES[tile.name][move.rotation])}"
    paths = [
        f"{cost} to {place_words(other)}"
        for other, cost in new_paths(view, tile, move).values()
        if cost
    ]
    if not paths:
        return f"{deed}. Warning: no path leads to it"
    return f"{deed}: {'a path' if len(paths) == 1 else 'paths'} of {words.joined(paths)}"


def journey(
    view: TikalView,
    seat: int,
    steps: Sequence[Enter | Transfer | Walk],
    cost: int,
    names: Sequence[str],
) -> str:
    """A figure's steps from its hex, or from the reserve, as one move."""
    first, last = steps[0], steps[-1]
    if len(steps) == 1 or isinstance(last, Enter):
        return label(view, seat, first, names) or str(first)
    start = None if isinstance(first, Enter) else hex_at(view, first.source)
    end, who = hex_at(view, last.target), _FIGURES[first.figure]
    deed = f"Move {who} from {place_words(start)}" if start else f"Bring {who} in and move it"
    gains = _majorities(seat, first.figure, start, end, names)
    return _action(view, f"{deed} to {place_words(end)}", cost, gains)


def _majorities(
    seat: int, figure: str, start: HexView | None, end: HexView, names: Sequence[str]
) -> list[str]:
    force = LEADER_FORCE if figure == "leader" else 1
    return [
        words.majority_words(place, place.holder, holder, names)
        for place, change in ((end, force), (start, -force))
        if place and (holder := holder_after(place, seat, change)) != place.holder
    ]


def _walk(view: TikalView, seat: int, move: Walk, names: Sequence[str]) -> str:
    start, end = hex_at(view, move.source), hex_at(view, move.target)
    cost = crossing_cost(start, end)
    is_dearer = cost > TRANSFER_COST and could_transfer(view, seat, move)
    return _action(
        view,
        f"Move {_FIGURES[move.figure]} from {place_words(start)} to {place_words(end)}",
        cost,
        _majorities(seat, move.figure, start, end, names),
        f"a transfer gets there for {TRANSFER_COST}" if is_dearer else "",
    )


def _uncover(view: TikalView, seat: int, place: HexView, names: Sequence[str]) -> str:
    rival = None if place.holder == seat else place.holder
    return _action(
        view,
        f"Uncover the temple at {written(place.at)}, from {place.value} to {place.value + 1}",
        PRICES["uncover"],
        warning="" if rival is None else f"{names[rival]} has the majority there",
    )


def _swap(view: TikalView, seat: int, move: Swap, names: Sequence[str]) -> str:
    sides = (seat, move.take), (move.opponent, move.give)
    return _action(
        view,
        f"Swap a {TREASURES[move.give]} for {names[move.opponent]}'s {TREASURES[move.take]}",
        PRICES["swap"],
        [
            f"{names[owner]}'s treasures are worth {gain} more"
            for owner, kind in sides
            if (gain := swap_gain(view.expeditions[owner], kind))
        ],
    )


def _guard(view: TikalView, seat: int, place: HexView) -> str:
    explorers = place.explorers[seat]
    guard = "explorer" if explorers else "leader"
    others = words.figure_words(max(explorers - 1, 0), explorers > 0 and seat in place.leaders)
    return _action(
        view,
        f"Set {_FIGURES[guard]} to guard the temple at {written(place.at)}",
        PRICES["guard"],
        [f"it scores {place.value} in every scoring round"],
        f"this sends {others} out of the game" if others else "",
    )


def _end(view: TikalView, seat: int) -> str:
    deed = f"End the turn, with {counted(view.action_points, 'action point')} unspent"
    warning = ". Warning: unspent action points are lost"
    if not view.to_score:
        return deed + warning
    own = view.expeditions[seat]
    points = counted(own.temple_points + own.treasure_points, "point")
    return (
        f"{deed}, and score {points}: "
        f"{own.temple_points} for temples and {own.treasure_points} for treasures{warning}"
    )


def _speak(auction: AuctionView, move: Bid | Pass, names: Sequence[str]) -> str:
    """A bid or a pass. The auction ends once nobody is left who could raise the high bid."""
    others = len(auction.bidders) - 1
    if isinstance(move, Bid):
        paid = "paid only if it wins" if others else "which wins the auction"
        return f"Bid {counted(move.amount, 'point')}, {paid}"
    if auction.high_bidder is not None and others == 1:
        price = counted(auction.bid, "point")
        return f"Pass: {names[auction.high_bidder]} wins the auction for {price}"
    if auction.opener is not None and not others:
        return f"Pass: {names[auction.opener]} wins the auction for nothing"
    return "Pass, and drop out of this auction"


def label_draw(view: TikalView, names: Sequence[str]) -> str | None:
    if view.seat is None:
        return None
    if view.phase == "dig":
        return f"The treasure that {names[view.seat]} digs up"
    letter = view.tiles_left[0][0]
    if view.auction:
        number = len(view.auction.display) + 1
        return f"Tile {number} of {len(names)} for the auction, letter {letter}"
    return f"{names[view.seat]}'s tile, letter {letter}"


def components() -> dict[str, dict[str, Component]]:
    return {
        "tile": {name: tile(name) for name in TILES},
        "treasure": {str(kind): treasure(kind) for kind in TREASURE_KINDS},
        "level": {
            str(value): Component(
                name=f"Temple level {value}", figures={"value": value, "copies": copies}
            )
            for value, copies in LEVELS.items()
        },
        "figure": {
            "explorer": Component(name="Explorer", figures={"force": 1, "copies": EXPLORERS}),
            "leader": Component(name="Leader", figures={"force": LEADER_FORCE, "copies": 1}),
        },
    }


def tile(name: str) -> Component:
    terrain, value, _ = TILES[name]
    stones, title = STONES[name][0], words.tile_words(name)
    return Component(
        name=title[0].upper() + title[1:],
        text=f"stones clockwise {', '.join(map(str, stones))}" if any(stones) else "",
        figures={
            "terrain": terrain,
            "value": value,
            "stones": list(stones),
            "letter": name[0] if name in STACK else None,
        },
    )


def treasure(kind: int) -> Component:
    return Component(
        name=f"Treasure {kind}",
        text=TREASURES[kind],
        figures={"copies": WAFERS_OF_A_KIND, "set_points": list(SET_POINTS[1:])},
    )


def score_sheet(view: TikalView, names: Sequence[str]) -> list[ScoreColumn]:
    columns = []
    for seat, own in enumerate(view.expeditions):
        points = {"Temples": own.scored_temples, "Treasures": own.scored_treasures}
        if view.auction:
            points = {"Start": AUCTION_STARTING_SCORE, "Winning bids": -own.bids_paid, **points}
        columns.append(ScoreColumn(seat=seat, name=names[seat], points=points))
    return columns
