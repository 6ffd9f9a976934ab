"""A seed and a number of games give the same findings wherever the games are played."""

import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from ludolog import BadOptions
from ludolog.testing import fuzz, watchdog
from ludolog.workers import open_executor
from tests.testing.games import Race
from tests.testing.shell import HAGGLE, ludolog

INVARIANT = """
def nobody_takes_every_coin(position):
    assert max(position.scores) < 14
"""


def findings(report):
    # Rune fills a table once in each process, so a later run does not reach those lines.
    return report.model_dump(exclude={"seconds": True, "coverage": {"lines"}})


@pytest.mark.slow
def test_threads_and_processes_find_what_one_process_finds():
    alone = findings(fuzz("rune", games=14, seed=3))
    with ThreadPoolExecutor(3) as threads, open_executor(2) as processes:
        assert findings(fuzz("rune", games=14, seed=3, executor=threads)) == alone
        assert findings(fuzz("rune", games=14, seed=3, executor=processes)) == alone


def test_a_hang_is_caught_in_a_thread_that_is_not_the_main_one(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)
    monkeypatch.setattr("ludolog.testing.shrinker._EFFORT", 0)

    class Spins(Race):
        def legal_moves(self, state, seat):
            while True:
                pass

    with ThreadPoolExecutor(1) as thread:
        assert fuzz(Spins, games=1, executor=thread).failure.check == "hang"


def test_what_cannot_be_sent_to_a_process_is_refused_by_name():
    with open_executor(2) as processes, pytest.raises(BadOptions, match="top level of a module"):
        fuzz(Race, invariants=[lambda position: True], executor=processes)


@pytest.fixture
def scheduler(tmp_path_factory):
    """A Dask scheduler and two workers, each a process, that know nothing of the test's folder."""
    import distributed

    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "2", "--local-directory", folder]
    with ExitStack() as stack:
        for role in (["scheduler", "--port", "0"], worker, worker):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *role, *common],
                cwd=folder,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline, "The scheduler did not start."
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


@pytest.mark.slow
def test_a_dask_cluster_finds_what_one_process_finds(scheduler, tmp_path):
    shutil.copy(HAGGLE, tmp_path / "haggle.py")
    (tmp_path / "mine.py").write_text(INVARIANT)
    words = (
        "fuzz haggle:Haggle --invariant mine:nobody_takes_every_coin --games 400 --seed 4 --json"
    )
    alone, shared = (
        json.loads(ludolog(tmp_path, words + more, status=1).stdout) | {"seconds": 0}
        for more in ("", f" --scheduler {scheduler}")
    )
    assert alone == shared
    assert alone["failure"]["game"] > 8, "The failure must come after several batches."
