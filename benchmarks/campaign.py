"""A long fuzzing campaign on one game: does anything break, and what is never reached?

    python -m benchmarks.campaign RULES [--steps 1000000] [--seed 0]

It runs in this process, and times itself in CPU seconds.
"""

import argparse
import time

from ludolog.testing import fuzz


class Enough(Exception):
    """Carries the report out of a campaign that has made its steps."""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    fewest_missing = {}

    def watch(report):
        for group, coverage in report.coverage.items():
            if len(coverage.never) < fewest_missing.get(group, (float("inf"),))[0]:
                fewest_missing[group] = len(coverage.never), report.steps, time.process_time()
        if report.steps >= given.steps:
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
