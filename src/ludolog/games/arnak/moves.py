"""The moves and their notation. Each answers one question."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Literal

from ludolog.games.arnak.components import (
    ASSISTANTS,
    CARDS,
    GUARDIANS,
    RESEARCH_SPACES,
    REWARDS,
    SITES,
    SLOT_OPTIONS,
    SPACES,
    TEMPLE_POINTS,
)
from ludolog.rules import Move, OneOf, frozen

_OPTIONS = (
    *("coin", "compass", "tablet", "arrowhead", "jewel", "boot", "car", "boat", "plane"),
    *("item", "draw", "exile", "upgrade", "refresh", "pass"),
)

CardId = Annotated[str, OneOf(CARDS)]
SiteId = Annotated[str, OneOf(SITES)]
SpaceId = Annotated[str, OneOf(SPACES)]
AssistantId = Annotated[str, OneOf(ASSISTANTS)]


#: `shared(Dig, "L2")` is the one copy of that move that every list holds.
shared: Callable[..., Move] = cache(lambda move_type, *fields: move_type(*fields))


# Moves of one shape share a dataclass, because each dataclass adds to the time to import.


@frozen
class _Bare(Move):
    """A move that is one word."""


@frozen
class CardMove(Move):
    """A move that names a card."""

    card: CardId


@frozen
class SiteMove(Move):
    """A move that names a site."""

    site: SiteId


@frozen
class SpaceMove(Move):
    """A move that names a space."""

    space: SpaceId


@frozen
class AssistantMove(Move):
    """A move that names an assistant."""

    assistant: AssistantId


class Dig(SpaceMove):
    __slots__ = ()
    notation = "dig {space}"


class Discover(SiteMove):
    __slots__ = ()
    notation = "discover {site}"


class Overcome(SiteMove):
    __slots__ = ()
    notation = "overcome {site}"


class Buy(CardMove):
    __slots__ = ()
    notation = "buy {card}"


@frozen
class Research(Move):
    """Move a research token one row up."""

    notation = "research {token} {space}"
    token: Literal["magnifier", "notebook"]
    space: Annotated[str, OneOf(RESEARCH_SPACES)]


@frozen
class Temple(Move):
    """Buy a temple tile."""

    notation = "temple {stack}"
    stack: Annotated[str, OneOf(TEMPLE_POINTS)]


class Play(CardMove):
    __slots__ = ()
    notation = "play {card}"


@frozen
class Use(Move):
    """Use an assistant, or a guardian's boon."""

    notation = "use {helper}"
    helper: Annotated[str, OneOf([*ASSISTANTS, *GUARDIANS])]


@frozen
class Slot(Move):
    """Put an idol in a slot."""

    notation = "slot {option}"
    option: Annotated[str, OneOf([*SLOT_OPTIONS])]


@frozen
class Pay(Move):
    """Spend something for its travel icons."""

    notation = "pay {source}"
    source: Annotated[str, OneOf(["coins", *CARDS, *GUARDIANS, *ASSISTANTS])]


class Discard(CardMove):
    __slots__ = ()
    notation = "discard {card}"


@frozen
class Choose(Move):
    """Pick an option, named for the first thing that it gives."""

    notation = "choose {option}"
    option: Annotated[str, OneOf(_OPTIONS)]


@frozen
class Bonus(Move):
    """Take a bonus tile."""

    notation = "bonus {tile}"
    tile: Annotated[str, OneOf(REWARDS)]


@frozen
class Look(Move):
    """Name how many cards an Earring shows."""

    notation = "look {cards}"
    cards: int


class Keep(CardMove):
    __slots__ = ()
    notation = "keep {card}"


class Top(CardMove):
    __slots__ = ()
    notation = "top {card}"


@frozen
class Exile(Move):
    """Exile a card from the hand or the play area."""

    notation = "exile {card} {zone}"
    card: CardId
    zone: Literal["hand", "played"]


class ExileFearTile(_Bare):
    __slots__ = ()
    notation = "exile fear-tile"
    kind = "exile-fear-tile"


@frozen
class Upgrade(Move):
    """Give up a resource for the next better one."""

    notation = "upgrade {resource}"
    resource: Literal["tablet", "arrowhead"]


class Take(CardMove):
    __slots__ = ()
    notation = "take {card}"


class Activate(SiteMove):
    __slots__ = ()
    notation = "activate {site}"


@frozen
class Relocate(Move):
    """Move a placed archaeologist."""

    notation = "relocate {origin} {destination}"
    origin: SpaceId
    destination: SpaceId


class Recall(SpaceMove):
    __slots__ = ()
    notation = "recall {space}"


@frozen
class Lure(Move):
    """Move a guardian, with the Guardian's Crown."""

    notation = "lure {origin} {destination}"
    origin: SiteId
    destination: SiteId


@frozen
class Swap(Move):
    """Trade an assistant for one in the supply."""

    notation = "swap {mine} {new}"
    mine: AssistantId
    new: AssistantId


class Recruit(AssistantMove):
    __slots__ = ()
    notation = "recruit {assistant}"


class Rescue(AssistantMove):
    __slots__ = ()
    notation = "rescue {assistant}"


class Promote(AssistantMove):
    __slots__ = ()
    notation = "promote {assistant}"


class Refresh(AssistantMove):
    __slots__ = ()
    notation = "refresh {assistant}"


class Borrow(AssistantMove):
    __slots__ = ()
    notation = "borrow {assistant}"


class Pass(_Bare):
    __slots__ = ()
    notation = "pass"


class End(_Bare):
    __slots__ = ()
    notation = "end"


class Done(_Bare):
    __slots__ = ()
    notation = "done"


class Accept(_Bare):
    __slots__ = ()
    notation = "accept"


class Skip(_Bare):
    __slots__ = ()
    notation = "skip"


class Reward(_Bare):
    __slots__ = ()
    notation = "reward"


class Draw(_Bare):
    __slots__ = ()
    notation = "draw"


PASS, END, DONE, ACCEPT, SKIP = Pass(), End(), Done(), Accept(), Skip()
REWARD, DRAW, EXILE_FEAR_TILE = Reward(), Draw(), ExileFearTile()

MOVE_TYPES: tuple[type[Move], ...] = (
    *(Dig, Discover, Overcome, Buy, Research, Temple, Play, Use, Slot, Pass, End, Done),
    *(Pay, Discard, Accept, Skip, Choose, Bonus, Reward, Look, Keep, Top, Draw),
    *(Exile, ExileFearTile, Upgrade, Take, Activate, Relocate, Recall, Lure),
    *(Swap, Recruit, Rescue, Promote, Refresh, Borrow),
)
