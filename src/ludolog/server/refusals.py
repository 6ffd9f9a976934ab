"""Every error as an HTTP status and a `{code, message}` that is safe to send."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ludolog import errors
from ludolog.errors import LudologError, quote
from ludolog.server.threads import in_thread

log = logging.getLogger("ludolog.server")


class BadToken(LudologError):
    code = "bad-token"


class TooMany(LudologError):
    code = "limit"

    def __init__(self, message: str, *, is_passing: bool = False) -> None:
        super().__init__(message)
        #: Whether waiting may help.
        self.is_passing = is_passing


class Unavailable(LudologError):
    code = "shutting-down"


class Problem(BaseModel):
    """Why a request was not served. Nothing was written, unless it says otherwise."""

    code: str = Field(description="Stable, for programs. An illegal move's names the rule.")
    message: str = Field(description="A sentence for the player.")


_STATUSES: dict[type[LudologError], int] = {
    BadToken: 401,
    errors.Forbidden: 403,
    errors.UndoRefused: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    TooMany: 429,
    Unavailable: 503,
}
_STORAGE_TROUBLES = {
    "busy": "The store is busy. Try again.",
    "unavailable": "The database cannot be reached. Try again.",
    "commit-unknown": "The database was lost while it saved this, so it may or may not have taken "
    "effect. Send it again with the same Idempotency-Key, or look at the game.",
}
EVENT_STREAM = "text/event-stream"
_PASSING_TROUBLE = errors.StorageError, Unavailable
_STATUSES_OF_CODES = {"spectator": 403, "nothing-to-undo": 409, "nothing-to-redo": 409}
#: The same address gives each seat a different answer, so nothing may be cached.
PRIVATE = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}

_MEANINGS = {
    401: "The token is wrong, revoked, or another game's.",
    403: "The caller may not do this, or the store is read-only.",
    404: "No such rules, game, branch, seat, ply or event; or the game is private.",
    409: "A stale `expect`, a reused key, a name that is taken, or nothing to undo or redo.",
    413: "The body is over the limit.",
    422: "A bad parameter, body or option, or a bad or illegal move.",
    429: "Too many streams, branches or analyses.",
    503: "The store is busy or failing, the game is damaged, or its rules are missing or changed.",
}
#: For the OpenAPI document.
RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": meaning,
        "content": {"application/json": {"schema": Problem.model_json_schema()}},
    }
    for status, meaning in _MEANINGS.items()
}


def explain(error: LudologError) -> tuple[int, Problem]:
    if error.code == "read-only":
        return 403, Problem(code=error.code, message="This store is read-only.")
    if trouble := _trouble(error):
        # Its own message may name a file or quote a hidden event, so only the log gets that.
        log.error("%s", error.message)
        return 503, Problem(code=error.code, message=trouble)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
    return _STATUSES_OF_CODES.get(error.code, status), Problem(
        code=error.code, message=error.message
    )


def _trouble(error: LudologError) -> str | None:
    """What to say of an error that is the server's and not the caller's."""
    if error.code == "rules-changed":
        return "The rules have changed since this game was played. The server's log says how."
    if isinstance(error, errors.CorruptLog):
        return "The stored game is damaged. The host should run 'ludolog verify'."
    if isinstance(error, errors.UnknownRules):
        return "The rules of this game are not installed on the server, or cannot be loaded."
    if isinstance(error, errors.StorageError):
        usual = "The store cannot be used just now. The server's log says why."
        return _STORAGE_TROUBLES.get(error.code, usual)
    return None


def refuse(status: int, refusal: Problem, headers: Mapping[str, str] | None = None) -> Response:
    return Response(refusal.model_dump_json(), status, headers, "application/json")


def last_message(problem: Problem) -> str:
    """The server-sent event that says why a stream ends."""
    return f"event: end\ndata: {problem.model_dump_json()}\n\n"


def answer_to(request: Request, error: LudologError) -> Response:
    status, refusal = explain(error)
    headers = {}
    if status == 401:
        # RFC 6750 names the error only to a caller who sent a bearer token.
        is_bearer = request.headers.get("authorization", "").lower().startswith("bearer ")
        reason = ', error="invalid_token"' if is_bearer else ""
        headers["WWW-Authenticate"] = f'Bearer realm="ludolog"{reason}'
    elif isinstance(error, TooMany) and error.is_passing:
        headers["Retry-After"] = "5"
    elif status == 503 and error.code != "too-slow" and isinstance(error, _PASSING_TROUBLE):
        headers["Retry-After"] = "1"
    if "Retry-After" in headers and request.headers.get("accept") == EVENT_STREAM:
        # An EventSource gives up for good on any status but 200.
        text = f"retry: {headers['Retry-After']}000\n{last_message(refusal)}"
        return Response(text, media_type=EVENT_STREAM)
    return refuse(status, refusal, headers)


def _invalid(error: RequestValidationError) -> str:
    first = error.errors()[0]
    place, *path = first["loc"]
    if first["type"] == "json_invalid":
        return "The body is not valid JSON."
    if not path:
        return "The body must be a JSON object, sent with 'Content-Type: application/json'."
    name = quote(path[0])
    what = {"body": f"field {name}", "header": f"header {name}"}.get(place, f"parameter {name}")
    if first["type"] == "missing":
        return f"The {what} is missing."
    if first["type"] == "extra_forbidden":
        return f"There is no {what}."
    # A field of several types has failed as each of them.
    reasons = [each["msg"] for each in error.errors() if each["loc"][:2] == first["loc"][:2]]
    return f"Bad {what}: {'; or '.join(list(dict.fromkeys(reasons))[:3]).lower()}."


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, LudologError):
        return answer_to(request, error)
    if isinstance(error, RequestValidationError):
        # A wrong token, or a game that is missing, matters more than a bad parameter.
        if access := getattr(request.state, "access", None):
            try:
                await in_thread(access.admit, game=access.game)
            except LudologError as refusal:
                return answer_to(request, refusal)
        return refuse(422, Problem(code="bad-request", message=_invalid(error)))
    if not isinstance(error, HTTPException):  # the framework goes on to log it
        failure = Problem(code="internal", message="The server failed. See its log.")
        return refuse(500, failure, PRIVATE)  # this answer does not pass through the middleware
    status, message = error.status_code, f"{HTTPStatus(error.status_code).phrase}."
    code, headers = "refused", error.headers
    if status == 400:  # JSON that the parser gives up on: not Unicode, too deep, too many digits
        status, code, message = 422, "bad-request", "The body cannot be read as JSON."
    elif status == 404:
        code, message = "no-such-route", "There is no such route. See openapi.json."
    elif status == 405:
        code, message = "bad-method", f"This route does not take {quote(request.method)}."
        # The framework names the methods of only the first route that has this path.
        path = getattr(request.scope.get("route"), "path", None)
        if methods := request.app.openapi()["paths"].get(path):
            headers = {"Allow": ", ".join([*methods, *["head"] * ("get" in methods)]).upper()}
    elif status == 413:
        code, message = "too-large", error.detail
    return refuse(status, Problem(code=code, message=message), headers)


def handle_errors(app: FastAPI) -> None:
    for kind in (LudologError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _handle)
