"""`stats` and `tables`: the results of many games."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ludolog import Result
from ludolog.cli import files
from ludolog.cli.options import Printing
from ludolog.cli.output import count, print_json, say
from ludolog.cli.plugins import load_rules
from ludolog.cli.standings import print_summary
from ludolog.cli.wording import with_id

if TYPE_CHECKING:
    from ludolog.bots.tally import Summary


def stats(
    given: Printing,
    rules_name: Annotated[
        str | None, typer.Argument(metavar="RULES", help="Only games of these rules.")
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only the games of the player with this id, or else name."
        ),
    ] = None,
    branches: Annotated[
        bool, typer.Option("--branches", help="Count every finished branch, not only main.")
    ] = False,
) -> None:
    """Report win rates and scores of the finished games, by player and by seat.

    A game that was resigned or ended early counts, with its scores as they stood. With --json,
    `reasons` counts the games by how they ended.
    """
    with given.open() as store:
        rows = store.results(branches=branches)
    if player is not None:
        games = {(row.game, row.branch) for row in rows if _who(row) == player}
        rows = [row for row in rows if (row.game, row.branch) in games]
    if rules_name is not None:
        rows = _of_rules(rows, rules_name, given.own)
    reports = _by_set_up(rows)
    if given.as_json:
        print_json(
            [
                set_up | summary.model_dump() | {"reasons": reasons}
                for set_up, summary, reasons in reports
            ]
        )
        return
    if not reports:
        say(
            "No game has been finished. 'ludolog simulate RULES --store' plays some."
            if player is None
            else f"{player} has finished no such game."
        )
    names = {_who(row): with_id(row.player, row.player_id) for row in rows}
    for number, (set_up, summary, reasons) in enumerate(reports):
        if number:
            say()
        players = [one.model_copy(update={"name": names[one.name]}) for one in summary.by_player]
        print_summary(set_up | summary.model_dump(), "Player", players, summary.by_seat)
        if early := [f"{games:,} {why}" for why, games in reasons.items() if why != "finished"]:
            say()
            say(f"Ended early, with the scores as they stood: {', '.join(early)}.")


def _who(row: Result) -> str:
    """Two players may share a name, but never an id."""
    return row.player_id or row.player


def _of_rules(rows: list[Result], text: str, own: list[str] | None) -> list[Result]:
    name, at, version = text.partition("@")
    # Results outlive the plug-in that they came from.
    if not any(row.rules == name and (not at or str(row.version) == version) for row in rows):
        rules = load_rules(text, own)
        name, version = rules.name, str(rules.version)
    return [row for row in rows if row.rules == name and (not at or str(row.version) == version)]


def _by_set_up(rows: Iterable[Result]) -> list[tuple[dict[str, Any], "Summary", Counter[str]]]:
    """Games are comparable only under the same rules, number of players and options."""
    from ludolog.bots.tally import FinalScores, Tally

    tallies: defaultdict[tuple[str, int, int, str], Tally] = defaultdict(Tally)
    reasons: defaultdict[object, Counter[str]] = defaultdict(Counter)
    for _, group in groupby(rows, lambda row: (row.game, row.branch)):
        seats = list(group)
        first = seats[0]
        names, scores = list(map(_who, seats)), [row.score for row in seats]
        key = first.rules, first.version, first.players, json.dumps(first.options)
        tallies[key].add(
            FinalScores(names, scores, [row.seat for row in seats if row.won], first.plies)
        )
        reasons[key][first.reason] += 1
    return [
        (_set_up_of(*key[:3], json.loads(key[3])), tally.summary(), reasons[key])
        for key, tally in sorted(tallies.items())
    ]


def _set_up_of(rules: str, version: int, players: int, options: dict[str, Any]) -> dict[str, Any]:
    return {"rules": rules, "version": version, "players": players, "options": options}


def tables(
    given: Printing,
    out: Annotated[
        str,
        typer.Argument(
            metavar="OUT.db", help="A SQLite file of your own. It is made if it is missing."
        ),
    ],
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Include unfinished games, with their secrets.")
    ] = False,
) -> None:
    """Write the finished games as plain tables, for SQL, Datasette or pandas.

    The tables are games, seats and moves. Run it again to catch up: it reads only what has changed,
    and follows undos, renames and deletions. With --json it prints {file, changes}.
    """
    from ludolog.tables import update

    path = files.local(out)
    with given.open() as store:
        read = update(store, path, reveal=reveal)
    if given.as_json:
        print_json({"file": out, "changes": read})
    else:
        say(f"{out} is up to date, after {count(read, 'change')}.")
