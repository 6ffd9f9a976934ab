import multiprocessing
import os
import socket
import sys
import time

import pytest

from ludolog import BadOptions, LudologError, workers
from ludolog.workers import open_executor
from tests.bots.shell import run
from tests.cli.terminal import data


def test_one_worker_is_this_process_and_keeps_an_error_for_the_result():
    with open_executor(1) as executor:
        assert executor.submit(os.getpid).result() == os.getpid()
        failed = executor.submit(int, "x")
    assert isinstance(failed.exception(), ValueError)


def test_an_interrupt_ends_the_workers_without_waiting_for_their_jobs():
    others = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt), open_executor(2) as executor:
        endless = executor.submit(time.sleep, 600)
        assert executor.submit(os.getpid).result() != os.getpid()
        raise KeyboardInterrupt
    assert endless.exception() is not None
    assert set(multiprocessing.active_children()) <= others


def test_a_dead_worker_is_reported():
    with pytest.raises(LudologError, match="worker process died"), open_executor(2) as executor:
        executor.submit(os._exit, 1).result()


@pytest.mark.parametrize("count", [0, -1, 10**6, True, "2"])
def test_a_senseless_number_of_workers_is_refused(count):
    with pytest.raises(BadOptions):
        open_executor(count)


@pytest.fixture
def address():
    """A port of our own at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_a_scheduler_needs_the_dask_extra(monkeypatch, address):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "ludolog[dask]" in run(f"simulate rune --scheduler {address}", status=1)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, address):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    assert f"No Dask scheduler answers at '{address}'" in run(
        f"simulate rune --scheduler {address}", status=1
    )


def test_dask_plays_the_same_games_once_it_has_a_worker(monkeypatch):
    distributed = pytest.importorskip("distributed")
    command = "simulate rune --bots greedy,random --games 4 --seed 1"
    with distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        remote = f"{command} --scheduler {cluster.scheduler_address}"
        with monkeypatch.context() as patch:
            patch.setattr(workers, "_CONNECT_SECONDS", 2)
            assert "has no workers" in run(remote, status=1)
        cluster.scale(1)
        assert data(remote) == data(command)
