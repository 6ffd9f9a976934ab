"""The built-in games, edited by machine, over stored unfinished games."""

import re

import pytest

pytest.importorskip("resource", reason="each edit is tried in a fork, with limits")

from benchmarks import edited_rules
from benchmarks.mutants import GAMES, Mutant, in_a_fork


@pytest.mark.slow
def test_an_edit_that_changes_a_stored_game_is_always_noticed(tmp_path):
    found = edited_rules.trial(tmp_path, "rune", 16, seed=1)
    assert found[True, True] and found[False, False] and not found[True, False]


def replaced(file, pattern, text):
    span = re.search(pattern, (GAMES / "tikal" / file).read_bytes()).span()
    return Mutant("tikal", file, "", 0, slice(*span), text)


class Renaming(Mutant):
    def write(self, folder, package):
        super().write(folder, package)
        renamed = 0
        for file in (folder / package).rglob("*.py"):
            source, count = re.subn(r"\bturns_played\b", "turns_taken", file.read_text("utf-8"))
            file.write_text(source, "utf-8")
            renamed += count * (file.name == "state.py")
        assert renamed


HARMLESS = {
    "a comment": lambda: replaced("rules/scoring.py", rb"$", "\n# A comment"),
    "a label": lambda: replaced("display/labels.py", rb'(?<=")Bid ', "Offer "),
    "a drawing": lambda: replaced("display/svg_art.py", rb"#[0-9a-f]{6}", "#123456"),
    "a new view field": lambda: replaced(
        "views.py", rb"(?=    mode: Mode = Field)", "    new: int = 0\n"
    ),
    "a renamed state field": lambda: Renaming("tikal", "", "", 0, slice(0), ""),
}


@pytest.mark.parametrize("edit", HARMLESS.values(), ids=HARMLESS)
def test_an_edit_that_changes_no_game_is_no_error(tmp_path, edit):
    lines = edited_rules.stored(path := tmp_path / "tikal.db", "tikal", seed=1)
    found = in_a_fork(lambda: edited_rules.verdicts(edit().load(tmp_path), path, lines), 30)
    assert found == [(False, False)] * 2
