"""What bears on a seat's final score, as features for the network.

A bot looks one move ahead, and an action takes several moves. So the steps that wait on the stack
are features too, and gains that wait there count as made. A seat's means are its stock and what
its cards and assistants could still add to it in this round.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ARRIVAL_POINTS,
    ASSISTANTS,
    CARDS,
    DISCOVERY_COST,
    GUARDIANS,
    LOST_TEMPLE,
    REWARDS,
    ROUNDS,
    SITE_OF,
    SITES,
    SLOT_OPTIONS,
    SLOT_POINTS,
    TEMPLE_POINTS,
    TRACKS,
    Side,
    row_of,
)
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules import scoring
from ludolog.games.arnak.rules.amounts import (
    BOOT,
    RESOURCES,
    A,
    Amount,
    C,
    J,
    K,
    T,
    count,
    counts,
    holds,
    icon_count,
    less,
    shortfall,
)
from ludolog.games.arnak.rules.decks import DealCard, deck_size
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import TakeGuardian, WakeGuardian
from ludolog.games.arnak.rules.market import BoughtArtifact, TurnUp
from ludolog.games.arnak.rules.payment import TravelOwed, as_held, travel_means
from ludolog.games.arnak.rules.placement import CrateIdol, LayTile, ResolveSite, TakeIdols
from ludolog.games.arnak.rules.research import BonusWaiting, bonuses_on, notebook_may_climb
from ludolog.games.arnak.rules.rounds import HandOver, NextTurn, fear_due
from ludolog.games.arnak.rules.sites import empty_spaces
from ludolog.games.arnak.rules.turns import EndFreeAction, EndTurn, MainAction
from ludolog.games.arnak.state import RIVAL, Player, Rival, State
from ludolog.games.network import Aspect, Features, Outlook, at_least

Names = tuple[str, ...]

_UNREMARKABLE = {MainAction, EndTurn, EndFreeAction, TurnUp, LayTile, WakeGuardian}


def outlook(state: State, seat: int) -> Outlook:
    """The outlook of a seat or of the solo rival. Each round is a stage."""
    if seat == RIVAL and state.rival:
        return _rivals_outlook(state, state.rival)
    me = state.players[seat]
    points = sum(scoring.score(state, seat))
    if not state.stack:
        return Outlook(points)
    has_turn = seat == state.turn
    if me.passed and state.round == ROUNDS and not (has_turn and _is_resolving(state)):
        return Outlook(points - fear_due(state, me))

    aspects: list[Aspect] = []
    due: list[Effect | None] = []
    stock, idols, beaten = me.stock, me.idols, None
    for step in state.stack if has_turn else ():
        kind = type(step)
        if kind in _UNREMARKABLE:
            continue
        if kind is NextTurn or kind is HandOver:
            break
        if type(step) is fx.Gain:
            stock += step.amount & RESOURCES
        elif kind is CrateIdol:
            points, idols = points + scoring.IDOL_POINTS, idols + 1
        elif type(step) is TakeIdols:
            site = SITES[step.site]
            points, idols = points + scoring.IDOL_POINTS * site.level, idols + site.level
            due.append(REWARDS[state.island.idols[site.place] or ""])
        elif type(step) is TakeGuardian:
            points, beaten = points + scoring.GUARDIAN_POINTS, SITES[step.site].place
            aspects.append((_boons, (state.island.guardians[beaten],)))
        elif type(step) is TravelOwed:
            owed = shortfall(as_held(me, me.icons + step.discount), step.travel)
            aspects.append((_fare, owed, me.hand))
        elif type(step) is BonusWaiting:
            due += [step.reward, *(REWARDS[tile] for tile in bonuses_on(state, step.space)[:1])]
        else:
            due.append(step)

    guardians, places = state.island.guardians, {SITE_OF[space].place for space in me.at}
    faced = sorted([name for at in places if at != beaten and (name := guardians[at])])
    means = stock
    if due:
        useless = _useless(me, stock, bool(faced))
        aspects += [(_waiting, step, useless) for step in due]
        means += sum(map(_brings, due))
    if not me.passed:
        means += sum(map(_CARDS_BRING.__getitem__, me.hand))
        means += sum([_ASSISTANTS_BRING[one.id][one.gold] for one in me.assistants if one.ready])
        aspects += _errands(state, me, means)
    for name in faced:
        cost = GUARDIANS[name].cost & RESOURCES
        missing = less(cost, means)
        aspects.append((_guardian, name, missing, bool(me.hand), me.passed, me.flags))
        if not (missing or me.passed):
            means -= cost
    aspects += _belongings(me, stock, idols)
    aspects += (
        (_tokens, state.side, me.magnifier, me.notebook),
        (_research, state.side, me.magnifier, me.notebook, _for_research(means), idols > 0),
        (_table, state.side, len(state.players), state.island.tiles, len(state.temple.arrivals)),
    )
    return Outlook(points, state.round - 1, aspects)


def _is_resolving(state: State) -> bool:
    return type(state.stack[0]) is not EndTurn and EndTurn in map(type, state.stack)


def _belongings(me: Player, stock: Amount, idols: int) -> list[Aspect]:
    aspects: list[Aspect] = [
        (_stock, stock),
        (_idols, idols, me.slotted),
        (_cards, "own", me.played),
        (_cards, "own", me.hand + me.sifted),
        (_deck, tuple([pile.pieces for pile in me.deck])),
        (_boons, me.boons),
        (_kept if me.passed else _hand, me.hand),
    ]
    for one in me.assistants:
        aspects.append((_assistant, one.id, one.gold, one.ready and not me.passed))
    return aspects


def _errands(state: State, me: Player, means: Amount) -> list[Aspect]:
    """What the archaeologists at home could still do."""
    home = ARCHAEOLOGISTS - len(me.at)
    if not home:
        return []
    icons = travel_means(me)
    fares = min(icon_count(icons), home), min(icon_count(icons) - count(icons, BOOT), 3)
    compasses = min(count(means, K), 9)
    return [
        (_archaeologists, home, *fares, bool(me.icons), compasses),
        (_empty_spaces, tuple(empty_spaces(state))),
    ]


def _rivals_outlook(state: State, rival: Rival) -> Outlook:
    points = sum(scoring.rival_score(state, rival))
    if not state.stack:
        return Outlook(points)
    aspect = (_rival, state.side, rival.red, rival.turned, rival.magnifier)
    return Outlook(points, state.round - 1, [aspect])


def _rival(side: Side, red: Names, turned: Names, magnifier: str) -> Features:
    yield f"rival {side} {row_of(magnifier)}", 1
    yield from ((f"rival red {tile}", 1) for tile in red)
    yield from ((f"rival turned {tile}", 1) for tile in turned)
    yield "rival turned red", len(set(red) & set(turned))


def _table(side: Side, players: int, tiles: tuple[str | None, ...], arrivals: int) -> Features:
    yield side, 1
    yield f"{players} players", 1
    yield "arrivals", arrivals
    for level, most in (1, 8), (2, 4):
        known = sum(site.level == level for site in SITES.values() if tiles[site.place])
        yield f"level {level} sites", known
        yield f"all level {level} sites", known == most


def _stock(stock: Amount) -> Features:
    for name, number in counts(stock).items():
        yield name, min(number, 12)
        yield from at_least(name, number, 7 if name == "compass" else 4)


def _idols(idols: int, slotted: int) -> Features:
    yield from at_least("slotted", slotted, 4)
    for slot in SLOT_POINTS[slotted : slotted + idols]:
        yield f"idol for slot {slot}", 1
    yield "idols", idols


def _archaeologists(
    home: int, fares: int, far_fares: int, has_icons: bool, compasses: int
) -> Features:
    """`far_fares` are the icons that are better than a boot."""
    yield from ((f"{home} at home", 1), ("able to travel", fares), ("spare icons", has_icons))
    yield from at_least(f"{home} at home, far fares", far_fares, 3)
    yield from at_least(f"{home} at home, compasses", compasses, 9)
    for level, cost in DISCOVERY_COST.items():
        yield f"able to discover {level}", far_fares >= level and holds(compasses * K, cost)


def _empty_spaces(spaces: Names) -> Features:
    sites = [SITE_OF[space] for space in spaces]
    yield from ((f"empty {camp}", 1) for camp in sorted({s.id for s in sites if not s.level}))
    for level in DISCOVERY_COST:
        yield from at_least(f"empty level {level}", sum(s.level == level for s in sites), 2)


def _guardian(name: str, missing: Amount, has_card: bool, passed: bool, flags: Names) -> Features:
    yield "fear due", "fearless" not in flags
    if not passed:
        cost = GUARDIANS[name].cost
        short = sum(counts(missing).values()) + (bool(cost & ~RESOURCES) and not has_card)
        yield f"guardian {min(short, 3)} short", 1
        yield from ((f"guardian costs {thing}", n) for thing, n in counts(cost).items())
        yield from ((f"guardian lacks {thing}", n) for thing, n in counts(missing).items())


def _boons(guardians: Names) -> Features:
    for name in guardians:
        yield "boon", 1
        yield f"boon {type(GUARDIANS[name].boon).__name__}", 1


def _assistant(name: str, gold: bool, ready: bool) -> Features:
    metal = "gold" if gold else "silver"
    yield from ((metal, 1), (name, 1), (f"{metal} {name}", 1))
    if ready:
        yield from ((f"ready {metal}", 1), (f"ready {name}", 1))
        yield from _words("usable", ASSISTANTS[name].side(gold))


# Cards


def _cards(where: str, cards: Names) -> Features:
    return [feature for card in cards for feature in _card(where, card)]


@cache
def _card(where: str, name: str) -> Features:
    """Cards that do alike share features, so that each is learnt from the others too."""
    card = CARDS[name]
    words = _words("usable" if where == "hold" else where, card.effect)
    price = sum(counts(card.cost).values())
    kind = f"{where} {card.kind}"
    return [(f"{where} {name}", 1), (kind, 1), (f"{kind} price", price), *words]


def _hand(hand: Names) -> Features:
    yield from _cards("hold", hand)
    yield from at_least("hand", len(hand), 5)
    for icon, number in counts(sum(CARDS[card].travel for card in hand)).items():
        yield from at_least(icon, number, 2)


def _kept(hand: Names) -> Features:
    yield "passed", 1
    yield from ((f"kept {CARDS[card].kind}", 1) for card in hand)


def _deck(piles: tuple[Names, ...]) -> Features:
    above = 0
    for pile in piles:
        yield from _cards("own", pile)
        depth = "top" if above + len(pile) <= 5 else "middle" if above < 5 else "bottom"
        yield from ((f"{depth} {CARDS[card].kind}", 1) for card in pile)
        above += len(pile)
    yield from at_least("deck", above, 6)


def _fare(icons: int, hand: Names) -> Features:
    yield from at_least("fare", icons, 2)
    yield "fare with Fear", min(icons, hand.count("fear"))
    yield "fare without cards", max(0, icons - len(hand))


# Effects


@lru_cache(1024)
def _brings(effect: Effect | None) -> Amount:
    """The resources that an effect gives outright, or by its first option."""
    match effect:
        case fx.Gain(amount):
            return amount & RESOURCES
        case fx.Seq(parts):
            return sum(map(_brings, parts))
        case fx.Either([then, *_]) | fx.Trade(_, then) | fx.ExileSelf(then):
            return _brings(then)
        case BoughtArtifact(card):
            return _brings(CARDS[card].effect)
    return 0


#: An artifact costs a fee to play, so it is not counted on.
_CARDS_BRING = {name: _brings(c.effect) * (c.kind != "artifact") for name, c in CARDS.items()}
_ASSISTANTS_BRING = {name: (_brings(a.silver), _brings(a.gold)) for name, a in ASSISTANTS.items()}


def _useless(me: Player, stock: Amount, faces_guardian: bool) -> Names:
    """The words for the effects that have nothing to work on."""
    has_rested = not all(one.ready for one in me.assistants)
    needs = (
        ("due Overcome", faces_guardian),
        ("due MoveGuardian", faces_guardian),
        ("due Place", len(me.at) < ARCHAEOLOGISTS),
        ("due Relocate", me.at),
        ("due Recall", me.at),
        ("due Refresh", has_rested),
        ("due RefreshAll", has_rested),
        ("due Upgrade", count(stock, T) or count(stock, A)),
        ("due Exile", "fear" in me.played or "fear" in me.hand or me.fear_tiles),
        ("due DrawCards", deck_size(me)),
        ("due Unslot", me.slotted),
    )
    return tuple([word for word, need in needs if not need])


def _waiting(step: Effect | None, useless: Names) -> Features:
    match step:
        case BoughtArtifact(card):
            yield from (("bought", 1), (f"bought {card}", 1))
            step = CARDS[card].effect
        case ResolveSite(site):
            yield f"new level {SITES[site].level} site", 1
            return
        case DealCard():
            step = fx.DrawCards()
    for word, amount in _words("due", step):
        yield word + " in vain" * (word.removesuffix(" discount") in useless), amount


def _words(when: str, effect: Effect | None) -> Iterator[tuple[str, int]]:
    """An effect, taken apart into the words of the effect language."""
    match effect:
        case None:
            return
        case fx.Gain(amount):
            yield from ((f"{when} {name}", number) for name, number in counts(amount).items())
            return
        case fx.Seq(parts):
            for part in parts:
                yield from _words(when, part)
            return
        case fx.DrawCards(cards):
            yield f"{when} DrawCards", cards
            return
        case fx.Either(options, picks):
            for option in options[-picks:] if picks > 1 else options[:1]:
                yield from _words(when, option)
        case fx.Trade(cost, then):
            yield from ((f"{when} cost {name}", number) for name, number in counts(cost).items())
            yield from _words(when, then)
        case fx.ExileSelf(then):
            yield from _words(when, then)
        case fx.Buy(discount=discount) | fx.Place(discount) | fx.Research(discount):
            saved = min(4, sum(counts(discount).values()))
            yield f"{when} {type(effect).__name__} discount", saved
    yield f"{when} {type(effect).__name__}", 1


# Research


def _tokens(side: Side, magnifier: str, notebook: str) -> Features:
    for token, space in ("magnifier", magnifier), ("notebook", notebook):
        yield from at_least(f"{side} {token}", row_of(space), 8)
    yield "notebook may climb", notebook_may_climb(magnifier, notebook)


@lru_cache(4096)
def _for_research(stock: Amount) -> Amount:
    """A stock without what research could hardly spend, so that fewer stocks are worked out."""
    return stock - less(stock, 2 * (C + K) + 8 * (T + A + J))


def _research(side: Side, magnifier: str, notebook: str, stock: Amount, has_idol: bool) -> Features:
    track = TRACKS[side]
    points, steps = _best_research(side, magnifier, notebook, stock)
    yield "research points", points
    yield from at_least("research steps", steps, 4)
    if has_idol:
        gains = [e.amount for _, e in SLOT_OPTIONS.values() if isinstance(e, fx.Gain)]
        more = [_best_research(side, magnifier, notebook, _for_research(stock + g)) for g in gains]
        yield "research points by idol", max(more)[0] - points
    yield from ((f"means {name}", number) for name, number in counts(stock).items())
    for token, space in ("magnifier", magnifier), ("notebook", notebook):
        costs = [track.steps[up].cost & RESOURCES for up in track.above[space]]
        missing = [counts(less(cost, stock)) for cost in costs or [track.temple_costs["top"]]]
        least = min(missing, key=lambda amounts: sum(amounts.values()))
        yield f"{token} paid for", not least
        yield from ((f"{token} lacks {name}", number) for name, number in least.items())


@lru_cache(1 << 15)
def _best_research(side: Side, magnifier: str, notebook: str, stock: Amount) -> tuple[int, int]:
    """The most points that a stock can buy on the track, and in how many steps."""
    best = 0, 0
    for cost, gain, new_magnifier, new_notebook in _research_steps(side, magnifier, notebook):
        if holds(stock, cost):
            points, steps = _best_research(side, new_magnifier, new_notebook, stock - cost)
            best = max(best, (points + gain, steps + 1))
    return best


@cache
def _research_steps(side: Side, magnifier: str, notebook: str) -> list[tuple[int, int, str, str]]:
    """Each step's cost and points, and where it leaves the two tokens."""
    track = TRACKS[side]

    def climbs(token: str, space: str) -> Iterator[tuple[Amount, int, str]]:
        points = [0, *(prize.points for prize in track.prizes[token].values()), ARRIVAL_POINTS[1]]
        for up in track.above[space]:
            yield track.steps[up].cost & RESOURCES, points[row_of(up)] - points[row_of(space)], up

    steps = [(cost, gain, up, notebook) for cost, gain, up in climbs("magnifier", magnifier)]
    if notebook_may_climb(magnifier, notebook):
        steps += [(cost, gain, magnifier, up) for cost, gain, up in climbs("notebook", notebook)]
    if magnifier == LOST_TEMPLE:
        tiles = track.temple_costs.items()
        steps += [(cost, TEMPLE_POINTS[tile], magnifier, notebook) for tile, cost in tiles]
    return steps
