"""`branch`, `promote` and `tree`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import typer

from ludolog import Game, Line, Store
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Looking, Playing, Reopen
from ludolog.cli.output import Part, print_json, print_table, say, unstyled
from ludolog.cli.points import GamePoint, GameText, PointText, parse_name, parse_point
from ludolog.cli.reporting import Write, print_status
from ludolog.cli.wording import standing

# Deeper lines are indented no further. The From column still says where each one hangs.
_MAX_INDENT = 8


def branch(
    given: Playing,
    point: PointText,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new branch's name.")],
    reshuffle: Annotated[
        bool, typer.Option("--reshuffle", help="Give it a new seed, and so other draws.")
    ] = False,
    dealer: Annotated[
        Literal["auto", "manual"] | None,
        typer.Option(help="Who deals on it. By default, as on the branch that it leaves."),
    ] = None,
) -> None:
    """Start a branch at any point of a game.

    It shares the past, and draws the same pieces unless it is reshuffled. Its name in other
    commands is GAME:NAME.
    """
    where = parse_point(point)
    with given.game(where, given.key) as source:
        status = given.seat_in(source).branch(
            name, where.ply, event=where.event, reshuffle=reshuffle, dealer=dealer, **given.terms
        )
        print_status(given, source, status)
    if not given.as_json:
        made = GamePoint(status.game, status.branch)
        moves = given.command("moves", made)
        say((f"Started {made}. For its moves: {moves}", "dim"))


def promote(
    given: Playing,
    name: Annotated[str, typer.Argument(metavar="GAME:BRANCH", help="The branch to make main.")],
    reopen: Reopen = False,
) -> None:
    """Make a branch the main line. The branch keeps the old main line."""
    game_name, branch_name = parse_name(name)
    if branch_name is None:
        raise WrongUsage(
            f"Say which branch: {game_name}:BRANCH. 'ludolog tree {game_name}' lists them.",
            code="bad-point",
        )
    with given.open() as store:
        branch = store.game(game_name, branch_name, key=given.key)
        write = Write(given, store.game(branch.id))
        status = given.seat_in(branch).promote(reopen=reopen, **given.terms)
        news = f"Promoted. The old main line is now {GamePoint(branch.name, branch.branch_name)}."
        write.report(status, [news])


def tree(given: Looking, name: GameText) -> None:
    """Draw a game's branches and abandoned lines.

    A line with no name ends at an event id, such as @e57: show, replay or branch from GAME@e57.
    Redo can still restore one that is marked undone.
    """
    where = parse_point(name)
    with given.open() as store:
        game = store.game(where.game, where.branch)
        lines = given.seat_in(game).tree()
        print_json(lines) if given.as_json else print_tree(store, game, lines)


def print_tree(store: Store, game: Game, lines: Sequence[Line]) -> None:
    def row(indent: str, line: Line) -> list[Part]:
        named = line.kind == "branch"
        end = standing(store.game(game.id, line.branch).position) if named else [line.kind]
        return [
            (indent + _label(line), "bold" if named else "dim"),
            "" if line.parent is None else _fork(line, lines[line.parent]),
            "" if line.parent is None else line.first or "",
            str(line.ply),
            (unstyled(end), "" if named else "dim"),
        ]

    header = "Line", "From", "First", "Ply", "Now"
    print_table(header, [row(*one) for one in _walk(lines)], right="Ply")


def _label(line: Line) -> str:
    return line.branch if line.kind == "branch" else f"@e{line.event}"


def _fork(line: Line, parent: Line) -> str:
    """Where a line leaves its parent, as it would follow the game's name in a point."""
    return f"{parent.branch}@{line.fork_ply}" if parent.kind == "branch" else f"@e{line.fork_event}"


def _walk(lines: Sequence[Line]) -> Iterator[tuple[str, Line]]:
    """Each line under the one that it leaves, earliest fork first, with its indentation."""
    children: dict[int | None, list[int]] = defaultdict(list)
    for index in sorted(range(len(lines)), key=lambda index: lines[index].fork_event):
        children[lines[index].parent].append(index)
    waiting = [(index, "", "", 0) for index in children[None]]
    while waiting:
        index, indent, rails, depth = waiting.pop()
        yield indent, lines[index]
        for place, child in enumerate(reversed(children[index])):
            twig, rail = ("├─ ", "│  ") if place else ("└─ ", "   ")
            if depth < _MAX_INDENT:
                waiting.append((child, rails + twig, rails + rail, depth + 1))
            else:
                waiting.append((child, f"{rails}+{depth + 1 - _MAX_INDENT} ", rails, depth + 1))
