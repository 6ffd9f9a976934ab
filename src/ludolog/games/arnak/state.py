"""The state of a game, secrets included, and small helpers for changing it."""

from typing import TypeVar

from ludolog.games.arnak.components import START, Side
from ludolog.games.arnak.rules.amounts import Amount
from ludolog.games.arnak.rules.effects import Effect
from ludolog.rules import Pile, frozen, replace

T = TypeVar("T")

#: Stands for the solo rival where a seat would.
RIVAL = -1


@frozen
class Assistant:
    """An assistant that a player owns."""

    id: str
    gold: bool = False
    ready: bool = True


@frozen
class Player:
    """One seat's belongings. Everything without an order of its own is kept sorted."""

    stock: Amount
    #: From the top down.
    deck: tuple[Pile, ...]
    hand: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    #: Cards that an Earring has taken from the deck, still to be sorted out.
    sifted: tuple[str, ...] = ()
    #: The names of the deck's piles whose contents the other seats cannot work out.
    blurred: tuple[str, ...] = ()
    #: The cards in hand that the other seats can work out.
    known: tuple[str, ...] = ()
    fear_tiles: int = 0
    #: Travel icons left over this turn.
    icons: Amount = 0
    #: The spaces where the archaeologists stand.
    at: tuple[str, ...] = ()
    magnifier: str = START
    notebook: str = START
    #: Usable idols, in the crates, and those in slots.
    idols: int = 0
    slotted: int = 0
    guardians: tuple[str, ...] = ()
    #: The guardians whose boon is unused.
    boons: tuple[str, ...] = ()
    assistants: tuple[Assistant, ...] = ()
    temple_tiles: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    passed: bool = False

    def cards(self) -> list[str]:
        """Every card owned. As a whole they are public, wherever each one is."""
        in_deck = [card for pile in self.deck for card in pile.pieces]
        return [*self.hand, *self.played, *self.sifted, *in_deck]


@frozen
class Market:
    """The item or artifact side of the card row, with its deck and its exile pile."""

    #: From the moon staff outward. None is an empty position.
    row: tuple[str | None, ...]
    deck: Pile
    #: A card that was revealed and lies on top of the deck.
    top: str | None = None
    exiled: tuple[str, ...] = ()


@frozen
class Island:
    """The sites. `tiles`, `idols` and `guardians` hold one entry for each, by `Site.place`."""

    tiles: tuple[str | None, ...]
    #: Face-up idols. A level II location that has one also has one face down.
    idols: tuple[str | None, ...]
    guardians: tuple[str | None, ...]
    #: The camps whose second space is blocked.
    blocked: tuple[str, ...]
    #: The site stacks of levels I and II, each from the top down.
    stacks: tuple[tuple[Pile, ...], ...]
    idol_pile: Pile
    guardian_pile: Pile


@frozen
class Temple:
    """What lies on the research track."""

    #: Face-up bonus tiles as (space, tile), in the order dealt.
    bonuses: tuple[tuple[str, str], ...]
    #: The bonus tiles that nobody has seen.
    bonus_pile: Pile
    #: How many bonus tiles lie face down in the Lost Temple.
    hidden: int
    #: Those tiles, once a player has been through them.
    hidden_pile: Pile | None
    #: Those that the player who has just arrived is looking at.
    seen: tuple[str, ...]
    #: The temple tiles not yet bought, each named for its stack.
    tiles: tuple[str, ...]
    arrivals: tuple[int, ...]


@frozen
class AssistantStack:
    """`height` counts the top. Tiles in neither `seen` nor `under` are still in the common pile."""

    height: int
    top: str | None = None
    #: The tiles that the rescuing player is looking at, downwards.
    seen: tuple[str, ...] = ()
    #: The tiles that an earlier rescuer put back, downwards.
    under: tuple[str, ...] = ()


@frozen
class Rival:
    """The solo game's opponent, and what it has taken."""

    #: The action tiles that are red, and not green.
    red: tuple[str, ...] = ()
    #: The tiles turned this round, in order.
    turned: tuple[str, ...] = ()
    #: The arrow on the back of the top tile.
    arrow: str | None = None
    at: tuple[str, ...] = ()
    magnifier: str = START
    #: The rewards of its face-up idols, and the number of face-down ones.
    idols: tuple[str, ...] = ()
    hidden_idols: int = 0
    guardians: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()
    temple_tiles: tuple[str, ...] = ()


@frozen
class State:
    """The whole game at one moment."""

    side: Side
    players: tuple[Player, ...]
    rival: Rival | None
    island: Island
    temple: Temple
    artifacts: Market
    items: Market
    #: The three supply stacks, then the rescue stack, which is empty on the Bird side.
    assistants: tuple[AssistantStack, ...]
    assistant_pile: Pile
    fear: int
    #: What is still to happen, next first. The game is over when it is empty.
    stack: tuple[Effect, ...]
    round: int = 1
    first: int = 0
    #: The seat that the stack's effects belong to.
    turn: int = 0
    #: A free action is being resolved, so no other may begin.
    in_free_action: bool = False
    #: What has left the game: starting cards, bonus tiles, assistants, and an "idol" for each idol.
    gone: tuple[str, ...] = ()

    @property
    def me(self) -> Player:
        return self.players[self.turn]


def with_me(state: State, me: Player) -> State:
    """The state with the acting seat's belongings changed."""
    players = list(state.players)
    players[state.turn] = me
    return replace(state, players=tuple(players))


def push(state: State, *effects: Effect) -> State:
    """The state with these effects to be resolved next, in this order."""
    return replace(state, stack=effects + state.stack)


def box(state: State, piece: str) -> State:
    """The state after a piece has left the game."""
    return replace(state, gone=plus(state.gone, piece))


def put(row: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    values = list(row)
    values[index] = value
    return tuple(values)


def plus(pieces: tuple[str, ...], *more: str) -> tuple[str, ...]:
    joined = [*pieces, *more]
    joined.sort()
    return tuple(joined)


def minus(pieces: tuple[T, ...], piece: T) -> tuple[T, ...]:
    rest = list(pieces)
    rest.remove(piece)
    return tuple(rest)
