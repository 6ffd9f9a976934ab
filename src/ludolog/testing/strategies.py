"""Hypothesis strategies, for a game author's own `@given` tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from ludolog.errors import BadOptions, LudologError, quote
from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.values import replace
from ludolog.projections.position import Position, advance, deal_out, setup_of
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Dealer
from ludolog.rules.registry import find_rules
from ludolog.testing.campaign import RulesLike
from ludolog.testing.checks.protocol import MAX_EVENTS
from ludolog.testing.setups import setups_for
from ludolog.testing.trace import MoveOrDeal, record_of

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

#: Hypothesis chooses this many moves itself, and can shrink each. A seed chooses the rest, which
#: keeps a game of a thousand moves within the size that Hypothesis allows an example.
_CHOSEN_MOVES = 30


@dataclass(frozen=True, repr=False)
class Playthrough:
    """A game from its opening position. `positions[n]` follows n moves and their deals."""

    positions: tuple[Position, ...]
    #: The moves and the deals, in order.
    events: tuple[Played | Dealt, ...]

    @property
    def moves(self) -> tuple[Played, ...]:
        """`moves[n]` leads from `positions[n]` to `positions[n + 1]`."""
        return tuple(event for event in self.events if isinstance(event, Played))

    @property
    def record(self) -> str:
        """The game as text that `import` accepts."""
        return record_of(setup_of(self.positions[0]), self.events)

    def __repr__(self) -> str:
        return f"<Playthrough\n{self.record}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would print every field of a dataclass."""
        printer.text(repr(self))


def playthroughs(
    rules: RulesLike,
    *,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    max_moves: int | None = None,
) -> "SearchStrategy[Playthrough]":
    """Whole games in any set-up, or their first `max_moves` moves."""
    if max_moves is not None and (type(max_moves) is not int or max_moves < 0):
        raise BadOptions(f"max_moves is a whole number from 0, not {quote(max_moves)}.")
    try:
        from hypothesis import strategies
    except ImportError:
        message = 'The strategies need Hypothesis: pip install "ludolog[fuzz]"'
        raise LudologError(message, code="missing-extra") from None
    setups = setups_for(find_rules(rules), players, options)
    limit = MAX_EVENTS if max_moves is None else max_moves
    return strategies.tuples(
        strategies.sampled_from(setups),
        strategies.integers(0, 2**64),
        strategies.lists(strategies.integers(0, 999), max_size=_CHOSEN_MOVES),
    ).map(lambda drawn: _play(*drawn, limit))


def positions(
    rules: RulesLike,
    *,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    max_moves: int | None = None,
) -> "SearchStrategy[Position]":
    """Positions that legal play reaches, from the opening to the end. They shrink to earlier ones.

    When a test fails, Hypothesis prints the record of the game that leads to its position.
    """
    games = playthroughs(rules, players=players, options=options, max_moves=max_moves)
    from hypothesis import currently_in_test_context, note, strategies

    def cut(game: Playthrough) -> "SearchStrategy[Position]":
        def at(ply: int) -> Position:
            if currently_in_test_context():
                note(_record_until(game, ply))
            return game.positions[ply]

        return strategies.sampled_from(range(len(game.positions))).map(at)

    return games.flatmap(cut)


def _record_until(game: Playthrough, ply: int) -> str:
    starts = [index for index, event in enumerate(game.events) if isinstance(event, Played)]
    end = starts[ply] if ply < len(starts) else None
    return record_of(setup_of(game.positions[0]), game.events[:end])


def _play(setup: Setup, seed: int, choices: list[int], limit: int) -> Playthrough:
    random = Random(seed)
    setup = replace(setup, dealer=Dealer(seed))
    dealt: list[Dealt] = []
    reached = [deal_out(Position(setup, setup.opening_state(), 0), dealt)]
    events: list[MoveOrDeal] = [*dealt]
    while not (position := reached[-1]).is_over and position.ply < limit:
        seats = [seat for seat in position.to_act if isinstance(seat, int)]
        seat = random.choice(seats)
        moves = position.legal_moves(seat)
        # Kinds are equally likely, or the kind with the longest list would crowd out the others.
        kind = random.choice(list(dict.fromkeys(map(type, moves))))
        move: Move = random.choice([move for move in moves if type(move) is kind])
        if position.ply < len(choices):
            move = moves[choices[position.ply] % len(moves)]
        event, dealt = Played(seat, move), []
        reached.append(deal_out(advance(position, event), dealt))
        events += [event, *dealt]
    return Playthrough(tuple(reached), tuple(events))
