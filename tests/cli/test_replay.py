import re

import pytest

from tests.cli.terminal import data, error, on_a_terminal, run, screen
from tests.page.test_replay_file import unpacked

pytestmark = pytest.mark.usefixtures("toys")


def scores(words):
    return [status["scores"] for status in data(f"replay {words}")]


def test_replay_runs_from_the_opening_to_the_point():
    assert scores("sums") == [[0, 0], [1, 0], [1, 2], [4, 2], [4, 3]]
    assert scores("sums@1") == [[0, 0], [1, 0]]


def test_a_range_includes_both_its_ends():
    assert scores("sums --from 1 --to 3") == [[1, 0], [1, 2], [4, 2]]
    assert scores("sums --from 4") == [[4, 3]]
    assert scores("sums --to 0") == [[0, 0]]


def test_an_abandoned_line_is_replayed_by_its_event():
    run("undo sums --steps 3")
    run("move sums add 3")
    assert scores("sums@e5 --from 2") == [[1, 2], [4, 2], [4, 3]]
    assert scores("sums@e5 --from 2 --to 3") == [[1, 2], [4, 2]]


def test_a_replay_may_end_between_two_deals():
    assert [status["view"]["hands"] for status in data("replay cards@e2")] == [[1, 0]]


def test_a_pipe_gets_every_frame_without_waiting():
    assert run("replay sums --to 1 --speed 0.01").stdout.splitlines() == [
        " Ply 0 of 1  The opening.",
        "totals: [0, 0]",
        "turn: 0",
        "",
        " Ply 1 of 1  Ann: add 1",
        "totals: [1, 0]",
        "turn: 1",
    ]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--from 5", 1),
        ("--to -1", 1),
        ("--from 3 --to 2", 2),
        ("--speed 0", 2),
        ("--speed nan", 2),
        ("--html page.html --from 1", 2),
    ],
)
def test_a_bad_range_or_speed_is_refused(words, status):
    error(f"replay sums {words}", exits=status)


@pytest.mark.parametrize("words", ["sums@2", "sums --to 2", "sums@e5 --to 2"])
def test_the_page_ends_at_the_point(folder, words):
    assert data(f"replay {words} --html page.html") == {"file": "page.html"}
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert page.lower().startswith("<!doctype html")
    assert "add 2" in str(unpacked(page)) and "add 3" not in str(unpacked(page))


def last_words(child, status=0):
    printed = child.read()
    child.close()
    assert child.exitstatus == status and "Traceback" not in printed
    return re.sub(r"\s+", " ", printed)


@on_a_terminal
def test_keys_step_back_and_forth():
    child = screen("replay", "sums")
    child.expect("quit")
    end, left, right = "\x1b[F", "\x1b[D", "\x1b[C"
    child.send(left + end + right + left + left + left + right + "q")
    assert "Ply 2 of 4 Bo: add 2 totals: [1, 2]" in last_words(child)


@on_a_terminal
def test_at_a_speed_it_plays_to_the_end_by_itself():
    assert "ludolog branch sums@4 NAME" in last_words(screen("replay", "sums", "--speed", "50"))


@on_a_terminal
def test_ctrl_c_gives_the_terminal_back():
    child = screen("replay", "sums")
    child.expect("quit")
    child.sendintr()
    printed = last_words(child, 130)
    assert "\x1b[?1049l" in printed and "Interrupted." in printed
