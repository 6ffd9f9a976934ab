"""`moves` and `move`."""

import json
from contextlib import suppress
from typing import Annotated

import typer

from ludolog import DEALER, BadNotation, IllegalMove, LegalMove, LudologError, Position
from ludolog.cli.matching import beginning_with, labelled_with, nearest_hint
from ludolog.cli.options import Playing, Printing, refuse_options_among
from ludolog.cli.output import columns, count, print_json, print_wrapped, say
from ludolog.cli.points import HeadText, PointText, parse_head, parse_point
from ludolog.cli.reporting import writing
from ludolog.cli.wording import in_words, label_of, listed, standing, told
from ludolog.errors import quote, suggest
from ludolog.events.notation import MoveLike

_LONG_LIST = 30


def moves(
    given: Printing,
    ctx: typer.Context,
    point: PointText,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="WORDS...",
            help="Only the moves that begin with these words, or else whose labels have them.",
        ),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Whose moves. By default, the awaited seat's."),
    ] = None,
    flat: Annotated[
        bool, typer.Option("--flat", help="One move a line, and nothing else.")
    ] = False,
    labels: Annotated[
        bool, typer.Option("--labels", help="Give every move's label, in a long list or JSON too.")
    ] = False,
) -> None:
    """List the legal moves, each with what it does.

    A long list is grouped: 'lay 7 r1 ... 0,2  1,3' stands for 'lay 7 r1 0,2' and 'lay 7 r1 1,3'.
    The list may show what the seat holds.
    """
    refuse_options_among(ctx, [point, *(words or ())])
    wanted, where = " ".join(words or ()).strip(), parse_point(point)
    with given.game(where) as game:
        position = where.position(game)
    legal = {move.text: move for move in position.labelled_moves(seat)}
    found = [legal[text] for text in beginning_with(wanted, list(legal))]
    found = found or labelled_with(wanted, list(legal.values()))
    if given.as_json:
        print_json([move if labels else move.model_copy(update={"label": None}) for move in found])
    elif flat:
        for move in found:
            say(move.text)
    elif not legal:
        say(*standing(position), "" if position.is_over else f" Seat {seat} has no moves now.")
    elif not found:
        verbs, first = dict.fromkeys(text.split()[0] for text in legal), wanted.split()[0]
        hint = "" if first.lower() in verbs else suggest(first, verbs)
        say(f"No legal move begins with {quote(wanted)}.{hint}")
    else:
        mover = listed(position.to_act if seat is None else [seat], position.players)
        share = f"{len(found):,} of " if wanted else ""
        draw = f" ({position.dealing()})" if position.draw else ""
        say(f"{share}{count(len(legal), 'move')} for ", *mover, f"{draw}:")
        if labels or position.draw or len(found) <= _LONG_LIST:
            _print_each(found)
        else:
            _print_grouped(found)


def _print_each(found: list[LegalMove], widest: int = 0) -> None:
    widest = widest or max(columns(move.text) for move in found)
    for move in found:
        gap = " " * (widest - columns(move.text) + 2)
        print_wrapped(label_of(move), "  ", (move.text, "bold"), gap)


def _print_grouped(found: list[LegalMove]) -> None:
    """Moves that differ only in their last word share a line."""
    groups: dict[tuple[str, ...], list[LegalMove]] = {}
    for move in found:
        start = move.text.rpartition(" ")[0]
        groups.setdefault((start,) if start else (move.text, "alone"), []).append(move)
    for (start, *_), group in groups.items():
        if len(group) == 1:
            _print_each(group)
        else:
            ends = "  ".join(move.text.rpartition(" ")[2] for move in group)
            print_wrapped(ends, "  ", (start, "bold"), (" ... ", "dim"))
    if any(len(group) > 1 and label_of(group[0]) for group in groups.values()):
        say(("For what each does, add its first words or --labels.", "dim"))


def move(
    given: Playing,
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
) -> None:
    """Make a move, or deal a piece by hand.

    For example: ludolog move friday lay 7 r1 -1,2. A deal may name several pieces, or give the
    name that is printed on one: 'deal whip hat rope', 'deal Sturdy Boots'.
    """
    refuse_options_among(ctx, [name, *words])
    text, where = " ".join(words), parse_head(name)
    with writing(given, where) as write:
        try:
            status = write.seat.play(_as_move(text), **given.terms)
        except (BadNotation, IllegalMove) as error:
            if error.code == "out-of-time":  # no other move would do better
                raise
            listing = given.command("moves", where, *(() if seat is None else ("--seat", seat)))
            hint = _advice(text, write.game.position, listing, seat, reveal=given.reveal)
            raise type(error)(error.message + hint, code=error.code) from None
        events, names = write.crossed(), status.players
        write.report(status, *in_words(events, names), [("Played  ", "dim"), *told(events, names)])


def _as_move(text: str) -> MoveLike:
    if text.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return dict(json.loads(text))
    return text


def _advice(typed: str, position: Position, listing: str, seat: int | None, *, reveal: bool) -> str:
    """The legal moves that are most like a refused one, unless they could show a hand."""
    try:
        legal = [str(move) for move in position.legal_moves(seat)]
    except LudologError:
        return ""
    shown = (
        seat is not None
        or reveal
        or all(
            position.view(mover) == position.view() for mover in position.to_act if mover != DEALER
        )
    )
    hint = nearest_hint(typed, legal) if shown else ""
    return hint or (f" For the legal moves: {listing}" if legal else "")
