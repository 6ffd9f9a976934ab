"""How many machine-made bugs the fuzzer finds, beside uniform random play with the same checks.

    python -m benchmarks.mutant_hunt [--half reported] [--seconds 10] [--seed 1000] [WORD ...]

Each mutant in mutants.txt is hunted in a fork, with `against=` the original and a seed of its own.
Steering may be tuned on every other mutant, and the rest are for reporting. Words pick the mutants
whose names hold them. Times are CPU seconds, and leave out importing the mutant and shrinking.
"""

import argparse
import gc
import math
import tempfile
from functools import partial
from statistics import median

from benchmarks.mutants import RULE_TESTS, in_a_fork, killed
from benchmarks.planted_bugs import hunt, shown, uniform
from ludolog.testing import fuzz

POLICIES = {"The fuzzer": None, "Uniform play": uniform}


def hunt_mutant(mutant, folder, seconds, seed, policy):
    failure, taken = hunt(mutant.load(folder), seconds, seed, policy, against=mutant.game)
    return failure and failure.check, taken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--half", choices=["tuned", "reported"], default="reported")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1000, help="the first mutant's")
    given = parser.parse_args()
    for game in RULE_TESTS:
        # The first game of a process pays for imports and tables, whoever plays it.
        fuzz(game, games=1, skip=["hash-seed", "nondeterminism", "lines"])
    gc.freeze()  # or each fork would copy the heap as it collects
    times = {who: [] for who in POLICIES}
    print("| Mutant | Found by | Fuzzer, s | Uniform, s |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for seed, mutant in enumerate(killed()[given.half == "reported" :: 2], given.seed):
            if given.words and not any(word in mutant.name for word in given.words):
                continue
            checks = set()
            for who, policy in POLICIES.items():
                work = partial(hunt_mutant, mutant, folder, given.seconds, seed, policy)
                check, taken = in_a_fork(work, math.ceil(given.seconds) + 1) or (None, math.inf)
                checks.add(check)
                times[who].append(taken)
            cells = [mutant.name.replace("|", r"\|"), ", ".join(sorted(checks - {None}))]
            cells += [shown(row[-1]) for row in times.values()]
            print("|", " | ".join(cells), "|", flush=True)
    for who, row in times.items():
        found = sum(map(math.isfinite, row))
        print(f"{who} found {found} of {len(row)}, with a median time of {median(row):.2f} s.")


if __name__ == "__main__":
    main()
