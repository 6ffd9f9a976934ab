"""`undo`, `redo`, `takeback` and `amend`: going back along a branch's line."""

from typing import Annotated

import typer

from ludolog import BadNotation, Conflict, Game, Seat, Status
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Playing, Reopen, refuse_options_among
from ludolog.cli.output import Parts, say
from ludolog.cli.points import HeadText, parse_head, parse_point
from ludolog.cli.reporting import Write, writing
from ludolog.cli.wording import told
from ludolog.events.notation import notation_for

Steps = Annotated[
    int, typer.Option(metavar="N", help="How many steps: moves with their deals, or manual deals.")
]
ToPly = Annotated[
    int | None, typer.Option(metavar="PLY", help="Go to this ply, in place of --steps.")
]
FairSeat = Annotated[
    int | None, typer.Option(metavar="N", help="Play fair as this seat, and show what it sees.")
]


def undo(
    given: Playing,
    name: HeadText,
    steps: Steps = 1,
    to: ToPly = None,
    seat: FairSeat = None,
    reopen: Reopen = False,
) -> None:
    """Take back moves, a forfeit or an early ending. They stay in the log.

    With --seat it is fair play: never across a draw, a revealed secret or another seat's move.
    """
    _check_steps(steps, to)
    with writing(given, parse_head(name)) as write:
        status = write.seat.undo(steps, to=to, reopen=reopen, **given.terms)
        write.report(status, _crossed("Undone", write, status))


def redo(
    given: Playing,
    name: HeadText,
    steps: Steps = 1,
    to: ToPly = None,
    seat: FairSeat = None,
) -> None:
    """Restore undone moves, if none was played since.

    With --seat it restores only what that seat itself undid.
    """
    _check_steps(steps, to)
    with writing(given, parse_head(name)) as write:
        status = write.seat.redo(steps, to=to, **given.terms)
        write.report(status, _crossed("Redone", write, status))


def _check_steps(steps: int, to: int | None) -> None:
    if to is not None and steps != 1:
        raise WrongUsage("Give either --steps or --to.")


def _crossed(done: str, write: Write, status: Status) -> Parts:
    events = told(write.crossed(), status.players)
    return [
        (f"{done}  ", "dim"),
        *(events or ["the ending" if write.was_over or status.is_over else "the forfeit"]),
    ]


def takeback(
    given: Playing,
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
    with writing(given, where) as write:
        if answers:
            request = _open_request(write.seat) if request is None else request
            status = write.seat.answer_takeback(request, accept, **given.terms)
        else:
            status = write.seat.request_takeback(to=to, **given.terms)
        if refuse:
            write.report(status, ["The request is refused."])
        else:
            write.report(status, *([] if status.takeback else [_crossed("Undone", write, status)]))
    if (asked := status.takeback) is not None and not given.as_json:
        words = "takeback", where, asked.id, "--seat", asked.waiting[0], "--accept"
        say((f"To answer: {given.command(*words)} (or --refuse)", "dim"))


def _open_request(actor: Seat) -> int:
    request = actor.status().takeback
    if request is None:
        raise Conflict("Nobody is asking for a take-back.", code="stale-takeback")
    return request.id


def amend(
    given: Playing,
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
    reopen: Reopen = False,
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
    with writing(given, where) as write:
        left_behind: list[str] = []  # only the host's own view of a change names them
        write.game.subscribe(lambda change: left_behind.extend(change.left_behind))
        status = write.seat.amend(
            _moves_in(words or [], write.game),
            ply=where.ply,
            event=where.event,
            count=0 if insert else count,
            redeal=redeal,
            reopen=reopen,
            **given.terms,
        )
        old = where.head._replace(event=write.old_head)
        news = [[f"Amended. The old line ends at {old}."]]
        if others := ", ".join(left_behind):
            news.append([f"These branches still hold what was corrected: {others}."])
        write.report(status, *news)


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
