"""Ending games early, take-backs, and finding, renaming, importing and deleting games."""

import pytest

from tests.server.sites import HOST, refusal


def test_no_one_moves_after_a_resignation_even_from_a_stale_screen(site):
    table = site.table("counting")
    seen = site.read(table.path, table.tokens[0])
    ended = site.post(f"{table.path}/resign", table.tokens[1]).json()
    assert (ended["is_over"], ended["winners"]) == (True, [0])
    assert ended["ending"] == {"reason": "resigned", "seat": 1}
    stale = {"move": "add 1", "expect": seen["revision"]}
    assert refusal(site.post(f"{table.path}/moves", table.tokens[0], stale))[0] == 409
    assert refusal(site.play(table, 0, "add 1")) == (422, "game-over")
    assert refusal(site.post(f"{table.path}/undo", table.tokens[1])) == (403, "game-over")
    assert site.post(f"{table.path}/undo", HOST).json()["ending"] is None


def test_the_host_ends_a_game_with_the_winners_that_it_names(site):
    table = site.table("counting", players=3)
    assert refusal(site.post(f"{table.path}/end", HOST, {"winners": [3]}))[0] in (404, 422)
    assert not table.game.position.is_over
    ended = site.post(f"{table.path}/end", HOST, {"winners": [1, 2], "reason": "flood"}).json()
    assert (ended["winners"], ended["ending"]) == ([1, 2], {"reason": "flood", "seat": None})


def test_a_takeback_goes_to_the_ply_asked_for_and_an_old_answer_accepts_no_newer_one(site):
    table = site.table("counting")
    ask, answer = f"{table.path}/takeback", f"{table.path}/takeback/answer"
    for seat, move in enumerate(["add 1", "add 2"]):
        site.play(table, seat, move)
    old = site.post(ask, table.tokens[0]).json()["takeback"]
    assert (old["seat"], old["to"], old["waiting"], old["reveals"]) == (0, 0, [1], False)
    site.play(table, 0, "add 3")
    new = site.post(ask, table.tokens[0], {"to": 1}).json()["takeback"]
    late = site.post(answer, table.tokens[1], {"request": old["id"], "accept": True})
    assert refusal(late)[0] == 409
    agreed = site.post(answer, table.tokens[1], {"request": new["id"], "accept": True}).json()
    assert (agreed["ply"], agreed["scores"], agreed["takeback"]) == (1, [1, 0], None)


def test_an_undo_goes_to_a_ply_in_one_command(site):
    table = site.table("counting")
    for _ in range(4):
        table.game.play("add 1")
    assert site.post(f"{table.path}/undo", HOST, {"to": 1}).json()["scores"] == [1, 0]
    assert [change.kind for change in table.game.changes()].count("undo") == 1


def test_the_list_takes_the_stores_filters_and_comes_in_pages(start):
    site = start()
    site.table("counting", name="a", players=["Ann", "Bo"], tags={"league": "x=1"})
    site.table("counting", name="b", players=["Bo", "Ann"], tags={"league": "y"})
    site.table("secrets", name="c", players=["Cy", "Ann"]).game.end()

    def found(query):
        return "".join(game["name"] for game in site.read(f"/games?{query}", HOST))

    assert [found("player=Ann"), found("player=Bo"), found("awaiting=Ann")] == ["abc", "ab", "a"]
    assert [found("over=true"), found("rules=counting")] == ["c", "ab"]
    assert [found("tags=league=x=1"), found("tags=league=y&tags=round=2")] == ["a", ""]
    assert [found(f"updated_before={year}-01-01T00:00:00Z") for year in (2000, 2999)] == ["", "abc"]
    first = site.read("/games?limit=1", HOST)[0]
    assert [found(f"limit=1&after={first['id']}"), found("newest_first=true")] == ["b", "cba"]
    assert refusal(site.get("/games?tags=league", HOST)) == (422, "bad-tag")


def test_shuffled_players_come_in_the_order_of_the_tokens_and_alike_on_a_retry(site):
    body = {"rules": "counting", "players": ["Ann", "Bo", "Cy"], "shuffle_seats": True}
    orders = set()
    for number in range(15):
        made, again = (
            site.post("/games", HOST, body, Idempotency_Key=f"shuffle-{number}").json()
            for _ in "12"
        )
        assert made == again
        assert site.read(f"/games/{made['name']}", HOST)["players"] == made["players"]
        orders.add(tuple(made["players"]))
    assert len(orders) > 1


