"""Every speed target, as ratios within one run: `python -m benchmarks.speed [PART ...]`."""

import argparse
import platform
import sqlite3
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.against_peers import durable_play, random_play, replay_and_size, start_up
from benchmarks.at_scale import idle_branch, memory, time_travel
from benchmarks.clocks import clocks, witness
from benchmarks.club import finding_games, hearing
from benchmarks.measuring import Comparison

PARTS = {
    part.__name__: part
    for part in (
        durable_play,
        replay_and_size,
        time_travel,
        idle_branch,
        memory,
        finding_games,
        hearing,
        clocks,
        witness,
        random_play,
        start_up,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--folder", help="where the databases go; it should be on a real disk")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    peers = ", ".join(f"{name} {version(name)}" for name in ("eventsourcing", "catanatron"))
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {peers}\n")
    print(Comparison.HEADING)
    for name in arguments.parts or PARTS:
        # A folder each, since a part leaves games and branches in its files.
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            for comparison in PARTS[name](Path(folder), arguments.rounds):
                print(comparison, flush=True)


if __name__ == "__main__":
    main()
