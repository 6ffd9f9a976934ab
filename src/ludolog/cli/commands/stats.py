"""`stats` and `tables`. `simulate` prints its win rates from here too."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ludolog import Result
from ludolog.cli import files
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, open_store
from ludolog.cli.output import count, print_json, print_table, say
from ludolog.cli.plugins import load_rules
from ludolog.names import MAIN

if TYPE_CHECKING:
    from ludolog.bots.tally import Spread, Standing, Summary

_BARS = " ▁▂▃▄▅▆▇█"
_BINS = 12


def stats(
    rules_name: Annotated[
        str | None, typer.Argument(metavar="RULES", help="Only games of these rules.")
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only games in which this player sat.")
    ] = None,
    branches: Annotated[
        bool, typer.Option("--branches", help="Count every finished branch, not only main.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Report win rates and scores of the finished games, by player and by seat.

    A game that was resigned or ended early counts, with its scores as they stood. With --json,
    `reasons` counts the games by how they ended.
    """
    with open_store(db, own) as store:
        rows = [row for row in store.results() if branches or row.branch == MAIN]
    if player is not None:
        games = {(row.game, row.branch) for row in rows if row.player == player}
        rows = [row for row in rows if (row.game, row.branch) in games]
    if rules_name is not None:
        rows = _of_rules(rows, rules_name, own)
    reports = _by_set_up(rows)
    if as_json:
        print_json(
            [
                set_up | summary.model_dump() | {"reasons": reasons}
                for set_up, summary, reasons in reports
            ]
        )
    elif not reports:
        say(
            "No game has been finished. 'ludolog simulate RULES --store' plays some."
            if player is None
            else f"{player} has finished no such game."
        )
    for number, (set_up, summary, reasons) in enumerate([] if as_json else reports):
        if number:
            say()
        print_summary(set_up | summary.model_dump(), "Player", summary.by_player, summary.by_seat)
        if early := [f"{games:,} {why}" for why, games in reasons.items() if why != "finished"]:
            say()
            say(f"Ended early, with the scores as they stood: {', '.join(early)}.")


def _of_rules(rows: list[Result], text: str, own: list[str] | None) -> list[Result]:
    name, at, version = text.partition("@")
    # Results outlive the plug-in that they came from.
    if not any(row.rules == name and (not at or str(row.version) == version) for row in rows):
        rules = load_rules(text, own)
        name, version = rules.name, str(rules.version)
    return [row for row in rows if row.rules == name and (not at or str(row.version) == version)]


def _by_set_up(rows: Iterable[Result]) -> list[tuple[dict[str, Any], "Summary", Counter[str]]]:
    """Games are comparable only under the same rules, number of players and options."""
    from ludolog.bots.tally import Outcome, Tally

    tallies: defaultdict[tuple[str, int, int, str], Tally] = defaultdict(Tally)
    reasons: defaultdict[object, Counter[str]] = defaultdict(Counter)
    for _, group in groupby(rows, lambda row: (row.game, row.branch)):
        seats = list(group)
        first = seats[0]
        names, scores = [row.player for row in seats], [row.score for row in seats]
        key = first.rules, first.version, first.players, json.dumps(first.options)
        tallies[key].add(
            Outcome(names, scores, [row.seat for row in seats if row.won], first.plies)
        )
        reasons[key][first.reason] += 1
    return [
        (_set_up_of(*key[:3], json.loads(key[3])), tally.summary(), reasons[key])
        for key, tally in sorted(tallies.items())
    ]


def tables(
    out: Annotated[
        str,
        typer.Argument(
            metavar="OUT.db", help="A SQLite file of your own. It is made if it is missing."
        ),
    ],
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Include unfinished games, with their secrets.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Write the finished games as plain tables, for SQL, Datasette or pandas.

    The tables are games, seats and moves. Run it again to catch up: it reads only what has changed,
    and follows undos, renames and deletions. With --json it prints {file, changes}.
    """
    from ludolog.tables import update

    path = files.local(out)
    with open_store(db, own) as store:
        read = update(store, path, reveal=reveal)
    if as_json:
        print_json({"file": out, "changes": read})
    else:
        say(f"{out} is up to date, after {count(read, 'change')}.")


def _set_up_of(rules: str, version: int, players: int, options: dict[str, Any]) -> dict[str, Any]:
    return {"rules": rules, "version": version, "players": players, "options": options}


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
    elif len(by_name) == 1:  # who has beaten only itself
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
