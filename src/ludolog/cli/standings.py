"""Win rates and scores as tables, for `stats` and `simulate`."""

import json
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from ludolog.cli.output import count, print_table, say

if TYPE_CHECKING:
    from ludolog.bots.tally import Spread, Standing

_BARS = " ▁▂▃▄▅▆▇█"
_BINS = 12


def print_summary(
    report: Mapping[str, Any],
    who: str,
    by_name: Sequence["Standing"],
    by_seat: Sequence["Standing"],
) -> None:
    """`report` is what --json prints. `who` is the heading of the names."""
    options = [
        shorten(f"{name}={value if isinstance(value, str) else json.dumps(value)}", 40)
        for name, value in report["options"].items()
        if value is not None
    ]
    rules = report["rules"] + (f" {report['version']}" if report["version"] > 1 else "")
    title = ", ".join([rules, count(report["players"], "player"), *options])
    length = f"{count(report['games'], 'game')}, {report['plies']['mean']:,.0f} moves on average"
    say((title, "bold"), f": {length}")
    tables = [(who, by_name), ("Seat", by_seat)]
    if len(by_seat) == 1:
        del tables[1]
    elif len(by_name) == 1:  # one bot in every seat
        del tables[0]
    for heading, standings in tables:
        say()
        _print_standings(heading, standings)


def _print_standings(heading: str, standings: Sequence["Standing"]) -> None:
    low = min(one.scores.min for one in standings)
    high = max(one.scores.max for one in standings)
    print_table(
        [heading, "Games", "Wins", "Rate", "95% CI", "Mean", "SD", "Min", "Max", "Scores"],
        [
            [
                (one.name, "bold"),
                f"{one.games:,}",
                f"{one.wins:,.1f}".removesuffix(".0"),
                f"{one.win_rate:.1%}",
                f"{one.interval[0] * 100:.1f}-{one.interval[1]:.1%}",
                f"{one.scores.mean:.1f}",
                f"{one.scores.stdev:.1f}",
                str(one.scores.min),
                str(one.scores.max),
                (_histogram(one.scores, low, high), "cyan"),
            ]
            for one in standings
        ],
        right="Games Wins Rate Mean SD Min Max",
    )


def _histogram(scores: "Spread", low: int, high: int) -> str:
    """Bars over the scores from `low` to `high`, each of which covers as many as the next."""
    width = (high - low) // _BINS + 1
    bins = [0] * _BINS
    for score, times in scores.counts.items():
        bins[(score - low) // width] += times
    return "".join(_BARS[-(-times * (len(_BARS) - 1) // max(bins))] for times in bins)
