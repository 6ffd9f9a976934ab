"""The tutorial's plug-in. tests/test_docs.py runs the tutorial itself."""

import json
import shutil
import tomllib

import pytest

import ludolog as library
from examples.haggle.haggle import Haggle
from ludolog.testing import check_rules
from tests.cli.terminal import ROOT
from tests.testing.shell import ludolog

HAGGLE = ROOT / "examples" / "haggle" / "haggle.py"
PROJECT = HAGGLE.with_name("pyproject.toml")


@pytest.mark.parametrize("file", [HAGGLE, PROJECT], ids=["rules", "project"])
def test_the_tutorial_shows_the_example_as_it_is(file):
    assert file.read_text("utf-8") in (ROOT / "docs" / "write-a-game.md").read_text("utf-8")


def test_haggle_keeps_the_promises_of_a_game():
    assert not any(part.never for part in check_rules(Haggle, games=40).coverage.values())


def test_a_tie_leaves_the_pot_to_the_next_rounds_best_bid():
    position = library.start(Haggle(), options={"rounds": 2}, dealer="manual")
    for piece in (6, 2, 6, 1, 4):
        position = position.play(f"deal {piece}")
    assert position.to_act == (0, 1)
    position = position.play("bid 6", 1)
    assert (position.view(0).bid, position.view(0).hand) == (((), ("?",)), ((2, 6), ("?",)))
    position = position.play("bid 6", 0).play("deal 3").play("bid 2", 0).play("bid 1", 1)
    assert (position.scores, position.winners) == ((4 + 3, 0), (0,))


def test_the_entry_point_makes_haggle_an_installed_game(tmp_path):
    # What an installer writes, so that the test needs no package index to fetch a build tool.
    site, project = tmp_path / "site", tomllib.loads(PROJECT.read_text("utf-8"))["project"]
    info = site / "ludolog_haggle-1.0.0.dist-info"
    info.mkdir(parents=True)
    shutil.copy(HAGGLE, site)
    (info / "METADATA").write_text(f"Name: {project['name']}\n")
    (info / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n{name} = {target}\n"
            for group, points in project["entry-points"].items()
            for name, target in points.items()
        )
    )
    status = json.loads(ludolog(tmp_path, "new haggle --json", PYTHONPATH=str(site)).stdout)
    assert status["to_act"] == [0, 1]
