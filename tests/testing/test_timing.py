"""Slow rules are not taken to hang, and neither play nor shrinking outlasts its time."""

import math
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ludolog.testing import fuzz, watchdog
from tests.testing.games import Race, imported, nobody_has_eleven

pytestmark = pytest.mark.usefixtures("no_second_process")


def work(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


@pytest.mark.parametrize("has_thread_clocks", [True, False])
def test_a_call_is_not_charged_for_the_work_of_other_threads(has_thread_clocks, monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.5)
    # On a loaded machine the calls would also be charged for waiting.
    monkeypatch.setattr(watchdog, "_WAITING", math.inf)
    if not has_thread_clocks:
        monkeypatch.delattr(time, "pthread_getcpuclockid", raising=False)

    def ponder(position):
        work(0.3 * (position.ply == 1))

    with ThreadPoolExecutor(3) as threads:
        runs = [
            threads.submit(fuzz, Race, games=1, invariants=[ponder], skip=["lines"])
            for _ in range(3)
        ]
    assert [run.result().failure for run in runs] == [None] * 3


def test_many_calls_in_one_check_are_not_added_up(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)

    class SlowToRefuse(Race):
        slow_calls = 24

        def why_illegal(self, state, seat, move):
            self.slow_calls -= 1
            work(0.03 * (self.slow_calls >= 0))
            return super().why_illegal(state, seat, move)

    assert fuzz(SlowToRefuse, games=1).failure is None


@pytest.fixture
def slow_race(monkeypatch):
    """A race in which each `apply` takes a second, on a clock that nothing else moves."""

    class SlowRace(Race):
        now = 0

        def apply(self, state, event):
            SlowRace.now += 1
            return super().apply(state, event)

    for clock in ("time", "monotonic"):
        monkeypatch.setattr(time, clock, lambda: SlowRace.now)
    return SlowRace


def test_shrinking_keeps_to_its_time_and_is_not_counted_as_play(slow_race, monkeypatch):
    monkeypatch.setattr("ludolog.testing.shrinker.SECONDS", 60)
    found_at = []

    def watch(position):
        if 11 in position.scores:
            found_at.append(slow_race.now)
        nobody_has_eleven(position)

    report = fuzz(slow_race, players=3, options={"goal": 20}, invariants=[watch])
    assert 10 < slow_race.now - found_at[0] <= 60 + 1
    assert report.seconds == found_at[0]
    assert 11 in imported(Race(), report.failure.record).scores


def test_a_time_limit_stops_a_game_in_the_middle(slow_race):
    report = fuzz(slow_race, seconds=30, options={"goal": 1000})
    assert (report.games, report.failure) == (1, None)
    assert 30 <= slow_race.now <= 33


def test_a_time_limit_can_wait_until_each_set_up_has_been_played(slow_race):
    report = fuzz(slow_race, seconds=3, every_setup=True)
    assert (report.games, report.coverage["setups"].never) == (3, [])
