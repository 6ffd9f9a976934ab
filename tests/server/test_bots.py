import os
import time

import pytest

import ludolog
from ludolog.store.seating import Seating, entries
from tests.server.odd_bots import Gated, cheat
from tests.server.sites import HOST, eventually, refusal, running_site
from tests.toys import Counting


def give(site, table, seat, bot):
    return site.call("PUT", f"{table.path}/bots/{seat}", HOST, {"bot": bot})


def reaches(game, ply):
    return eventually(lambda: game.position.ply == ply and game.position)


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_bot_answers_each_move_on_any_branch(site):
    table = site.table("counting")
    assert site.read("/bots") == ["random", "greedy", "search"]
    assert give(site, table, 1, "greedy").json()["bots"] == [None, "greedy"]
    with site.stream(f"{table.path}/stream?since=1") as stream:
        site.play(table, 0, "add 1")
        assert [stream.change()["events"][0]["text"] for _ in "12"] == ["add 1", "add 3"]
    site.post(f"{table.path}/branches", HOST, {"name": "side", "at": 1})
    assert reaches(site.store.game(table.game.name, "side"), 2).scores == (1, 3)


def test_bots_play_a_whole_game_of_rune(site):
    table = site.table("rune")
    for seat in 0, 1:
        give(site, table, seat, "random")
    eventually(lambda: table.game.position.is_over)


def test_an_unknown_bot_or_seat_is_refused(site):
    table = site.table()
    assert refusal(give(site, table, 0, "os:getpid")) == (422, "unknown-bot")
    assert refusal(give(site, table, 2, "random")) == (404, "no-such-seat")
    assert site.read(f"{table.path}/table")["bots"] == [None, None]


def test_a_thinking_bot_blocks_nothing_and_its_stale_move_is_dropped(start, tmp_path):
    bot = Gated(tmp_path)
    site = start(bots={"gated": bot}, bot_seconds=60)
    table, other = site.table("counting"), site.table("counting")
    give(site, table, 0, "gated")
    assert eventually(bot.process) != os.getpid()
    give(site, other, 0, "greedy")
    reaches(other.game, 1)
    for move in "add 1", "add 2":
        site.post(f"{table.path}/moves", HOST, {"move": move}).raise_for_status()
    bot.release()
    assert reaches(table.game, 3).scores == (4, 2)
    assert [change.kind for change in table.game.changes()] == ["create", "move", "move", "move"]


def test_a_bot_whose_seat_is_taken_back_while_it_thinks_does_not_move(start, tmp_path):
    bot = Gated(tmp_path)
    site = start(bots={"gated": bot}, bot_workers=1, bot_seconds=60)
    table, next_in_line = site.table("counting"), site.table("counting")
    give(site, table, 0, "gated")
    eventually(bot.process)
    assert site.call("DELETE", f"{table.path}/bots/0", HOST).json()["bots"] == [None, None]
    give(site, next_in_line, 0, "gated")
    bot.release()
    reaches(next_in_line.game, 1)
    assert table.game.position.ply == 0


@pytest.mark.parametrize(
    ("bot", "seconds", "why"), [("gated", 0.3, "over 0.3"), ("cheat", 60, "legal")]
)
def test_a_bot_that_is_too_slow_or_wrong_moves_at_random(
    start, tmp_path, caplog, bot, seconds, why
):
    site = start(bots={"gated": Gated(tmp_path), "cheat": cheat}, bot_seconds=seconds)
    table = site.table("counting")
    give(site, table, 0, bot)
    assert reaches(table.game, 1).scores[0] in (1, 2, 3)
    assert "moves at random" in caplog.text and why in caplog.text


def test_a_bot_that_no_other_process_can_import_plays_up_to_the_ply_limit(start):
    site = start(bots={"two": lambda position, seat, random: "add 2"}, bot_plies=5, bot_workers=1)
    table, next_in_line = site.table("counting", players=1), site.table("counting")
    give(site, table, 0, "two")
    reaches(table.game, 5)
    give(site, next_in_line, 0, "two")
    reaches(next_in_line.game, 1)
    assert table.game.position.scores == (10,)


def test_bots_wait_after_an_undo(start):
    site = start(bots={"two": lambda position, seat, random: "add 2"}, bot_pause_seconds=0.3)
    table = site.table("counting")
    give(site, table, 0, "two")
    reaches(table.game, 1)
    undone = time.time()
    site.post(f"{table.path}/undo", HOST)
    reaches(table.game, 1)
    assert table.game.changes()[-1].time.timestamp() - undone >= 0.29


