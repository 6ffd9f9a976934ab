"""`ludolog serve`, as a process."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ludolog
from ludolog.cli.app import app
from ludolog.server import running
from ludolog.server.host_token import token_from_file
from tests.server.sites import PATIENCE, Site, eventually

LUDOLOG = [sys.executable, "-m", "ludolog"]


@contextmanager
def command(folder, *options, **variables):
    """The process, the three lines that it starts with, and a client."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LUDOLOG_")} | variables
    with subprocess.Popen(
        [*LUDOLOG, "serve", "--port", "0", "--db", "club.db", *options],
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
        with site.stream("/games/friday/stream", token) as stream:
            assert stream.change()["kind"] == "create"
            words = ["move", "friday", move, "--db", "club.db"]
            subprocess.run([*LUDOLOG, *words], cwd=tmp_path, check=True, capture_output=True)
            assert stream.change()["events"][0]["text"] == move
            process.send_signal(signal.SIGINT)
            assert stream.end() == "shutting-down"
            assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == ""
    assert sorted(file.name for file in tmp_path.iterdir()) == ["club.db", "club.db.token"]
    assert token.encode() not in (tmp_path / "club.db").read_bytes()


def test_a_token_from_the_environment_is_not_printed_and_sigterm_closes_the_store(tmp_path):
    with command(tmp_path, LUDOLOG_TOKEN="sesame") as (process, greeting, site):
        assert "sesame" not in greeting
        assert site.post("/games", "sesame", {"rules": "rune"}).status_code == 201
        process.terminate()
        assert process.wait(PATIENCE) == 0
    assert [file.name for file in tmp_path.iterdir()] == ["club.db"]


def test_the_hosts_link_survives_a_restart_until_it_is_replaced(tmp_path):
    tokens = []
    for options in [], [], ["--new-token"]:
        with command(tmp_path, *options) as (_, greeting, site):
            tokens.append(re.search(r"/#token=([\w-]+)", greeting)[1])
            assert site.get("/games", tokens[0]).status_code == (401 if options else 200)
    kept = tmp_path / "club.db.token"
    assert (kept.read_text().strip(), kept.stat().st_mode & 0o777) == (tokens[2], 0o600)


@pytest.mark.parametrize(("text", "mode"), [("planted", 0o644), ("two words", 0o600), ("", 0o600)])
def test_a_token_file_that_others_can_read_or_that_is_spoilt_is_refused(tmp_path, text, mode):
    kept = tmp_path / "club.db.token"
    kept.write_text(text)
    kept.chmod(mode)
    with pytest.raises(ludolog.BadOptions, match="--new-token"):
        token_from_file(kept)
    assert token_from_file(kept, replace=True) == token_from_file(kept) != text


def test_postgresql_needs_a_token_from_the_environment_and_its_url_is_not_printed(tmp_path):
    url = f"postgresql://club:sesame@/club?host={tmp_path}"
    result = CliRunner().invoke(app, ["serve", "--db", url], env={"LUDOLOG_TOKEN": ""})
    assert result.exit_code == 1 and "LUDOLOG_TOKEN" in result.stderr
    assert "sesame" not in result.output


def children(process):
    found = set()
    for task in Path(f"/proc/{process.pid}/task").iterdir():
        with suppress(OSError):  # the thread has ended
            found.update(map(int, (task / "children").read_text().split()))
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
@pytest.mark.slow
def test_workers_share_the_port_replace_one_that_dies_and_stop_cleanly(tmp_path):
    with command(tmp_path, "--workers", "2", LUDOLOG_TOKEN="sesame") as (process, _, site):
        site.post("/games", "sesame", {"rules": "rune", "name": "friday"}).raise_for_status()
        first, second = eventually(lambda: len(found := children(process)) == 2 and found)
        os.kill(first, signal.SIGKILL)
        eventually(lambda: len(children(process) - {first}) == 2)
        # With both of the first two gone, only a replacement can answer.
        os.kill(second, signal.SIGKILL)
        eventually(lambda: len(children(process) - {first, second}) == 2)
        with site.stream("/games/friday/stream", "sesame") as stream:
            assert stream.change()["kind"] == "create"
            workers = children(process)
            process.terminate()
            assert stream.end() == "shutting-down"
        assert process.wait(PATIENCE) == 0
        assert not any(Path(f"/proc/{worker}").exists() for worker in workers)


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
    assert run.returncode == 1 and 'pip install "ludolog[server]"' in run.stderr
