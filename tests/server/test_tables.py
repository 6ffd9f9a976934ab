"""Forfeits, clocks, players' ids and happenings."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.server.sites import HOST, eventually, refusal
from tests.server.toys import Told


class Time:
    """A time that stands until it is moved."""

    def __init__(self):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.now

    def passes(self, seconds):
        self.now += timedelta(seconds=seconds)


def test_one_of_three_resigns_and_the_others_play_on(site):
    table = site.table("counting", players=3)
    status = site.post(f"{table.path}/resign", table.tokens[0]).json()
    assert (status["forfeits"], status["to_act"]) == ([{"seat": 0, "reason": "resigned"}], [1])
    assert site.read(f"{table.path}/frame", table.tokens[0])["forfeits"] == status["forfeits"]
    assert site.post(f"{table.path}/resign", table.tokens[1]).json()["winners"] == [2]


def test_the_server_ends_a_late_game_by_itself_after_any_added_time(start):
    now = Time()
    site = start(now=now)
    table = site.table("counting", clock="1m+5s")
    assert site.read(f"{table.path}/table")["clock"] == "1m+5s"
    now.passes(20)
    clocks = site.play(table, 0, "add 1").json()["clocks"]
    assert [clock["left"] for clock in clocks] == [45, 60]
    added = site.post(f"{table.path}/time", HOST, {"seconds": 30, "seat": 1}).json()
    assert [clock["left"] for clock in added["clocks"]] == [45, 90]
    frame = site.read(f"{table.path}/frame")
    assert (frame["clocks"], datetime.fromisoformat(frame["now"])) == (added["clocks"], now())
    with site.stream(f"{table.path}/stream?since={added['revision']}") as stream:
        now.passes(91)
        assert stream.change()["is_over"]
    status = site.read(table.path)
    assert (status["winners"], status["ending"]) == ([0], {"reason": "timeout", "seat": 1})


def test_bad_clocks_ids_and_added_time_are_refused(site):
    for body in {"clock": "ten minutes"}, {"player_ids": ["a", "a"]}:
        assert site.post("/games", HOST, {"rules": "counting", **body}).status_code == 422
    refused = site.post(f"{site.table().path}/time", HOST, {"seconds": 1})
    assert refusal(refused)[1] == "no-clock"


def test_a_move_that_races_its_deadline_under_two_servers_is_played_or_timed_out(
    start_at, location, monkeypatch
):
    monkeypatch.setattr("ludolog.server.service._CLOCK_SECONDS", 0.002)
    now = Time()
    sites = [start_at(location, now=now) for _ in "12"]

    def run_out(delay):
        time.sleep(delay)
        now.passes(61)

    with ThreadPoolExecutor(1) as pool:
        for attempt in range(12):
            site = sites[attempt % 2]
            table = site.table("counting", clock="1m")
            site.post(f"{table.path}/time", HOST, {"seconds": 3600, "seat": 1})
            late = pool.submit(run_out, attempt / 2000)
            is_played = site.play(table, 0, "add 1").is_success
            late.result()
            eventually(lambda game=table.game: game.position.to_act != (0,))
            sites[0].store.enforce_clocks()
            outcome = table.game.position.ply, table.game.position.winners
            assert outcome == ((1, ()) if is_played else (0, (1,)))
            assert len(table.game.changes()) == 3


def test_players_ids_find_their_games_and_reach_only_the_host(start):
    site = start()
    table = site.table("counting", players=["Ann", "Ann"], player_ids=["user-1", "user-2"])
    site.table("counting", players=["Ann", "Bo"], player_ids=["user-3", None])
    assert [game["id"] for game in site.read("/games?player=user-2", HOST)] == [table.game.id]
    assert site.read(f"{table.path}/table", HOST)["player_ids"] == ["user-1", "user-2"]
    erased = site.call("PATCH", table.path, HOST, {"player_ids": {"1": None}}).json()
    assert erased["player_ids"] == ["user-1", None]
    table.game.end()
    for route in "", "/table", "/changes", "/timeline", "/frame", "/export":
        assert "user-" not in site.get(table.path + route, table.tokens[0]).raise_for_status().text


def test_giving_a_seat_to_another_person_shuts_the_old_one_out_in_the_same_step(site):
    table = site.table("counting", players=["Ann", "Bo"], player_ids=["a", "b"])
    path = f"{table.path}/tokens/1"
    site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "random"})
    assert site.post(path, HOST, {"player": ""}).status_code == 422
    assert site.get(table.path, table.tokens[1]).is_success
    token = site.post(path, HOST, {"player": "Cy"}).json()["token"]
    assert refusal(site.post(f"{table.path}/resign", table.tokens[1])) == (401, "bad-token")
    assert site.read("/me", token)["seat"] == 1
    now = site.read(f"{table.path}/table", HOST)
    assert (now["players"], now["player_ids"]) == (["Ann", "Cy"], ["a", None])
    assert now["bots"] == [None, None]


@pytest.mark.parametrize(("seat", "kinds"), [(0, ["added"]), (1, ["added", "whisper"])])
def test_changes_and_streams_give_the_happenings_that_their_reader_may_know(start, seat, kinds):
    site = start(rules=[Told])
    table, query = site.table("told", players=["Ann", "Bo"]), "?since=1&labels=true"
    site.play(table, 0, "add 2")
    with site.stream(f"{table.path}/stream{query}", table.tokens[seat]) as stream:
        change = stream.change()
    assert site.read(f"{table.path}/changes{query}", table.tokens[seat]) == [change]
    (event,) = change["events"]
    assert [one["kind"] for one in event["happenings"]] == kinds
    assert (event["label"], event["happenings"][0]["text"]) == ("Add 2", "Ann has 2")
