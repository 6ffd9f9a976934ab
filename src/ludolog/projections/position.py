"""A game at one moment, playable with no database."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from random import Random
from typing import Any

from ludolog.errors import BadOptions, IllegalMove, quote, suggest
from ludolog.events.moves import DEALER, Actor, Deal, Dealt, Move, Played
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.projections import drawing, labels, states
from ludolog.projections.models import Ending, Forfeit, LegalMove
from ludolog.projections.setup import DealerName, Players, Setup, read_seed, read_setup
from ludolog.rules.hooks import ScoreColumn, Spellings
from ludolog.rules.piles import SEED_BYTES, Dealer, Die, Draw, Pile, called, odds
from ludolog.rules.protocol import AnyRules, Options, Viewer
from ludolog.rules.registry import find_rules
from ludolog.rules.sheet import Sheet

_MAX_DEALS_IN_A_ROW = 100_000
#: The most moves that one command makes for the seats that are out.
MAX_IDLE_MOVES = 1_000


class Position:
    """Rules and one state: immutable, hashable and picklable. It knows every secret.

    Get one from `ludolog.start`, `Game.position` or `Game.at`.

    >>> import ludolog
    >>> opening = ludolog.start("tikal", options={"mode": "auction"})
    >>> after = opening.play("bid 3")
    >>> (opening.ply, opening.to_act), (after.ply, after.to_act)
    ((0, (0,)), (1, (1,)))
    """

    __slots__ = ("_awaited", "_ending", "_listed", "_ply", "_setup", "_state")

    def __init__(self, setup: Setup, state: Any, ply: int) -> None:
        self._setup = setup
        self._state = state
        self._ply = ply
        self._awaited: tuple[int, ...] | Draw | None = None
        self._listed: tuple[int, tuple[Move, ...]] | None = None
        #: Why the game ended early, and who won.
        self._ending: tuple[Ending, tuple[int, ...]] | None = None

    @property
    def rules(self) -> AnyRules:
        return self._setup.rules

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._setup.players

    @property
    def options(self) -> Options:
        return self._setup.options

    @property
    def sides(self) -> list[tuple[int, ...]]:
        """The seats that win and lose together."""
        return labels.sides(self)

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
        awaited = awaited_by(self)
        return (DEALER,) if isinstance(awaited, Draw) else awaited

    @property
    def draw(self) -> Draw | None:
        """The draw that waits for the manual dealer, if any."""
        awaited = awaited_by(self)
        return awaited if isinstance(awaited, Draw) else None

    @property
    def is_over(self) -> bool:
        return not (self._awaited or awaited_by(self))

    @property
    def ending(self) -> Ending | None:
        """Why the game is over, if a seat left it or the host ended it."""
        return self._ending[0] if self._ending else None

    @property
    def forfeits(self) -> list[Forfeit]:
        """The seats that are out, in the order of their leaving. Partners leave together."""
        ending, out = self.ending, list(self._setup.forfeits)
        if ending and ending.seat is not None:
            out += _with_partners(self, Forfeit(seat=ending.seat, reason=ending.reason))
        return out

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self._setup.rules.scores(self._state))

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats. Empty until the game is over."""
        if self._ending:
            return self._ending[1]
        winners = tuple(self._setup.rules.winners(self._state)) if self.is_over else ()
        if not (winners and self._setup.forfeits):
            return winners
        best = standings(self, winners)
        still_in = [seat for seat in range(len(best)) if not is_out(self, seat)]
        return tuple(seat for seat in still_in if best[seat] == max(best[n] for n in still_in))

    @property
    def digest(self) -> str:
        """Equal for equal states in any process, within one release. It depends on secrets."""
        return states.digest(self._state).hex()

    def legal_moves(self, seat: Actor | None = None) -> list[Move]:
        """A seat's moves in a stable order; none if it is not awaited."""
        awaited = self._awaited or awaited_by(self)
        if isinstance(awaited, Draw):
            return list(self.chances()) if actor_of(self, seat) == DEALER else []
        if seat is None and len(awaited) == 1:
            actor = awaited[0]
        else:
            asked = actor_of(self, seat) if awaited or seat is not None else None
            if not isinstance(asked, int) or asked not in awaited:
                return []
            actor = asked
        listed = self._listed
        if listed is None or listed[0] != actor:
            listed = self._listed = actor, tuple(self._setup.rules.legal_moves(self._state, actor))
        return list(listed[1])

    def play(self, move: MoveLike | LegalMove, seat: Actor | None = None) -> "Position":
        """The position after a move and its automatic deals. Raises BadNotation or IllegalMove."""
        event, setup = admit(self, move, seat), self._setup
        state = setup.rules.apply(self._state, event)
        position = _after_deals(setup, state, self._ply + (type(event) is Played), [])
        return reduce(advance, due_events(position), position) if setup.forfeits else position

    def view(self, seat: int | None = None, *, reveal: bool = False) -> Any:
        """What a seat may know, as the game's pydantic model: a spectator's by default."""
        if seat is not None:
            seat = self._setup.check_seat(seat)
        return self._setup.rules.view(self._state, Viewer(seat, reveal))

    def chances(self) -> dict[Move, Fraction]:
        """Each deal that could answer the waiting draw, with its odds. Empty if none waits."""
        draw = awaited_by(self)
        if not isinstance(draw, Draw):
            return {}
        return {Deal(piece): share for piece, share in odds(draw.pile).items()}

    def resample(self, seat: int, seed: int | None = None) -> "Position":
        """A position that looks the same to the seat, with made-up secrets and a new future."""
        setup = self._setup
        random = Random(read_seed(seed))
        dealer = Dealer(random.getrandbits(8 * SEED_BYTES), setup.dealer.manual)
        state = setup.rules.resample(self._state, setup.check_seat(seat), random)
        twin = Position(replace(setup, dealer=dealer), state, self._ply)
        return ended(twin, *self._ending) if self._ending else twin

    def labelled_moves(self, seat: Actor | None = None) -> list[LegalMove]:
        """As `legal_moves`, each with its text, its JSON and its label in the players' words."""
        return labels.legal_moves(self, seat, labels=True)

    def dealing(self, seat: int | None = None, *, reveal: bool = False) -> str | None:
        """What the waiting draw deals, and to whom. None if no draw waits."""
        return labels.dealing(self, self.view(seat, reveal=reveal)) if self.draw else None

    def score_sheet(self, seat: int | None = None, *, reveal: bool = False) -> list[ScoreColumn]:
        """Each player's points by category, worked out from `view(seat)`."""
        return labels.score_sheet(self, self.view(seat, reveal=reveal))

    def sheet(self, seat: int | None = None, *, reveal: bool = False) -> Sheet:
        """The table as text with colours, drawn from `view(seat)`."""
        sheet = drawing.sheet(self.rules, self.view(seat, reveal=reveal), self.players)
        if self.ending:
            sheet.drop_question()
        return sheet

    def text(self, seat: int | None = None, *, reveal: bool = False) -> str:
        """The table as plain text, drawn from `view(seat)`."""
        return str(self.sheet(seat, reveal=reveal))

    def svg(self, seat: int | None = None, *, reveal: bool = False) -> str:
        """The table as an SVG document, drawn from `view(seat)`."""
        svg = drawing.svg(self.rules, self.view(seat, reveal=reveal), self.players)
        if self.ending:
            svg.drop_question()
        return str(svg)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __rich__(self) -> Any:
        from rich.text import Text

        lines = (Text.assemble(*spans) for spans in self.sheet().spans())
        return Text("\n", no_wrap=True).join(lines)

    def __repr__(self) -> str:
        return f"<Position of {self.rules.name} at ply {self._ply}>"

    def _identity(self) -> tuple[object, ...]:
        return (
            self.rules.name,
            self.rules.version,
            self._ply,
            self._state,
            self._ending,
            self._setup.forfeits,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        if self._ending:
            return ended, (Position(self._setup, self._state, self._ply), *self._ending)
        return Position, (self._setup, self._state, self._ply)


# The steps of `play`, for the store, the bots and the fuzzer, which take them one at a time.
# They are functions so that Position's public names stay few.


def setup_of(position: Position) -> Setup:
    return position._setup


def with_dealer(position: Position, dealer: Dealer) -> Position:
    twin = Position(replace(position._setup, dealer=dealer), position._state, position._ply)
    return ended(twin, *position._ending) if position._ending else twin


def ended(position: Position, ending: Ending, winners: Iterable[int]) -> Position:
    """The same position, with the game over before its rules ended it."""
    final = Position(position._setup, position._state, position._ply)
    final._ending, final._awaited = (ending, tuple(winners)), ()
    return final


def awaited_by(position: Position) -> tuple[int, ...] | Draw:
    """The seats that may move, or the draw that waits."""
    awaited = position._awaited
    if awaited is None:
        awaited = position._awaited = position._setup.rules.awaited(position._state)
    return awaited


def actor_of(position: Position, seat: Actor | None) -> Actor:
    """The given seat, checked, or else the one who is awaited."""
    if seat is not None:
        return DEALER if seat == DEALER else position._setup.check_seat(seat)
    awaited = awaited_by(position)
    if isinstance(awaited, Draw):
        return DEALER
    if len(awaited) > 1:
        raise BadOptions(f"Say which seat: {_whose_turn(awaited)}.", code="seat-needed")
    return awaited[0]


def admit(position: Position, move: MoveLike | LegalMove, seat: Actor | None) -> Played | Dealt:
    """The event for a legal move. Raises BadNotation or IllegalMove."""
    if position._listed:
        owner, moves = position._listed
        # A listed move needs no check. By identity: an equal move might hold True in place of 1.
        for listed in moves:
            if listed is move:
                is_only_seat = seat is None and position._awaited == (owner,)
                if is_only_seat or actor_of(position, seat) == owner:
                    return Played(owner, listed)
    awaited = awaited_by(position)
    move = position._setup.notation.read(move.text if isinstance(move, LegalMove) else move)
    if not awaited:
        raise IllegalMove("The game is over.", code="game-over")
    actor = actor_of(position, seat)
    if isinstance(awaited, Draw):
        return _admit_deal(awaited, move, actor)
    if isinstance(move, Deal) or actor == DEALER:
        message = f"No draw is waiting to be dealt: {_whose_turn(awaited)}."
        raise IllegalMove(message, code="no-draw")
    if actor not in awaited:
        message = f"It is not seat {actor}'s turn: {_whose_turn(awaited)}."
        raise IllegalMove(message, code="not-your-turn")
    rules, state = position._setup.rules, position._state
    if refusal := rules.why_illegal(state, actor, move):
        meant = rules.as_listed(state, actor, move) if isinstance(rules, Spellings) else None
        if meant is None or meant not in position.legal_moves(actor):
            raise IllegalMove(refusal.message, code=refusal.code)
        move = meant
    return Played(actor, move)


def advance(position: Position, event: Played | Dealt | Forfeit) -> Position:
    """The position straight after a legal event."""
    if not isinstance(event, Played | Dealt):
        out = (*position._setup.forfeits, *_with_partners(position, event))
        return Position(replace(position._setup, forfeits=out), position._state, position._ply)
    state = position._setup.rules.apply(position._state, event)
    return Position(position._setup, state, position._ply + (type(event) is Played))


def _with_partners(position: Position, forfeit: Forfeit) -> list[Forfeit]:
    side = next(side for side in position.sides if forfeit.seat in side)
    return [forfeit, *(Forfeit(seat=n, reason=forfeit.reason) for n in side if n != forfeit.seat)]


def is_out(position: Position, seat: object) -> bool:
    """Has this seat left a game that went on without it?"""
    return any(forfeit.seat == seat for forfeit in position._setup.forfeits)


def standings(position: Position, winners: Collection[int]) -> list[tuple[bool, int]]:
    """For each seat, a value that is greater for a better place. All winners are equal."""
    scores = position.scores
    totals = {seat: sum(scores[n] for n in side) for side in position.sides for seat in side}
    by_rules = position._setup.rules.winners(position._state) if not position.ending else ()
    # Low scores are the good ones in a game whose rules gave the win to the lowest.
    lowest_wins = bool(by_rules) and all(totals[n] == min(totals.values()) for n in by_rules)
    sign = -1 if lowest_wins else 1
    return [(True, 0) if n in winners else (False, sign * totals[n]) for n in range(len(scores))]


def idle_event(position: Position) -> Played | None:
    """The move to make for an awaited seat that is out, if there is one."""
    seat = next((one for one in position.to_act if is_out(position, one)), None)
    if not isinstance(seat, int):
        return None
    moves, chosen = position.legal_moves(seat), position.rules.idle_move(position._state, seat)
    if chosen not in moves:  # a faulty choice must not hold up those who play on
        numbers = Pile(f"idle move {position._ply}", tuple(map(str, range(len(moves)))))
        return Played(seat, moves[int(position._setup.dealer.pick(numbers))])
    return Played(seat, moves[moves.index(chosen)])


def due_events(position: Position) -> Iterator[Played | Dealt]:
    """The automatic deals and idle moves that follow at once. Raises IllegalMove past the limit."""
    dealt = idled = 0
    while event := next_deal(position, dealt) or idle_event(position):
        dealt, idled = dealt + (type(event) is Dealt), idled + (type(event) is Played)
        if idled > MAX_IDLE_MOVES:
            message = f"The seats that are out would make over {MAX_IDLE_MOVES:,} moves in a row."
            raise IllegalMove(message, code="limit")
        yield event
        position = advance(position, event)


def next_deal(position: Position, dealt_so_far: int) -> Dealt | None:
    """The automatic dealer's answer to the waiting draw, if there is one to give."""
    setup, awaited = position._setup, awaited_by(position)
    if isinstance(awaited, Draw) and not setup.dealer.manual:
        return _automatic_deal(setup, awaited, dealt_so_far)
    return None


def deal_out(position: Position, dealt: list[Dealt]) -> Position:
    """The position after the automatic dealer's deals, which are added to `dealt`."""
    if not isinstance(awaited_by(position), Draw):
        return position
    return _after_deals(position._setup, position._state, position._ply, dealt)


def _after_deals(setup: Setup, state: Any, ply: int, dealt: list[Dealt]) -> Position:
    rules = setup.rules
    while isinstance(awaited := rules.awaited(state), Draw) and not setup.dealer.manual:
        event = _automatic_deal(setup, awaited, len(dealt))
        dealt.append(event)
        state = rules.apply(state, event)
    position = Position(setup, state, ply)
    position._awaited = awaited
    return position


def _automatic_deal(setup: Setup, draw: Draw, dealt_so_far: int) -> Dealt:
    if dealt_so_far >= _MAX_DEALS_IN_A_ROW:
        raise RuntimeError(f"The rules of {setup.rules.name} never stop drawing.")
    return draw.answer(setup.dealer.pick(draw.pile))


def _whose_turn(seats: tuple[int, ...]) -> str:
    if len(seats) == 1:
        return f"seat {seats[0]} is to move"
    return f"seats {', '.join(map(str, seats))} are to move"


def _admit_deal(draw: Draw, move: Move, actor: Actor) -> Dealt:
    pile = draw.pile
    if actor != DEALER or not isinstance(move, Deal):
        message = f"The dealer must first deal a piece from {called(pile)}."
        raise IllegalMove(message, code="deal-awaited")
    for piece in pile.pieces:
        if piece.lower() == move.piece.lower():
            return draw.answer(piece)
    raise not_in_pile(pile, move.piece, suggest(move.piece, pile.pieces))


def not_in_pile(pile: Pile | Die, piece: str, near: str) -> IllegalMove:
    """`near` is said in place of a list that would be too long."""
    left = list(dict.fromkeys(pile.pieces))
    where, has = ("on", "has") if isinstance(pile, Die) else ("in", "holds")
    hint = f" It {has}: {', '.join(left)}." if len(left) <= 16 else near
    return IllegalMove(f"{quote(piece)} is not {where} {called(pile)}.{hint}", code="not-in-pile")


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
    setup = read_setup(find_rules(rules), players, seed, options, dealer)
    return _after_deals(setup, setup.opening_state(), 0, [])
