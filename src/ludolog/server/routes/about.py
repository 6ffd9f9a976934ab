"""Routes about the service itself: its health, its rules and its bots."""

from typing import Annotated, Any

from fastapi import Path, Query
from pydantic import TypeAdapter, ValidationError

from ludolog import BadOptions, NotFound, UnknownRules
from ludolog.errors import quote
from ludolog.projections.schemas import schemas
from ludolog.projections.setup import read_options
from ludolog.rules import Component, Labels, Rules
from ludolog.rules.registry import find_rules
from ludolog.server.access import Access
from ludolog.server.bodies import Health, Identity, RulesInfo
from ludolog.server.parameters import PUBLIC, AtService
from ludolog.server.refusals import Unavailable
from ludolog.server.router import Router

router = Router(tags=["about"])

RulesName = Annotated[str, Path(description="A name that `GET /rules` gives, or NAME@VERSION.")]


@router.get("/health", openapi_extra=PUBLIC)
def get_health(access: AtService) -> Health:
    """200 while this server can read its store, and else 503."""
    if access.service.is_stopped:
        raise Unavailable("The server is shutting down.")
    _ = access.service.store.cursor
    return Health(status="ok")


@router.get("/me", openapi_extra=PUBLIC)
def identify(access: AtService) -> Identity:
    """Whose token this is."""
    caller = access.caller
    return Identity(
        role="host" if caller.is_host else "spectator" if caller.is_spectator else "seat",
        game=None if caller.game is None else access.service.store.game(caller.game).name,
        seat=caller.seat,
    )


@router.get("/bots", openapi_extra=PUBLIC)
def list_bots(access: AtService) -> list[str]:
    """The bots that a seat can be given to."""
    return list(access.service.bots)


@router.get("/rules", openapi_extra=PUBLIC)
def list_rules(access: AtService) -> list[RulesInfo]:
    """The games that can be started."""
    return [
        RulesInfo(
            name=rules.name,
            title=rules.title or rules.name,
            version=rules.version,
            summary=rules.summary,
            players=list(rules.player_counts),
            options=rules.options_type.model_json_schema(),
        )
        for rules in access.service.store.rules()
    ]


@router.get("/rules/{name}/schemas", openapi_extra=PUBLIC)
def get_schemas(access: AtService, name: RulesName) -> dict[str, dict[str, Any]]:
    """The JSON Schemas of a game's `options`, `move`, `event` and `view`."""
    return schemas(_rules(access, name))


@router.get("/rules/{name}/components", openapi_extra=PUBLIC)
def get_components(
    access: AtService,
    name: RulesName,
    options: Annotated[str, Query(description="The game's options, as JSON.")] = "{}",
) -> dict[str, dict[str, Component]]:
    """What is printed on each of a game's pieces: by kind, then by its id in the notation."""
    rules = _rules(access, name)
    chosen = read_options(rules, _json_object(options))
    found = rules.components(chosen) if isinstance(rules, Labels) else {}
    return {kind: dict(pieces) for kind, pieces in found.items()}


def _json_object(text: str) -> dict[str, Any]:
    try:
        return TypeAdapter(dict[str, Any]).validate_json(text)
    except ValidationError:
        raise BadOptions(f"The options must be a JSON object, not {quote(text)}.") from None


def _rules(access: Access, name: str) -> Rules[Any, Any]:
    try:
        return find_rules(name, None, access.service.store.rules(every_version="@" in name))
    except UnknownRules as error:
        if error.code != UnknownRules.code:  # a broken plug-in is the server's fault
            raise
        raise NotFound(error.message, code=error.code) from error
