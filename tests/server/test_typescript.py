"""The client in examples/typescript, compiled against a server's documents and played."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.programs import require
from tests.server.sites import HOST, running_site

EXAMPLE = Path(__file__).parents[2] / "examples" / "typescript"
MISTAKES = """\
import type { Seat } from "./client.js";
declare const seat: Seat;
const round: number = (await seat.status()).view.round;
await seat.play({ type: "pass" }, round);
await seat.play({ type: "teleport" }, round);
await seat.play({ type: "buy" }, round);
(await seat.status()).view.weather;
"""


def node(folder, *words):
    environment = os.environ | {"LUDOLOG_TOKEN": HOST}
    run = subprocess.run(
        ["node", *words], cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    return run.returncode, run.stdout + run.stderr


@pytest.mark.slow
def test_the_client_compiles_refuses_made_up_moves_and_plays_a_whole_game(tmp_path):
    is_ready = shutil.which("node") and (EXAMPLE / "node_modules").exists()
    require(None if is_ready else "this needs Node, and `npm ci` in examples/typescript")
    folder = tmp_path / "client"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    (folder / "mistakes.ts").write_text(MISTAKES)
    with running_site() as site:
        assert node(folder, "generate.js", site.address, "arnak") == (0, "")
        # One run of the compiler: it must find fault with the last three lines, and nothing else.
        _, said = node(folder, "node_modules/typescript/bin/tsc")
        faults = re.findall(r"^(\S+)\((\d+),\d+\): error", said, re.MULTILINE)
        assert faults == [("mistakes.ts", line) for line in "567"], said
        status, said = node(folder, "dist/play.js", site.address)
        assert status == 0, said
        (played,) = site.store.games()
        scores = site.store.game(played.name).position.scores
    assert played.is_over and "Round 5, " in said
    assert said.splitlines()[-1] == f"{played.name} ended {scores[0]} to {scores[1]}"
