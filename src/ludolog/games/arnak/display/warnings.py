"""Warnings of moves that will do less than they say.

The effect is tried out by the rules themselves, on a state that is rebuilt from the mover's view.
"""

from typing import NamedTuple

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import ARCHAEOLOGISTS, SITE_OF
from ludolog.games.arnak.display import words
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import ICONS, Amount, amount_of, counts, less, shortfall
from ludolog.games.arnak.rules.decks import discard
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.gains import gain, times
from ludolog.games.arnak.rules.market import cards_left, market_of
from ludolog.games.arnak.rules.payment import can_pay, pay, split, travel_means
from ludolog.games.arnak.rules.setup import set_up
from ludolog.games.arnak.rules.stack import QUESTIONS
from ludolog.games.arnak.state import (
    Assistant,
    AssistantStack,
    Market,
    Player,
    State,
    minus,
    plus,
    with_me,
)
from ludolog.games.arnak.views import ArnakView, PlayerView, ShelfView
from ludolog.rules import Move, Pile, replace

#: Stands for a card still to be drawn. None pays for more travel, so no warning is false.
_BEST_CARD = "aeroplane"

#: Why a question has no answer but `skip`.
_NO_TARGET: dict[type[Effect], str] = {
    fx.DrawCards: "your deck is empty",
    fx.Sift: "your deck is empty",
    fx.Exile: "you have no card to exile",
    fx.Upgrade: "you have no tablet or arrowhead to upgrade",
    fx.Place: "you can reach no empty space",
    fx.Relocate: "you have no archaeologist that can move there",
    fx.Recall: "you have no archaeologist on the island",
    fx.Activate: "you can activate no such site",
    fx.Overcome: "there is no guardian that you may take",
    fx.MoveGuardian: "you stand with no guardian that can be moved",
    fx.Buy: "you can afford no card on offer",
    fx.GainItem: "the row holds no item",
    fx.Research: "there is no research step that you can take",
    fx.Recruit: "the supply has no assistant",
    fx.Borrow: "the supply has no assistant",
    fx.Promote: "you have no silver assistant",
    fx.Refresh: "none of your assistants is exhausted",
    fx.SwapAssistant: "there are no assistants to swap",
}
_NONE_TO_COUNT = {
    "guardian": "you hold no guardian and stand with none",
    "idol": "you have no idol",
    "archaeologist": "you have no archaeologist on the island",
}


class _Trial(NamedTuple):
    after: State
    #: Why each part that does nothing does nothing.
    reasons: tuple[str, ...] = ()
    does_something: bool = True


def warning(
    view: ArnakView, move: Move, cost: Amount, discount: Amount, effect: Effect | None
) -> str | None:
    """What the viewer should know before paying this cost for this effect."""
    assert view.viewer is not None
    if isinstance(move, moves.Pass):
        return _fear_to_come(view, view.players[view.viewer])
    if effect is None or isinstance(effect, fx.Gain):
        return None
    state = _rebuilt(view, view.viewer)
    if isinstance(move, moves.Play):
        state = discard(state, move.card)
    elif isinstance(move, moves.Buy):
        state = with_me(state, replace(state.me, played=plus(state.me.played, move.card)))
    trial = _try(_paid(state, cost, discount), effect)
    if not trial.reasons:
        return None
    reasons = words.listing(dict.fromkeys(trial.reasons))
    # These bring points or move a piece, whatever becomes of their effect.
    has_more = isinstance(move, moves.Buy | moves.Research | moves.Relocate | moves.Lure)
    return reasons if trial.does_something or has_more else f"{reasons}, so this does nothing"


def _fear_to_come(view: ArnakView, me: PlayerView) -> str | None:
    guarded = [site for site in view.sites if site.guardian and "fearless" not in me.flags]
    fear = sum(space.occupant == me.seat for site in guarded for space in site.spaces)
    return f"guardians will give you {words.counted(fear, 'Fear card')}" if fear else None


def _paid(state: State, cost: Amount, discount: Amount) -> State:
    """The state after paying. The cards that pay for travel leave the hand only if all must."""
    me, travel = state.me, cost & ICONS
    if travel and all(
        shortfall(travel_means(replace(me, hand=minus(me.hand, card)), discount), travel)
        for card in me.hand
    ):
        state = with_me(state, replace(me, hand=(), played=plus(me.played, *me.hand)))
    return pay(state, cost - travel, discount)


