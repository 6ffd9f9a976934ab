"""The effect language, in which every card, site, assistant, boon and reward is written.

Effects are plain data. Each module of the rules says what its own effects do, and `display.words`
says how they read.
"""

from typing import Literal

from ludolog.games.arnak.rules.amounts import Amount
from ludolog.rules import frozen

CardKind = Literal["item", "artifact"]


@frozen
class Effect:
    """Anything that can wait on the state's stack: a word of the language, or a step of a rule."""


@frozen
class Seq(Effect):
    """Each part, in order."""

    parts: tuple[Effect, ...]


@frozen
class Either(Effect):
    """One of the options, or several different ones."""

    options: tuple[Effect, ...]
    picks: int = 1


@frozen
class Trade(Effect):
    """Pay in full for an effect, or decline."""

    cost: Amount
    then: Effect


@frozen
class ExileSelf(Effect):
    """The card that is played goes to exile instead of the play area."""

    then: Effect


@frozen
class Passing(Effect):
    """Pass, as the price of an effect."""

    then: Effect


@frozen
class Gain(Effect):
    """Resources, or travel icons for this turn."""

    amount: Amount


@frozen
class Per(Effect):
    """A gain for each of something, up to a limit."""

    amount: Amount
    counter: Literal["guardian", "idol", "archaeologist"]
    most: int


@frozen
class DrawCards(Effect):
    """Draw cards one at a time, stopping at will."""

    cards: int = 1
    end: Literal["top", "bottom"] = "top"


@frozen
class Sift(Effect):
    """Look at cards from one end of the deck and keep one."""

    end: Literal["top", "bottom"]
    most: int
    put_back: bool = False


@frozen
class Place(Effect):
    """Dig or discover. `camp_twice` allows only a camp, which may then be resolved again."""

    discount: Amount = 0
    camp_twice: bool = False


@frozen
class Relocate(Effect):
    """Move an archaeologist to another site of at most this level. Camps are level 0."""

    level: int


@frozen
class Activate(Effect):
    """Resolve sites without going there. `done` is the one already chosen out of two."""

    where: Literal["camp", "vacant camp", "level I site", "site you occupy"]
    sites: int = 1
    level_two_cost: Amount = 0
    done: str | None = None


@frozen
class ActivateTop(Effect):
    """Resolve the top tile of a site stack, and put it at the bottom."""

    level: int


@frozen
class Overcome(Effect):
    """Take a guardian from a site that you occupy, or from any where nobody else stands."""

    discount: Amount = 0
    where: Literal["own", "no rival"] = "own"


@frozen
class Buy(Effect):
    """Buy a card of one kind or of either. With `top`, its deck's top card is on offer too."""

    kind: CardKind | None = None
    discount: Amount = 0
    top: bool = False


@frozen
class Reveal(Effect):
    """Turn up the top card of the item or artifact deck."""

    kind: CardKind


@frozen
class GainItem(Effect):
    """An item from the row for nothing, to the hand or to one end of the deck."""

    to: Literal["top", "bottom", "hand"]


@frozen
class Research(Effect):
    """Move a research token, or buy a temple tile."""

    discount: Amount = 0
    notebook_only: bool = False


@frozen
class Borrow(Effect):
    """Resolve one side of the top assistant of a supply stack."""

    gold: bool


@frozen
class Flag(Effect):
    """A privilege that lasts the round."""

    name: Literal["fearless", "all-planes"]


# Words with no parameters. A plain subclass is as frozen as its base, and far quicker to import.


class Fear(Effect):
    __slots__ = ()


class Exile(Effect):
    __slots__ = ()


class MustDiscard(Effect):
    __slots__ = ()


class Upgrade(Effect):
    __slots__ = ()


class Recall(Effect):
    __slots__ = ()


class MoveGuardian(Effect):
    __slots__ = ()


class Salvage(Effect):
    __slots__ = ()


class Recruit(Effect):
    __slots__ = ()


class Rescue(Effect):
    __slots__ = ()


class Promote(Effect):
    __slots__ = ()


class Refresh(Effect):
    __slots__ = ()


class RefreshAll(Effect):
    __slots__ = ()


class SwapAssistant(Effect):
    __slots__ = ()


class Unslot(Effect):
    __slots__ = ()


def effect(word: Effect | Amount) -> Effect:
    """In the tables of components, a bare amount is a gain."""
    return word if isinstance(word, Effect) else Gain(word)


def seq(*parts: Effect | Amount) -> Effect:
    return Seq(tuple(map(effect, parts)))


def either(*options: Effect | Amount, picks: int = 1) -> Effect:
    return Either(tuple(map(effect, options)), picks)


def trade(cost: Amount, then: Effect | Amount) -> Effect:
    return Trade(cost, effect(then))


def reveal_and_buy(kind: CardKind, discount: Amount) -> Effect:
    return seq(Reveal(kind), Buy(kind, discount, top=True))
