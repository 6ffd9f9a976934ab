"""Every route, for every role, while the game is on and once it is over."""

import pytest

from ludolog.store.seating import Seating
from tests.server.sites import HOST, headers_of, refusal

ROLES = ("host", "seat 0", "seat 1", "spectator")
GAME = "/games/{name}"

ALL = (200, 200, 200, 200)
HOST_ONLY = (200, 403, 403, 403)
HOST_MAKES = (201, 403, 403, 403)
HOST_DELETES = (204, 403, 403, 403)
SEAT_0 = (200, 200, 403, 403)
VIEWS = ("", "/moves", "/events", "/diff", "/board.svg", "/frame", "/timeline")
FEEDS = ("/changes", "/stream")
ACCEPT = {"request": 1, "accept": True}
WAIT = {"move": "act wait"}

# Method, route, query, body, and each role's status while the game is on and once it is over.
# Seat 0 is to move, and has just undone the last of its own moves. Event 6 is on another branch.
TABLE = [
    ("GET", "/", "", None, ALL, ALL),
    ("GET", "/openapi.json", "", None, ALL, ALL),
    ("GET", "/health", "", None, ALL, ALL),
    ("GET", "/rules/{name}/schemas", "", None, ALL, ALL),
    ("GET", "/rules/{name}/components", "", None, ALL, ALL),
    ("GET", "/changes", "", None, HOST_ONLY, HOST_ONLY),
    ("GET", "/stream", "", None, HOST_ONLY, HOST_ONLY),
    ("POST", "/records", "", "rules: secrets\nplayers: 2\n", HOST_MAKES, HOST_MAKES),
    ("PATCH", GAME, "", {"tags": {"title": "Final"}}, HOST_ONLY, HOST_ONLY),
    ("DELETE", GAME, "", None, HOST_DELETES, HOST_DELETES),
    ("POST", GAME + "/tokens/{seat}", "", None, HOST_MAKES, HOST_MAKES),
    ("GET", "/me", "", None, ALL, ALL),
    ("GET", "/rules", "", None, ALL, ALL),
    ("GET", "/bots", "", None, ALL, ALL),
    ("GET", "/games", "", None, HOST_ONLY, HOST_ONLY),
    ("POST", "/games", "", {"rules": "secrets"}, HOST_MAKES, HOST_MAKES),
    ("POST", GAME + "/tokens", "", None, HOST_MAKES, HOST_MAKES),
    ("POST", GAME + "/tokens/spectators", "", None, HOST_MAKES, HOST_MAKES),
    ("POST", GAME + "/time", "", {"seconds": 60}, HOST_ONLY, (422, 403, 403, 403)),
    ("PUT", GAME + "/bots/{seat}", "branch=side", {"bot": "random"}, HOST_ONLY, HOST_ONLY),
    ("GET", GAME + "/table", "branch=side", None, HOST_ONLY, ALL),
    ("GET", GAME + "/table", "", None, ALL, ALL),
    ("PUT", GAME + "/bots/{seat}", "", {"bot": "random"}, HOST_ONLY, HOST_ONLY),
    ("DELETE", GAME + "/bots/{seat}", "", None, HOST_ONLY, HOST_ONLY),
    *(("GET", GAME + route, "", None, ALL, ALL) for route in VIEWS + FEEDS),
    *(("GET", GAME + route, "event=3", None, ALL, ALL) for route in VIEWS),
    *(("GET", GAME + route, "event=6", None, HOST_ONLY, ALL) for route in VIEWS),
    *(("GET", GAME + route, "seat=0", None, SEAT_0, ALL) for route in VIEWS + FEEDS),
    *(("GET", GAME + route, "reveal=true", None, HOST_ONLY, ALL) for route in VIEWS + FEEDS),
    *(("GET", GAME + route, "branch=side", None, HOST_ONLY, ALL) for route in VIEWS + FEEDS),
    ("GET", GAME + "/refusal", "spots=a", None, ALL, ALL),
    ("GET", GAME, "at=0", None, ALL, ALL),
    ("GET", GAME, "branch=unknown", None, (404, 403, 403, 403), (404, 404, 404, 404)),
    ("GET", GAME + "/diff", "before_branch=side", None, HOST_ONLY, ALL),
    ("GET", GAME + "/diff", "before_event=6", None, HOST_ONLY, ALL),
    ("GET", GAME + "/tree", "", None, HOST_ONLY, ALL),
    ("GET", GAME + "/branches", "", None, HOST_ONLY, ALL),
    ("GET", GAME + "/export", "", None, HOST_ONLY, ALL),
    ("GET", GAME + "/export", "seeds=true", None, HOST_ONLY, HOST_ONLY),
    ("POST", GAME + "/branches", "", {"name": "new"}, HOST_MAKES, (201, 201, 201, 403)),
    ("POST", GAME + "/moves", "", WAIT, (200, 200, 422, 403), (422, 422, 422, 403)),
    ("POST", GAME + "/moves", "seat=0", WAIT, SEAT_0, (422, 422, 403, 403)),
    ("POST", GAME + "/moves", "reveal=true", WAIT, HOST_ONLY, (422, 422, 422, 403)),
    ("POST", GAME + "/moves", "branch=side", WAIT, HOST_ONLY, (200, 200, 422, 403)),
    ("POST", GAME + "/moves", "branch=side&seat=0", WAIT, HOST_ONLY, SEAT_0),
    ("POST", GAME + "/undo", "", None, SEAT_0, HOST_ONLY),
    ("POST", GAME + "/undo", "branch=side", None, HOST_ONLY, SEAT_0),
    ("POST", GAME + "/redo", "", None, SEAT_0, (409, 409, 409, 403)),
    ("POST", GAME + "/resign", "", None, (422, 200, 200, 403), (422, 422, 422, 403)),
    ("POST", GAME + "/resign", "seat=0", None, SEAT_0, (422, 422, 403, 403)),
    ("POST", GAME + "/end", "", {"winners": [0]}, HOST_ONLY, (422, 403, 403, 403)),
    ("POST", GAME + "/takeback", "", {"to": 0}, (422, 200, 409, 403), (422, 403, 403, 403)),
    ("POST", GAME + "/takeback/answer", "", ACCEPT, (422, 409, 409, 403), (422, 409, 409, 403)),
    ("POST", GAME + "/amend", "", {"moves": ["act peek"], "ply": 1}, HOST_ONLY, HOST_ONLY),
    ("GET", GAME + "/notes", "", None, HOST_ONLY, ALL),
    ("PUT", GAME + "/notes", "", {"text": "Bold"}, HOST_ONLY, HOST_ONLY),
    ("GET", GAME + "/lines", "", None, HOST_ONLY, ALL),
    ("PATCH", GAME + "/branches/{branch}", "", {"name": "new"}, HOST_ONLY, HOST_ONLY),
    ("DELETE", GAME + "/branches/{branch}", "", None, HOST_DELETES, HOST_DELETES),
    ("POST", GAME + "/branches/{branch}/promote", "", None, HOST_ONLY, HOST_ONLY),
    ("GET", GAME + "/hint", "at=0&iterations=1", None, HOST_ONLY, (200, 200, 200, 403)),
    ("GET", GAME + "/analysis", "stop=1&iterations=1", None, HOST_ONLY, (200, 200, 200, 403)),
]


