"""Many games between bots. Each depends on the seed and its number, and not on the worker."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ludolog.bots.choosing import Bot, choose
from ludolog.bots.tally import Outcome
from ludolog.errors import BadOptions, LudologError, quote
from ludolog.events.moves import Dealt, Played
from ludolog.events.values import replace
from ludolog.projections.position import Position, advance, deal_out
from ludolog.projections.setup import Setup
from ludolog.records.writer import write_record
from ludolog.rules.piles import Dealer

MAX_GAMES = 10_000_000
MAX_PLIES = 20_000
_BATCHES_IN_FLIGHT = 256


class Entrant(NamedTuple):
    name: str
    bot: Bot


class Finished(NamedTuple):
    outcome: Outcome
    record: str | None


@dataclass(frozen=True)
class Match:
    """The bots fill the seats in turn, and move round one seat after each game."""

    setup: Setup
    bots: Sequence[Entrant]
    games: int
    keep_records: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MAX_GAMES:
            message = f"The number of games is from 1 to {MAX_GAMES:,}, not {quote(self.games)}."
            raise BadOptions(message, code="bad-games")
        if len(self.bots) > (seats := len(self.setup.players)):
            message = f"There are more bots ({len(self.bots)}) than seats ({seats})."
            raise BadOptions(message, code="bad-players")
        self.setup.opening_state()  # the rules may yet refuse these options

    def run(self, executor: Executor) -> Iterator[Finished]:
        """Every game, in order."""
        size = min(50, 1 + self.games // _BATCHES_IN_FLIGHT)
        waiting: deque[Future[list[Finished]]] = deque()
        for first in range(0, self.games, size):
            waiting.append(executor.submit(self._batch, range(self.games)[first : first + size]))
            while waiting and (waiting[0].done() or len(waiting) == _BATCHES_IN_FLIGHT):
                yield from waiting.popleft().result()
        for batch in waiting:
            yield from batch.result()

    def _batch(self, numbers: range) -> list[Finished]:
        return [self._game(number) for number in numbers]

    def _game(self, number: int) -> Finished:
        seats = len(self.setup.players)
        seated = [self.bots[(s - number) % len(self.bots)] for s in range(seats)]
        random = Random(f"game {self.setup.dealer.seed} {number}")
        dealer, bot_seed = Dealer(random.getrandbits(128)), random.getrandbits(128)
        setup = replace(self.setup, players=tuple(one.name for one in seated), dealer=dealer)
        events: list[Played | Dealt] = []
        position = _dealt(Position(setup, setup.opening_state(), 0), events)
        while not position.is_over:
            if position.ply == MAX_PLIES:
                message = f"Game {number + 1} is not over after {MAX_PLIES:,} moves."
                raise LudologError(message, code="limit")
            seat = position.to_act[0]
            assert isinstance(seat, int)
            events.append(Played(seat, choose(seated[seat].bot, position, seat, seed=bot_seed)))
            position = _dealt(advance(position, events[-1]), events)
        outcome = Outcome(setup.players, position.scores, position.winners, position.ply)
        return Finished(outcome, _record(setup, events) if self.keep_records else None)


def _dealt(position: Position, events: list[Played | Dealt]) -> Position:
    deals: list[Dealt] = []
    position = deal_out(position, deals)
    events += deals
    return position


def _record(setup: Setup, events: list[Played | Dealt]) -> str:
    rules, options = setup.rules, setup.options.model_dump(mode="json")
    seed = setup.dealer.seed
    return write_record(rules.name, rules.version, setup.players, options, events, seed=seed)
