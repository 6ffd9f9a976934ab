"""What bots need: how well a seat stands, and made-up secrets to search with.

A bot looks one move ahead, and an action takes several moves. So what is still pending on the
stack is counted as if it were done, and a resource is worth what it can be expected to buy.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from random import Random

from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ARTIFACT_FEE,
    ASSISTANTS,
    CARDS,
    ROUNDS,
    SITES,
    START,
    TILES,
    TRACKS,
    Side,
    row_of,
)
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules import scoring
from ludolog.games.arnak.rules.amounts import Amount, counts, less, shortfall
from ludolog.games.arnak.rules.assistants import RESCUE, PickRescued
from ludolog.games.arnak.rules.decks import DealCard, KeepOne
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import TakeGuardian
from ludolog.games.arnak.rules.market import BoughtArtifact, TakeExiled
from ludolog.games.arnak.rules.payment import TravelOwed, as_held
from ludolog.games.arnak.rules.placement import CrateIdol, RepeatCamp, ResolveSite, TakeIdols
from ludolog.games.arnak.rules.research import BonusWaiting, PickHiddenBonus
from ludolog.games.arnak.rules.rounds import fear_due
from ludolog.games.arnak.state import Player, State, minus, plus, put
from ludolog.rules import Pile, replace

#: In points, while there is time to spend them.
_WORTH = {
    "coin": 0.6,
    "compass": 1.3,
    "tablet": 0.75,
    "arrowhead": 1.5,
    "jewel": 1.9,
    "boot": 0.1,
    "car": 0.15,
    "boat": 0.15,
    "plane": 0.2,
    "discard": 0.5,
    "idol": 3.0,
}
#: Each further one of a resource is worth this much of the one before.
_GLUT = 0.93
#: How much of that worth is left in each round. After the last pass, none is.
_TIME = {1: 1.0, 2: 1.0, 3: 1.0, 4: 0.9, 5: 0.45}
#: How often a card is drawn, and what any card costs by taking a better one's place.
_PLAYS_A_ROUND, _CLUTTER = 0.55, 0.3
#: An effect counts for this share until it is used, so that using it is a step forward.
_UNUSED = 0.4
_CARD_IN_HAND = 0.18
_SPARE_IDOL = 0.2
_IDLE_ARCHAEOLOGIST = 0.2
_NEW_SITE = {1: 2.2, 2: 3.8}
#: A guardian beside one's archaeologist is a chance of points, and a risk of Fear.
_GUARDIAN_CHANCE = 0.8
#: The least that a row is worth. The low ones score little, but lead to those that score much.
_CLIMB = {"magnifier": 3.0, "notebook": 3.4}
#: How much more a resource is worth if the magnifier will need it.
_AMBITION = 0.5
#: What a step of each type tends to bring, when it is not worked out from its parts.
_TYPICAL: dict[type[Effect], float] = {
    fx.Fear: -1.2,
    fx.Exile: 0.7,
    fx.MustDiscard: -0.45,
    fx.Upgrade: 0.35,
    fx.Sift: 0.8,
    fx.Place: 0.9,
    fx.Relocate: 1.0,
    fx.Recall: 1.0,
    fx.ActivateTop: 2.2,
    fx.MoveGuardian: 1.0,
    fx.Buy: 1.0,
    fx.GainItem: 1.6,
    fx.Salvage: 1.4,
    fx.Research: 1.0,
    fx.Borrow: 0.9,
    fx.Recruit: 1.0,
    fx.Rescue: 1.0,
    fx.Promote: 1.0,
    fx.Refresh: 0.4,
    fx.RefreshAll: 1.0,
    fx.Unslot: 1.0,
    fx.Flag: 0.3,
    fx.Overcome: 2.5,
    fx.Per: 1.2,
    DealCard: 0.8,
    KeepOne: 0.5,
    TakeExiled: 1.2,
    PickHiddenBonus: 0.5,
    PickRescued: 1.0,
}


def evaluate(state: State, seat: int) -> float:
    """The seat's expected score, less that of its best opponent."""
    worths = [_worth(state, other) for other in range(len(state.players))]
    mine = worths.pop(seat)
    if state.rival:
        worths.append(sum(scoring.rival_score(state, state.rival)))
    return mine - max(worths)


