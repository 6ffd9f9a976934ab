"""What is being asked or dealt, in words that use no secret."""

from itertools import takewhile

from ludolog.games.arnak.components import ASSISTANTS, CARDS, SITES, TILES
from ludolog.games.arnak.display.words import NUMERALS, amount_text, counted, sentence, text
from ludolog.games.arnak.rules import (
    assistants,
    decks,
    guardians,
    market,
    placement,
    research,
    rival,
    rounds,
    setup,
    turns,
)
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import Amount, shortfall
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.gains import option_name
from ludolog.games.arnak.rules.payment import TravelOwed, as_held
from ludolog.games.arnak.rules.stack import QUESTIONS
from ludolog.games.arnak.state import State

#: For each question: its stable name, and how its answers are written.
FORMS: dict[type[Effect], tuple[str, str]] = {
    turns.MainAction: ("main-action", "dig, discover, overcome, buy, play, research, temple, pass"),
    turns.EndTurn: ("end-turn", "end"),
    rounds.KeepOrDiscard: ("round-end", "discard CARD, done"),
    TravelOwed: ("travel", "pay CARD, pay coins, pay GUARDIAN, pay ASSISTANT"),
    fx.MustDiscard: ("discard", "discard CARD"),
    fx.Trade: ("trade", "accept"),
    fx.Either: ("choice", "choose OPTION"),
    fx.DrawCards: ("draw", "draw"),
    fx.Sift: ("look", "look NUMBER"),
    decks.KeepOne: ("keep", "keep CARD"),
    decks.PutBack: ("top", "top CARD"),
    fx.Exile: ("exile", "exile CARD hand, exile CARD played, exile fear-tile"),
    fx.Upgrade: ("upgrade", "upgrade tablet, upgrade arrowhead"),
    fx.Place: ("place", "dig SPACE, discover SITE"),
    placement.RepeatCamp: ("repeat", "accept"),
    fx.Relocate: ("relocate", "relocate SPACE SPACE"),
    fx.Recall: ("recall", "recall SPACE"),
    fx.Activate: ("activate", "activate SITE"),
    fx.Overcome: ("overcome", "overcome SITE"),
    fx.MoveGuardian: ("lure", "lure SITE SITE"),
    fx.Buy: ("buy", "buy CARD"),
    market.BoughtArtifact: ("artifact", "accept"),
    fx.GainItem: ("take", "take ITEM"),
    market.TakeExiled: ("salvage", "take ITEM"),
    fx.Research: ("research", "research TOKEN SPACE, temple STACK"),
    research.BonusWaiting: ("bonus", "bonus TILE, reward"),
    research.PickHiddenBonus: ("hidden-bonus", "bonus TILE"),
    fx.Recruit: ("recruit", "recruit ASSISTANT"),
    assistants.PickRescued: ("rescue", "rescue ASSISTANT"),
    fx.Promote: ("promote", "promote ASSISTANT"),
    fx.Refresh: ("refresh", "refresh ASSISTANT"),
    fx.Borrow: ("borrow", "borrow ASSISTANT"),
    fx.SwapAssistant: ("swap", "swap MINE NEW"),
}

_PHRASES: dict[type[Effect], str] = {
    turns.MainAction: "take a main action",
    turns.EndTurn: "take any last free actions, and end the turn",
    rounds.KeepOrDiscard: "the round is over: discard the cards that you do not want to keep",
    decks.KeepOne: "keep one of the cards that you are looking at",
    decks.PutBack: "put one of the other cards back on top of your deck",
    market.TakeExiled: "put an exiled item under your deck",
    research.PickHiddenBonus: "take one of the Lost Temple's bonus tiles",
    assistants.PickRescued: "rescue an assistant from the stack",
}


def _phrase(step: Effect) -> str | None:
    """None for a step of bookkeeping, which means nothing to a player."""
    match step:
        case TravelOwed(travel):
            return f"pay {amount_text(travel)} for travel"
        case market.BoughtArtifact(card):
            effect = CARDS[card].effect
            return f"resolve {CARDS[card].name}: {text(effect)}" if effect else None
        case placement.RepeatCamp(site):
            return f"activate {site} again"
        case placement.LayTile(site):
            return f"turn up a site tile on {site} and activate it"
        case research.BonusWaiting(space, reward):
            other = f", before or after the row's reward ({text(reward)})" if reward else ""
            return f"take a bonus tile from {space}{other}"
    return text(step) if type(step).__module__ == fx.__name__ else _PHRASES.get(type(step))


