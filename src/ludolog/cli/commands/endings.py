"""`resign`, `end` and `takeback`."""

import re
from typing import Annotated

import typer

from ludolog import Conflict, Seat, Status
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
    command_line,
    open_store,
)
from ludolog.cli.output import Parts, say
from ludolog.cli.points import HeadText, parse_head
from ludolog.cli.wording import REPEATED, change_at, crossed, print_status, told
from ludolog.errors import quote


def resign(
    name: HeadText,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat that resigns.")],
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Resign, on anyone's turn. The other side wins.

    With more than two sides it is refused: use 'end', or 'player' to seat somebody else. 'undo'
    with no --seat takes a resignation back.
    """
    where = parse_head(name)
    with open_store(db, own) as store:
        game = where.open(store)
        before = game.revision
        status = game.view_as(seat).resign(expect=expect, key=key)
        print_status(game, status, as_json=as_json, news=_if_repeated(status, before))


def _if_repeated(status: Status, before: int) -> list[Parts]:
    return [] if status.revision > before else [[REPEATED]]


def end(
    name: HeadText,
    winners: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEATS", help="The winning seats, such as 0 or 1,3. By default, none."
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="WORD", help="One word for why.")] = "timeout",
    seat: SeatNumber = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """End a game early, as its host, with the scores as they stand.

    'undo' takes the ending back, but not the secrets that were seen while the game was over.
    """
    where, seats = parse_head(name), _parse_seats(",".join(winners or ()))
    with open_store(db, own) as store:
        game = where.open(store)
        reader, before = game.view_as(seat, reveal=reveal), game.revision
        game.end(winners=seats, reason=reason, expect=expect, key=key)
        status = reader.status(key=key)
        print_status(game, status, as_json=as_json, news=_if_repeated(status, before))


def _parse_seats(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise WrongUsage(f"--winners takes seats' numbers, such as 0 or 1,3, not {quote(text)}.")
    return [int(word) for word in words]


def takeback(
    name: HeadText,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat that asks or answers.")],
    request: Annotated[
        int | None,
        typer.Argument(
            metavar="REQUEST",
            help="The number of the request that you answer. "
            "By default, whichever is open. A retry with --key needs it.",
        ),
    ] = None,
    to: Annotated[
        int | None,
        typer.Option(metavar="PLY", help="By default, to just before this seat's latest move."),
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Consent to a request.")] = False,
    refuse: Annotated[
        bool, typer.Option("--refuse", help="Refuse a request, or withdraw your own.")
    ] = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Ask to take moves back, or answer such a request.

    The last consent makes the undo. One refusal ends the request, and so does any move.
    """
    answers = accept or refuse
    if (accept and refuse) or (to is not None and answers):
        raise WrongUsage("Give only one of --to, --accept and --refuse.")
    if request is not None and not answers:
        raise WrongUsage(f"Answer request {request} with --accept or --refuse, or ask with --to.")
    where = parse_head(name)
    with open_store(db, own) as store:
        game = where.open(store)
        actor = game.view_as(seat)
        before = change_at(actor, game.revision)
        if answers:
            request = _open_request(actor) if request is None else request
            status = actor.answer_takeback(request, accept, expect=expect, key=key)
        else:
            status = actor.request_takeback(to=to, expect=expect, key=key)
        news = _if_repeated(status, before.revision)
        if not news and refuse:
            news = [["The request is refused."]]
        elif not news and status.takeback is None:
            news = [[("Undone  ", "dim"), *told(crossed(actor, before, status), game.players)]]
        print_status(game, status, as_json=as_json, news=news)
    if (asked := status.takeback) is not None and not as_json:
        words = "takeback", where, asked.id, "--seat", asked.waiting[0], "--accept"
        say((f"To answer: {command_line(*words, db=db, own=own)} (or --refuse)", "dim"))


def _open_request(actor: Seat) -> int:
    request = actor.status().takeback
    if request is None:
        raise Conflict("Nobody is asking for a take-back.", code="stale-takeback")
    return request.id
