"""Replays games in new processes, to find answers that depend on more than their arguments.

Within one process a set keeps its order and a cache keeps its entries, so such faults repeat
faithfully. A new process has another hash seed, and is asked about the positions in reverse order.

A fault is reported only when two new processes disagree. This process alone proves nothing: a test
may have patched the rules, or their source may have been edited since it was imported.
"""

import pickle
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from ludolog.errors import LudologError
from ludolog.projections.position import Position, advance, awaited_by
from ludolog.projections.setup import Setup
from ludolog.testing.checker import Counterexample
from ludolog.testing.checks.purity import ADVICE
from ludolog.testing.trace import MoveOrDeal, Trace, plain_data
from ludolog.testing.watchdog import Hang, Watchdog
from ludolog.workers import WorkerPool

_EVENTS_COMPARED = 1_200
#: The first games are kept, since they are the likeliest to have filled a cache.
_EVENTS_KEPT = 30_000
#: A small set often has the same order under two hash seeds. So a campaign tries at least this
#: many, and up to that many more to confirm a difference.
_FEWEST_COMPARISONS, _HASH_SEEDS_TRIED = 3, 6
_EVENTS_BETWEEN_VIEWS = 7
_PROCESS_SECONDS = 300


@dataclass(frozen=True)
class PlayedGame:
    #: Its number in the campaign, from 0.
    number: int
    setup: int
    events: tuple[MoveOrDeal, ...]


#: A checksum of each answer: by the game's number, the events played and the method asked.
Answers = dict[tuple[int, int, str], int]


