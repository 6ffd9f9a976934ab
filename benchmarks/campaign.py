"""A long fuzzing campaign on one game: does anything break, and what is never reached?

    python -m benchmarks.campaign RULES [--steps 1000000] [--seconds N] [--seed 0]

It runs in this process, and times itself in CPU seconds. Each minute it prints the lines
that it has not reached in the files that hold a built-in game's rules.
"""

import argparse
import math
import time
from fnmatch import fnmatch

from benchmarks.mutants import RULE_FILES
from ludolog.testing import fuzz


class Enough(Exception):
    """Carries the report out of a campaign that has made its steps."""


def print_lines(report):
    lines = report.coverage["lines"]
    reached, never = (
        [line for line in part if any(fnmatch(line, f"{one}:*") for one in RULE_FILES)]
        for part in (lines.reached, lines.never)
    )
    tally = f"{len(reached)} of {len(reached) + len(never)} lines of the rules"
    effort = f"{time.process_time():.0f} s and {report.steps:,} steps"
    print(f"After {effort}: {tally}; never: {' '.join(never)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=math.inf)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    fewest_missing, minutes = {}, [60]

    def watch(report):
        for group, coverage in report.coverage.items():
            if len(coverage.never) < fewest_missing.get(group, (float("inf"),))[0]:
                fewest_missing[group] = len(coverage.never), report.steps, time.process_time()
        if time.process_time() >= minutes[-1]:
            minutes.append(minutes[-1] + 60)
            print_lines(report)
        if report.steps >= given.steps or time.process_time() >= given.seconds:
            raise Enough(report)

    try:
        report = fuzz(given.rules, games=10**9, seed=given.seed, progress=watch)
    except Enough as enough:
        (report,) = enough.args
    seconds = time.process_time()
    print(report)
    print(f"{seconds:.0f} CPU seconds, {report.steps / seconds:,.0f} steps a second")
    for group in ("moves", "refusals", "landmarks"):
        _, steps, seconds = fewest_missing[group]
        print(f"the last new one of the {group}: by step {steps:,}, after {seconds:.0f} s")
    if report.failure is not None:
        raise SystemExit(str(report.failure))


if __name__ == "__main__":
    main()
