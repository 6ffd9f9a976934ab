"""How soon the fuzzer finds each planted bug, beside uniform random play with the same checks.

    python -m benchmarks.planted_bugs [--seconds 60] [--seed 0] [WORD ...]

Words pick the bugs whose names hold them. Times are CPU seconds on one core, without shrinking.
"""

import argparse
import time
from unittest import mock

from benchmarks.planted import BUGS
from ludolog.testing import campaign, fuzz


class OutOfTime(Exception):
    pass


def uniform(position, moves, random):
    return random.choice(moves)


def hunt(bug, seconds, seed, policy=None):
    """The failure if there is one in time, the seconds to find it, and those to shrink it."""
    began, found_at, shrink = time.process_time(), [], campaign.shrink

    def watch_the_clock(report):
        if report.failure is None and time.process_time() - began > seconds:
            raise OutOfTime

    def timed_shrink(finding, *arguments):
        found_at.append(time.process_time())
        return finding if policy else shrink(finding, *arguments)

    with mock.patch.object(campaign, "shrink", timed_shrink):
        try:
            report = fuzz(bug, games=10**9, seed=seed, policy=policy, progress=watch_the_clock)
        except OutOfTime:
            return None, seconds, 0
    return report.failure, found_at[0] - began, time.process_time() - found_at[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-uniform", action="store_true", help="leave out the comparison")
    given = parser.parse_args()
    names = [name for name in BUGS if not given.words or any(map(name.__contains__, given.words))]
    found = found_by_uniform = 0
    print("| Bug | Found by | Fuzzer, s | Uniform, s | Events | Shrunk | Shrinking, s |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in names:
        # The first game of a process pays for imports and tables, whoever plays it.
        fuzz(BUGS[name].__base__, games=1)
        failure, seconds, shrinking = hunt(BUGS[name], given.seconds, given.seed)
        found += failure is not None
        cells = [name, "", "missed", "", "", "", ""]
        if failure:
            cells[1:3] = f"`{failure.check}`", f"{seconds:.2f}"
            cells[4:] = failure.events_before_shrinking, failure.events, f"{shrinking:.1f}"
        if not given.no_uniform:
            failure, seconds, _ = hunt(BUGS[name], given.seconds, given.seed, uniform)
            found_by_uniform += failure is not None
            cells[3] = f"{seconds:.2f}" if failure else "missed"
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    compared = "" if given.no_uniform else f", and uniform play {found_by_uniform}"
    print(
        f"\nOf {len(names)} bugs the fuzzer found {found}{compared}, in {given.seconds:g} s each."
    )
    raise SystemExit(found < len(names))


if __name__ == "__main__":
    main()
