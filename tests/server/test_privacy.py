"""A served game is private until the host says otherwise."""

import shutil
from pathlib import Path

import pytest

from tests.server.sites import HOST, headers_of, refusal, running_site
from tests.server.test_roles import GAME, TABLE, set_table
from tests.toys import Counting

FORMAT_2 = Path(__file__).parents[2] / "fixtures" / "format-2" / "games.db"


def watching(site, table):
    return site.read(f"{table.path}/table", table.tokens[0])["spectator_token"]


def answers(site, name, tokens):
    """What every route of a game answers: to a sound request, and to a malformed one."""
    bodies = {row[:2]: row[3] for row in TABLE}
    found = {}
    for path, methods in site.read("/openapi.json")["paths"].items():
        for method in map(str.upper, methods) if path.startswith(GAME) else ():
            address = path.format(name=name, seat=1, branch="side")
            for token in tokens:
                for query, body in ("", bodies[method, path]), ("?at=x&reveal=true", {"x": 1}):
                    got = site.call(method, address + query, token, body, Idempotency_Key="k")
                    headers = {key: text for key, text in got.headers.items() if key != "date"}
                    found[method, path, token, query] = got.status_code, headers, got.text
    return found


@pytest.mark.parametrize("is_over", [False, True], ids=["on", "over"])
@pytest.mark.slow
def test_every_route_answers_a_stranger_for_a_private_game_as_for_none(site, is_over):
    other = site.table(public=False)
    strangers = None, other.tokens[0], watching(site, other)
    table = set_table(site, is_over, public=False)
    names = table.game.name, f"~{table.game.id}"
    private = [answers(site, name, strangers) for name in names]
    site.store.delete(table.game.id)
    assert private == [answers(site, name, strangers) for name in names]
    assert len(private[0]) > 200 and min(status for status, *_ in private[0].values()) >= 400


def test_a_game_is_private_however_it_was_made(site):
    record = "rules: counting\nplayers: 2\n"
    names = [
        site.post("/games", HOST, {"rules": "counting"}).json()["name"],
        site.client.post("/records", content=record, headers=headers_of(HOST)).json()["name"],
        site.store.create("counting").name,
    ]
    for name in names:
        table = site.read(f"/games/{name}/table", HOST)
        assert table["public"] is False
        assert refusal(site.get(f"/games/{name}")) == (404, "no-such-game")
        assert site.read(f"/games/{name}", table["spectator_token"])["moves"] == []


def test_making_a_game_private_ends_only_the_streams_that_have_no_token(site):
    table = site.table("counting", public=False)
    assert site.call("PATCH", table.path, HOST, {"public": True}).json()["public"]
    path = f"{table.path}/stream?since={table.game.revision}"
    with site.stream(path) as stranger, site.stream(path, watching(site, table)) as friend:
        site.call("PATCH", table.path, HOST, {"public": False})
        site.play(table, 0, "add 1")
        assert stranger.end() == "no-such-game"
        assert "move" in (friend.change()["kind"] for _ in "12")


def test_the_host_replaces_the_spectators_token_and_the_seats_play_on(site):
    table = site.table("counting", public=False)
    old = watching(site, table)
    with site.stream(f"{table.path}/stream?since=1", old) as stream:
        new = site.post(f"{table.path}/tokens/spectators", HOST).json()["token"]
        assert stream.end() == "bad-token"
    assert refusal(site.get(table.path, old)) == (401, "bad-token")
    assert site.get(table.path, new).is_success and watching(site, table) == new
    site.post(f"{table.path}/tokens", HOST)
    assert site.get(table.path, new).is_success


def test_the_spectators_token_does_not_follow_from_the_game_and_outlasts_the_hosts(tmp_path):
    with running_site(tmp_path / "one.db") as site:
        site.store.create("counting", "g", seed=1)
        site.store.backup(tmp_path / "twin.db")
        site.post("/games/g/tokens", HOST)
        token = site.read("/games/g/table", HOST)["spectator_token"]
    for file, status in ("one.db", 200), ("twin.db", 401):
        with running_site(tmp_path / file, token="another") as site:
            assert site.get("/games/g", token).status_code == status


@pytest.mark.parametrize("readonly", [False, True])
def test_a_spectators_link_from_release_2_still_works(tmp_path, readonly):
    # As release 2 gave it for the first game of this file.
    token = "1.djUjl4Fb_Y7a2sChUKnQpLNIDEvNUInY"
    with running_site(shutil.copy(FORMAT_2, tmp_path), readonly=readonly) as site:
        path = f"/games/{site.read('/me', token)['game']}"
        assert site.get(path, token).is_success
        assert refusal(site.get(path)) == (404, "no-such-game")


def test_an_id_follows_a_renamed_game_and_never_leads_to_its_namesake(site):
    table = site.table("counting", public=False)
    name, path = table.game.name, f"/games/~{table.game.id}"
    site.store.rename(name, f"{name}-old")
    site.table("counting", name=name)
    for token in HOST, table.tokens[0]:
        assert site.read(path, token)["game"] == f"{name}-old"
    with site.stream(f"{path}/stream?since={table.game.revision}", table.tokens[0]) as stream:
        assert site.call("DELETE", path, HOST).status_code == 204
        assert stream.end() == "no-such-game"
    assert refusal(site.get(path, HOST)) == (404, "no-such-game")


@pytest.mark.parametrize("look", ["?seat=1", "/export", "/hint?at=0&iterations=1", "/lines"])
@pytest.mark.parametrize(
    ("route", "body"), [("/undo", {}), ("/amend", {"moves": []}), ("/branches/side/promote", {})]
)
def test_a_game_that_a_seat_looked_into_goes_on_only_if_it_is_reopened(site, look, route, body):
    table = site.table("counting", options={"goal": 3})
    table.game.branch("side")
    table.game.play("add 3")
    site.get(table.path + look, table.tokens[0]).raise_for_status()
    assert refusal(site.post(table.path + route, HOST, body)) == (409, "was-open")
    site.post(table.path + route, HOST, body | {"reopen": True}).raise_for_status()
    assert site.read(f"{table.path}/frame", table.tokens[1])["reopened"]


def test_watching_the_end_of_a_game_is_not_looking_into_it(site):
    table = site.table("counting", options={"goal": 3})
    table.game.play("add 3")
    for route in "", "/table", "/frame", "/timeline", "/events?labels=true", "/changes", "/diff":
        site.get(table.path + route, table.tokens[0]).raise_for_status()
    assert site.post(f"{table.path}/undo", HOST).json()["reopened"] is False


@pytest.mark.parametrize("code", ["rules-changed", "unknown-rules"])
def test_a_game_that_cannot_be_played_can_still_be_renamed_and_erased(start_at, location, code):
    class Before(Counting):
        name = "edited"

    class After(Before):
        def scores(self, state):
            return [2 * total for total in state.totals]

    first = start_at(location, rules=[Before])
    table = first.table("edited", players=["Ann", "Bo"], public=False)
    first.play(table, 0, "add 1")
    site = start_at(location, rules=[After] if code == "rules-changed" else [])
    assert refusal(site.get(table.path, table.tokens[0])) == (503, code)
    assert refusal(site.play(table, 1, "add 1")) == (503, code)
    assert refusal(site.get(table.path)) == (404, "no-such-game")
    changed = site.call("PATCH", table.path, HOST, {"name": "old", "players": ["A", "B"]}).json()
    assert (changed["name"], changed["rules"], changed["players"]) == ("old", "edited", ["A", "B"])
    assert site.call("DELETE", "/games/old", HOST).status_code == 204
