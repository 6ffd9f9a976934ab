"""The custom projection, run as its readers would run it."""

import subprocess
import sys

from projections import story
from tests.cli.terminal import ROOT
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


def test_the_story_runs_alone_and_on_a_stored_game(store, path, capsys):
    script = [sys.executable, ROOT / "projections" / "story.py"]
    assert "the lead goes to" in subprocess.check_output(script, text=True)
    store.create("tikal", "friday", 3)
    story.main([str(path), "friday"])
    assert capsys.readouterr().out == "Scores: (0, 0, 0)\n"
