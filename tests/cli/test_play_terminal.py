"""`ludolog play` through a real pseudo-terminal."""

import re
from contextlib import contextmanager

import pytest

from tests.cli.terminal import PROGRAM, environment, on_a_terminal
from tests.playing import notation

pexpect = pytest.importorskip("pexpect")
pytestmark = [on_a_terminal, pytest.mark.usefixtures("folder")]

# The line editor turns bracketed paste on once it is reading keys, and off when it has a line.
READING, READ = "\x1b[?2004h", "\x1b[?2004l"
CLEAR, UP, CTRL_C, CTRL_D = "\x1b[2J\x1b[3J", "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, child):
        self.child = child

    def type(self, keys):
        """All that is printed from when these keys end a line, until the next prompt or the end."""
        if keys:
            self.child.send(keys)
            self.child.expect_exact(READ)
        self.ended = self.child.expect_exact([READING, pexpect.EOF])
        return re.sub(r"\x1b\[[0-9;]*m|\r", "", self.child.before)

    def edit(self, keys, until):
        self.child.send(keys)
        self.child.expect_exact(until)

    def status(self):
        self.child.close()
        return self.child.exitstatus


@contextmanager
def terminal(command):
    settings = environment(TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1")
    program, *words = *PROGRAM, *command.split()
    with pexpect.spawn(
        program, words, env=settings, encoding="utf-8", dimensions=(60, 120), timeout=60
    ) as child:
        child.delaybeforesend = None
        yield Terminal(child)


def test_a_whole_game_of_rune_with_a_typo_an_undo_and_an_interrupt(store):
    with terminal("play rune --name g --players Ann,search --seed 1 --iterations 4") as first:
        assert "Hand of Ann" in first.type("")
        game = store.game("g")
        move = str(game.position.legal_moves()[0])
        assert "Did you mean 'lay'" in first.type(move.replace("lay", "lya") + "\r")
        first.type(f"{move}\r")
        assert notation(game)[-1] == move
        first.type("undo\r")
        assert game.position.ply == 0
        first.type("1\r")
        assert "search: Lay card" in first.type("draw\r")
        saved = notation(game)
        assert "To resume: ludolog play g" in first.type(f"lay{CTRL_C}")
        assert first.status() == 130
    assert notation(game) == saved

    with terminal("play g --iterations 4") as second:
        shown = second.type("")
        assert "search: Lay card" in shown
        while not second.ended:
            shown = second.type("1\r")
        assert second.status() == 0
    assert notation(game)[: len(saved)] == saved
    assert game.position.is_over
    assert "Game over" in shown
    assert store.verify().ok


def test_tab_completes_a_word_and_up_recalls_a_line(store):
    with terminal("play tests.toys:Secrets --name g --seed 1 --bot greedy") as keys:
        keys.type("")
        keys.edit("a\t", "ct")  # what was typed may be drawn apart from its completion
        keys.edit("w\t", "ait")
        keys.type("\r")
        keys.edit(UP, "wait")
        keys.type("\r")
        keys.type(CTRL_D)
        assert keys.status() == 0
    assert notation(store.game("g"))[2:] == ["act wait", "act wait"]


def test_the_screen_is_wiped_between_hands_and_history_is_not_shared(store):
    with terminal("play tests.toys:Secrets --name g --seed 1 --players Ann,Ben") as keys:
        assert "card-" not in keys.type("")
        game = store.game("g")
        (anns,), (bens,) = game.position.state.hands
        assert anns in keys.type("\r")
        keys.type(f"hide {anns}\r")
        assert keys.type("act end\r").endswith(
            f"{CLEAR}Pass the keyboard to Ben, then press Enter.\n"
        )
        assert "Pass the keyboard to Ann" in keys.type("undo\r")
        keys.type("\r")
        keys.type("act end\r")
        shown = keys.type("\r")
        assert bens in shown
        assert "Ann: hide ?; act end" in shown
        assert anns not in shown
        assert "Type a move" in keys.type(f"{UP}\r")
        assert CLEAR in keys.type(CTRL_D)


def test_people_with_no_secrets_share_the_screen_and_see_moves_made_elsewhere(store):
    with terminal("play tests.toys:Counting --name g --players Ann,Ben") as keys:
        keys.type("")
        shown = keys.type("add 1\r")
        assert "Ben to move" in shown
        assert CLEAR not in shown
        store.game("g").play("add 3")
        assert "Ann to move" in keys.type("add 2\r")
    assert notation(store.game("g")) == ["add 1", "add 3"]
