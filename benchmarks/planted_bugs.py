"""How soon the fuzzer finds each planted bug, beside uniform random play with the same checks.

    python -m benchmarks.planted_bugs [--seconds 30] [--uniform-seconds N]
                                      [--seeds 5] [--first-seed 0] [WORD ...]

Words pick the bugs whose names hold them. Times are CPU seconds, those of the fuzzer's second
process included. Lines are not counted. Failures are shrunk only with --shrink, which is not timed.
"""

import argparse
import math
import os
import time
from statistics import median
from unittest import mock

from benchmarks.planted import BUGS
from ludolog.testing import campaign, fuzz


class OutOfTime(Exception):
    pass


def uniform(position, moves, random):
    return random.choice(moves)


def cpu_seconds():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def hunt(bug, seconds, seed, policy=None, shrinks=False, against=None):
    """The failure and the seconds that it took to find. None and infinity if time ran out."""
    began, found_at, shrink = cpu_seconds(), [], campaign.shrink

    def watch_the_clock(report):
        if report.failure is None and cpu_seconds() - began > seconds:
            raise OutOfTime

    def timed_shrink(example, checker, setups):
        found_at.append(cpu_seconds())
        return shrink(example, checker, setups) if shrinks else example

    with mock.patch.object(campaign, "shrink", timed_shrink):
        try:
            report = fuzz(
                bug,
                games=10**9,
                seed=seed,
                policy=policy,
                progress=watch_the_clock,
                against=against,
                skip=["lines"],
            )
        except OutOfTime:
            return None, math.inf
    taken = (found_at[0] if found_at else cpu_seconds()) - began
    return (report.failure, taken) if taken <= seconds else (None, math.inf)


def shown(seconds):
    return "missed" if seconds == math.inf else f"{seconds:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--uniform-seconds", type=float, help="its own limit; 0 leaves it out")
    parser.add_argument("--shrink", action="store_true", help="and give the records' lengths")
    given = parser.parse_args()
    uniform_limit = given.seconds if given.uniform_seconds is None else given.uniform_seconds
    names = [name for name in BUGS if not given.words or any(map(name.__contains__, given.words))]
    seeds, ours, theirs = range(given.first_seed, given.first_seed + given.seeds), {}, {}
    print("| Bug | Found by | Fuzzer by seed, s | Uniform by seed, s | Events |")
    print("|---|---|---|---|--:|")
    for base in dict.fromkeys(BUGS[name].__base__ for name in names):
        # The first game of a process pays for imports and tables, whoever plays it.
        fuzz(base, games=1, skip=["lines"])
    for name in names:
        hunts = [hunt(BUGS[name], given.seconds, seed, shrinks=given.shrink) for seed in seeds]
        failures = [failure for failure, _ in hunts if failure]
        ours[name] = [seconds for _, seconds in hunts]
        if uniform_limit:
            theirs[name] = [hunt(BUGS[name], uniform_limit, seed, uniform)[1] for seed in seeds]
        cells = [
            name,
            ", ".join(sorted({f"`{failure.check}`" for failure in failures})),
            " ".join(map(shown, ours[name])),
            " ".join(map(shown, theirs.get(name, ()))),
            f"{median(failure.events for failure in failures):.0f}" if failures else "",
        ]
        print("|", " | ".join(cells), "|", flush=True)
    print()
    summarise("The fuzzer", ours, given.seconds)
    if theirs:
        summarise("Uniform play", theirs, uniform_limit)
        # Both are held to the lower limit, since a miss says only that it would take longer.
        limit = min(given.seconds, uniform_limit)
        ours_capped, theirs_capped = (
            [min(limit, median(times[name])) for name in names] for times in (ours, theirs)
        )
        compare("the fuzzer", ours_capped, theirs_capped)
        compare("uniform play", theirs_capped, ours_capped)
    raise SystemExit(any(math.inf in times for times in ours.values()))


def compare(who, times, other_times):
    leads = [other - own for own, other in zip(times, other_times, strict=True) if own < other]
    told = f"{len(leads)} of {len(times)}, and by over a second on {sum(one > 1 for one in leads)}"
    print(f"By the median of the seeds, {who} was quicker on {told}.")


def summarise(who, times, limit):
    found = [sum(map(math.isfinite, by_seed)) for by_seed in zip(*times.values(), strict=True)]
    slowest = max((one for row in times.values() for one in row if one < math.inf), default=0)
    told = f"{', '.join(map(str, found))} of {len(times)} bugs within {limit:g} s"
    print(f"{who} found, by seed, {told}. Its slowest find took {slowest:.1f} s.")


if __name__ == "__main__":
    main()
