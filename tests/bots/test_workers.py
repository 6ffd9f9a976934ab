import importlib
import logging
import os
import signal
import socket
import subprocess
import sys
import time
import types
from contextlib import contextmanager
from pathlib import Path

import pytest

from ludolog import BadOptions, LudologError, workers
from ludolog.workers import WorkerFailed, WorkerPool, open_executor
from tests.bots.shell import run
from tests.cli.terminal import data


def test_one_worker_is_this_process_and_keeps_an_error_for_the_result():
    with open_executor(1) as executor:
        assert executor.submit(os.getpid).result() == os.getpid()
        failed = executor.submit(int, "x")
    assert isinstance(failed.exception(), ValueError)


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_an_interrupt_ends_the_workers_without_waiting_for_their_jobs():
    with pytest.raises(KeyboardInterrupt), open_executor(2) as executor:
        endless = executor.submit(time.sleep, 600)
        pid = executor.submit(os.getpid).result()
        raise KeyboardInterrupt
    assert isinstance(endless.exception(), WorkerFailed)
    assert not is_running(pid)
    with pytest.raises(WorkerFailed, match="shut down"):
        executor.submit(os.getpid)


def test_a_worker_that_hangs_or_dies_is_replaced():
    with WorkerPool(1, seconds=0.01) as pool:
        assert pool.submit(time.sleep, 600).exception().code == "worker-timeout"
    with WorkerPool(1, seconds=60) as pool:
        first = pool.submit(os.getpid).result()
        assert pool.submit(os.getpid).result() == first
        assert pool.submit(sys.exit).exception().code == "worker-died"
        assert pool.submit(os.getpid).result() != first


class Stubborn(Exception):
    """It cannot be unpickled, since its arguments are not its message."""

    def __init__(self, one, other):
        super().__init__(f"{one} and {other}")


def raise_stubborn():
    raise Stubborn(1, 2)


def test_errors_and_prints_do_not_harm_a_worker():
    with WorkerPool(1, env={"FAVOURITE": "rune"}) as pool:
        error = pool.submit(int, "x").exception()
        assert isinstance(error, ValueError)
        assert "Traceback" in error.__notes__[0]
        assert "Stubborn: 1 and 2" in str(pool.submit(raise_stubborn).exception())
        assert pool.submit(os.write, 1, b"noise").result() == 5
        assert pool.submit(os.read, 0, 1).result() == b""
        assert pool.submit(os.getenv, "FAVOURITE").result() == "rune"


def test_a_job_that_cannot_travel_runs_in_a_thread_or_is_refused(monkeypatch):
    module = types.ModuleType("only_here")
    exec("import os\ndef pid(): return os.getpid()", module.__dict__)
    monkeypatch.setitem(sys.modules, "only_here", module)
    jobs = {"cannot be sent": lambda: os.getpid(), "cannot load": module.pid}
    with WorkerPool(1, thread_fallback=True) as lenient, WorkerPool(1) as strict:
        for refusal, job in jobs.items():
            assert lenient.submit(job).result() == os.getpid()
            with pytest.raises(LudologError, match=refusal):
                strict.submit(job).result()


@pytest.mark.skipif(os.name != "posix", reason="needs inherited files")
def test_a_worker_inherits_the_files_that_it_is_passed():
    with open("shared", "wb") as file, WorkerPool(1, pass_fds=[file.fileno()]) as pool:
        pool.submit(os.write, file.fileno(), b"from the worker").result()
    assert Path("shared").read_bytes() == b"from the worker"


PARENT = """
import os, time
from ludolog.workers import WorkerPool
try:
    with WorkerPool(2) as pool:
        pool.submit(time.sleep, 600)
        pool.submit({job})
        time.sleep(0.05)
        os.write(1, b"!")
        while True:  # a signal that comes just before a sleep does not end it
            time.sleep(0.05)
except KeyboardInterrupt:
    pass
"""


def start_parent(job):
    command = [sys.executable, "-c", PARENT.format(job=job)]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_while_workers_start_prints_nothing():
    with start_parent("time.sleep, 600") as parent:
        parent.stdout.read(1)
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.communicate(timeout=60) == (b"", b"")
    assert parent.returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_busy_workers_end_when_their_parent_is_killed():
    with start_parent("os.write, 2, b'?'") as parent:
        assert parent.stderr.read(1) == b"?"
        parent.kill()
        # The workers share this pipe, so it ends only when they have all ended.
        assert parent.communicate(timeout=60)[1] == b""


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
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 60)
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
            wait = distributed.Client.wait_for_workers
            patch.setattr(
                distributed.Client, "wait_for_workers", lambda self, n, timeout: wait(self, n, 0.1)
            )
            assert "has no workers" in run(remote, status=1)
        cluster.scale(1)
        assert data(remote) == data(command)


@contextmanager
def dask_process(program, *arguments):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-P", "-m", f"distributed.cli.dask_{program}", *local, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_dask_workers_find_our_code_and_a_lost_scheduler_is_named(monkeypatch, tmp_path, caplog):
    pytest.importorskip("distributed")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "only_ours.py").write_text("def answer(): return 42")
    monkeypatch.syspath_prepend(tmp_path / "mine")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 60)
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    job = importlib.import_module("only_ours").answer
    with dask_process("scheduler", "--port", "0") as scheduler:
        address = next(line for line in scheduler.stderr if "Scheduler at:" in line).split()[-1]
        with (
            dask_process("worker", address, "--no-nanny", "--nthreads", "1"),
            pytest.raises(LudologError, match=r"scheduler at .* was lost"),
            open_executor(scheduler=address) as executor,
        ):
            assert executor.submit(job).result() == 42
            endless = executor.submit(time.sleep, 600)
            scheduler.kill()
            endless.result(timeout=60)
    assert "Traceback" not in caplog.text
