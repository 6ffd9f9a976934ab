"""Routes for studying a game: branches, corrections, notes, hints and analysis."""

from typing import Annotated

from fastapi import Path, Query, Response

from ludolog import BadOptions, Forbidden, Game, Note, Status, bots
from ludolog.errors import quote
from ludolog.server.access import GameAccess
from ludolog.server.bodies import (
    Amendment,
    BranchUpdate,
    Hint,
    NewBranch,
    NewNote,
    Revision,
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


def _hosts_branch(access: GameAccess, branch: str, key: str | None, doing: str) -> Game:
    access.require_host(doing)
    return access.service.store.game(access.game.id, branch, key=key)


@router.patch("/games/{name}/branches/{branch}")
def rename_branch(
    access: AtGame, branch: BranchName, body: BranchUpdate, key: Key = None
) -> Status:
    """Rename any branch but `main`. Host only."""
    game = _hosts_branch(access, branch, key, "rename a branch")
    game.rename_branch(body.name, expect=body.expect, key=key)
    return game.view_as().status(key=key)


@router.delete("/games/{name}/branches/{branch}", status_code=204, response_class=Response)
def delete_branch(
    access: AtGame, branch: BranchName, expect: Expected = None, key: Key = None
) -> Response:
    """Delete any branch but `main`. Its line stays in the tree, as abandoned. Host only."""
    _hosts_branch(access, branch, key, "delete a branch").delete_branch(expect=expect, key=key)
    return Response(status_code=204)


@router.post("/games/{name}/branches/{branch}/promote")
def promote(
    access: AtGame, branch: BranchName, body: Revision | None = None, key: Key = None
) -> Status:
    """This branch and `main` trade lines. The answer is the status of `main`. Host only."""
    game = _hosts_branch(access, branch, key, "promote a branch")
    game.promote(**dict(body or Revision()), key=key)
    return access.seat.status(key=key)


@router.post("/games/{name}/amend")
def amend(access: AtBranch, body: Amendment, key: Key = None) -> Status:
    """Replace, insert or remove steps, and play the rest again: all or nothing. Host only."""
    access.require_host("correct a game")
    access.game.amend(**dict(body), key=key)
    return access.seat.status(key=key)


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
    with access.service.analysts.one_for(access.caller) as analyst:
        ranked = analyst.submit(bots.rank, position, seat, iterations=iterations).result()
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

    For the host, and for a seat once the game is over.
    """
    _check_analysis(access, iterations)
    game, limit = access.game, access.service.limits.analysis_plies
    last = game.position.ply
    if (plies := (last if stop is None else min(stop, last)) - start + 1) > limit:
        message = (
            f"One analysis covers at most {limit:,} moves, not {plies:,}. Give start and stop."
        )
        raise BadOptions(message, code="bad-budget")
    with access.service.analysts.one_for(access.caller) as analyst:
        return bots.analyse(
            game,
            seat=access.chosen_seat,
            iterations=iterations,
            start=start,
            stop=stop,
            executor=analyst,
        )


def _check_analysis(access: GameAccess, iterations: int | None) -> None:
    if access.caller.is_spectator:
        raise Forbidden("A spectator cannot have hints or analysis.", code="spectator")
    if not access.seat.is_open:
        raise Forbidden("Until the game is over, only the host may have hints and analysis.")
    if iterations is not None and iterations > (limit := access.service.limits.analysis_iterations):
        message = f"This server allows at most {limit:,} iterations, not {quote(iterations)}."
        raise BadOptions(message, code="bad-budget")
