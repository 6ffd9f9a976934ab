"""Phrases that the drawings, the labels and the diff share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ludolog.games.tikal.components import SCORING_ROUNDS, TILES
from ludolog.games.tikal.grid import written
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, ExpeditionView, HexView, TikalView

#: What we picture on each kind of treasure.
TREASURES = ("mask", "jar", "sun", "dagger", "shell", "ring", "crown", "cup")
_SIDES = ("north", "north-east", "south-east", "south", "south-west", "north-west")


def shortened(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"


def joined(things: Iterable[object]) -> str:
    *most, last = [*map(str, things)] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def listed(seats: Iterable[int], names: Sequence[str]) -> str:
    return joined(names[seat] for seat in seats)


def terrain_words(name: str) -> str:
    """What a tile shows."""
    terrain, value, _ = TILES[name]
    if terrain == "temple":
        return f"temple of value {value}"
    if terrain == "treasure":
        return f"site with {counted(value, 'treasure')}"
    return {"base": "base camp", "jungle": "jungle tile"}.get(terrain, terrain)


def tile_words(name: str) -> str:
    return f"{terrain_words(name)} ({name})"


def stone_words(stones: Sequence[int]) -> str:
    """Such as "2 stones north and 1 south-east", the largest number first."""
    (most, side), *others = sorted(
        ((count, side) for count, side in zip(stones, _SIDES, strict=True) if count),
        key=lambda pair: -pair[0],
    )
    return joined([f"{counted(most, 'stone')} {side}", *(f"{n} {side}" for n, side in others)])


def place_words(place: HexView) -> str:
    """A hex as one would point it out: "the temple at 0,3"."""
    if place.terrain == "base":
        return "the base camp"
    kind = "treasure site" if place.terrain == "treasure" else place.terrain
    return f"the {kind if place.camp is None else 'camp'} at {written(place.at)}"


def hex_words(place: HexView) -> str:
    """What a hex shows now."""
    if place.terrain == "temple":
        return f"temple of value {place.value}"
    if place.terrain == "treasure":
        return f"site with {counted(place.wafers, 'treasure')}" if place.wafers else "emptied site"
    return terrain_words(place.tile)


def figure_words(explorers: int, leader: bool) -> str:
    return joined([counted(explorers, "explorer")] * (explorers > 0) + ["the leader"] * leader)


def majority_words(place: HexView, was: int | None, now: int | None, names: Sequence[str]) -> str:
    """How a temple changes hands."""
    if now is not None:
        return f"{names[now]} takes the majority at {written(place.at)}"
    assert was is not None
    return f"{names[was]} loses the majority at {written(place.at)}"


def treasure_words(own: ExpeditionView) -> str:
    held = Counter(own.treasures).items()
    return " ".join(f"{kind}×{count}" if count > 1 else str(kind) for kind, count in held)


def holdings(own: ExpeditionView) -> str:
    reserve = figure_words(own.reserve, own.leader == "reserve") or "nobody"
    return (
        f"{counted(own.score, 'point')}; would score {own.temple_points} for temples and "
        f"{own.treasure_points} for treasures; {reserve} in reserve; "
        f"{counted(own.camps_left, 'camp')} and {counted(own.guards_left, 'guard')} left"
    )


def headline(view: TikalView, names: Sequence[str]) -> str:
    """What happens next."""
    if view.seat is None:
        best = max(one.score for one in view.expeditions)
        winners = [seat for seat, one in enumerate(view.expeditions) if one.score == best]
        verb = "wins" if len(winners) == 1 else "share the win"
        return f"{listed(winners, names)} {verb} with {counted(best, 'point')}"
    name = names[view.seat]
    match view.phase:
        case "draw":
            whose = "for the auction" if view.auction else f"for {name}"
            return f"The dealer turns up a tile of letter {view.tiles_left[0][0]} {whose}"
        case "dig":
            return f"The dealer turns up the treasure that {name} dug"
        case "bid":
            return f"{name} bids or passes"
        case "choose":
            return f"{name} chooses a tile"
        case "place" if view.tile:
            return f"{name} lays the {tile_words(view.tile.name)}"
    points = counted(view.action_points, "action point")
    return f"{name} has {points}" + (", then scores" if view.to_score else "")


def progress(view: TikalView) -> str:
    stack = f"{counted(len(view.tiles_left), 'tile')} in the stack"
    if view.tiles_left:
        stack += f", next letter {view.tiles_left[0][0]}"
    return f"{stack}; {view.rounds_scored} of {SCORING_ROUNDS} scoring rounds done"


def scoring_words(view: TikalView, names: Sequence[str]) -> str:
    kind = "Volcano" if view.tile else "Final"
    return f"{kind} scoring, still to score: {listed(view.to_score, names)}"


def bidding_words(auction: AuctionView, names: Sequence[str]) -> str:
    if auction.high_bidder is not None:
        return f"{names[auction.high_bidder]} leads with a bid of {auction.bid}"
    if auction.opener is not None:
        return f"No bid yet: if all pass, {names[auction.opener]} wins for nothing"
    return ""
