"""How any two views of a game differ, as a player would say it. Either may be the earlier one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ludolog.games.tikal.components import TILES
from ludolog.games.tikal.display import words
from ludolog.games.tikal.display.words import TREASURES, joined, place_words
from ludolog.games.tikal.grid import written
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, ExpeditionView, HexView, TikalView
from ludolog.rules import Cell

_LEADER_PLACES = {"reserve": "the reserve", "guard": "its guard post", "removed": "the box"}


def describe(before: TikalView, after: TikalView, names: Sequence[str]) -> list[str]:
    # Two players may share a name.
    who = [
        name if names.count(name) == 1 else f"{name} (player {n + 1})"
        for n, name in enumerate(names)
    ]
    old = {place.at: place for place in before.hexes}
    new = {place.at: place for place in after.hexes}
    places = {at: place_words(place) for at, place in (old | new).items()}
    sentences = [*_auction(before, after, who), *_loose_tiles(before, after, who)]
    for at in sorted(places):
        sentences += _hex(old.get(at), new.get(at), who)
    for seat, name in enumerate(who):
        sentences += _leader(before, after, seat, name, places)
        sentences += _explorers(before, after, seat, name, places)
    for at in sorted(new):
        was, now = old[at].holder if at in old else None, new[at].holder
        if was != now and new[at].guard is None and new[at].terrain == "temple":
            sentences.append(words.majority_words(new[at], was, now, who))
    for name, had, has in zip(who, before.expeditions, after.expeditions, strict=True):
        sentences += _treasures(name, had, has)
        sentences += _points(name, had, has)
    sentences += _scoring(before, after, who)
    if words.headline(before, who) != (headline := words.headline(after, who)):
        is_dealing = after.phase in ("draw", "dig")
        headline = headline[0].lower() + headline[1:] if is_dealing else headline
        sentences.append(headline if after.seat is None else f"Now: {headline}")
    return [f"{sentence}." for sentence in sentences]


def _auction(before: TikalView, after: TikalView, names: Sequence[str]) -> Iterator[str]:
    was, now = before.auction, after.auction
    if not (was and now):
        return
    is_same_auction = (before.tiles_left, was.waiting) == (after.tiles_left, now.waiting)
    if not (is_same_auction and was.bidders):
        if now.high_bidder is not None:
            yield words.bidding_words(now, names)
        return
    if now.bidders:
        yield from _bidding(was, now, names)
    elif (winner := after.seat if after.tile is None else after.tile_holder) is not None:
        price = after.expeditions[winner].bids_paid - before.expeditions[winner].bids_paid
        paid = counted(price, "point") if price else "nothing"
        yield f"{names[winner]} wins the auction for {paid}"


def _bidding(was: AuctionView, now: AuctionView, names: Sequence[str]) -> Iterator[str]:
    for seat, name in enumerate(names):
        if (seat in was.bidders) != (seat in now.bidders):
            yield f"{name} passes" if seat in was.bidders else f"{name} is still in the auction"
    if (was.bid, was.high_bidder) != (now.bid, now.high_bidder):
        yield words.bidding_words(now, names)


def _loose_tiles(before: TikalView, after: TikalView, names: Sequence[str]) -> Iterator[str]:
    if after.tile and after.tile_holder is not None and after.tile != before.tile:
        verb = "chooses" if after.auction else "draws"
        yield f"{names[after.tile_holder]} {verb} the {words.tile_words(after.tile.name)}"
    if before.auction and after.auction:
        shown = [tile for tile in after.auction.display if tile not in before.auction.display]
        if shown:
            tiles = joined([f"the {words.tile_words(tile.name)}" for tile in shown])
            yield f"Up for auction: {tiles}"


def _hex(was: HexView | None, now: HexView | None, names: Sequence[str]) -> Iterator[str]:
    if now is None:
        assert was is not None
        yield f"The {words.tile_words(was.tile)} no longer lies at {written(was.at)}"
        return
    at = written(now.at)
    if was is not None and was.tile == now.tile and was.rotation != now.rotation:
        yield f"The tile at {at} is turned to have {words.stone_words(now.stones)}"
    if was is None or was.tile != now.tile:
        instead = f", in place of the {words.tile_words(was.tile)}" if was else ""
        yield f"The {words.tile_words(now.tile)} is laid at {at}{instead}"
    # A temple's value or a site's treasures, as they were or as the tile was laid.
    number = was.value or was.wafers if was and was.tile == now.tile else TILES[now.tile].value
    if now.terrain == "temple" and now.value != number:
        yield f"The temple at {at} goes from {number} to {now.value}"
    if now.terrain == "treasure" and now.wafers != number:
        yield f"The site at {at} has {counted(now.wafers, 'treasure')} left"
    for piece, verb, had, has in (
        ("camp", "builds", was.camp if was else None, now.camp),
        ("guard", "sets", was.guard if was else None, now.guard),
    ):
        if had != has and had is not None:
            yield f"{names[had]} no longer has a {piece} at {at}"
        if had != has and has is not None:
            yield f"{names[has]} {verb} a {piece} at {at}"


def _leader(
    before: TikalView, after: TikalView, seat: int, name: str, places: dict[Cell, str]
) -> Iterator[str]:
    def place_in(view: TikalView) -> str:
        on_board = (places[place.at] for place in view.hexes if seat in place.leaders)
        return _LEADER_PLACES.get(view.expeditions[seat].leader) or next(on_board)

    if (was := place_in(before)) == (now := place_in(after)):
        return
    if after.expeditions[seat].leader == "removed":
        yield f"{name}'s leader leaves the game"
    elif after.expeditions[seat].leader == "guard":
        yield f"{name}'s leader stands guard"
    else:
        yield f"{name}'s leader goes from {was} to {now}"


def _explorers(
    before: TikalView, after: TikalView, seat: int, name: str, places: dict[Cell, str]
) -> Iterator[str]:
    def guarded(view: TikalView) -> set[Cell]:
        return {place.at for place in view.hexes if place.guard == seat}

    # The sentences about a guard and the explorers given up already tell of its hex.
    told = guarded(before) ^ guarded(after)

    def by_place(view: TikalView) -> Counter[str]:
        on_board = {
            places[place.at]: place.explorers[seat]
            for place in view.hexes
            if place.at not in told or place.guard == seat
        }
        return Counter({**on_board, "the reserve": view.expeditions[seat].reserve})

    was, now = by_place(before), by_place(after)
    left, came = was - now, now - was
    if came and left.total() == came.total():
        yield f"{name} moves {_journeys(left, came)}"
    elif left or came:
        counts = [f"{now[place] or 'none'} in {place}" for place in (*came, *left)]
        yield f"Of {name}'s explorers, there are now {joined(counts)}"
    lost = after.expeditions[seat].removed - before.expeditions[seat].removed
    if lost:
        verb = "gives up" if lost > 0 else "gets back"
        yield f"{name} {verb} {counted(abs(lost), 'explorer')}"


def _journeys(left: Counter[str], came: Counter[str]) -> str:
    def listed(places: Counter[str]) -> str:
        return joined(
            [f"{place} ({n})" if len(places) > 1 else place for place, n in places.items()]
        )

    return f"{counted(came.total(), 'explorer')} from {listed(left)} to {listed(came)}"


def _treasures(name: str, had: ExpeditionView, has: ExpeditionView) -> Iterator[str]:
    was, now = Counter(had.treasures), Counter(has.treasures)
    deeds = [
        f"{verb} {joined(counted(n, TREASURES[kind]) for kind, n in kinds.items())}"
        for verb, kinds in (("gives up", was - now), ("gets", now - was))
        if kinds
    ]
    if deeds:
        yield f"{name} {', and '.join(deeds)}"


def _points(name: str, had: ExpeditionView, has: ExpeditionView) -> Iterator[str]:
    parts = {
        "temples": has.scored_temples - had.scored_temples,
        "treasures": has.scored_treasures - had.scored_treasures,
        "winning bids": had.bids_paid - has.bids_paid,
    }
    if causes := [f"{change:+} for {cause}" for cause, change in parts.items() if change]:
        yield f"{name} goes from {had.score} to {counted(has.score, 'point')}: {joined(causes)}"
    was, now = (own.temple_points + own.treasure_points for own in (had, has))
    if was != now:
        yield f"{name} would score {now}, {'up' if now > was else 'down'} from {was}"


def _scoring(before: TikalView, after: TikalView, names: Sequence[str]) -> Iterator[str]:
    if after.rounds_scored > before.rounds_scored:
        yield f"Scoring round {after.rounds_scored} is over"
    elif (before.rounds_scored, bool(before.to_score)) > (
        after.rounds_scored,
        bool(after.to_score),
    ):
        yield f"Scoring round {after.rounds_scored + 1} is not over yet"
    if after.to_score and after.to_score != before.to_score:
        yield words.scoring_words(after, names)
