"""Rules and bots that are named as files."""

from pathlib import Path

import pytest

from tests.bots.test_workers import dask_process
from tests.cli.terminal import data, error

pytestmark = pytest.mark.usefixtures("folder")

GAME = """
from tests.toys import Counting

class G(Counting):
    name = {name!r}

class Second(G):
    version = 2

both = [G, Second]

def bot(position, seat, random):
    return "add {amount}"
"""


def write(path, name="mine", amount=1):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(GAME.format(name=name, amount=amount))


def test_files_of_the_same_name_are_both_loaded():
    write("a/game.py", "first")
    write("b/game.py", "second")
    names = [one["name"] for one in data("rules --rules a/game.py:G --rules b/game.py:G")]
    assert {"first", "second"} <= set(names)


def test_a_file_may_be_named_like_a_library():
    write("json.py")
    assert data("new json.py:G")["rules"] == "mine"


def test_workers_tell_files_of_the_same_name_apart():
    write("a/game.py", "first", amount=1)
    write("b/game.py", "second", amount=3)
    bots = "--bots a/game.py:bot,b/game.py:bot --option goal=9 --games 2"
    report = data(f"simulate b/game.py:G --rules a/game.py:G {bots} --workers 2")
    assert report["rules"] == "second"
    assert {one["name"][0]: one["wins"] for one in report["by_bot"]} == {"a": 0, "b": 2}


def test_a_missing_file_is_not_taken_for_an_installed_module():
    assert "no such file" in error("new ludolog.py:open")["message"]


def test_a_version_may_follow_a_files_rules():
    write("game.py")
    assert [data(f"rules game.py:both{at}")[0]["version"] for at in ("", "@1", "@2")] == [2, 1, 2]
    assert "no version 3 (it has: 1, 2)" in error("new game.py:both@3")["message"]


def test_dask_workers_find_rules_and_bots_in_files():
    pytest.importorskip("distributed")
    write("a/game.py", "first", amount=1)
    write("b/game.py", "second", amount=3)
    command = "simulate b/game.py:G --bots a/game.py:bot,b/game.py:bot --option goal=9 --seed 1"
    with dask_process("scheduler", "--port", "0") as scheduler:
        address = next(line for line in scheduler.stderr if "Scheduler at:" in line).split()[-1]
        with dask_process("worker", address, "--no-nanny", "--nthreads", "1") as worker:
            next(line for line in worker.stderr if "Registered to:" in line)
            assert data(f"{command} --games 4 --scheduler {address}") == data(
                f"{command} --games 4"
            )
