"""Schemathesis, against our own OpenAPI document and a server on loopback."""

import os
from itertools import cycle

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.server.sites import HOST, headers_of, running_site
from tests.server.test_roles import TABLE, path_parameters, set_table

EXAMPLES = int(os.environ.get("LUDOLOG_API_EXAMPLES", 20))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
#: Each route, with a body that it accepts.
ROUTES = {row[:2]: row[3] for row in TABLE if row[1] != "/openapi.json"}


def ending_streams_at_once(app):
    app.state.service.streams.close()
    return app


@pytest.fixture(scope="module")
def site(new_location):
    with running_site(new_location(), wrap=ending_streams_at_once) as site:
        yield site


@pytest.fixture(scope="module")
def schema(site):
    schema = schemathesis.openapi.from_dict(site.read("/openapi.json"))
    schema.validate()
    return schema


def steer(case, table, body, wild):
    """Made-up names would stop nearly every request at a 404, so leave only one part wild."""
    if wild != "path" and case.path_parameters:
        case.path_parameters = path_parameters(case.path, table)
    if wild != "query":
        case.query = {}
    elif case.query:
        case.query.pop("branch", None)
    if case.path == "/changes":
        (case.query or {}).pop("wait", None)
    if case.path.endswith(("/hint", "/analysis")):
        case.query = (case.query or {}) | {"iterations": 1}
    if wild != "headers":
        case.headers = {}
    if wild != "body" and case.operation.body:
        case.body = body or {}
        case.media_type = "text/plain" if isinstance(body, str) else "application/json"
    elif isinstance(case.body, dict) and "rules" in case.body:
        case.body["rules"] = "rune"


@pytest.mark.slow
@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_no_request_gets_a_server_error_or_an_undocumented_answer(site, schema, method, path):
    operation, table, statuses = schema[path][method], set_table(site, is_over=False), set()
    body = ROUTES[method, path]
    if path.endswith("/takeback/answer"):
        table.game.play("act end")
        table.game.play("act wait")
        body = body | {"request": table.game.seat(1).request_takeback(to=0).takeback.id}
    parts = {
        "path": operation.path_parameters,
        "query": operation.query,
        "headers": operation.headers,
        "body": operation.body,
    }
    wild = [part for part in parts if len(parts[part])]
    tokens = cycle([HOST, table.tokens[0], HOST, None, HOST])
    turns = cycle([None, *wild, *wild[1:], "everything"])

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes(wild)]))
    def check(case):
        if (turn := next(turns)) != "everything":
            steer(case, table, body, turn)
        # The case's own token is made up, and would stop it at a 401.
        case.headers = {k: v for k, v in (case.headers or {}).items() if k != "Authorization"}
        response = case.call(base_url=site.address, headers=headers_of(next(tokens)))
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    check()
    assert min(statuses) < 300, "no request reached the route's own work"


def modes(parts):
    return list(GenerationMode) if parts else [GenerationMode.POSITIVE]


def test_the_document_says_which_routes_need_no_token(site):
    paths = site.read("/openapi.json")["paths"]
    for method, path, query, _, _, when_over in TABLE[2:]:
        if not query:
            is_public = {} in paths[path][method.lower()]["security"]
            assert is_public == (when_over[-1] == 200), (method, path)
