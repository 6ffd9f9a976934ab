"""What is printed on each piece, for players and for other programs."""

from collections.abc import Iterator
from functools import cache

from ludolog.games.arnak import components as parts
from ludolog.games.arnak.components import CARDS, LOST_TEMPLE, REWARDS, START, TILES, TRACKS, Side
from ludolog.games.arnak.display import words
from ludolog.games.arnak.display.words import capital, counted, in_prose, price, text
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules import rival, scoring
from ludolog.games.arnak.rules.amounts import counts
from ludolog.games.arnak.rules.effects import Effect
from ludolog.rules import Component

#: The kind of piece that a pile holds, by the first word of the pile's name.
_PILE_KINDS = {
    **dict.fromkeys(("deck", "items", "artifacts"), "card"),
    **dict.fromkeys(("bonus", "temple"), "bonus_tile"),
    **dict.fromkeys(("assistants", "rescue"), "assistant"),
    **dict.fromkeys(("red", "rival"), "rival_tile"),
    "arrows": "rival_arrow",
    "camps": "site",
    "sites": "site_tile",
    "idols": "idol",
    "guardians": "guardian",
}

_RIVAL_DOES = {
    "discover": "discovers a site, and takes its idols",
    "research": "moves its magnifier up, and removes an assistant from the supply",
    "overcome": "takes a guardian from one of its sites, or else researches",
    "item": "takes the item worth the fewest points, or the most if the tile is red",
    "artifact": "takes the artifact worth the fewest points, or the most if the tile is red",
}


def kind_in(pile: str) -> str:
    return _PILE_KINDS[pile.partition("-")[0]]


def components(side: Side) -> dict[str, dict[str, Component]]:
    return {
        "card": {name: _card(name) for name in CARDS},
        "site": {name: _site(name) for name in parts.SITES},
        "space": {name: _space(side, name) for name in parts.SPACES},
        "site_tile": {
            name: _piece(f"site tile {name}", text(effect), level=level)
            for level, tiles in parts.TILES_BY_LEVEL.items()
            for name, effect in tiles.items()
        },
        "idol": _reward_tiles("idol", parts.IDOLS, points=scoring.IDOL_POINTS),
        "slot_option": {
            name: _piece(f"{name} option", text(fx.Trade(cost, does) if cost else does))
            for name, (cost, does) in parts.SLOT_OPTIONS.items()
        },
        "guardian": {name: _guardian(name) for name in parts.GUARDIANS},
        "assistant": {name: _assistant(name) for name in parts.ASSISTANTS},
        "research_space": {name: _step(side, name) for name in (START, *TRACKS[side].steps)},
        "bonus_tile": _reward_tiles("bonus tile", parts.BONUS_TILES),
        "temple_tile": {name: _temple_tile(side, name) for name in parts.TEMPLE_POINTS},
        "token": {
            "magnifier": _piece("magnifier", "climbs the research track to the Lost Temple"),
            "notebook": _piece("notebook", "climbs the research track behind the magnifier"),
            "fear-tile": _piece(
                "fear tile", "taken when no Fear card is left", points=scoring.FEAR_TILE_POINTS
            ),
        },
        "rival_tile": {name: _rival_tile(name) for name in rival.ARROWS},
        "rival_arrow": {
            arrow: _piece(f"{arrow} arrow", f"among equal choices the rival takes the {arrow}most")
            for arrow in ("left", "right")
        },
    }


_components_once = cache(components)


def piece(side: Side, pile: str, name: str) -> Component:
    return _components_once(side)[kind_in(pile)][name]


def _piece(name: str, *sentences: str, **figures: object) -> Component:
    said = " ".join(words.sentence(in_prose(one)) for one in sentences)
    return Component(name=capital(name), text=said, figures=figures)


def _card(name: str) -> Component:
    card = CARDS[name]
    return _piece(
        words.card_name(name),
        (text(card.effect) if card.effect else "no effect") + " (free action)" * card.free,
        kind=card.kind,
        cost=counts(card.cost),
        points=card.points,
        travel=counts(card.travel),
        free=card.free,
    )


