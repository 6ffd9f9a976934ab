"""Routes for the browser page."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse

from ludolog import page
from ludolog.server.parameters import PUBLIC, AtBranch, EventId, Ply
from ludolog.server.router import Router, long_read

router = Router(tags=["page"])


@router.get("/", response_class=HTMLResponse)
async def get_page() -> HTMLResponse:
    """The page. It holds no game and no secret: it takes its token from the address's fragment."""
    return HTMLResponse(page.live_html(), headers={"Content-Security-Policy": page.live_policy()})


@router.get("/games/{name}/frame", openapi_extra=PUBLIC)
def get_frame(access: AtBranch, at: Ply = None, event: EventId = None) -> page.Frame:
    """A point drawn for the caller. At the head it has the legal moves, and how to click them."""
    return page.frame(access, at, event).model_copy(update={"now": access.service.seating.now()})


@router.get("/games/{name}/refusal", openapi_extra=PUBLIC)
def get_refusal(
    access: AtBranch,
    spots: Annotated[
        list[str], Query(max_length=32, description="Those clicked, the latest first.")
    ],
) -> page.WhyNot:
    """Why clicks on these spots of the drawing pick no legal move."""
    return page.why_not(access, spots)


@router.get("/games/{name}/timeline", openapi_extra=PUBLIC)
@long_read
def get_timeline(
    access: AtBranch,
    event: EventId = None,
    after: Annotated[
        int | None,
        Query(description="If this event ends a ply of the line, only the later steps are given."),
    ] = None,
) -> page.Timeline:
    """The events and scores of every ply, up to the head or to an event."""
    return page.timeline(access, event, after)


@router.get("/games/{name}/lines", openapi_extra=PUBLIC)
@long_read
def list_lines(access: AtBranch) -> list[page.ScoredLine]:
    """The tree, with each line's scores. The host's until the game is over."""
    return page.scored_lines(access)
