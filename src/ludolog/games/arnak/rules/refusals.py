"""Why a move that is not listed is illegal. The list decides; this only names the rule."""

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ARTIFACT_FEE,
    CARDS,
    DISCOVERY_COST,
    GUARDIANS,
    LOST_TEMPLE,
    SITE_OF,
    SITES,
    SLOT_OPTIONS,
    SLOT_POINTS,
    TRACKS,
    TRAVEL,
)
from ludolog.games.arnak.display import questions
from ludolog.games.arnak.display.words import amount_text, listing, text
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules import market, sites
from ludolog.games.arnak.rules.amounts import Amount, counts, holds, less
from ludolog.games.arnak.rules.assistants import own
from ludolog.games.arnak.rules.decks import deck_size
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.gains import UPGRADES
from ludolog.games.arnak.rules.guardians import within_reach
from ludolog.games.arnak.rules.payment import BOON_ICONS, PILOT, split, travel_sources
from ludolog.games.arnak.rules.research import notebook_may_climb
from ludolog.games.arnak.rules.stack import QUESTIONS, legal_moves
from ludolog.games.arnak.rules.turns import ACTIONS, MainAction, is_free
from ludolog.games.arnak.state import Player, State
from ludolog.rules import Move, Refusal


def explain(state: State, move: Move) -> Refusal:
    step = state.stack[0]
    if is_free(move):
        if state.in_free_action or not QUESTIONS[type(step)].free_actions:
            return Refusal("no-free-action", f"No free action fits in here. {_waiting(state)}")
        return _belonging(state, move)
    if isinstance(step, MainAction):
        if isinstance(move, moves.Play | moves.Use):
            return _belonging(state, move)
        step = ACTIONS[type(move)][1] if type(move) in ACTIONS else step
    if isinstance(move, moves.Skip):
        return Refusal("compulsory", f"This step cannot be skipped. {_waiting(state)}")
    verbs = [form.split()[0] for form in questions.usage(step).split(", ")]
    if move.notation.split()[0] not in verbs:
        return Refusal("wrong-question", f"'{move}' is no answer now. {_waiting(state)}")
    return _action(state, step, move) or _answer(state, step, move) or _no_target(state, move)


def _waiting(state: State) -> str:
    return f"{questions.asked(state)} Moves: {questions.usage(state.stack[0])}."


def _no_target(state: State, move: Move) -> Refusal:
    legal = [f"'{one}'" for one in legal_moves(state) if not is_free(one)]
    choices = listing(legal if len(legal) <= 8 else [*legal[:7], "others"], "or")
    message = f"'{move}' is not on offer. {questions.asked(state)} You can play {choices}."
    return Refusal("not-on-offer", message)


def _unpaid(me: Player, what: str, cost: Amount, discount: Amount = 0) -> Refusal:
    resources, travel, card, idol = split(cost, discount)
    if not holds(me.stock, resources):
        lack = amount_text(less(resources, me.stock))
        message = f"{what} costs {amount_text(resources)}, and you lack {lack}."
        return Refusal("cannot-afford", message)
    if card and not me.hand:
        return Refusal("cannot-afford", f"{what} costs a discard, and your hand is empty.")
    if idol:
        return Refusal("no-idol", f"{what} costs an idol, and your crates hold none.")
    message = f"{what} costs {amount_text(travel)} in travel, more than you can raise."
    return Refusal("cannot-travel", message)


def _not_in_hand(card: str) -> Refusal:
    return Refusal("not-in-hand", f"You have no {card} in your hand.")


def _helper_missing(state: State, name: str) -> Refusal | None:
    me = state.me
    if name not in (*me.guardians, *(assistant.id for assistant in me.assistants)):
        return Refusal("not-yours", f"You do not have {name}.")
    if name in GUARDIANS:
        return None if name in me.boons else Refusal("used-up", f"You have used {name}'s boon.")
    return None if own(state, name).ready else Refusal("used-up", f"Your {name} is exhausted.")


def _belonging(state: State, move: Move) -> Refusal:
    me = state.me
    if isinstance(move, moves.Play):
        if move.card not in me.hand:
            return _not_in_hand(move.card)
        if CARDS[move.card].effect is None:
            return Refusal("travel-only", "Fear has no effect. It can only pay for travel.")
        return _unpaid(me, "Playing an artifact from your hand", ARTIFACT_FEE)
    if isinstance(move, moves.Use):
        name = move.helper
        if refusal := _helper_missing(state, name):
            return refusal
        icons = amount_text(BOON_ICONS[name])
        return Refusal("travel-only", f"{name}'s boon is {icons}. Pay with it when travel is owed.")
    assert isinstance(move, moves.Slot)
    if not me.idols:
        return Refusal("no-idol", "Your crates hold no idol.")
    if me.slotted == len(SLOT_POINTS):
        return Refusal("slots-full", f"All {len(SLOT_POINTS)} of your idol slots are filled.")
    return _unpaid(me, "That idol effect", SLOT_OPTIONS[move.option][0])