def asked(state: State) -> str:
    """The waiting question as a sentence."""
    step = state.stack[0]
    phrase = _phrase(step)
    if isinstance(step, TravelOwed):
        missing = shortfall(as_held(state.me, state.me.icons + step.discount), step.travel)
        phrase = f"{phrase} ({counted(missing, 'icon')} still owed)"
    return sentence(f"{'you may ' * QUESTIONS[type(step)].optional}{phrase}")


def usage(step: Effect) -> str:
    """How the answers to a question are written."""
    form = FORMS[type(step)][1]
    if isinstance(step, fx.Either):
        form = ", ".join(f"choose {option_name(option)}" for option in step.options)
    return f"{form}, skip" if QUESTIONS[type(step)].optional else form


def terms(step: Effect) -> tuple[Amount, Amount]:
    """What a question charges of its own, and what it takes off the cost of its answers."""
    match step:
        case fx.Trade(cost) | fx.Activate(level_two_cost=cost):
            return cost, 0
        case (
            fx.Place(discount) | fx.Overcome(discount) | fx.Research(discount) | fx.Buy(_, discount)
        ):
            return 0, discount
    return 0, 0


def gives(state: State) -> dict[str, str]:
    """What the answers give, for those whose effect lies nowhere on the table."""
    effects: dict[str, Effect | None] = {}
    match state.stack[0]:
        case fx.Trade(_, then):
            effects = {"accept": then}
        case market.BoughtArtifact(card):
            effects = {"accept": CARDS[card].effect}
        case placement.RepeatCamp(site):
            effects = {"accept": TILES[site]}
        case research.BonusWaiting(_, reward):
            effects = {"reward": reward}
        case fx.DrawCards(_, end):
            effects = {"draw": fx.DrawCards(1, end)}
        case fx.Either(options):
            effects = {f"choose {option_name(option)}": option for option in options}
        case fx.Borrow(gold):
            supply = assistants.supply(state)
            effects = {f"borrow {name}": ASSISTANTS[name].side(gold) for name in supply}
    return {answer: text(effect) for answer, effect in effects.items() if effect}


def dealing(state: State) -> str:
    """Where the awaited piece goes. If one seat alone sees it, this follows "Ann's"."""
    step, me = state.stack[0], state.me
    # This deal, and those like it that follow at once.
    left = len(list(takewhile(lambda other: other == step, state.stack)))

    def progress(done: int) -> str:
        return f"{done + 1} of {done + left}"

    match step:
        case decks.DealCard(end, True):
            return f"look at the {end} of the deck, card {progress(len(me.sifted))}"
        case decks.DealCard() if isinstance(state.stack[left], rounds.HandOver | rival.DealArrow):
            return f"hand, card {progress(len(me.hand))}"
        case decks.DealCard(end):
            return f"hand, from the {end} of the deck"
        case market.TurnUp(kind, True):
            row = market.market_of(state, kind).row
            return f"Card row, {kind} {row.index(None) + 1} of {len(row)} from the moon staff"
        case market.TurnUp(kind):
            return f"Top card of the {kind} deck"
        case assistants.TurnAssistant(place, True):
            seen = len(state.assistants[place].seen)
            return f"look under the top of the rescue stack, assistant {progress(seen)}"
        case assistants.TurnAssistant(assistants.RESCUE):
            return "Top of the rescue stack"
        case assistants.TurnAssistant(place):
            return f"Top of the {('left', 'middle', 'right')[place]} stack of assistants"
        case research.SeeHiddenBonus():
            return f"look into the Lost Temple, bonus tile {progress(len(state.temple.seen))}"
        case setup.LayIdol(site):
            return f"Face-up idol on {site}"
        case setup.LayBonus(space):
            return f"Bonus tile on research space {space}"
        case setup.BlockCamp():
            return f"Camp whose second space is blocked, {progress(len(state.island.blocked))}"
        case placement.LayTile(site):
            return f"Level {NUMERALS[SITES[site].level]} site tile on {site}"
        case guardians.WakeGuardian(site):
            return f"Guardian on {site}"
        case fx.ActivateTop(level):
            return f"Top level {NUMERALS[level]} site tile, to be activated"
        case rival.DealRedTile():
            return f"The rival's red tile, {progress(len(rival.rival_of(state).red))}"
        case rival.DealArrow():
            return "Back of the rival's next tile"
    return "The rival's action"


def still_to_come(state: State) -> list[str]:
    """What follows the waiting question within the same action."""
    phrases = []
    for step in state.stack[1:]:
        if type(step) in (turns.MainAction, turns.EndTurn, rounds.KeepOrDiscard):
            break
        if phrase := _phrase(step):
            phrases.append(phrase)
    return phrases
