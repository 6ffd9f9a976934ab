"""However a command ends, it is with a message and an exit status, and never a traceback."""

import ctypes
import json
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from ludolog import LudologError
from ludolog.cli.failures import needs_extra
from ludolog.cli.output import in_colour, styled
from tests.cli.terminal import data, environment, error, process, run
from tests.toys import Counting

pytestmark = pytest.mark.usefixtures("toys")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("shwo sums", "Did you mean 'show'?"),
        ("show", "POINT"),
        ("show sums extra", "extra"),
        ("show sums --colour", "--colour"),
        ("show sums --seat first", "--seat"),
        ("--colour show sums", "--colour"),
    ],
)
def test_wrong_usage_exits_with_2(command, cause):
    found = error(command, exits=2)
    assert found["code"] == "usage" and cause in found["message"]
    result = run(command, exits=2)
    assert result.stdout == "" and result.stderr.startswith(f"Error: {found['message']}\nTry ")


def break_rules(monkeypatch, exception):
    def view(self, state, viewer):
        raise exception

    monkeypatch.setattr(Counting, "view", view)


@pytest.mark.parametrize("exception", [KeyError("oops"), OSError("oops")])
def test_a_games_crash_is_one_error_that_says_where(monkeypatch, exception):
    break_rules(monkeypatch, exception)
    found = error("show sums")
    assert found["code"] == "crash"
    assert found["message"].startswith(f"{type(exception).__name__} in view ({__file__}, line ")


def test_an_author_can_ask_for_the_traceback(monkeypatch):
    break_rules(monkeypatch, KeyError("oops"))
    with pytest.raises(KeyError):
        run("show sums", env={"LUDOLOG_DEBUG": "1"})


def test_ctrl_c_exits_with_130(monkeypatch):
    break_rules(monkeypatch, KeyboardInterrupt())
    assert error("show sums", exits=130)["code"] == "interrupted"


def test_a_missing_extra_says_how_to_install_it():
    with (
        pytest.raises(LudologError, match=r'pip install "ludolog\[server\]"'),
        needs_extra("server"),
    ):
        import no_such_package  # noqa: F401


@pytest.mark.parametrize("name", ["[/bold]", "[a1]", ":smile:", "{0}", "%s", "山田"])
def test_a_players_name_is_printed_as_it_was_given(name):
    run(["new", "counting", "--name", "g", "--player", name, "--player", "Bo"])
    for command in "show g", "moves g", "move g add 1", "log g", "list", "replay g", "undo g":
        assert name in run(command, env={"FORCE_COLOR": "1"}).stdout


def test_no_text_can_steer_the_terminal():
    assert styled("a\x1b[2J\x9b\r\u202e\udc80b", colour=False) == "a\ufffd[2J" + "\ufffd" * 4 + "b"
    assert "\x1b" not in run(["show", "sums", "\x1b[2J"], exits=2).stderr


def test_an_ascii_terminal_gets_look_alikes_but_exact_records(toys):
    toys.create("counting", "g", ["Zoë", "山田"]).branch("b")
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    assert b"+- b  main@0           0  Zoe to move." in process("tree", "g", env=ascii_only).stdout
    assert "Zoë, 山田" in process("export", "g", env=ascii_only).stdout.decode()
    assert run("show g --json").stdout.isascii()


def test_a_closed_pipe_ends_quietly_and_keeps_the_move():
    reading, writing = os.pipe()
    os.close(reading)
    done = process("move", "sums", "add", "1", stdout=writing, env={"PYTHONUNBUFFERED": ""})
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
    assert data("show sums")["ply"] == 5


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
def test_a_closed_standard_input_reads_as_empty():
    done = process("import", "-", "--json", preexec_fn=lambda: os.close(0))
    assert (done.returncode, json.loads(done.stderr)["code"]) == (1, "bad-record")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = process("export", "sums", stdout=full, env={"PYTHONUNBUFFERED": ""})
    assert done.returncode == 1
    assert done.stderr == b"Error: Cannot write the output: No space left on device.\n"


def test_show_imports_nothing_that_only_other_commands_need(toys):
    toys.create("arnak", "g")
    script = (
        "import atexit, sys; from ludolog.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "show", "g"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    heavy = {"rich", "prompt_toolkit", "sqlite_utils", "hypothesis", "fastapi", "dask"}
    ours = {"bots", "testing", "server", "page", "games.rune", "games.tikal", "cli.commands.replay"}
    loaded = set(done.stderr.split())
    assert "ludolog.games.arnak" in loaded
    assert not loaded & (heavy | {f"ludolog.{name}" for name in ours})


def test_ctrl_c_while_a_class_is_made_is_not_taken_for_a_crash(folder):
    field = "class Field:\n  def __set_name__(*_): raise KeyboardInterrupt\n"
    (folder / "halting.py").write_text(f"{field}class G:\n  field = Field()\n")
    assert error("new halting:G", exits=130)["code"] == "interrupted"


def test_a_file_is_left_whole_when_the_disk_fills(folder):
    resource = pytest.importorskip("resource")
    (folder / "page.html").write_text("good")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    done = process("replay", "sums", "--html", "page.html", preexec_fn=small_disk)
    assert done.returncode == 1 and b"Cannot write 'page.html'" in done.stderr
    assert (folder / "page.html").read_text() == "good"
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("obeys", [True, False])
def test_a_windows_console_gets_colour_only_once_it_obeys_escape_codes(monkeypatch, obeys):
    modes = []

    def get_mode(console, mode):
        mode.contents.value = 3
        return 1

    kernel = Mock(GetConsoleMode=get_mode, SetConsoleMode=lambda _, m: modes.append(m) or obeys)
    with monkeypatch.context() as windows:
        windows.setenv("TERM", "")
        windows.setattr(ctypes, "windll", Mock(kernel32=kernel), raising=False)
        windows.setitem(sys.modules, "msvcrt", Mock(get_osfhandle=lambda number: number))
        windows.setattr(sys, "platform", "win32")
        coloured = in_colour(Mock(isatty=lambda: True, fileno=lambda: 1))
    assert (coloured, modes) == (obeys, [7])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize("module", ["typer", "pydantic", "msgpack", "sqlite3"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    script = (
        "import runpy, signal, sys;"
        f"sys.addaudithook(lambda event, args: event == 'import' and args[0] == {module!r}"
        " and signal.raise_signal(signal.SIGINT)); runpy.run_module('ludolog', None, '__main__')"
    )
    command = [sys.executable, "-c", script, "show", "sums"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert done.returncode == 130 and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize("busy", ["while True: pass", "time.sleep(600)"])
def test_ctrl_c_that_lands_in_a_finalizer_still_ends_the_command(folder, busy):
    (folder / "slow.py").write_text(
        "import signal, time\n"
        "class Garbage:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGINT)\n"
        f"Garbage()\n{busy}\n"
    )
    done = process("fuzz", "slow.py:Slow", text=True)
    assert (done.returncode, done.stderr) == (130, "Error: Interrupted.\n")
