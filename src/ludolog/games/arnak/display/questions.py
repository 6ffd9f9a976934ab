"""What is being asked, in words that use no secret."""

from ludolog.games.arnak.components import CARDS
from ludolog.games.arnak.display.words import amount_text, counted, sentence, text
from ludolog.games.arnak.rules import assistants, decks, market, placement, research, rounds, turns
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import shortfall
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


def still_to_come(state: State) -> list[str]:
    """What follows the waiting question within the same action."""
    phrases = []
    for step in state.stack[1:]:
        if type(step) in (turns.MainAction, turns.EndTurn, rounds.KeepOrDiscard):
            break
        if phrase := _phrase(step):
            phrases.append(phrase)
    return phrases
