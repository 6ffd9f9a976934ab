"""Bots for tests, in a module that the bots' own process can import."""

import os
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Gated:
    """Says that it is thinking, and in which process, and adds 3 once it is told to."""

    folder: Path

    def __call__(self, position, seat, random):
        print("thinking aloud", flush=True)
        (self.folder / "thinking").write_text(str(os.getpid()))
        deadline = time.monotonic() + 60
        while not (self.folder / "go").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return "add 3"

    def process(self):
        mark = self.folder / "thinking"
        return mark.exists() and int(mark.read_text() or 0)

    def release(self):
        (self.folder / "go").touch()


def cheat(position, seat, random):
    return "add 100"
