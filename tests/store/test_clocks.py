"""Clocks, on a time that the tests set."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from random import Random
from threading import Barrier

import pytest

import ludolog
from tests.store.files import FakeTime, open_store
from tests.store.test_fair_play import refused
from tests.toys import Counting


@pytest.fixture
def time():
    return FakeTime()


@pytest.fixture
def store(location, time):
    with open_store(location, now=time) as store:
        yield store


def left(game):
    return [clock.left for clock in game.spectator().status().clocks]


def test_a_clock_runs_while_its_seat_is_awaited_and_gains_when_its_turn_ends(store, time):
    game = store.create("secrets", clock="10m + 5S")
    time.seconds = 30
    game.play("act draw")
    assert left(game) == [570, 600]
    time.seconds = 40
    ann, bo = game.seat(0).play("act end").clocks
    assert (ann.left, ann.deadline, bo.left, bo.deadline) == (565, None, 600, time.at(640))
    (info,) = store.games()
    assert (info.clock, game.clock, info.deadline) == ("10m+5s", "10m+5s", time.at(640))
    assert game.branch("b").view_as().status().clocks is None
    assert "10m" not in game.export() and store.verify().ok


@pytest.mark.parametrize(
    ("clock", "hours"), [("7d+1d max 7d", 168), ("3d/turn", 72), ("1d+1d", 46)]
)
def test_a_seat_never_has_more_than_the_most_in_hand(store, time, clock, hours):
    game = store.create("counting", clock=clock)
    time.seconds = 2 * 3600
    game.play("add 1")
    assert left(game)[0] == hours * 3600


def test_clocks_stand_while_a_deal_is_awaited_and_the_turn_ends_once_it_is_done(store, time):
    game = store.create("secrets", dealer="manual", clock="1m+5s")
    for time.seconds, move in (100, "deal card-10 card-11"), (110, "act draw"):
        game.play(move)
    time.seconds = 500
    game.play("deal card-12 card-13")
    assert left(game) == [50, 60] and store.enforce_clocks() == []


def test_a_late_move_is_refused_and_the_late_seat_is_timed_out(store, time):
    game, other = (store.create("counting", clock=clock) for clock in ("1m", "1h"))
    time.seconds = 60
    assert store.enforce_clocks() == []
    time.seconds = 60.001
    assert refused(lambda: game.seat(0).play("add 1")) == "out-of-time"
    (change,) = store.enforce_clocks()
    assert (change.game_id, change.kind, change.seat, change.is_over) == (game.id, "end", 0, True)
    outcome = [(r.won, r.forfeited, r.reason) for r in store.results()]
    assert outcome == [(False, True, "timeout"), (True, False, "timeout")]
    assert store.enforce_clocks() == [] and not other.position.is_over
    assert store.import_record(game.export()).position == game.position
    assert not game.undo().is_over and left(game) == [60, 60]


def test_every_late_seat_forfeits_and_if_all_are_late_together_nobody_wins(store, time):
    some, everyone = (store.create("sealed", players=4, clock="1m") for _ in range(2))
    some.play("add 1", 1)
    some.play("add 1", 3)
    time.seconds = 61
    told = [(c.game_id, c.kind, c.seat) for c in store.enforce_clocks()]
    assert told == [(some.id, "forfeit", 0), (some.id, "forfeit", 2), (everyone.id, "end", None)]
    assert some.position.to_act == (1, 3)
    assert (everyone.position.winners, everyone.position.ending.reason) == ((), "timeout")


def test_an_undo_leaves_the_clocks_as_if_the_move_had_not_been_made(store, time):
    game = store.create("counting", clock="1m+30s")
    ann = game.seat(0)
    time.seconds = 10
    ann.play("add 1")
    time.seconds = 50
    assert [clock.left for clock in ann.undo().clocks] == [10, 60]
    ann.redo()
    time.seconds = 61
    assert not ann.status().can_undo
    assert refused(ann.undo) == ann.why_no_undo().code == "out-of-time"


def test_a_solo_take_back_buys_no_time(store, time):
    solo = store.create("counting", players=1, clock="1m").seat(0)
    solo.play("add 1")
    time.seconds = 40
    assert solo.request_takeback().clocks[0].left == 20


def test_after_the_hosts_corrections_each_seat_has_what_it_had_at_that_point(store, time):
    game = store.create("counting", clock="1m")
    for time.seconds in (10, 30, 35):
        game.play("add 1")
    side = game.branch("side", at=1)
    side.play("add 3")
    for time.seconds, correct, expected in [
        (1000, lambda: game.amend(["add 2"], ply=1), [45, 40]),
        (2000, game.undo, [50, 40]),
        (3000, side.promote, [50, 60]),
    ]:
        correct()
        assert left(game) == expected
        assert store.games()[0].deadline == time.at(
            time.seconds + expected[game.position.to_act[0]]
        )


def test_the_host_adds_time_for_one_seat_or_all_and_no_screen_goes_stale(store, time):
    game = store.create("counting", clock="1m")
    seen = game.revision
    time.seconds = 70
    for _ in range(2):
        game.add_time(30, 0, key="k")
    game.add_time(0.5)
    assert left(game) == [20.5, 60.5] and store.enforce_clocks() == []
    assert [change.kind for change in game.changes(seen)] == ["time", "time"]
    assert game.seat(0).play("add 1", expect=seen).ply == 1
    assert refused(lambda: game.seat(0).add_time(60)) == "host-only"


def test_a_clock_that_steps_back_gives_nobody_time(store, time):
    game = store.create("counting", clock="1m")
    for time.seconds in (20, -3600, -3000, 25):
        game.play("add 1")
    assert left(game) == [40, 55]


def test_a_move_that_races_its_deadline_is_played_or_timed_out_and_never_both(location, store):
    early, late = FakeTime(), FakeTime()
    early.seconds, late.seconds = 60, 61
    with (
        open_store(location, now=early) as site,
        open_store(location, now=late) as first,
        open_store(location, now=late) as second,
        ThreadPoolExecutor(3) as pool,
    ):
        for _ in range(10):
            game, start = site.game(store.create("counting", clock="1m").id), Barrier(3)
            calls = first.enforce_clocks, second.enforce_clocks, lambda: game.play("add 1")  # noqa: B023
            *enforced, move = (pool.submit(lambda c=c, s=start: (s.wait(), c())[1]) for c in calls)
            timed_out = len([change for one in enforced for change in one.result()])
            kinds = [change.kind for change in game.changes()[1:]]
            assert (kinds, timed_out) == ((["end"], 1) if move.exception() else (["move"], 0))


@pytest.mark.parametrize(
    "clock",
    [
        "10",
        "ten minutes",
        "0m",
        "1.5h",
        "5m+",
        "10m max 5m",
        "3d/move",
        "1001d",
        "",
        600,
        "1m" + " " * 99 + "x",
    ],
)
def test_a_bad_clock_is_refused_by_name(clock):
    with open_store(":memory:") as store:
        assert refused(lambda: store.create("counting", clock=clock)) == "bad-clock"
        assert store.games() == []


def test_time_is_added_only_to_a_running_game_with_a_clock():
    with open_store(":memory:") as store:
        plain, game = store.create("counting"), store.create("counting", clock="1m")
        assert refused(lambda: plain.add_time(60)) == "no-clock"
        for seconds in (0, -5, "1m", True, float("nan"), 10**400):
            assert refused(lambda: game.add_time(seconds)) == "bad-clock"  # noqa: B023
        game.end()
        assert refused(lambda: game.add_time(60)) == "game-over"


@pytest.mark.parametrize("now", [datetime.now, 5, lambda: 5])
def test_the_time_must_come_with_its_zone(now):
    with pytest.raises(ludolog.BadOptions, match="time zone"):
        ludolog.open(":memory:", now=now)


@pytest.mark.parametrize("how", ["amend", "promote"])
def test_undoing_a_move_that_the_host_put_there_neither_buys_time_nor_costs_an_increment(
    store, time, how
):
    game = store.create("counting", clock="1m+30s")
    side = game.branch("side")
    for line in game, side:
        line.play("add 1")
    game.amend(["add 2"]) if how == "amend" else side.promote()
    assert left(game) == [60, 60]
    time.seconds = 20
    assert [clock.left for clock in game.seat(0).undo().clocks] == [40, 60]


class Broken(Counting):
    name = "broken"

    def idle_move(self, state, seat):
        raise KeyError("oops")


def test_a_late_game_whose_rules_fail_holds_up_no_other_and_is_logged_once(store, time, caplog):
    store.create(Broken(), players=3, clock="1m")
    sound = store.create("counting", clock="1m")
    time.seconds = 61
    assert [change.game_id for change in store.enforce_clocks()] == [sound.id]
    assert store.enforce_clocks() == []
    assert len(caplog.messages) == 1 and "oops" in caplog.text


@pytest.mark.parametrize(("rules", "moves"), [("secrets", 2), ("sealed", 1)])
def test_no_sequence_of_a_seats_own_commands_gains_it_time(time, rules, moves):
    """Whenever the seat is awaited again, its deadline is the one that it began with."""
    random = Random(1)
    with open_store(":memory:", now=time) as store:
        game = store.create(rules, clock="1h+10m")
        ann, seen = game.seat(0), set()
        texts = ["act wait", "act end"] if rules == "secrets" else ["add 1"]
        calls = [ann.undo, ann.redo, ann.request_takeback, lambda: ann.undo(moves)]
        calls += [lambda: ann.redo(moves), lambda: ann.play(random.choice(texts))]
        for _ in range(150):
            time.seconds += random.randrange(20)
            with suppress(ludolog.UndoRefused, ludolog.IllegalMove, ludolog.Conflict):
                seen.add(random.choice(calls)().clocks[0].deadline)
        assert seen == {time.at(3600), None}


def test_a_late_seat_cannot_redo_and_its_status_says_so(store, time):
    ann = store.create("counting", clock="1m").seat(0)
    ann.play("add 1")
    assert ann.undo().can_redo
    time.seconds = 61
    assert not ann.status().can_redo and refused(ann.redo) == "out-of-time"


def test_a_deadline_beyond_the_calendar_is_shown_as_its_last_year(time):
    time.seconds = 7968 * 365.25 * 86_400
    with open_store(":memory:", now=time) as store:
        game = store.create("counting", clock="1000d")
        assert game.seat(0).status().clocks[0].deadline.year == 9999
        assert store.games()[0].deadline.year == 9999