def _site(name: str) -> Component:
    level = parts.SITES[name].level
    if not level:
        return _piece(words.site_name(name), text(TILES[name]), level=level)
    cost = parts.DISCOVERY_COST[level]
    does = f"a level {words.NUMERALS[level]} site, discovered for {price(cost)} and its travel"
    return _piece(name, does, level=level, cost=counts(cost))


def _space(side: Side, name: str) -> Component:
    travel = parts.TRAVEL[side][name]
    figures = {"site": parts.SITE_OF[name].id, "travel": counts(travel)}
    return _piece(words.space_name(name), f"travel costs {price(travel)}", **figures)


def _reward_tiles(sort: str, tiles: tuple[str, ...], **figures: int) -> dict[str, Component]:
    return {
        name: _piece(f"{name} {sort}", text(REWARDS[name]), copies=tiles.count(name), **figures)
        for name in dict.fromkeys(tiles)
    }


def _guardian(name: str) -> Component:
    cost, boon = parts.GUARDIANS[name]
    does = f"costs {price(cost)}", f"boon: {text(boon)}"
    return _piece(words.helper_name(name), *does, cost=counts(cost), points=scoring.GUARDIAN_POINTS)


def _assistant(name: str) -> Component:
    silver, gold, free = parts.ASSISTANTS[name]
    sides = [f"silver: {text(silver)}", f"gold: {text(gold)}"]
    sides += [] if free else ["it takes a main action"]
    return _piece(words.helper_name(name), *sides, free=free)


def _step(side: Side, name: str) -> Component:
    if name == START:
        return _piece("start of the research track", row=0)
    track, row = TRACKS[side], parts.row_of(name)
    step = track.steps[name]
    does = f"costs {price(step.cost)}"
    figures: dict[str, object] = {"row": row, "cost": counts(step.cost), "below": list(step.below)}
    if name == LOST_TEMPLE:
        return _piece("Lost Temple", does, **figures, arrival_points=list(parts.ARRIVAL_POINTS))
    prizes = {token: by_row[row] for token, by_row in track.prizes.items()}
    rewards = [f"{token}: {text(prize.reward)}" for token, prize in prizes.items()]
    points = {token: prize.points for token, prize in prizes.items()}
    return _piece(f"research space {name}", does, *rewards, **figures, points=points)


def _temple_tile(side: Side, name: str) -> Component:
    cost, points = TRACKS[side].temple_costs[name], parts.TEMPLE_POINTS[name]
    does = f"{counted(points, 'point')} for {price(cost)}"
    return _piece(words.temple_tile_name(name), does, cost=counts(cost), points=points)


def _rival_tile(name: str) -> Component:
    does = _RIVAL_DOES.get(name, "digs at the highest site that gives this resource")
    return _piece(words.rival_tile_name(name), f"the rival {does}", arrow=rival.ARROWS[name])


def effect_that_reads(phrase: str) -> Effect:
    """The printed effect, or part of one, that a view has put into these words."""
    return _effects_by_text()[phrase]


@cache
def _effects_by_text() -> dict[str, Effect]:
    effects = [card.effect for card in CARDS.values() if card.effect]
    effects += TILES.values()
    effects += [side for one in parts.ASSISTANTS.values() for side in (one.silver, one.gold)]
    for track in TRACKS.values():
        effects += [prize.reward for by_row in track.prizes.values() for prize in by_row.values()]
    return {text(part): part for effect in effects for part in _with_parts(effect)}


def _with_parts(effect: Effect) -> Iterator[Effect]:
    match effect:
        case fx.Seq(inner) | fx.Either(inner):
            for part in inner:
                yield from _with_parts(part)
        case fx.Trade(_, then) | fx.ExileSelf(then):
            yield from _with_parts(then)
    yield effect