@lru_cache(4096)
def _amount(amount: Amount) -> float:
    return sum(_WORTH[name] * (1 - _GLUT**n) / (1 - _GLUT) for name, n in counts(amount).items())


@lru_cache(4096)
def _effect(effect: Effect | None) -> float:
    match effect:
        case None:
            return 0
        case fx.Gain(amount):
            return _amount(amount)
        case fx.Seq(parts):
            return sum(map(_effect, parts))
        case fx.Either(options, picks):
            return 0.7 * sum(sorted(map(_effect, options))[-picks:])
        case fx.Trade(cost, then):
            return 0.6 * max(0, _effect(then) - _amount(cost))
        case fx.ExileSelf(then) | fx.Passing(then):
            return _effect(then) - 1
        case fx.DrawCards(cards):
            return 0.6 * cards
        case fx.Activate(sites=sites):
            return 1.1 * sites
    return _TYPICAL.get(type(effect), 0)


@cache
def _use(card: str) -> float:
    """What playing a card once tends to bring."""
    fee = _amount(ARTIFACT_FEE) if CARDS[card].kind == "artifact" else 0
    return max(0, _effect(CARDS[card].effect) - fee)


@cache
def _climb(side: Side, token: str, row: int) -> float:
    """The part of a token's progress that the points of its rows do not show yet."""
    points = [0, *(prize.points for prize in TRACKS[side].prizes[token].values())]
    return sum(max(0, _CLIMB[token] - high + low) for low, high in pairwise(points[: row + 1]))


@lru_cache(4096)
def _way_to_go(side: Side, space: str, stock: Amount) -> float:
    """The worth of the resources still to be found on the best path to the Lost Temple."""
    return min(_plain(less(cost, stock)) for cost in _paths(side, space))


@cache
def _paths(side: Side, space: str) -> frozenset[Amount]:
    """The whole cost of each way from a space to the Lost Temple."""
    track = TRACKS[side]
    costs = [track.steps[up].cost + rest for up in track.above[space] for rest in _paths(side, up)]
    return frozenset(costs or [0])


def _plain(amount: Amount) -> float:
    return sum(_WORTH[name] * number for name, number in counts(amount).items())


def _worth(state: State, seat: int) -> float:
    player = state.players[seat]
    points: float = sum(scoring.score(state, seat))
    if not state.stack:
        return points
    fear = fear_due(state, player)
    if player.passed and state.round == ROUNDS:
        return points - fear
    prospects = _prospects(player, state.side, ROUNDS - state.round)
    prospects += 0 if player.passed else fear * _GUARDIAN_CHANCE
    for step in state.stack if seat == state.turn else ():
        sure, likely = _pending(state, step)
        points, prospects = points + sure, prospects + likely
    return points - fear + _TIME[state.round] * prospects


@lru_cache(1024)
def _prospects(player: Player, side: Side, rounds_left: int) -> float:
    """What a player's belongings will bring. A search asks about the same player many times."""
    worth = _amount(player.stock) + 0.3 * len(player.boons) + _SPARE_IDOL * min(player.idols, 1)
    worth += _climb(side, "magnifier", row_of(player.magnifier))
    worth += _AMBITION * (
        _way_to_go(side, START, 0) - _way_to_go(side, player.magnifier, player.stock)
    )
    worth += _climb(side, "notebook", row_of(player.notebook))
    worth += rounds_left * _PLAYS_A_ROUND * sum([_use(card) - _CLUTTER for card in player.cards()])
    for assistant in player.assistants:
        use = _effect(ASSISTANTS[assistant.id].side(assistant.gold))
        worth += rounds_left * 0.8 * max(0.5, use) + _UNUSED * use * assistant.ready
    if player.passed:
        return worth
    hand = sum([_CARD_IN_HAND + _UNUSED * _use(card) for card in player.hand])
    idle = _IDLE_ARCHAEOLOGIST * (ARCHAEOLOGISTS - len(player.at))
    return worth + hand + idle + _amount(player.icons)


