"""Programs of the earlier releases, run from their commits."""

import ast
import io
import os
import subprocess
import sys
import tarfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.programs import require

COMMITS = {1: "c81f6bc", 2: "a05c018"}
_PROGRAM = """
import sys, ludolog
assert ludolog.__file__.startswith(sys.argv[1])
from tests.toys import Counting

def play_until_refused(game):
    plies = [game.position.ply]
    try:
        while True:
            plies.append(game.play("add 1").ply)
    except ludolog.LudologError as error:
        return plies[-1], str(error)

for line in sys.stdin:
    try:
        print(repr(eval(line)), flush=True)
    except ludolog.LudologError as error:
        print(repr(f"{type(error).__name__}: {error}"), flush=True)
"""


def _unpacked(release, parent):
    folder = parent / f"release-{release}"
    if not folder.exists():
        archive = None
        command = ["git", "archive", COMMITS[release], "src", "tests/__init__.py", "tests/toys.py"]
        with suppress(OSError, subprocess.CalledProcessError):
            archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
        require(None if archive else "this needs a git checkout with the releases' commits")
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            for member in filter(tarfile.TarInfo.isfile, files):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(files.extractfile(member).read())
    return folder


class OldProgram:
    """Calling it evaluates an expression in its process. Our errors come back as text."""

    def __init__(self, process):
        self._process = process

    def __call__(self, expression):
        self.begin(expression)
        return self.answer()

    def begin(self, expression):
        print(expression, file=self._process.stdin, flush=True)

    def answer(self):
        return ast.literal_eval(self._process.stdout.readline())

    def open(self, location):
        assert self(f"bool(store := ludolog.open({str(location)!r}, rules=[Counting()]))") is True


@contextmanager
def old_program(release, tmp_path_factory):
    folder = _unpacked(release, tmp_path_factory.getbasetemp())
    with subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, folder],
        env={**os.environ, "PYTHONPATH": str(folder / "src")},
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield OldProgram(process)
        finally:
            process.kill()
