"""`ludolog serve`, as a process."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from ludolog.cli.app import app
from ludolog.server import running
from tests.server.sites import PATIENCE, Site

LUDOLOG = [sys.executable, "-m", "ludolog"]


@contextmanager
def command(folder, **variables):
    """The process, the three lines that it starts with, and a client."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LUDOLOG_")} | variables
    with subprocess.Popen(
        [*LUDOLOG, "serve", "--port", "0", "--db", "club.db"],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            greeting = "".join(process.stdout.readline() for _ in range(3))
            site = Site(None, re.search(r"http://127\.0\.0\.1:\d+", greeting)[0])
            with site.client:
                yield process, greeting, site
        finally:
            process.kill()


def test_it_prints_a_token_sees_the_command_line_and_stops_cleanly_on_ctrl_c(tmp_path):
    with command(tmp_path) as (process, greeting, site):
        token = re.search(r"/#token=([\w-]+)", greeting)[1]
        site.post("/games", token, {"rules": "rune", "name": "friday"}).raise_for_status()
        move = site.read(f"/games/friday/moves?mistake={token}", token)[0]["text"]
        with site.stream("/games/friday/stream") as stream:
            assert stream.change()["kind"] == "create"
            words = ["move", "friday", move, "--db", "club.db"]
            subprocess.run([*LUDOLOG, *words], cwd=tmp_path, check=True, capture_output=True)
            assert stream.change()["events"][0]["text"] == move
            process.send_signal(signal.SIGINT)
            assert stream.end() == "shutting-down"
            assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == ""
    assert [file.name for file in tmp_path.iterdir()] == ["club.db"]


def test_a_token_from_the_environment_is_not_printed_and_sigterm_closes_the_store(tmp_path):
    with command(tmp_path, LUDOLOG_TOKEN="sesame") as (process, greeting, site):
        assert "sesame" not in greeting
        assert site.post("/games", "sesame", {"rules": "rune"}).status_code == 201
        process.terminate()
        assert process.wait(PATIENCE) == 0
    assert [file.name for file in tmp_path.iterdir()] == ["club.db"]


def test_a_port_in_use_is_refused_before_a_file_is_made(tmp_path):
    with running.listen("127.0.0.1", 0) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(
            app, ["serve", "--port", port, "--db", str(tmp_path / "new.db")]
        )
    assert result.exit_code == 1 and f"Cannot listen on '127.0.0.1', port {port}" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("code", ["import ludolog.server", "from ludolog.cli import main; main()"])
def test_without_the_extra_the_error_says_what_to_install(tmp_path, code):
    script = f"import sys; sys.modules['uvicorn'] = None; {code}"
    run = subprocess.run(
        [sys.executable, "-c", script, "serve"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 1 and "pip install 'ludolog[server]'" in run.stderr
