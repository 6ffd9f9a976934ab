"""What each caller is kept from, and until when."""

import pytest

from tests.server.sites import HOST, refusal

ROUTES = [
    "",
    "/table",
    "?labels=true",
    "/events",
    "/events?labels=true",
    "/changes",
    "/diff?before=0",
    "/board.svg",
    "/frame",
    "/timeline",
]


def everything_read(site, table, token):
    routes = ROUTES if token == HOST else [*ROUTES, "/moves"]  # the host's are the awaited seat's
    texts = [site.get(table.path + route, token).raise_for_status().text for route in routes]
    with site.stream(f"{table.path}/stream", token) as stream:
        texts += [str(stream.change()) for _ in table.game.changes()]
    return " ".join(texts)


def test_no_route_shows_a_card_to_anyone_but_its_holder(site):
    table = site.table(seed=123456789123456789)
    held = [[], []]
    for seat in 0, 1:
        held[seat] = site.play(table, seat, "act draw").json()["view"]["hands"][seat]
        for move in f"hide {held[seat][0]}", "act end":
            site.play(table, seat, move).raise_for_status()
    for token, own in (
        (table.tokens[0], held[0]),
        (table.tokens[1], held[1]),
        (None, []),
        (HOST, []),
    ):
        text = everything_read(site, table, token)
        assert [n for n in range(10, 50) if f"card-{n}" in text] == [int(c[5:]) for c in own]
        assert "123456789123456789" not in text


def test_the_host_sees_secrets_only_when_it_asks(site):
    table = site.table()
    hands = [list(hand) for hand in table.game.position.state.hands]
    assert site.read(table.path, HOST) == site.read(table.path)
    assert site.read(f"{table.path}?seat=1", HOST) == site.read(table.path, table.tokens[1])
    assert site.read(f"{table.path}?reveal=true", HOST)["view"]["hands"] == hands
    assert refusal(site.get(f"{table.path}?seat=2", HOST)) == (404, "no-such-seat")


def test_an_undone_line_is_hidden_like_a_branch(site):
    table = site.table()
    table.game.play("act draw")
    drawn = f"{table.path}?event={table.game.revision}"
    assert site.get(drawn, table.tokens[0]).status_code == 200
    table.game.undo()
    assert refusal(site.get(drawn, table.tokens[0])) == (403, "host-only")
    assert refusal(site.get(f"{table.path}?at=1", table.tokens[0])) == (404, "no-such-ply")
    assert site.read(drawn, HOST)["ply"] == 1


def test_a_finished_side_line_does_not_open_the_game(site):
    table = site.table("counting", options={"goal": 3})
    assert table.game.branch("side").play("add 3").is_over
    for route in "?branch=side", "?branch=side&reveal=true", "/export":
        assert refusal(site.get(table.path + route, table.tokens[0])) == (403, "host-only")


def test_the_game_stays_open_beside_an_unfinished_branch_and_closes_if_its_end_is_undone(site):
    table = site.table("counting", options={"goal": 3})
    table.game.play("add 3")
    made = site.post(f"{table.path}/branches", table.tokens[1], {"name": "again", "at": 0})
    assert (made.status_code, made.json()["is_over"]) == (201, False)
    assert site.read(f"{table.path}/table")["open"]
    assert site.get(f"{table.path}/export").status_code == 200
    site.post(f"{table.path}/undo", HOST, {"reopen": True}).raise_for_status()
    assert not site.read(f"{table.path}/table")["open"]
    assert refusal(site.get(f"{table.path}?branch=again", table.tokens[1])) == (403, "host-only")


def test_a_seat_cannot_undo_the_end_but_its_retry_of_an_earlier_undo_is_answered(site):
    table = site.table("counting", options={"goal": 3})
    undo, token = f"{table.path}/undo", table.tokens[0]
    site.play(table, 0, "add 1")
    first = site.post(undo, token, Idempotency_Key="once").json()
    assert site.play(table, 0, "add 3").json()["is_over"]
    assert refusal(site.post(undo, token)) == (403, "game-over")
    assert not site.read(f"{table.path}/timeline", token)["can_undo"]
    assert site.post(undo, token, Idempotency_Key="once").json() == first
    assert table.game.position.is_over


def test_seats_branch_with_keys_of_their_own_and_up_to_a_limit(start):
    site = start(branches=3)
    table = site.table("counting", options={"goal": 3})
    table.game.play("add 3")

    def branch(token, name, key):
        return site.post(f"{table.path}/branches", token, {"name": name}, Idempotency_Key=key)

    assert branch(table.tokens[0], "a", "1" * 200).status_code == 201
    assert branch(table.tokens[1], "b", "1" * 200).status_code == 201
    assert branch(table.tokens[1], "b", "1" * 200).status_code == 201
    refused = branch(table.tokens[1], "c", "2")
    assert refusal(refused) == (429, "limit") and "retry-after" not in refused.headers
    assert branch(HOST, "c", "1").status_code == 201


@pytest.mark.parametrize(("token", "told"), [(None, False), (HOST, True)])
def test_only_the_host_is_told_the_name_of_a_game_that_it_nearly_typed(site, token, told):
    table = site.table(name=f"surprise-party-{told}")
    message = site.get(table.path[:-2], token).json()["message"]
    assert (table.game.name in message) == told
