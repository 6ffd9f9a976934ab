"""Routes for studying a game: branches, corrections, notes, hints and analysis."""

from functools import partial
from typing import Annotated

from fastapi import Path, Query, Response

from ludolog import BadOptions, Forbidden, Note, Seat, Status, bots
from ludolog.errors import quote
from ludolog.server.access import GameAccess
from ludolog.server.bodies import (
    Amendment,
    BranchUpdate,
    Hint,
    NewBranch,
    NewNote,
    Promotion,
)
from ludolog.server.parameters import PUBLIC, AtBranch, AtGame, EventId, Expected, Key, Ply
from ludolog.server.refusals import TooMany
from ludolog.server.router import Router, in_lane
from ludolog.server.threads import ANALYSIS

router = Router(tags=["study"])

BranchName = Annotated[str, Path(description="The branch's name.")]
Iterations = Annotated[int | None, Query(description="More take longer, and judge better.")]


@router.post("/games/{name}/branches", status_code=201)
def create_branch(access: AtBranch, body: NewBranch, key: Key = None) -> Status:
    """Start a branch from a point of `branch`. A seat may once the game is over."""
    if access.caller.seat is not None:
        names, limit = [one.name for one in access.seat.branches()], access.service.limits.branches
        if len(names) >= limit and body.name not in names:
            raise TooMany(f"The game is at its limit of {limit} branches.")
    return access.seat.branch(**dict(body), key=key)


def _on_branch(access: GameAccess, branch: str, key: str | None) -> Seat:
    if not access.is_host:
        access.seat.branches()  # no refusal may tell which exist before the game is open
    game = access.service.store.game(access.game.id, branch, key=key)
    if access.caller.seat is None:
        return game.view_as() if access.is_host else game.spectator()
    return game.seat(access.caller.seat)


@router.patch("/games/{name}/branches/{branch}")
def rename_branch(
    access: AtGame, branch: BranchName, body: BranchUpdate, key: Key = None
) -> Status:
    """Rename any branch but `main`. For the host, and for the seat that started it."""
    return _on_branch(access, branch, key).rename_branch(**dict(body), key=key)


@router.delete("/games/{name}/branches/{branch}", status_code=204, response_class=Response)
def delete_branch(
    access: AtGame, branch: BranchName, expect: Expected = None, key: Key = None
) -> Response:
    """Delete a branch, on the same terms. Its line stays in the tree, as abandoned."""
    _on_branch(access, branch, key).delete_branch(expect=expect, key=key)
    return Response(status_code=204)


@router.post("/games/{name}/branches/{branch}/promote")
def promote(
    access: AtGame, branch: BranchName, body: Promotion | None = None, key: Key = None
) -> Status:
    """This branch and `main` trade lines. The answer is the status of `main`. Host only."""
    access.require_host("promote a branch")
    return _on_branch(access, branch, key).promote(**dict(body or Promotion()), key=key)


@router.post("/games/{name}/amend")
def amend(access: AtBranch, body: Amendment, key: Key = None) -> Status:
    """Replace, insert or remove steps, and play the rest again: all or nothing. Host only."""
    return access.seat.amend(**dict(body), key=key)


@router.get("/games/{name}/notes", openapi_extra=PUBLIC)
def list_notes(access: AtBranch) -> list[Note]:
    """The notes on the current line. The host's until the game is over."""
    return access.seat.notes()


@router.put("/games/{name}/notes")
def set_note(access: AtBranch, body: NewNote, key: Key = None) -> list[Note]:
    """Write or erase the note on a move, a deal or the opening. Host only."""
    access.require_host("write notes")
    access.game.set_note(**dict(body), key=key)
    return access.seat.notes()


@router.get("/games/{name}/hint")
@in_lane(ANALYSIS)
def get_hint(
    access: AtBranch, at: Ply = None, event: EventId = None, iterations: Iterations = None
) -> list[Hint]:
    """The legal moves of `seat`, or else of whoever is awaited, best first by a bot's estimate.

    It goes by what that seat knows. For the host, and for a seat once the game is over.
    """
    _check_analysis(access, iterations)
    position, seat = access.position(at, event), access.chosen_seat
    rank = partial(bots.rank, position, seat, iterations=iterations)
    question = "hint", access.game.id, position, seat, iterations
    ranked = access.service.analysts.answer(
        access.caller, question, lambda analyst: analyst.submit(rank).result()
    )
    labels = {move.text: move.label or move.text for move in position.labelled_moves(seat)}
    return [Hint(text=str(move), label=labels[str(move)], points=points) for move, points in ranked]


@router.get("/games/{name}/analysis")
@in_lane(ANALYSIS)
def get_analysis(
    access: AtBranch,
    start: Annotated[int, Query(ge=1, description="The number of the first move to judge.")] = 1,
    stop: Annotated[int | None, Query(description="By default, the last move's.")] = None,
    iterations: Iterations = None,
) -> list[bots.Decision]:
    """The decisions of `seat`, or else of all, each with the points that a bot thinks it lost.

    For the host, and for a seat once the game is over. The same request made again waits for
    the first one's answer.
    """
    _check_analysis(access, iterations)
    game, limit = access.game, access.service.limits.analysis_plies
    last = game.position.ply
    if (plies := (last if stop is None else min(stop, last)) - start + 1) > limit:
        message = (
            f"One analysis covers at most {limit:,} moves, not {plies:,}. Give start and stop."
        )
        raise BadOptions(message, code="bad-budget")
    seat, line = access.chosen_seat, tuple((one.id, one.text) for one in game.events())
    question = "analysis", game.id, game.players, line, seat, start, stop, iterations
    analyse = partial(bots.analyse, game, seat=seat, iterations=iterations, start=start, stop=stop)
    return access.service.analysts.answer(
        access.caller, question, lambda analyst: analyse(executor=analyst)
    )


def _check_analysis(access: GameAccess, iterations: int | None) -> None:
    if access.caller.is_spectator:
        raise Forbidden("A spectator cannot have hints or analysis.", code="spectator")
    if not access.seat.is_open:
        raise Forbidden("Until the game is over, only the host may have hints and analysis.")
    access.seat.view_as(None, reveal=True)  # both show any seat's moves, so the game is looked into
    if iterations is not None and iterations > (limit := access.service.limits.analysis_iterations):
        message = f"This server allows at most {limit:,} iterations, not {quote(iterations)}."
        raise BadOptions(message, code="bad-budget")
