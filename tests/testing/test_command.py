"""`ludolog fuzz`."""

import json
import shutil

import pexpect
import pytest

from tests.cli.terminal import on_a_terminal, screen
from tests.testing.shell import HAGGLE, ludolog

MINE = """
def small_pot(position):
    assert position.view().pot < 5, "the pot is large"

NUMBER = 3
"""
#: With a time limit, a slow machine would play other games.
FIXED = " --seed 0 --games 100"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(HAGGLE, tmp_path / "haggle.py")
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path


def test_a_sound_game_exits_0_with_its_coverage_and_writes_nothing(tmp_path):
    shown = ludolog(tmp_path, "fuzz rune --games 2 --seed 5 --players 2").stdout
    assert shown.startswith("rune, seed 5: 2 games")
    assert "on version 1 of the rules" in shown
    assert "never: discard" in shown
    assert "never: rules/turns.py:" in shown
    assert shown.endswith("No failure.\n")
    assert list(tmp_path.iterdir()) == []


def test_a_failure_exits_1_and_its_record_imports_to_the_broken_position(folder):
    words = "fuzz haggle:Haggle --invariant mine:small_pot --out bug.txt --workers 2"
    assert "the pot is large" in ludolog(folder, words + FIXED, status=1).stdout
    status = json.loads(ludolog(folder, "import bug.txt --rules haggle:Haggle --json").stdout)
    assert (status["ply"], status["view"]["pot"]) == (0, 5)


def test_json_is_the_whole_report_and_the_record_has_a_default_name(folder):
    words = "fuzz haggle:Haggle --invariant mine:small_pot --players 3 --option rounds=4 --json"
    report = json.loads(ludolog(folder, words + FIXED, status=1).stdout)
    assert list(report["coverage"]["setups"]["reached"]) == ["players=3 rounds=4"]
    assert report["failure"]["check"] == "small_pot"
    assert (folder / "haggle-failure.txt").read_text() == report["failure"]["record"]


def test_an_edited_copy_differs_and_the_failure_shows_the_table(folder):
    source = (folder / "haggle.py").read_text()
    (folder / "old.py").write_text(source.replace("best = max(", "best = min("))
    shown = ludolog(folder, "fuzz haggle:Haggle --against old:Haggle" + FIXED, status=1).stdout
    assert ": differs\n" in shown
    assert "\nhands: " in shown
    assert "changed this:\n" in shown


def test_a_skipped_check_is_named_in_the_report(folder):
    words = "fuzz haggle:Haggle --invariant mine:small_pot --games 8 --skip small_pot --skip leak"
    assert "Skipped leak." in ludolog(folder, words).stdout


def test_two_invariants_of_one_name_are_both_checked(folder):
    (folder / "other.py").write_text("def small_pot(position): pass")
    words = "fuzz haggle:Haggle --invariant mine:small_pot --invariant other:small_pot"
    assert "'mine:small_pot' is broken" in ludolog(folder, words + FIXED, status=1).stdout


def test_the_record_is_still_shown_when_its_file_cannot_be_written(folder):
    words = "fuzz haggle:Haggle --invariant mine:small_pot --out nowhere/bug.txt"
    done = ludolog(folder, words + FIXED, status=1)
    assert "deal 5" in done.stdout
    assert "Cannot write 'nowhere/bug.txt'" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--invariant mine:absent", "Cannot load 'mine:absent'"),
        ("--invariant mine:NUMBER", "An invariant is a function"),
        ("--skip leek", "Did you mean 'leak'"),
        ("--seconds 0", "time limit"),
    ],
)
def test_bad_input_is_refused_by_name(folder, words, cause):
    assert cause in ludolog(folder, f"fuzz haggle:Haggle {words}", status=1).stderr


@on_a_terminal
def test_a_terminal_shows_progress_and_ctrl_c_reports_what_was_reached():
    child = screen("fuzz", "examples.haggle.haggle:Haggle", "--games", "999999")
    child.expect(r"[1-9]\d*/999999")
    child.sendintr()
    child.expect("move kinds")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 130
