"""`tree`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ludolog import Game, Line
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, Reveal, SeatNumber, open_store
from ludolog.cli.output import Part, print_json, print_table
from ludolog.cli.points import GameText, parse_point
from ludolog.cli.wording import standing

# Deeper lines are indented no further. The From column still says where each one hangs.
_MAX_INDENT = 8


def tree(
    name: GameText,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Draw a game's branches and abandoned lines.

    A line with no name ends at an event id, such as @e57: show, replay or branch from GAME@e57.
    Redo can still restore one that is marked undone.
    """
    where = parse_point(name)
    with open_store(db, own) as store:
        game = where.open(store)
        lines = game.view_as(seat, reveal=reveal).tree()
        print_json(lines) if as_json else print_tree(game, lines)


def print_tree(game: Game, lines: Sequence[Line]) -> None:
    host = game.view_as()

    def row(indent: str, line: Line) -> list[Part]:
        named = line.kind == "branch"
        end = standing(host.view_as(None, branch=line.branch).status()) if named else [line.kind]
        return [
            (indent + _label(line), "bold" if named else "dim"),
            "" if line.parent is None else _fork(line, lines[line.parent]),
            "" if line.parent is None else line.first or "",
            str(line.ply),
            ("".join(p if isinstance(p, str) else p[0] for p in end), "" if named else "dim"),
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