def test_tokens_bots_and_streams_follow_a_renamed_game(site):
    table = site.table("counting", name="before")
    site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "greedy"})
    with site.stream(f"{table.path}/stream?since=1", table.tokens[0]) as stream:
        assert site.call("PATCH", table.path, HOST, {"name": "खेल"}).json()["name"] == "खेल"
        renamed = stream.change()
        assert (renamed["kind"], renamed["game"]) == ("metadata", "खेल")
        assert site.read("/me", table.tokens[0])["game"] == "खेल"
        assert refusal(site.get(table.path, table.tokens[0])) == (404, "no-such-game")
        move = {"move": "add 1", "expect": 1}  # a rename makes no move stale
        site.post("/games/खेल/moves", table.tokens[0], move).raise_for_status()
        assert [stream.change()["seat"] for _ in "12"] == [0, 1]
    site.table("counting", name="before")
    assert refusal(site.get(table.path, table.tokens[0])) == (401, "bad-token")


@pytest.mark.parametrize("players", [{"1": "Cy"}, ["Ann", "Cy"]])
def test_a_patch_changes_all_or_nothing_and_only_the_title_is_public(site, players):
    table, other = site.table(players=["Ann", "Bo"], tags={"old": "1"}), site.table()
    body = {"players": players, "tags": {"title": "Final", "fee": "5", "old": None}}
    taken = site.call("PATCH", table.path, HOST, body | {"name": other.game.name})
    assert refusal(taken) == (409, "name-taken")
    assert site.read(f"{table.path}/table", HOST)["tags"] == {"old": "1"}
    changed = site.call("PATCH", table.path, HOST, body).json()
    assert (changed["players"], changed["tags"]) == (["Ann", "Cy"], {"title": "Final", "fee": "5"})
    table.finish()
    for route in "/table", "/timeline", "/export":
        text = site.get(table.path + route, table.tokens[0]).raise_for_status().text
        assert "Final" in text and "fee" not in text.replace("can_redo", "")


def test_a_deleted_game_takes_its_tokens_bots_and_streams_with_it(site):
    body = {"rules": "counting", "name": "doomed", "public": True}
    tokens = site.post("/games", HOST, body, Idempotency_Key="doomed").json()["tokens"]
    site.call("PUT", "/games/doomed/bots/1", HOST, {"bot": "random"})
    with site.stream("/games/doomed/stream?since=1") as stream:
        assert site.call("DELETE", "/games/doomed", HOST).status_code == 204
        assert stream.end() == "no-such-game"
    retried = site.post("/games", HOST, body, Idempotency_Key="doomed")
    assert refusal(retried) == (404, "no-such-game")
    site.post("/games", HOST, body).raise_for_status()
    assert refusal(site.get("/games/doomed", tokens[0])) == (401, "bad-token")
    assert site.read("/games/doomed/table")["bots"] == [None, None]


def send_record(site, text, query="", **headers):
    headers = {"Authorization": f"Bearer {HOST}", **headers}
    return site.client.post(f"/records?{query}", content=text.encode(), headers=headers)


def test_an_imported_record_can_be_played_on_and_a_retry_gets_the_same_tokens(site):
    source = site.table("counting", players=["Ann", "Bo"])
    source.game.play("add 2")
    record = site.get(f"{source.path}/export", HOST).text
    made, again = (
        send_record(site, record, "name=copy", **{"Idempotency-Key": "copy"}) for _ in "12"
    )
    assert (made.status_code, made.json()) == (201, again.json())
    played = site.post("/games/copy/moves", made.json()["tokens"][1], {"move": "add 3"}).json()
    assert (played["players"], played["scores"]) == (["Ann", "Bo"], [2, 3])


def test_a_record_has_a_limit_of_its_own_and_a_bad_one_names_its_line(start):
    site = start(body_bytes=100, record_bytes=1000)
    record = site.table("counting").game.export()
    assert send_record(site, record.ljust(1000, "\n")).status_code == 201
    assert refusal(send_record(site, record.ljust(1001, "\n"))) == (413, "too-large")
    bad = send_record(site, record + "\nadd 7\n")
    assert bad.status_code == 422 and bad.json()["message"].startswith("line ")
    assert refusal(send_record(site, record.replace("counting", "go"))) == (422, "unknown-rules")
    assert len(site.store.games()) == 2
