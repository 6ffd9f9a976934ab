"""Routes for the browser page."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from ludolog import page
from ludolog.server.parameters import PUBLIC, AtBranch, EventId, Ply

router = APIRouter(tags=["page"])


@router.get("/", response_class=HTMLResponse)
def get_page() -> HTMLResponse:
    """The page. It holds no game and no secret: it takes its token from the address's fragment."""
    return HTMLResponse(page.live_html(), headers={"Content-Security-Policy": page.live_policy()})


@router.get("/games/{name}/frame", openapi_extra=PUBLIC)
def get_frame(visit: AtBranch, at: Ply = None, event: EventId = None) -> page.Frame:
    """A point drawn for the caller. At the head it has the legal moves, and how to click them."""
    dealer = visit.caller.is_host
    return page.frame(visit.game, visit.viewer, at, visit.event(event), dealer=dealer)


@router.get("/games/{name}/timeline", openapi_extra=PUBLIC)
def get_timeline(visit: AtBranch, event: EventId = None) -> page.Timeline:
    """The events and scores of every ply, up to the head or to an event."""
    caller = visit.caller
    line = page.timeline(visit.game, visit.viewer, visit.event(event), host=caller.is_host)
    if not caller.is_host and (visit.viewer.seat != caller.seat or visit.is_final()):
        return line.model_copy(update={"can_undo": False, "can_redo": False})
    return line
