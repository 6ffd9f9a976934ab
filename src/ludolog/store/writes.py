"""The writes that Game and Seat share.

Each checks its arguments, spells the command that a retry of its key must match, and commits it.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any

from ludolog.errors import BadOptions, LudologError, quote
from ludolog.events.moves import DEALER, Actor, Move
from ludolog.events.notation import MoveLike, notation_for
from ludolog.history import (
    commands,
    damage,
    editing,
    expecting,
    payloads,
    reopening,
    takebacks,
    undoing,
)
from ludolog.history.latest import Latest
from ludolog.history.transaction import Transaction
from ludolog.names import check_name
from ludolog.projections.clocks import LONGEST, bad_clock
from ludolog.projections.endings import RESIGNED, after_ruling
from ludolog.projections.models import LegalMove
from ludolog.projections.setup import check_seat, is_manual, plain_int, player_name
from ludolog.projections.typed_deals import typed_deals
from ludolog.records.texts import read_tags, read_text
from ludolog.storage.rows import ROOT
from ludolog.store.branch import Branch, Terms, Written
from ludolog.store.keys import spelled

_MOST_NEW_MOVES = 1000


# Playing


def play(branch: Branch, move: MoveLike | LegalMove, terms: Terms) -> Written:
    given, seat = move.text if isinstance(move, LegalMove) else move, terms.seat
    command = () if terms.key is None else (_read_move(branch, given, seat),)
    try:
        work = partial(commands.play, branch=branch.id, move=given, seat=seat)
        return branch.write(terms, command, work)
    except LudologError:
        _read_move(branch, given, seat)  # a malformed move or seat is named before other faults
        raise


def _read_move(branch: Branch, move: MoveLike, seat: Actor | None) -> str:
    """The text that a retry must match. Raises BadNotation, or NotFound for the seat."""
    history = branch.catalogue.history(branch.game)
    if seat is not None and seat != DEALER:
        check_seat(seat, history.creation.seats)
    if deals := typed_deals(move):
        return f"deal {deals}".lower()
    notation = notation_for(history.rules.move_types)
    return notation.key_text(notation.read(move))


def travel(
    branch: Branch, verb: str, steps: int, to: int | None, terms: Terms, reopen: bool = False
) -> Written:
    """Undo or redo."""
    steps, to = plain_int(steps), plain_int(to)
    if type(steps) is not int or not 1 <= steps < 2**63:
        message = f"Steps are a whole number from 1 up, not {quote(steps)}."
        raise BadOptions(message, code="bad-steps")
    if steps != 1 and to is not None:
        raise BadOptions(f"Give a number of steps or a ply to {verb} to, not both.")
    seat = terms.seat if isinstance(terms.seat, int) else None

    def work(transaction: Transaction) -> None:
        asked = transaction.latest, transaction.head(branch.id), seat, steps, to
        if verb == "undo":
            undoing.undo(transaction, branch.id, undoing.undo_target(*asked), seat)
            reopening.guard(transaction, reopen)
        else:
            undoing.redo(transaction, branch.id, undoing.redo_target(*asked), seat)

    command = (verb, steps, "steps") if to is None else (verb, "to", spelled(to))
    is_still_good = expecting.can_still_undo if verb == "undo" else expecting.is_same_question
    return branch.write(terms, command, work, None, is_still_good)


def resign(branch: Branch, seat: int, terms: Terms) -> Written:
    work = partial(commands.forfeit, branch=branch.id, seat=seat, reason=RESIGNED)
    return branch.write(terms, ("!", "resign"), work)


def request_takeback(branch: Branch, seat: int, terms: Terms, to: int | None) -> Written:
    work = partial(takebacks.request, branch=branch.id, seat=seat, to=to)
    return branch.write(terms, ("takeback", spelled(to)), work)


def answer_takeback(branch: Branch, seat: int, terms: Terms, request: int, accept: bool) -> Written:
    if type(request := plain_int(request)) is not int or type(accept) is not bool:
        raise BadOptions(
            "An answer is the request's id and true or false, "
            f"not {quote(request)} and {quote(accept)}."
        )
    work = partial(takebacks.answer, branch=branch.id, seat=seat, request=request, accept=accept)
    return branch.write(terms, ("answer", spelled(request), accept), work)


def add_time(branch: Branch, seconds: Any, seat: int | None, terms: Terms) -> Written:
    is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
    if not (is_number and 0.001 <= seconds <= LONGEST / 1000):
        raise bad_clock(f"Add from 0.001 seconds to 1,000 days, not {quote(seconds)}.")
    count, time = branch.latest().history.creation.seats, round(1000 * float(seconds))
    seats = list(range(count)) if seat is None else [check_seat(seat, count)]
    work = partial(commands.add_time, milliseconds=time, seats=seats)
    return branch.write(terms, ("time", time, seats), work)


def end(branch: Branch, winners: Sequence[int], reason: str, terms: Terms) -> Written:
    def work(transaction: Transaction) -> None:
        final = after_ruling(transaction.position(branch.id), winners, reason)
        commands.end(transaction, branch.id, final)

    seats = list(map(spelled, winners)) if isinstance(winners, Collection) else None
    return branch.write(terms, ("!", spelled(reason), seats), work)


# Correcting


def amend(
    branch: Branch,
    moves: Any,
    ply: Any,
    event: Any,
    count: Any,
    redeal: bool,
    reopen: bool,
    terms: Terms,
) -> Written:
    listed = [moves] if isinstance(moves, str | Move | LegalMove | Mapping) else moves
    ply, event, count = map(plain_int, (ply, event, count))
    if not isinstance(listed, list | tuple) or len(listed) > _MOST_NEW_MOVES:
        message = f"Give a list of at most {_MOST_NEW_MOVES:,} moves, not {quote(moves)}."
        raise BadOptions(message)
    if type(count) is not int or not 0 <= count < 2**63 or not (count or listed):
        message = "count is how many steps to replace, or 0 to insert moves"
        raise BadOptions(f"{message}: not {quote(count)}.", code="bad-steps")
    given = list(map(_with_seat, listed))
    read = notation_for(branch.catalogue.history(branch.game).rules.move_types).read
    texts = [(seat, typed_deals(move) or str(read(move))) for seat, move in given]

    def work(transaction: Transaction) -> None:
        editing.amend(
            transaction, branch.id, given, ply, event, count, redeal=redeal, reopen=reopen
        )
        reopening.guard(transaction, reopen)

    command = ("amend", spelled(ply), spelled(event), count, bool(redeal), *texts)
    return branch.write(terms, command, work)


def promote(branch: Branch, reopen: bool, terms: Terms) -> Written:
    def work(transaction: Transaction) -> None:
        editing.promote(transaction, branch.id)
        reopening.guard(transaction, reopen)

    return branch.write(terms, ("promote",), work)


# Branches and metadata


def start_branch(
    branch: Branch,
    name: str,
    at: int | None,
    event: int | None,
    reshuffle: bool,
    dealer: str | None,
    terms: Terms,
    must_reshuffle: Callable[[Latest], bool] = lambda _: False,
) -> Written:
    check_name(name, "branch")
    owner = terms.seat if isinstance(terms.seat, int) else None
    if dealer is None:
        latest, opening = branch.locate(event=ROOT)
        manual, _ = payloads.read_dealer(latest.log.row(opening.head.dealer))
    else:
        manual = is_manual(dealer)

    def work(transaction: Transaction) -> None:
        anew = must_reshuffle(transaction.latest) or reshuffle
        point = damage.locate(transaction.latest, branch.id, at, event)
        commands.branch(transaction, name, point, reshuffle=anew, manual=manual, owner=owner)

    # If no dealer is named, a promotion may have changed it since the key's first use.
    command = ("branch", name, spelled(at), spelled(event), bool(reshuffle))
    variant = (*command, not manual) if dealer is None else None
    return branch.write(terms, (*command, manual), work, variant)


def rename_branch(branch: Branch, name: str | None, terms: Terms) -> Written:
    """With no name, delete this branch."""
    work = partial(commands.rename_branch, branch=branch.id, name=name)
    return branch.write(terms, ("delete",) if name is None else ("rename", name), work)


def update(
    branch: Branch,
    name: str | None,
    players: object,
    tags: object,
    terms: Terms,
    command: tuple[object, ...] = (),
    player_ids: object = None,
    seating: Mapping[tuple[str, str], str | None] | None = None,
) -> None:
    """Change the game's own metadata, and the server's `seating`. It needs no rules."""
    seats = branch.catalogue.history(branch.game).creation.seats
    if name is not None:
        check_name(name, "game")
    if not (isinstance(players, Mapping | None) and isinstance(player_ids, Mapping | None)):
        message = "players and player_ids each map seats to texts."
        raise BadOptions(message, code="bad-players")
    seated = {check_seat(n, seats): player_name(one) for n, one in (players or {}).items()}
    ids = {check_seat(n, seats): one for n, one in (player_ids or {}).items()}
    tagged = read_tags({} if tags is None else tags)

    def work(transaction: Transaction) -> None:
        if name not in (None, transaction.latest.header.name):
            branch.catalogue.check_name(str(name), branch.game)
        transaction.head(branch.id)  # a deleted branch's handle does nothing
        transaction.metadata.update(seating or {})
        commands.update(transaction, name, seated, ids, tagged)

    command = command or ("update", name, sorted(seated.items()), sorted(tagged.items()))
    given = [(seat, one) for seat, one in sorted(ids.items()) if one is not None]
    branch.write(terms, (*command, given) if given else command, work)


def set_note(
    branch: Branch, text: str | None, at: int | None, event: int | None, terms: Terms
) -> None:
    note = read_text(text, "note")
    work = partial(commands.set_note, branch=branch.id, text=note, ply=at, event=event)
    branch.write(terms, ("note", spelled(at), spelled(event), note), work)


def _with_seat(move: MoveLike | LegalMove) -> tuple[int | None, MoveLike]:
    if isinstance(move, str) and (match := re.fullmatch("([0-9]{1,3}): (.*)", move)):
        return int(match[1]), match[2]
    return None, move.text if isinstance(move, LegalMove) else move
