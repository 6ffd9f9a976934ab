import os
from pathlib import Path

import pytest

from ludolog.bots import matches
from tests.cli.terminal import data, printed

pytestmark = pytest.mark.usefixtures("folder")

RACE = "simulate tests.toys:Counting --option goal=9"


def test_rotation_gives_each_bot_the_winning_seat_equally():
    # Both always add 3, so seat 0 wins 9-6 in five moves.
    report = data(f"{RACE} --bots greedy,ludolog.bots:greedy --games 10")
    assert [(one["wins"], one["scores"]["mean"]) for one in report["by_bot"]] == [(5, 7.5)] * 2
    assert [(one["wins"], one["scores"]["max"]) for one in report["by_seat"]] == [(10, 9), (0, 6)]
    assert report["plies"]["counts"] == {"5": 10}
    assert not os.path.exists("ludolog.db")


def test_the_spare_seat_goes_to_each_bot_in_turn(store):
    printed(f"{RACE} --bots random,greedy --players 3 --games 2 --store")
    seated = sorted((row.player, row.seat) for row in store.results())
    assert seated == [(bot, seat) for bot in ("greedy", "random") for seat in range(3)]


def test_three_bots_get_three_seats_and_each_sits_in_all(store):
    printed(f"{RACE} --bots random,greedy,search --iterations 2 --games 3 --store")
    assert len({(row.player, row.seat) for row in store.results()}) == 9


def test_the_text_report_has_rates_intervals_and_the_seed():
    lines = [
        line.split() for line in printed(f"{RACE} --bots greedy --games 10 --seed 4").split("\n")
    ]
    assert ["0", "10", "10", "100.0%", "72.2-100.0%", "9.0", "0.0", "9", "9", "█"] in lines
    assert lines[-2][-2:] == ["--seed", "4"]


def test_a_seed_fixes_the_games_for_any_number_of_workers():
    Path("lazy_bot.py").write_text(
        "first = lambda position, seat, _: position.legal_moves(seat)[0]"
    )
    command = "simulate rune --bots random,lazy_bot:first --games 12 --seed"
    alone = data(f"{command} 1")
    assert data(f"{command} 1 --workers 2") == alone
    assert data(f"{command} 2")["by_seat"] != alone["by_seat"]


def test_stored_games_verify_and_give_stats_the_same_figures(store):
    report = data("simulate rune --bots greedy,random --players 4 --games 4 --seed 1 --store")
    assert report["stored"] == [game.name for game in store.games()]
    assert store.verify().ok
    (stats,) = data("stats")
    assert (stats["by_player"], stats["by_seat"]) == (report["by_bot"], report["by_seat"])
    assert store.game(report["stored"][0]).players == ("greedy", "random") * 2


def test_search_beats_random_at_rune():
    report = data("simulate rune --bots search,random --iterations 5 --games 10 --seed 1")
    assert {one["name"]: one["wins"] for one in report["by_bot"]}["search"] >= 9


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--games 0", "number of games"),
        ("--games 99999999999", "number of games"),
        ("--workers 0", "Workers are"),
        ("--bots serch", "Did you mean 'search'"),
        ("--bots nowhere:bot", "Cannot load"),
        ("--bots math:pi", "is not a bot"),
        ("--bots random,random,random --players 2", "more bots"),
        ("--players 3", "1, 2 or 4 players"),
        ("--seconds -1", "Seconds are"),
        ("--seed -1", "A seed is"),
    ],
)
def test_a_bad_request_is_refused_before_any_file_is_made(flags, cause):
    assert cause in printed(f"simulate rune --store {flags}", status=1)
    assert not os.listdir()


@pytest.mark.parametrize(("workers", "where"), [(1, "faulty_1.py, line 1"), (2, "--seed 3")])
def test_a_bot_that_crashes_can_be_traced(workers, where):
    Path(f"faulty_{workers}.py").write_text("def bot(position, seat, random): return 1 / 0")
    shown = printed(f"{RACE} --bots faulty_{workers}:bot --seed 3 --workers {workers}", status=1)
    assert "ZeroDivisionError" in shown
    assert where in shown


def test_a_game_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(matches, "MAX_PLIES", 50)
    assert "not over after 50 moves" in printed("simulate tests.toys:Counting", status=1)