class SecondProcess:
    """Collects a campaign's games, and now and then compares a sample of them."""

    def __init__(self, setups: Sequence[Setup], seed: int, skip: frozenset[str]) -> None:
        self._setups, self._skip, self._random = setups, skip, Random(seed)
        self._watched = "hang" not in skip
        self._kept: list[PlayedGame] = []
        self._waiting: list[PlayedGame] = []
        self._events = self._events_waiting = self._comparisons = 0
        #: Why no comparison can be made, once that is known.
        self.obstacle: str | None = None
        try:
            # Now, before play has filled any cache that the rules' object holds.
            self._pickled = pickle.dumps(setups)
        except Exception:
            self.obstacle = _CANNOT_LOAD

    def add(self, game: PlayedGame, is_novel: bool) -> None:
        """Games that reached something new are compared first, the latest of them foremost."""
        self._events += len(game.events)
        if self._events <= _EVENTS_KEPT:
            self._kept.append(game)
        if is_novel or self._events_waiting < _EVENTS_COMPARED:
            self._events_waiting += len(game.events)
            self._waiting.insert(0 if is_novel else len(self._waiting), game)

    def compare(self, *, is_last: bool) -> tuple[PlayedGame, Counterexample] | None:
        """A game on which new processes disagree, and its first position where they do.

        A campaign's last comparison is repeated if too few hash seeds have been tried.
        """
        games = _first(self._waiting or self._kept, _EVENTS_COMPARED)
        self._waiting, self._events_waiting = [], 0
        if not games or self.obstacle or {"hash-seed", "nondeterminism"} <= self._skip:
            return None
        try:
            found = self._compare(games)
            while (
                is_last and self._comparisons < _FEWEST_COMPARISONS and not (found or self.obstacle)
            ):
                found = self._compare(_first(games, _EVENTS_COMPARED // 3))
            return found
        except LudologError as error:
            self.obstacle = str(error)
            return None

    def _compare(self, games: list[PlayedGame]) -> tuple[PlayedGame, Counterexample] | None:
        self._comparisons += 1
        hash_seed = self._new_hash_seed()
        with _process(hash_seed) as process:
            job = process.submit(_load_and_answer, self._pickled, games, True, self._watched)
            here = _answers(self._setups, games, False, self._watched)
            there = job.result()
        if here == there:
            return None
        for check, answers in self._other_answers(games, hash_seed):
            if differences := [key for key in there if answers.get(key) != there[key]]:
                number, length, method = min(differences, key=lambda key: key[1])
                (game,) = [game for game in games if game.number == number]
                trace = Trace(self._setups[game.setup], [])
                trace.events = list(game.events[:length])
                return game, Counterexample(check, _MESSAGES[check].format(method), trace)
        if not self._skip & set(_MESSAGES):
            self.obstacle = "New processes play other rules. Were these patched, or edited?"
        return None

    def _other_answers(
        self, games: list[PlayedGame], hash_seed: int
    ) -> Iterator[tuple[str, Answers]]:
        """Answers with only the hash seed changed, or only the earlier calls, and which it was."""
        earlier = [game for game in self._kept if game not in games]
        for attempt in range(_HASH_SEEDS_TRIED):
            if "hash-seed" not in self._skip:
                yield "hash-seed", self._ask(self._new_hash_seed(), games, backwards=True)
            if attempt == 0 and "nondeterminism" not in self._skip:
                yield "nondeterminism", self._ask(hash_seed, games, backwards=False)
            if attempt == 1 and "nondeterminism" not in self._skip and earlier:
                yield "nondeterminism", self._ask(hash_seed, [*earlier, *games], backwards=False)

    def _ask(self, hash_seed: int, games: list[PlayedGame], *, backwards: bool) -> Answers:
        with _process(hash_seed) as process:
            job = process.submit(_load_and_answer, self._pickled, games, backwards, self._watched)
            return job.result()

    def _new_hash_seed(self) -> int:
        return self._random.randrange(1, 2**32)


_CANNOT_LOAD = "A second process cannot import the rules. Define them at the top level of a module."
_MESSAGES = {
    "hash-seed": (
        "`{}` gives another answer here in a process with another PYTHONHASHSEED. "
        "Sort a set before you list it or pick from it, and do not use `hash` or `id`."
    ),
    "nondeterminism": "What `{}` answers here depends on what it was asked before. " + ADVICE,
}


def _first(games: list[PlayedGame], events: int) -> list[PlayedGame]:
    """The first of the games, until they have that many events."""
    totals = list(accumulate(len(game.events) for game in games))
    return games[: bisect_left(totals, events) + 1]


def _process(hash_seed: int) -> WorkerPool:
    return WorkerPool(1, seconds=_PROCESS_SECONDS, env={"PYTHONHASHSEED": str(hash_seed)})


def _load_and_answer(
    pickled: bytes, games: list[PlayedGame], backwards: bool, watched: bool
) -> Answers:
    try:
        setups = pickle.loads(pickled)
    except Exception:
        raise LudologError(_CANNOT_LOAD) from None
    return _answers(setups, games, backwards, watched)


def _answers(
    setups: Sequence[Setup], games: list[PlayedGame], backwards: bool, watched: bool
) -> Answers:
    answers: Answers = {}
    direction = -1 if backwards else 1
    with Watchdog() as watchdog, watchdog.armed(watched):
        for game in games[::direction]:
            positions = list(enumerate(_positions(setups[game.setup], game.events)))
            for length, position in positions[::direction]:
                for method, ask in _questions(position, length):
                    answers[game.number, length, method] = _checksum(ask)
    return answers


def _positions(setup: Setup, events: Sequence[MoveOrDeal]) -> Iterator[Position]:
    """As far as the events fit. Where they stop fitting, some earlier answer has differed."""
    with suppress(Exception, Hang):
        position = Position(setup, setup.opening_state(), 0)
        yield position
        for event in events:
            position = advance(position, event)
            yield position


def _questions(position: Position, length: int) -> Iterator[tuple[str, Callable[[], object]]]:
    def moves() -> object:
        seats = [seat for seat in position.to_act if isinstance(seat, int)]
        return [list(map(str, position.legal_moves(seat))) for seat in seats]

    yield "apply" if length else "start", lambda: position.digest
    yield "awaited", lambda: plain_data(awaited_by(position))
    yield "legal_moves", moves
    if length % _EVENTS_BETWEEN_VIEWS == 0:
        seat = length // _EVENTS_BETWEEN_VIEWS % len(position.players)
        yield "view", lambda: plain_data(position.view(seat))
        yield "scores", lambda: position.scores
    yield "winners", lambda: sorted(position.winners)


def _checksum(ask: Callable[[], object]) -> int:
    try:
        answer = ask()
    except Exception as error:
        answer = type(error).__name__
    except Hang:
        raise LudologError("A call took too long when the games were replayed.") from None
    return zlib.crc32(ascii(answer).encode())
