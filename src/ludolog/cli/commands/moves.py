"""`moves` and `move`."""

import json
from contextlib import suppress
from typing import Annotated

import typer

from ludolog import BadNotation, IllegalMove, LudologError, Position
from ludolog.cli.failures import WrongUsage
from ludolog.cli.matching import beginning_with, nearest_hint, plain
from ludolog.cli.options import DEFAULT_DB, Db, Expect, Json, Key, OwnRules, Reveal, open_store
from ludolog.cli.output import Part, count, print_json, print_wrapped, say
from ludolog.cli.points import HeadText, Point, PointText, parse_head, parse_point
from ludolog.cli.wording import REPEATED, change_at, listed, print_status, standing, told
from ludolog.errors import quote, suggest
from ludolog.events.moves import DEALER
from ludolog.events.notation import MoveLike
from ludolog.projections.models import legal_move

_LONG_LIST = 20


def moves(
    ctx: typer.Context,
    point: PointText,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS...", help="Only the moves that begin with these words."),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Whose moves. By default, the awaited seat's."),
    ] = None,
    flat: Annotated[
        bool, typer.Option("--flat", help="One move a line, and nothing else.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """List the legal moves.

    A long list is grouped: 'lay 7 r1 ... 0,2  1,3' stands for 'lay 7 r1 0,2' and 'lay 7 r1 1,3'.
    The list may show what the seat holds.
    """
    wanted = plain(_typed(ctx, point, words or []))
    where = parse_point(point)
    with open_store(db, own) as store:
        position = where.position(where.open(store))
    legal = {str(move): move for move in position.legal_moves(seat)}
    texts = beginning_with(wanted, list(legal))
    if as_json:
        print_json([legal_move(legal[text]) for text in texts])
    elif flat:
        for text in texts:
            say(text)
    elif not legal:
        say(*standing(position), "" if position.is_over else f" Seat {seat} has no moves now.")
    elif not texts:
        verbs = dict.fromkeys(text.split()[0] for text in legal)
        hint = "" if wanted.split()[0] in verbs else suggest(wanted.split()[0], verbs)
        say(f"No legal move begins with {quote(wanted)}.{hint}")
    else:
        mover = listed(position.to_act if seat is None else [seat], position.players)
        share = f"{len(texts):,} of " if wanted else ""
        say(f"{share}{count(len(legal), 'move')} for ", *mover, ":")
        _print_grouped(texts)


def _typed(ctx: typer.Context, point: str, words: list[str]) -> str:
    """The words as one text. They may begin with a minus, so mistyped options end up among them."""
    for word in point, *words:
        if word.startswith("--"):
            options = [name for parameter in ctx.command.params for name in parameter.opts]
            raise WrongUsage(f"No such option: {quote(word)}.{suggest(word, options)}")
    return " ".join(words)


def _print_grouped(texts: list[str]) -> None:
    """In a long list, moves that differ only in their last word share a line."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for text in texts:
        start = text.rpartition(" ")[0] if len(texts) > _LONG_LIST else ""
        groups.setdefault((start,) if start else (text, "alone"), []).append(text)
    for (start, *_), group in groups.items():
        if len(group) == 1:
            say("  ", (group[0], "bold"))
        else:
            ends = "  ".join(text.rpartition(" ")[2] for text in group)
            print_wrapped(ends, "  ", (start, "bold"), (" ... ", "dim"))


def move(
    ctx: typer.Context,
    name: HeadText,
    words: Annotated[
        list[str],
        typer.Argument(metavar="MOVE...", help="The move's words, with no quotes; or its JSON."),
    ],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Move for this seat only, and show what it sees."),
    ] = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Make a move, or deal a piece by hand.

    For example: ludolog move friday lay 7 r1 -1,2
    """
    text, where = _typed(ctx, name, words), parse_head(name)
    with open_store(db, own) as store:
        game = where.open(store)
        mover, before = game.view_as(seat, reveal=reveal), game.revision
        try:
            status = mover.play(_as_move(text), expect=expect, key=key)
        except (BadNotation, IllegalMove) as error:
            hint = _advice(text, game.position, where, seat, reveal=reveal)
            raise type(error)(error.message + hint, code=error.code) from None
        news: list[Part] = [REPEATED]
        if status.revision > before:
            news = [
                ("Played  ", "dim"),
                *told(change_at(mover, status.revision).events, game.players),
            ]
    print_status(game, status, as_json=as_json, news=news)


def _as_move(text: str) -> MoveLike:
    if text.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return dict(json.loads(text))
    return text


def _advice(typed: str, position: Position, where: Point, seat: int | None, *, reveal: bool) -> str:
    """The legal moves that are most like a refused one, unless they could show a hand."""
    try:
        legal = [str(move) for move in position.legal_moves(seat)]
    except LudologError:
        return ""
    listing = f"ludolog moves {where}" + ("" if seat is None else f" --seat {seat}")
    shown = (
        seat is not None
        or reveal
        or all(
            position.view(mover) == position.view() for mover in position.to_act if mover != DEALER
        )
    )
    hint = nearest_hint(typed, legal) if shown else ""
    return hint or (f" For the legal moves: {listing}" if legal else "")