def _try(state: State, effect: Effect) -> _Trial:
    me = state.me

    def nothing(reason: str) -> _Trial:
        return _Trial(state, (reason,), does_something=False)

    match effect:
        case fx.Seq(parts):
            trial = _Trial(state, does_something=False)
            for part in parts:
                after, reasons, works = _try(trial.after, part)
                trial = _Trial(after, trial.reasons + reasons, trial.does_something or works)
            return trial
        case fx.Either(options):
            trials = [_try(state, option) for option in options]
            return _Trial(state) if any(one.does_something for one in trials) else trials[0]
        case fx.Trade(cost, then):
            return _try(pay(state, cost), then) if can_pay(me, cost) else nothing(_lack(me, cost))
        case fx.ExileSelf(then):
            return _try(state, then)
        case fx.Gain(amount):
            return _Trial(gain(state, amount))
        case fx.Per(_, counter) if not times(state, effect):
            return nothing(_NONE_TO_COUNT[counter])
        case fx.Unslot() if not me.slotted:
            return nothing("you have no idol in a slot")
        case fx.RefreshAll():
            return _try(state, fx.Refresh())
        case fx.DrawCards() if me.deck:
            return _Trial(with_me(state, replace(me, hand=plus(me.hand, _BEST_CARD))))
        case fx.MustDiscard():
            return _Trial(state, does_something=False)
        case fx.Buy(kind, top=True) if kind and cards_left(market_of(state, kind)):
            return _Trial(state)  # the card still to be revealed may be a cheap one
        case fx.Place() if len(me.at) == ARCHAEOLOGISTS:
            return nothing("both of your archaeologists are already out")
    if type(effect) in _NO_TARGET and not QUESTIONS[type(effect)].moves(state, effect):
        return nothing(_NO_TARGET[type(effect)])
    return _Trial(state)


def _lack(me: Player, cost: Amount) -> str:
    """Every trade costs one of something, or a travel icon."""
    resources, travel, _, _ = split(cost, 0)
    if travel:
        return f"you cannot pay {words.amount_text(travel)}"
    missing = counts(less(resources, me.stock))
    return f"you have no {words.listing(missing or ['card left to discard'], 'or')}"


def _rebuilt(view: ArnakView, seat: int) -> State:
    """A state with all that the seat's answers depend on. The rest is as it was at set-up."""
    state = set_up(len(view.players), view.side, 0)
    spaces = [space for site in view.sites for space in site.spaces]

    def standing(who: object) -> tuple[str, ...]:
        return tuple(space.id for space in spaces if space.occupant == who)

    players = [replace(one, at=standing(n)) for n, one in enumerate(state.players)]
    players[seat] = _player(view.players[seat], standing(seat))
    island = replace(
        state.island,
        tiles=tuple(site.tile for site in view.sites),
        guardians=tuple(site.guardian.id if site.guardian else None for site in view.sites),
        blocked=tuple(SITE_OF[space.id].id for space in spaces if space.blocked),
    )
    return replace(
        state,
        turn=seat,
        players=tuple(players),
        rival=state.rival and replace(state.rival, at=standing("rival")),
        island=island,
        temple=replace(state.temple, tiles=tuple(s.id for s in view.lost_temple.stacks if s.left)),
        artifacts=_market(state.artifacts, view.artifacts),
        items=_market(state.items, view.items),
        assistants=tuple(
            AssistantStack(s.height, s.top.id if s.top else None) for s in view.supply
        ),
    )


def _market(market: Market, seen: ShelfView) -> Market:
    row = tuple(card.id if card else None for card in seen.row)
    return Market(row, market.deck if seen.deck else Pile(market.deck.name, ()))


def _player(seen: PlayerView, at: tuple[str, ...]) -> Player:
    return Player(
        stock=amount_of(seen.resources),
        deck=tuple(Pile("deck", part.cards or ()) for part in seen.deck),
        hand=tuple(card.id for card in seen.hand or ()),
        played=tuple(card.id for card in seen.play_area),
        fear_tiles=seen.fear_tiles,
        icons=amount_of(seen.travel_icons),
        at=at,
        magnifier=seen.magnifier,
        notebook=seen.notebook,
        idols=seen.idols,
        slotted=seen.slotted_idols,
        guardians=tuple(guardian.id for guardian in seen.guardians),
        boons=seen.unused_boons,
        assistants=tuple(Assistant(one.id, one.promoted, one.ready) for one in seen.assistants),
        flags=seen.flags,
    )
