"""Interleaved rounds, and the table row that compares two sides of them."""

import gc
import time
from dataclasses import dataclass
from statistics import median


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def interleave(rounds, *sides):
    """Each side's figure for each round. They take turns, so a slow spell falls on all alike."""
    for side in sides:
        side()  # a warm-up, not counted
    figures = [[] for _ in sides]
    for number in range(rounds):
        for offset in range(len(sides)):
            turn = (number + offset) % len(sides)
            gc.collect()
            figures[turn].append(sides[turn]())
    return figures


@dataclass
class Comparison:
    work: str
    unit: str
    ours: list[float]
    baseline: list[float]
    at_least: float | None = None
    at_most: float | None = None

    HEADING = "| Work | ludolog | Baseline | Unit | Ratio | Target | Met |\n" + "|---" * 7 + "|"

    def __str__(self):
        ratio = median(a / b for a, b in zip(self.ours, self.baseline, strict=True))
        medians = f"{median(self.ours):,.0f} | {median(self.baseline):,.0f}"
        if not (self.at_least or self.at_most):
            return f"| {self.work} | {medians} | {self.unit} | {ratio:.2f} | | |"
        met = ratio >= self.at_least if self.at_least else ratio <= self.at_most
        target = f"≥ {self.at_least}" if self.at_least else f"≤ {self.at_most}"
        verdict = "yes" if met else "no"
        return f"| {self.work} | {medians} | {self.unit} | {ratio:.2f} | {target} | {verdict} |"