def _pending(state: State, step: Effect) -> tuple[float, float]:
    """The points that a waiting step will surely score, and what else it tends to bring."""
    match step:
        case TravelOwed(travel, discount):
            return 0, -0.45 * shortfall(as_held(state.me, state.me.icons + discount), travel)
        case TakeIdols(site):
            return scoring.IDOL_POINTS * SITES[site].level, 0.6
        case CrateIdol():
            return scoring.IDOL_POINTS, 0
        case TakeGuardian():
            return scoring.GUARDIAN_POINTS + 1, 0
        case ResolveSite(site):
            return 0, _NEW_SITE[SITES[site].level]
        case RepeatCamp(site):
            return 0, 0.7 * _effect(TILES[site])
        case BoughtArtifact(card):
            return 0, 0.7 * _effect(CARDS[card].effect)
        case BonusWaiting(_, reward):
            return 0, 0.5 + _effect(reward)
    return 0, _effect(step)


# Making up the secrets that one seat cannot know


Pieces = tuple[str, ...]


def resample(state: State, seat: int, random: Random) -> State:
    """A seat's own deck holds no secret: it is piles, and the seat knows what each contains."""
    players = [
        player if other == seat else _resample_cards(player, random)
        for other, player in enumerate(state.players)
    ]
    state = replace(state, players=tuple(players))
    choosing = state.turn == seat
    return _resample_rescue(_resample_temple(state, choosing, random), choosing, random)


def _mix(groups: Sequence[Pieces], random: Random) -> list[Pieces]:
    """The same pieces in groups of the same sizes, whatever group each was in."""
    pool = sorted(piece for group in groups for piece in group)
    random.shuffle(pool)
    return [tuple([pool.pop() for _ in group]) for group in groups]


def _resample_cards(player: Player, random: Random) -> Player:
    """Cards whose place follows from public play stay there, such as an item just bought."""
    unknown = player.hand
    for card in player.known:
        unknown = minus(unknown, card)
    blurred = [pile for pile in player.deck if pile.name in player.blurred]
    hand, sifted, *piles = _mix([unknown, player.sifted, *(p.pieces for p in blurred)], random)
    mixed = {old.name: Pile.of(old.name, new) for old, new in zip(blurred, piles, strict=True)}
    return replace(
        player,
        hand=plus(player.known, *hand),
        sifted=plus(sifted),
        deck=tuple(mixed.get(pile.name, pile) for pile in player.deck),
    )


def _resample_temple(state: State, choosing: bool, random: Random) -> State:
    temple = state.temple
    put_back = temple.hidden_pile
    groups = [temple.bonus_pile.pieces, put_back.pieces if put_back else ()]
    unseen, hidden, seen = _mix([*groups, () if choosing else temple.seen], random)
    temple = replace(
        temple,
        bonus_pile=Pile.of(temple.bonus_pile.name, unseen),
        hidden_pile=None if put_back is None else Pile.of(put_back.name, hidden),
        seen=temple.seen if choosing else plus(seen),
    )
    return replace(state, temple=temple)


def _resample_rescue(state: State, choosing: bool, random: Random) -> State:
    stack, pile = state.assistants[RESCUE], state.assistant_pile
    unseen, under, seen = _mix([pile.pieces, stack.under, () if choosing else stack.seen], random)
    stack = replace(stack, under=under, seen=stack.seen if choosing else seen)
    assistants = put(state.assistants, RESCUE, stack)
    return replace(state, assistants=assistants, assistant_pile=Pile.of(pile.name, unseen))
