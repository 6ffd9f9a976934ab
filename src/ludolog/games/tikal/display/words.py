"""Phrases that the drawings share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ludolog.games.tikal.components import SCORING_ROUNDS
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, ExpeditionView, HexView, TikalView, TileView


def shortened(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"


def listed(seats: Iterable[int], names: Sequence[str]) -> str:
    return ", ".join(names[seat] for seat in seats)


def tile_words(tile: TileView) -> str:
    value = f" {tile.value}" if tile.value else ""
    return f"{tile.name} ({tile.terrain}{value})"


def hex_words(place: HexView) -> str:
    if place.terrain == "temple":
        return f"temple {place.value}"
    if place.wafers:
        return f"treasure with {counted(place.wafers, 'wafer')}"
    return {"base": "base camp", "treasure": "emptied treasure"}.get(place.terrain, place.terrain)


def figure_words(place: HexView, seat: int) -> str:
    explorers = place.explorers[seat]
    parts = [counted(explorers, "explorer")] if explorers else []
    return " and ".join([*parts, "the leader"] if seat in place.leaders else parts)


def treasure_words(own: ExpeditionView) -> str:
    held = Counter(own.treasures).items()
    return " ".join(f"{kind}×{count}" if count > 1 else str(kind) for kind, count in held)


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
            whose = "for the display" if view.auction else f"for {name}"
            return f"The dealer turns up a tile of letter {view.tiles_left[0][0]} {whose}"
        case "dig":
            return f"The dealer turns up the wafer that {name} dug"
        case "bid":
            return f"{name} bids or passes"
        case "choose":
            return f"{name} chooses a tile"
        case "place" if view.tile:
            return f"{name} lays {tile_words(view.tile)}"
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
