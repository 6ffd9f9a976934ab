"""Finding a bot, and asking for a move or a ranking without showing it a secret."""

import math
from collections.abc import Callable
from random import Random

from ludolog.bots import simple
from ludolog.bots.lookahead import points, resampled
from ludolog.bots.playouts import Budget
from ludolog.bots.searching import DEFAULT_ITERATIONS, MoveSearch, check_iterations, search
from ludolog.errors import BadNotation, BadOptions, IllegalMove, quote, suggest
from ludolog.events.moves import Move, Played
from ludolog.events.notation import MoveLike
from ludolog.projections.position import Position, actor_of, admit
from ludolog.projections.setup import read_seed

#: Given a position, its seat and its only source of chance, a bot returns a move or its text.
Bot = Callable[[Position, int, Random], MoveLike]

_BUILT_IN: dict[str, Bot] = {"random": simple.random, "greedy": simple.greedy, "search": search}
NAMES = tuple(_BUILT_IN)


def named(name: str) -> Bot:
    """One of the built-in bots. It never imports anything, so the name may come from anyone."""
    if not isinstance(name, str) or name.lower() not in _BUILT_IN:
        hint = suggest(name, NAMES) or f" The bots are: {', '.join(NAMES)}."
        raise BadOptions(f"There is no bot called {quote(name)}.{hint}", code="unknown-bot")
    return _BUILT_IN[name.lower()]


def choose(
    bot: Bot | str, position: Position, seat: int | None = None, *, seed: int | None = None
) -> Move:
    """The legal move that a bot, or the bot of that name, picks for an awaited seat.

    The bot is handed a resampled position with an automatic dealer, never this one. One `seed`
    serves a whole game: the move depends only on it and on what the seat may know.
    """
    bot = bot if callable(bot) else named(bot)
    seat = _awaited_seat(position, seat)
    random = Random(f"bot {read_seed(seed)} {seat} {position.ply}")
    world = resampled(position, seat, random)
    answer = bot(world, seat, random)
    try:
        event = admit(world, answer, seat)
    except (BadNotation, IllegalMove) as error:
        message = f"The bot in seat {seat} did not choose a legal move. {error.message}"
        raise IllegalMove(message, code="bad-bot-move") from error
    assert isinstance(event, Played)
    return event.move


def rank(
    position: Position,
    seat: int | None = None,
    *,
    seed: int | None = 0,
    iterations: int | None = None,
) -> list[tuple[Move, float]]:
    """Every legal move of an awaited seat as `(move, points)`, best first.

    The points are a bot's estimate of the seat's lead after that move. They depend only on the
    seed, the budget and what the seat may know.
    """
    check_iterations(iterations)
    seat = _awaited_seat(position, seat)
    random = Random(f"rank {read_seed(seed)} {seat} {position.ply}")
    budget = Budget(iterations or DEFAULT_ITERATIONS, math.inf)
    moves = MoveSearch(resampled(position, seat, random), seat, random, budget, points)
    moves.run()
    # Among equals, the sort leaves first the move that was studied longest.
    ranked = sorted(moves.estimates().items(), key=lambda pair: -round(pair[1], 2))
    return [(move, round(value, 2) + 0.0) for move, value in ranked]


def _awaited_seat(position: Position, seat: int | None) -> int:
    if not isinstance(position, Position):
        raise BadOptions(f"A bot needs a Position, such as `game.position`, not {quote(position)}.")
    if position.is_over:
        raise IllegalMove("The game is over.", code="game-over")
    actor = actor_of(position, seat)
    if not isinstance(actor, int):
        raise IllegalMove("A bot cannot deal: the dealer must go first.", code="deal-awaited")
    if actor not in position.to_act:
        raise IllegalMove(f"It is not seat {actor}'s turn.", code="not-your-turn")
    return actor
