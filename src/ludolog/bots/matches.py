"""Many games between bots. Each depends on the seed and its number, and not on the worker."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any, NamedTuple, Protocol

from pydantic import Field

from ludolog.bots.choosing import NAMES, Bot, choose, named
from ludolog.bots.jobs import MOST_IN_FLIGHT, Progress, in_order
from ludolog.bots.tally import FinalScores, Spread, Standing, Tally
from ludolog.errors import BadOptions, LudologError, quote
from ludolog.events.moves import Dealt, Played
from ludolog.events.values import replace
from ludolog.names import MAX_NAME_LENGTH
from ludolog.projections.models import Model
from ludolog.projections.position import Position, advance, deal_out
from ludolog.projections.setup import Setup, options_data, read_players, read_setup
from ludolog.records.writer import write_record
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import find_rules

MAX_GAMES = 10_000_000
MAX_PLIES = 20_000
_LARGEST_BATCH = 50


class Simulation(Model):
    """What `simulate` played, and who won."""

    rules: str
    version: int
    players: int
    options: dict[str, Any]
    seed: int = Field(description="Pass it again for the same games.")
    by_bot: list[Standing] = Field(description="Best first.")
    games: int
    plies: Spread
    by_seat: list[Standing]
    stored: list[str] = Field(description="The names of the games that were kept in a store.")


class Importer(Protocol):
    """The part of a `Store` that keeps simulated games."""

    def import_record(self, text: str, /) -> Any: ...


def simulate(
    rules: str | AnyRules | type[AnyRules],
    bots: Sequence[str | Bot | tuple[str, Bot]],
    *,
    games: int = 100,
    seed: int | None = None,
    players: int | None = None,
    options: Mapping[str, Any] | Options | None = None,
    store: Importer | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play games between bots, who fill the seats in turn and move round one after each game.

    Each of `bots` is a built-in bot's name, a bot, or `(name, bot)`. A `store` keeps the games.
    With an `executor`, the rules and bots must be picklable. `progress` is given (done, total).
    """
    if store is not None and not hasattr(store, "import_record"):
        raise BadOptions(f"Games are kept in a Store, as `ludolog.open` gives, not {quote(store)}.")
    found, entrants = find_rules(rules), _entrants(bots)
    if players is None and (count := len(entrants)) > 1:
        players = min((seats for seats in found.player_counts if seats >= count), default=count)
    seed = SystemRandom().randrange(10**9) if seed is None else seed
    setup = read_setup(found, players, seed, options)
    match, tally, stored = Match(setup, entrants, games, store is not None), Tally(), []
    report = progress or (lambda done, total: None)
    report(0, games)
    with closing(match.run(executor)) as finished:
        for done, (final, record) in enumerate(finished, 1):
            tally.add(final)
            if store is not None and record is not None:
                stored.append(store.import_record(record).name)
            report(done, games)
    summary = tally.summary()
    return Simulation(
        rules=found.name,
        version=found.version,
        players=len(setup.players),
        options=options_data(setup.options),
        seed=seed,
        by_bot=summary.by_player,
        games=summary.games,
        plies=summary.plies,
        by_seat=summary.by_seat,
        stored=stored,
    )


class Entrant(NamedTuple):
    name: str
    bot: Bot


def _entrants(bots: object) -> list[Entrant]:
    if not isinstance(bots, list | tuple) or not bots:
        message = f"Bots are a list such as ['greedy', 'random'], not {quote(bots)}."
        raise BadOptions(message, code="unknown-bot")
    entrants: list[Entrant] = []
    for given in bots:
        match given:
            case str():
                entrants.append(Entrant(given.lower(), named(given)))
            case (str(name), bot) if callable(bot):
                entrants.append(Entrant(name, bot))
            case _ if callable(given) and not isinstance(given, type):
                entrants.append(Entrant(_name_for(given, entrants), given))
            case _:
                message = f"{quote(given)} is not a bot: a function of (position, seat, random)."
                raise BadOptions(message, code="unknown-bot")
    return entrants


def _name_for(bot: Bot, others: list[Entrant]) -> str:
    """Its function's or class's name. Results are added up by name, so another bot's is avoided."""
    if built_in := next((name for name in NAMES if named(name) == bot), None):
        return built_in
    taken = {*NAMES, *(other.name for other in others if other.bot != bot)}
    name = stem = getattr(bot, "__name__", type(bot).__name__)[: MAX_NAME_LENGTH - 4]
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    return name


class Finished(NamedTuple):
    final: FinalScores
    record: str | None


@dataclass(frozen=True)
class Match:
    """The bots fill the seats in turn, and move round one seat after each game."""

    setup: Setup
    entrants: Sequence[Entrant]
    games: int
    keep_records: bool = False

    def __post_init__(self) -> None:
        if type(self.games) is not int or not 1 <= self.games <= MAX_GAMES:
            message = f"The number of games is from 1 to {MAX_GAMES:,}, not {quote(self.games)}."
            raise BadOptions(message, code="bad-games")
        if len(self.entrants) > (seats := len(self.setup.players)):
            message = f"There are more bots ({len(self.entrants)}) than seats ({seats})."
            raise BadOptions(message, code="bad-players")
        for entrant in self.entrants:
            read_players(self.setup.rules, [entrant.name] * seats)
        self.setup.opening_state()  # the rules may yet refuse these options

    def run(self, executor: Executor | None) -> Generator[Finished, None, None]:
        """Every game, in order."""
        size, numbers = min(_LARGEST_BATCH, 1 + self.games // MOST_IN_FLIGHT), range(self.games)
        batches = (numbers[first : first + size] for first in numbers[::size])
        with closing(in_order(self._batch, batches, executor)) as finished:
            for batch in finished:
                yield from batch

    def _batch(self, numbers: range) -> list[Finished]:
        return [self._game(number) for number in numbers]

    def _game(self, number: int) -> Finished:
        seats = len(self.setup.players)
        seated = [self.entrants[(s - number) % len(self.entrants)] for s in range(seats)]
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
        final = FinalScores(setup.players, position.scores, position.winners, position.ply)
        return Finished(final, _record(setup, events) if self.keep_records else None)


def _dealt(position: Position, events: list[Played | Dealt]) -> Position:
    deals: list[Dealt] = []
    position = deal_out(position, deals)
    events += deals
    return position


def _record(setup: Setup, events: list[Played | Dealt]) -> str:
    rules, options = setup.rules, options_data(setup.options)
    seed = setup.dealer.seed
    return write_record(rules.name, rules.version, setup.players, options, events, seed=seed)
