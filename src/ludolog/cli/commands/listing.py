"""`list`: the games that are stored."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import typer

from ludolog import GameInfo
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Printing, Tags, parse_duration, parse_tags
from ludolog.cli.output import Part, print_json, print_table, say, unstyled
from ludolog.cli.wording import ended, listed, time_until
from ludolog.errors import quote


def list_games(
    given: Printing,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only the games of the player with this id, or else name."
        ),
    ] = None,
    awaiting: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only those in which this player is to move.")
    ] = None,
    named: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only those whose names contain this.")
    ] = None,
    over: Annotated[
        bool | None,
        typer.Option(
            "--over/--no-over",
            help="Only finished games, or only unfinished ones.",
            show_default=False,
        ),
    ] = None,
    own: Annotated[
        list[str] | None,
        typer.Option(
            "--rules",
            envvar="LUDOLOG_RULES",
            metavar="RULES",
            help="Only games of the rules with this name. MODULE:OBJECT loads rules, as elsewhere.",
        ),
    ] = None,
    tag: Tags = None,
    updated_before: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Only those last played before a local time (2026-12-20, 2026-12-20T18:00), or "
            "longer ago than 90m, 12h, 3d or 2w.",
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="At most this many.")] = None,
    after: Annotated[
        int | None, typer.Option(metavar="ID", help="Only those after this id, for the next page.")
    ] = None,
    newest_first: Annotated[
        bool, typer.Option("--newest-first", help="Begin with the newest game.")
    ] = False,
) -> None:
    """List the stored games, oldest first."""
    given.own = [one for one in own or () if ":" in one]
    names = [one for one in own or () if ":" not in one]
    rules_name = names[0] if names else None
    if len(names) > 1:
        raise WrongUsage("--rules takes the name of one game's rules.")
    tags, before = parse_tags(tag) or None, _parse_time(updated_before)
    with given.open() as store:
        games = store.games(
            player=player,
            awaiting=awaiting,
            newest_first=newest_first,
            named=named,
            over=over,
            rules=rules_name,
            tags=tags,
            updated_before=before,
            limit=limit,
            after=after,
        )
    filters = named, player, awaiting, over, rules_name, tags, before, after
    if given.as_json:
        print_json(games)
    elif games:
        branches = "Branches" if any(game.branches > 1 for game in games) else ""
        tagged = "Tags" if any(game.tags for game in games) else ""
        header = "Game", "Rules", "Ply", branches, "State", "Last played", "Players", tagged
        print_table(header, map(_row, games), right=range(2, 4))
        if len(games) == limit:
            say((f"For the next page, add --after {games[-1].id}", "dim"))
    elif any(one is not None for one in filters):
        say("No game matches.")
    else:
        say("There are no games yet. Start one with 'ludolog new'.")


def _parse_time(text: str | None) -> datetime | None:
    if text is None:
        return None
    with suppress(ValueError, OverflowError, OSError):
        if (ago := parse_duration(text)) is not None:
            return datetime.now(UTC) - ago
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    raise WrongUsage(
        f"--updated-before is like 2026-12-20, 2026-12-20T18:00 or 3d, not {quote(text)}."
    )


def _row(game: GameInfo) -> list[Part]:
    tags = [f"{name}={' '.join(value.split())}" for name, value in game.tags.items()]
    return [
        (game.name, "bold"),
        f"{game.rules}@{game.version}" if game.rules else "?",
        "?" if game.ply is None else str(game.ply),
        str(game.branches),
        _state(game),
        f"{game.updated.astimezone():%Y-%m-%d %H:%M}" if game.updated else "?",
        ", ".join(game.players),
        (", ".join(tags), "dim"),
    ]


def _state(game: GameInfo) -> Part:
    if game.damaged:
        return "damaged", "bold red"
    if (ending := game.ending) is not None:
        why = ending.reason if ending.seat is None else unstyled(ended(ending, game.players))
        return f"over: {why}", "dim"
    if game.is_over:
        return "over", "dim"
    if not game.to_act:
        return "playing", "green"
    clock = f", {time_until(game.deadline, 'left')}" if game.deadline else ""
    return f"{unstyled(listed(game.to_act, game.players))} to move{clock}", "green"