def _action(state: State, step: Effect, move: Move) -> Refusal | None:
    match step, move:
        case fx.Place(), moves.Dig() | moves.Discover():
            return _placement(state, step, move)
        case fx.Research(), moves.Research() | moves.Temple():
            return _research(state, step, move)
        case fx.Overcome(discount), moves.Overcome(name):
            guardian = state.island.guardians[SITES[name].place]
            if guardian is None:
                return Refusal("no-guardian", f"There is no guardian on {name}.")
            if SITES[name] not in within_reach(state, step):
                own_site = step.where == "own"
                reason = "You have no archaeologist" if own_site else "Another player stands"
                return Refusal("out-of-reach", f"{reason} on {name}.")
            return _unpaid(state.me, guardian, GUARDIANS[guardian].cost, discount)
        case fx.Buy(kind, discount), moves.Buy(card):
            if card in market.on_offer(state, step):
                return _unpaid(state.me, CARDS[card].name, CARDS[card].cost, discount)
            cards = f"{kind}s" if kind else "cards"
            return Refusal("not-in-row", f"{card} is not among the {cards} for sale.")
    return None


def _placement(state: State, step: fx.Place, move: moves.Dig | moves.Discover) -> Refusal:
    me, digging = state.me, isinstance(move, moves.Dig)
    site = SITE_OF[move.space] if isinstance(move, moves.Dig) else SITES[move.site]
    space = move.space if isinstance(move, moves.Dig) else site.spaces[0]
    discovered = state.island.tiles[site.place] is not None
    if len(me.at) == ARCHAEOLOGISTS:
        return Refusal("nobody-home", "Both of your archaeologists are already on sites.")
    if step.camp_twice and site.level:
        return Refusal("not-on-offer", f"{site.id} is no camp, and you may only {text(step)}.")
    if digging and not discovered:
        return Refusal("undiscovered", f"{site.id} has no site yet: 'discover {site.id}' finds it.")
    if discovered and not digging:
        return Refusal("discovered", f"{site.id} is already known: 'dig {space}' goes there.")
    if sites.is_blocked(space, state.island.blocked):
        return Refusal("blocked", f"{space} is blocked for the whole game.")
    if space in sites.occupants(state):
        return Refusal("occupied", f"An archaeologist already stands on {space}.")
    cost = TRAVEL[state.side][space] + (0 if digging else DISCOVERY_COST[site.level])
    return _unpaid(me, f"Going to {space}", cost, step.discount)


def _research(state: State, step: fx.Research, move: moves.Research | moves.Temple) -> Refusal:
    me, track = state.me, TRACKS[state.side]
    notebook = isinstance(move, moves.Research) and move.token == "notebook"
    if step.notebook_only and not notebook:
        return Refusal("notebook-only", "This effect moves only the notebook.")
    if isinstance(move, moves.Temple):
        if me.magnifier != LOST_TEMPLE:
            return Refusal("not-in-temple", "Temple tiles need your magnifier in the Lost Temple.")
        if move.stack not in state.temple.tiles:
            return Refusal("stack-empty", f"The {move.stack} temple tiles are all taken.")
        return _unpaid(me, "That temple tile", track.temple_costs[move.stack], step.discount)
    origin = me.notebook if notebook else me.magnifier
    if move.space not in track.above[origin]:
        onward = listing(track.above[origin] or ["no other space"], "or")
        return Refusal("no-path", f"Your {move.token} is on {origin}, which leads to {onward}.")
    if notebook and not notebook_may_climb(me.magnifier, me.notebook):
        message = "The notebook never passes the magnifier's row, and never enters the Lost Temple."
        return Refusal("notebook-behind", message)
    return _unpaid(me, f"Research space {move.space}", track.steps[move.space].cost, step.discount)


def _payment(state: State, source: str) -> Refusal:
    me = state.me
    if icons := travel_sources(me).get(source):
        given = listing(counts(icons))
        return Refusal("wrong-icon", f"A {given} pays for none of the travel that is still owed.")
    if source == "coins":
        return _unpaid(me, "A plane", PILOT)
    if source in CARDS:
        return _not_in_hand(source)
    return _helper_missing(state, source) or Refusal("wrong-icon", f"{source} gives no travel.")


def _answer(state: State, step: Effect, move: Move) -> Refusal | None:
    me = state.me
    match step, move:
        case _, moves.Pay(source):
            return _payment(state, source)
        case _, moves.Discard(card) | moves.Exile(card, "hand"):
            return _not_in_hand(card)
        case fx.Trade(cost), _:
            return _unpaid(me, "This", cost)
        case _, moves.Upgrade(resource):
            return _unpaid(me, "This upgrade", UPGRADES[resource][0])
        case fx.Activate(), moves.Activate(name) if SITES[name] in sites.activation_targets(
            state, step
        ):
            return _unpaid(me, f"Activating {name}", sites.activation_cost(step, SITES[name]))
        case fx.DrawCards() | fx.Sift(), _ if not deck_size(me):
            return Refusal("stack-empty", "Your deck is empty.")
    return None
