"""`amend` and `promote`."""

from typing import Annotated

import typer

from ludolog import BadNotation, Game
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    Expect,
    Json,
    Key,
    OwnRules,
    Reveal,
    SeatNumber,
    open_store,
    refuse_options_among,
)
from ludolog.cli.points import Point, parse_name, parse_point
from ludolog.cli.wording import REPEATED, change_at, print_status
from ludolog.events.notation import notation_for


def amend(
    ctx: typer.Context,
    point: Annotated[
        str,
        typer.Argument(
            metavar="POINT",
            help="GAME[:BRANCH]@14 for move 14, or @e57 for any event, such as a deal.",
        ),
    ],
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="MOVE...", help="The right move. For several, quote each."),
    ] = None,
    insert: Annotated[
        bool, typer.Option("--insert", help="Put the move in before that one.")
    ] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take that move out, and put none in.")
    ] = False,
    count: Annotated[
        int, typer.Option(metavar="N", help="How many steps to replace or remove.")
    ] = 1,
    redeal: Annotated[
        bool,
        typer.Option(
            "--redeal",
            help="Let the automatic dealer deal again where a later deal no longer fits.",
        ),
    ] = False,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Correct a past move or deal, and play the rest again.

    For example: ludolog amend friday@14 lay 7 r1 -1,2. If a later move no longer fits, the error
    names it and nothing changes. The old line stays in the tree.
    """
    refuse_options_among(ctx, [point, *(words or ())])
    where = parse_point(point)
    if where == where.head:
        raise WrongUsage(
            f"Say which move, as in {where}@14. 'ludolog log {where}' numbers them.",
            code="bad-point",
        )
    if bool(words) == remove:
        raise WrongUsage("Give either the right move, or --remove.")
    if insert and (remove or count != 1):
        raise WrongUsage("--insert replaces nothing, so it takes no --remove or --count.")
    with open_store(db, own) as store:
        game = where.open(store)
        reader = game.view_as(seat, reveal=reveal)
        before = change_at(reader, game.revision)
        game.amend(
            _moves_in(words or [], game),
            ply=where.ply,
            event=where.event,
            count=0 if insert else count,
            redeal=redeal,
            expect=expect,
            key=key,
        )
        status = reader.status(key=key)
        old = where.head._replace(event=before.head)
        news = (
            f"Amended. The old line ends at {old}."
            if status.revision > before.revision
            else REPEATED
        )
        print_status(game, status, as_json=as_json, news=[[news]])


def _moves_in(words: list[str], game: Game) -> list[str]:
    """The arguments are the words of one move, unless they read as a move each."""

    def is_move(text: str) -> bool:
        try:
            notation_for(game.rules.move_types).parse(text)
        except BadNotation:
            return False
        return True

    whole = " ".join(words)
    # A deal of several pieces is no move to the notation, and neither is the word `deal` alone.
    each = all(word.lower().startswith("deal ") or is_move(word) for word in words)
    return words if each and not is_move(whole) else [whole]


def promote(
    name: Annotated[str, typer.Argument(metavar="GAME:BRANCH", help="The branch to make main.")],
    seat: SeatNumber = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Make a branch the main line. The branch keeps the old main line."""
    game_name, branch_name = parse_name(name)
    if branch_name is None:
        raise WrongUsage(
            f"Say which branch: {game_name}:BRANCH. 'ludolog tree {game_name}' lists them.",
            code="bad-point",
        )
    with open_store(db, own) as store:
        main, branch = store.game(game_name), store.game(game_name, branch_name)
        reader, before = main.view_as(seat, reveal=reveal), main.revision
        branch.promote(expect=expect, key=key)
        status = reader.status(key=key)
        old = Point(main.name, branch.branch_name)
        news = (
            f"Promoted. The old main line is now {old}." if status.revision > before else REPEATED
        )
        print_status(main, status, as_json=as_json, news=[[news]])
