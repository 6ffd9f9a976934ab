"""The custom projection and the example frontend, run as their readers would run them."""

import re
import subprocess
import sys
from html import unescape
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from examples import web_table
from projections import story
from tests.cli.terminal import ROOT
from tests.playing import notation
from tests.toys import Counting, Secrets


def test_the_story_follows_the_current_line(store, capsys):
    game = store.create(Counting(), players=["Ann", "Ben"])
    for amount in 1, 2, 1, 1, 3:
        game.play(f"add {amount}")
    story.print_story(game)
    assert capsys.readouterr().out.splitlines() == [
        "Move 1, add 1: the lead goes to Ann, (1, 0)",
        "Move 2, add 2: the lead goes to Ben, (1, 2)",
        "Move 5, add 3: the lead goes to Ann, (5, 3)",
        "Biggest gain: 3 for Ann at move 5, add 3",
        "Scores: (5, 3)",
    ]
    game.undo()
    story.print_story(game)
    assert "Biggest gain: 2 for Ben at move 2" in capsys.readouterr().out


def test_a_fold_is_given_each_deal_and_move_with_the_position_after_it(store):
    game = store.create(Secrets(), seed=1)
    game.play("act draw")

    def cards_left(seen, event, position):
        return [*seen, (event.seat, len(position.state.deck))]

    assert game.fold(cards_left, []) == [
        ("dealer", 39),
        ("dealer", 38),
        (0, 38),
        ("dealer", 37),
        ("dealer", 36),
    ]


def test_the_story_runs_alone_and_on_a_stored_game(store, capsys):
    script = [sys.executable, ROOT / "projections" / "story.py"]
    assert "the lead goes to" in subprocess.check_output(script, text=True)
    store.create("tikal", "friday", 3)
    story.main(["ludolog.db", "friday"])
    assert capsys.readouterr().out == "Scores: (0, 0, 0)\n"


def fetch(link, **form):
    try:
        with build_opener(ProxyHandler({})).open(link, urlencode(form).encode() or None) as answer:
            return answer.status, answer.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def form_on(page):
    form = dict(re.findall(r'name="(revision|key)" value="(\w+)"', page))
    return form | {"move": unescape(re.search("<option>(.*?)<", page)[1])}


@pytest.fixture
def link(store):
    command = [sys.executable, web_table.__file__, "rune", "--db", "ludolog.db"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as host:
        try:
            yield host.stdout.readline().split()[-1].decode()
        finally:
            host.terminate()


def test_the_web_table_plays_a_whole_game(store, link):
    game = store.game("rune-1")
    assert fetch(link[:-1])[0] == 404
    form = form_on(fetch(link)[1])
    assert fetch(link, **form | {"move": "<b>"})[0] == 409
    assert fetch(link, move="draw")[0] == 400

    fetch(link, **form)
    _, page = fetch(link, **form)  # a double click
    assert game.position.ply == 1
    assert fetch(link, **form_on(page) | {"revision": form["revision"]})[0] == 409
    _, page = fetch(link, **form_on(page), do="undo")
    assert game.position.ply == 0

    while "Game over" not in page:
        status, page = fetch(link, **form_on(page))
        assert status == 200
    assert game.position.is_over


def test_the_web_table_shows_one_hand_and_keeps_names_as_text(store):
    game = store.create(Secrets(), players=["Ann", "<script>"], seed=1)
    anns, bens = (deal.split()[1] for deal in notation(game))
    game.play("act end")
    game.play(f"hide {bens}")
    page = web_table.page(game.seat(0))
    assert anns in page
    assert bens not in page
    assert "&lt;script&gt;: hide ?" in page