def set_table(site, is_over, **body):
    table = site.table(clock="7d", **body)
    side = table.game.branch("side")
    side.play("act wait")
    assert side.events()[-1].id == 6
    table.game.play("act wait")
    table.game.play("act wait")
    table.game.seat(0).undo()
    if is_over:
        table.finish()
    return table


def path_parameters(route, table):
    name = table.game.name if route.startswith(GAME) else "secrets"
    return {"name": name, "seat": 1, "branch": "side"}


def ask(site, table, row, headers):
    method, route, query, body = row[:4]
    path = f"{route.format(**path_parameters(route, table))}?{query}"
    sent = {"content" if isinstance(body, str) else "json": body}
    with site.client.stream(method, path, headers=headers, **sent) as response:
        if response.headers.get("content-type") != "text/event-stream; charset=utf-8":
            response.read()
        return response


def row_id(row):
    return " ".join(row[:3]).strip()


@pytest.fixture(scope="module")
def unchanged(site):
    """Tables for the requests that write nothing."""
    return {is_over: set_table(site, is_over) for is_over in (False, True)}


def test_the_table_has_every_route(site):
    paths = site.read("/openapi.json")["paths"]
    documented = {(method.upper(), path) for path in paths for method in paths[path]}
    assert {row[:2] for row in TABLE} == {*documented, ("GET", "/openapi.json")}


@pytest.mark.parametrize("is_over", [False, True], ids=["on", "over"])
@pytest.mark.parametrize("row", TABLE, ids=row_id)
@pytest.mark.slow
def test_each_role_gets_what_it_may_and_a_refusal_writes_nothing(site, unchanged, row, is_over):
    seating = Seating(site.store)
    for role, expected in zip(ROLES, row[4 + is_over], strict=True):
        writes = row[0] != "GET" and expected < 300
        table = set_table(site, is_over) if writes else unchanged[is_over]
        token = dict(zip(ROLES, [HOST, *table.tokens, None], strict=True))[role]
        written = site.store.cursor, seating.tokens(table.game.id)
        response = ask(site, table, row, headers_of(token))
        assert (role, response.status_code) == (role, expected)
        assert response.headers["cache-control"] == "no-store"
        if expected >= 400:
            refusal(response)
        if not writes:
            assert (site.store.cursor, seating.tokens(table.game.id)) == written


@pytest.mark.parametrize("row", [row for row in TABLE[2:] if not row[2]], ids=row_id)
def test_a_wrong_token_is_never_taken_for_a_spectator(site, row):
    table, other = site.table(), site.table()
    site.post(f"{table.path}/tokens", HOST)
    wrong = [f"Bearer {token}" for token in ("made-up", table.tokens[0], HOST + "x", HOST.upper())]
    wrong += [f"Basic {HOST}", HOST, "Bearer", "", b"Bearer \xff\xfe"]
    if row[1].startswith(GAME) and row[:2] != ("DELETE", GAME):
        wrong.append(f"Bearer {other.tokens[0]}")
    for authorization in wrong:
        response = ask(site, table, row, {"Authorization": authorization})
        assert refusal(response) == (401, "bad-token")
        assert response.headers["www-authenticate"].startswith('Bearer realm="ludolog"')


@pytest.mark.parametrize(
    "row", [row for row in TABLE if row[1].startswith(GAME) and not row[2]], ids=row_id
)
def test_a_game_that_does_not_exist_is_not_found(site, row):
    response = site.call(row[0], row[1].format(name="nowhere", seat=0, branch="b"), HOST, row[3])
    assert refusal(response) == (404, "no-such-game")