def test_bots_stop_with_the_server_and_resume_unasked_after_a_restart(tmp_path, location):
    bot, path = Gated(tmp_path), location
    with running_site(path, bots={"gated": bot}, bot_seconds=60) as site:
        table = site.table("counting")
        give(site, table, 0, "gated")
        process = eventually(bot.process)
    eventually(lambda: not is_running(process))
    bot.release()
    with ludolog.open(path, rules=[Counting]) as elsewhere:
        game = elsewhere.game(table.game.name)
        assert game.position.ply == 0
        with running_site(path, bots={"gated": bot}):
            reaches(game, 1)
            game.play("add 1")
            assert reaches(game, 3).scores == (6, 1)


@pytest.mark.parametrize(("move", "ply"), [("act wait", 0), ("act draw", 1)])
def test_a_bot_consents_to_a_takeback_unless_it_crosses_a_deal(site, move, ply):
    table = site.table()
    give(site, table, 1, "random")
    site.play(table, 0, move)
    assert site.post(f"{table.path}/takeback", table.tokens[0]).json()["takeback"]
    eventually(lambda: site.read(table.path)["takeback"] is None)
    assert table.game.position.ply == ply


def test_a_takeback_asked_while_the_bot_thinks_is_answered_before_it_moves(start, tmp_path):
    bot = Gated(tmp_path)
    site = start(bots={"gated": bot}, bot_workers=1, bot_seconds=60)
    table = site.table("counting")
    give(site, table, 1, "gated")
    site.play(table, 0, "add 1")
    eventually(bot.process)
    site.post(f"{table.path}/takeback", table.tokens[0]).raise_for_status()
    bot.release()
    reaches(table.game, 0)


def test_a_bot_plays_again_when_its_finished_game_is_reopened(start):
    site = start(bot_pause_seconds=0.01)
    table = site.table("counting", options={"goal": 3})
    table.game.play("add 3")
    give(site, table, 1, "greedy")
    table.game.undo()
    table.game.play("add 1")
    assert reaches(table.game, 2).winners == (1,)


@pytest.fixture
def claims(monkeypatch):
    """Whether each claim was granted, as they are made."""
    granted, claim = [], Seating.claim

    def noting(*arguments):
        granted.append(is_granted := claim(*arguments))
        return is_granted

    monkeypatch.setattr(Seating, "claim", noting)
    return granted


def test_two_servers_think_once_for_each_turn(start_at, location, monkeypatch, claims):
    monkeypatch.setattr("ludolog.server.bot_seats.CLAIM_SECONDS", 3600)
    thought = []

    def rivalled(position, seat, random):
        thought.append(position.ply)
        if position.ply == 1:  # the other server has heard of a move, and wants the game too
            eventually(lambda: False in claims)
        return "add 1"

    first, _ = (start_at(location, bots={"rivalled": rivalled}) for _ in "12")
    table = first.table("counting", players=1, options={"goal": 20})
    give(first, table, 0, "rivalled")
    reaches(table.game, 20)
    assert thought == list(range(20)) and False in claims


def test_a_claim_is_renewed_while_the_bot_thinks(start, tmp_path, monkeypatch, claims):
    monkeypatch.setattr("ludolog.server.bot_seats.CLAIM_SECONDS", 0.2)
    bot = Gated(tmp_path)
    site = start(bots={"gated": bot}, bot_seconds=60)
    table = site.table("counting")
    give(site, table, 0, "gated")
    eventually(lambda: claims.count(True) >= 3)
    assert table.game.position.ply == 0


def test_another_server_takes_over_when_a_dead_ones_claim_lapses(start, monkeypatch):
    monkeypatch.setattr("ludolog.server.bot_seats.CLAIM_SECONDS", 0.2)
    site = start(bots={"two": lambda position, seat, random: "add 2"})
    game, seating = site.store.create("counting"), Seating(site.store)
    claimed = time.time()
    assert seating.claim(game.id, "a server that then dies", 0.6)
    seating.write(game.id, entries(bots={(0, None): "two"}))
    reaches(game, 1)
    assert game.changes()[-1].time.timestamp() - claimed >= 0.59
