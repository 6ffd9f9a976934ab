"""A game at one moment, playable with no database."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

from ludolog.errors import BadOptions, IllegalMove, suggest
from ludolog.events.moves import DEALER, Actor, Deal, Dealt, Move, Played
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.projections import drawing, states
from ludolog.projections.piles import SEED_BYTES, Dealer, Draw
from ludolog.projections.protocol import AnyRules, Options, Viewer
from ludolog.projections.registry import find_rules
from ludolog.projections.table import DealerName, Players, Table, read_seed, set_table

_MAX_DEALS_IN_A_ROW = 100_000


class Position:
    """Rules and one state: immutable, hashable and picklable. It knows every secret.

    Get one from `ludolog.start`, `Game.position` or `Game.at`.
    """

    __slots__ = ("_awaited", "_listed", "_ply", "_state", "_table")

    def __init__(self, table: Table, state: Any, ply: int) -> None:
        self._table = table
        self._state = state
        self._ply = ply
        self._awaited: tuple[int, ...] | Draw | None = None
        self._listed: tuple[int, tuple[Move, ...]] | None = None

    @property
    def rules(self) -> AnyRules:
        return self._table.rules

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._table.players

    @property
    def options(self) -> Options:
        return self._table.options

    @property
    def state(self) -> Any:
        """The game's own state value. Its fields are the game's business and may change."""
        return self._state

    @property
    def ply(self) -> int:
        """How many moves the seats have made. Deals do not count."""
        return self._ply

    @property
    def to_act(self) -> tuple[Actor, ...]:
        """The awaited seats, `(DEALER,)` while a draw waits, and nobody once it is over."""
        awaited = self._await()
        return (DEALER,) if isinstance(awaited, Draw) else awaited

    @property
    def is_over(self) -> bool:
        return not self._await()

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self._table.rules.scores(self._state))

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats. Empty until the game is over."""
        return tuple(self._table.rules.winners(self._state)) if self.is_over else ()

    @property
    def digest(self) -> str:
        """Equal for equal states in any process, within one release. It depends on secrets."""
        return states.digest(self._state)

    def legal_moves(self, seat: Actor | None = None) -> list[Move]:
        """A seat's moves in a stable order; none if it is not awaited."""
        awaited = self._await()
        actor = self._actor(seat) if awaited or seat is not None else None
        if isinstance(awaited, Draw):
            return list(self.chances()) if actor == DEALER else []
        if not isinstance(actor, int) or actor not in awaited:
            return []
        listed = self._listed
        if listed is None or listed[0] != actor:
            listed = self._listed = actor, tuple(self._table.rules.legal_moves(self._state, actor))
        return list(listed[1])

    def play(self, move: MoveLike, seat: Actor | None = None) -> "Position":
        """The position after a move and its automatic deals. Raises BadNotation or IllegalMove."""
        return self._after(self._admit(move, seat))._deal_out([])

    def view(self, seat: int | None = None, *, reveal: bool = False) -> Any:
        """What a seat may know, as the game's pydantic model: a spectator's by default."""
        if seat is not None:
            self._table.check_seat(seat)
        return self._table.rules.view(self._state, Viewer(seat, reveal))

    def chances(self) -> dict[Move, Fraction]:
        """Each deal that could answer the waiting draw, with its odds. Empty if none waits."""
        draw = self._await()
        if not isinstance(draw, Draw):
            return {}
        copies = sorted(Counter(draw.pile.pieces).items())
        return {Deal(piece): Fraction(count, len(draw.pile)) for piece, count in copies}

    def resample(self, seat: int, seed: int | None = None) -> "Position":
        """A position that looks the same to the seat, with made-up secrets and a new future."""
        table = self._table
        random = Random(read_seed(seed))
        dealer = Dealer(random.getrandbits(8 * SEED_BYTES), table.dealer.manual)
        state = table.rules.resample(self._state, table.check_seat(seat), random)
        return Position(replace(table, dealer=dealer), state, self._ply)

    def text(self, seat: int | None = None, *, reveal: bool = False) -> str:
        """The table as plain text, drawn from `view(seat)`."""
        return str(drawing.sheet(self.rules, self.view(seat, reveal=reveal), self.players))

    def svg(self, seat: int | None = None, *, reveal: bool = False) -> str:
        """The table as an SVG document, drawn from `view(seat)`."""
        return str(drawing.svg(self.rules, self.view(seat, reveal=reveal), self.players))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Position of {self.rules.name} at ply {self._ply}>"

    def _identity(self) -> tuple[object, ...]:
        return self.rules.name, self.rules.version, self._ply, self._state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self._table, self._state, self._ply)

    # The three steps of `play`, which the store and the fuzzer take one at a time.

    def _admit(self, move: MoveLike, seat: Actor | None) -> Played | Dealt:
        """The event for a legal move."""
        awaited = self._await()
        listed = self._listed
        # By identity: an equal move might hold True where the listed one holds 1.
        if listed and id(move) in map(id, listed[1]) and self._actor(seat) == listed[0]:
            return Played(listed[0], move)  # type: ignore[arg-type]
        move = self._table.notation.read(move)
        if not awaited:
            raise IllegalMove("The game is over.", code="game-over")
        actor = self._actor(seat)
        if isinstance(awaited, Draw):
            return _admit_deal(awaited, move, actor)
        if isinstance(move, Deal) or actor == DEALER:
            message = f"No draw is waiting to be dealt: {self._whose_turn(awaited)}."
            raise IllegalMove(message, code="no-draw")
        if actor not in awaited:
            message = f"It is not seat {actor}'s turn: {self._whose_turn(awaited)}."
            raise IllegalMove(message, code="not-your-turn")
        if refusal := self._table.rules.why_illegal(self._state, actor, move):
            raise IllegalMove(refusal.message, code=refusal.code)
        return Played(actor, move)

    def _after(self, event: Played | Dealt) -> "Position":
        """The position straight after a legal event."""
        state = self._table.rules.apply(self._state, event)
        return Position(self._table, state, self._ply + (type(event) is Played))

    def _deal_out(self, dealt: list[Dealt]) -> "Position":
        """The position after the automatic dealer's deals, which are added to `dealt`."""
        position = self
        while event := position._next_deal(len(dealt)):
            dealt.append(event)
            position = position._after(event)
        return position

    def _next_deal(self, dealt_so_far: int) -> Dealt | None:
        """The automatic dealer's answer to the waiting draw, if there is one to give."""
        draw, dealer = self._await(), self._table.dealer
        if not isinstance(draw, Draw) or dealer.manual:
            return None
        if dealt_so_far >= _MAX_DEALS_IN_A_ROW:
            raise RuntimeError(f"The rules of {self.rules.name} never stop drawing.")
        return draw.answer(dealer.pick(draw.pile))

    def _await(self) -> tuple[int, ...] | Draw:
        awaited = self._awaited
        if awaited is None:
            awaited = self._awaited = self._table.rules.awaited(self._state)
        return awaited

    def _actor(self, seat: Actor | None) -> Actor:
        if seat is not None:
            return DEALER if seat == DEALER else self._table.check_seat(seat)
        awaited = self._await()
        if isinstance(awaited, Draw):
            return DEALER
        if len(awaited) > 1:
            raise BadOptions(f"Say which seat: {self._whose_turn(awaited)}.", code="seat-needed")
        return awaited[0]

    @staticmethod
    def _whose_turn(seats: tuple[int, ...]) -> str:
        if len(seats) == 1:
            return f"seat {seats[0]} is to move"
        return f"seats {', '.join(map(str, seats))} are to move"


def _admit_deal(draw: Draw, move: Move, actor: Actor) -> Dealt:
    pile = draw.pile
    if actor != DEALER or not isinstance(move, Deal):
        message = f"The dealer must first deal a piece from the pile '{pile.name}'."
        raise IllegalMove(message, code="deal-awaited")
    for piece in pile.pieces:
        if piece.lower() == move.piece.lower():
            return draw.answer(piece)
    left = list(dict.fromkeys(pile.pieces))
    hint = f" It holds: {', '.join(left)}." if len(left) <= 16 else suggest(move.piece, left)
    raise IllegalMove(f"'{move.piece}' is not in the pile '{pile.name}'.{hint}", code="not-in-pile")


def start(
    rules: str | AnyRules,
    players: Players = None,
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | Options | None = None,
    dealer: DealerName = "auto",
) -> Position:
    """The opening position of a game that is kept in no database.

    `players` is a number or a list of names. Raises UnknownRules or BadOptions.
    """
    table = set_table(find_rules(rules), players, seed, options, dealer)
    return Position(table, table.opening_state(), 0)._deal_out([])
