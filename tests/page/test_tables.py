"""Clocks, forfeits, sealed choices, happenings, and who may watch."""

from datetime import UTC, datetime, timedelta

import pytest

import ludolog
from ludolog.rules import Happening, Labels, replace
from tests.page.tab import expect
from tests.playing import play_on
from tests.toys import Counting, Secrets


class Time:
    """The store's time, which is far from the browser's."""

    def __init__(self):
        self.now = datetime(2001, 1, 1, tzinfo=UTC)


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def store(time):
    with ludolog.open(":memory:", rules=[Counting, Secrets], now=lambda: time.now) as store:
        yield store


def test_a_clock_is_set_in_the_form_counts_down_and_is_added_to(visit, club, store, time):
    host = visit(club.host_link())
    host.check("counting")
    host.page.get_by_label("Clock").fill("10m")
    host.button("Start the game").click()
    host.page.get_by_role("link", name="Go to the table").click()
    clocks = host.page.locator(".clocks time")
    expect(clocks.first).to_contain_text("9:5")
    assert host.texts(".clocks time")[1] == "10:00"
    time.now += timedelta(minutes=4)
    store.game(store.games()[0].name).play("add 1")
    host.wait_for(".clocks .running", "Player 2")
    assert host.texts(".clocks time")[0] == "6:00"
    host.act("Add time")
    host.page.get_by_label("Unit").select_option("days")
    host.page.get_by_role("combobox", name="For").select_option("Player 1")
    host.in_dialog("Add time").click()
    expect(clocks.first).to_have_text("1d 0h")


def test_a_seat_that_runs_out_of_time_loses_and_is_told_so(visit, club, store, time):
    game = store.create("counting", "sums", ["Ann", "Bo"], clock="1m")
    ann = visit(club.seat_links(game)[0])
    ann.wait_for(".clocks .running")
    time.now += timedelta(minutes=2)
    store.enforce_clocks()
    ann.wait_for(".turn h2", "Bo wins")
    assert ann.text(".turn .detail") == "Ann ran out of time."


def test_among_three_a_seat_forfeits_and_the_others_play_on(visit, club, store):
    game = store.create("counting", "sums", ["Ann", "Bo", "Cy"])
    ann, bo, _ = club.seat_links(game)
    ann, bo = visit(ann), visit(bo)
    ann.wait_for_ply(0)
    bo.act("Resign")
    assert "the others play on" in bo.text("dialog")
    bo.in_dialog("Resign").click()
    ann.wait_for(".turn .detail", "Bo resigned, and is out.")
    ann.choice("add 1").click()
    ann.confirm()
    bo.wait_for(".turn h2", "Cy to move")
    assert not {"Resign", "Ask for a take-back"} & set(bo.actions())
    game.undo(to=0)
    ann.wait_for_ply(0)
    game.undo()
    ann.wait_for(".news", "Bo is back in the game.")


class Sealed(Counting):
    """Every seat adds once, all at the same time and in secret."""

    name = "sealed"

    def awaited(self, state):
        return tuple(seat for seat, total in enumerate(state.totals) if not total)

    def apply(self, state, event):
        return super().apply(replace(state, turn=event.seat), event)

    def redact(self, move):
        return "add ?"


def test_a_sealed_choice_outlasts_a_rivals_and_can_be_undone_after_it(visit, club, store):
    game = store.create(Sealed(), "bids", ["Ann", "Bo", "Cy"])
    ann = visit(club.seat_links(game)[0])
    ann.choice("add 2").click()
    game.seat(1).play("add 3")
    ann.wait_for_ply(1)
    assert ann.selected() == "add 2"
    game.seat(1).undo()
    ann.wait_for_ply(0)
    ann.confirm()
    ann.wait_for(".turn .detail", "You played “Add 2”, and can still undo it.")
    game.seat(1).play("add 1")
    ann.wait_for(".turn h2", "Cy to move")
    ann.wait_for_ply(2)
    ann.press("u")
    ann.wait_for(".turn h2", "Your move, Ann")
    assert ann.texts(".moves .label") == ["Start", "Add ?"]


class Milestones(Counting, Labels):
    name = "milestones"

    def happenings(self, before, event, after, names):
        if event.move.amount == 3:
            yield Happening("scoring", f"{names[event.seat]} sets off a scoring round")
            yield Happening("peek", "Bo sees a card", seen_by=(1,))


def test_what_a_move_set_off_is_in_the_log_and_heads_the_recent_moves(visit, club, store):
    game = store.create(Milestones(), "sums", ["Ann", "Bo"])
    game.play("add 3")
    game.play("add 1")
    ann = visit(club.seat_links(game)[0])
    ann.wait_for_ply(2)
    assert ann.texts('.moves [data-ply="1"] .happening') == ["Ann sets off a scoring round"]
    assert ann.texts(".recent p")[0] == "Ann sets off a scoring round"


def test_a_game_is_private_until_it_is_made_public_and_its_link_can_be_replaced(visit, club, store):
    store.create("counting", "sums")
    stranger, friend = visit(club.link(game="sums")), visit(club.watch_link(game="sums"))
    stranger.wait_for("h1", "There is no such game")
    friend.wait_for_ply(0)
    host = visit(club.host_link(game="sums"))
    host.button("Seats").click()
    host.button("New link for spectators").click()
    host.button("Make the link").click()
    friend.wait_for("h1", "This link was replaced")
    friend.page.goto(host.clipboard("Copy the link for spectators"))
    friend.wait_for_ply(0)
    with host.page.expect_response(lambda answer: answer.request.method == "PATCH"):
        host.page.get_by_label("Public").check()
    stranger.page.reload()
    stranger.wait_for(".role", "Spectator")


def test_a_game_that_was_looked_into_is_reopened_only_if_the_host_says_so(visit, club, store):
    game = play_on(store.create("counting", "sums", ["Ann", "Bo"], options={"goal": 4}))
    ann, host = visit(club.seat_links(game)[0]), visit(club.host_link(game="sums"))
    ann.wait_for(".turn h2", "wins")
    game.undo()  # a tab that is only open has not looked
    game.undo()
    game.play("add 1")
    play_on(game)
    ann.wait_for_ply(game.position.ply)
    ann.act("Show undone lines")
    ann.wait_for(".tree", "on main")
    host.wait_for_ply(game.position.ply)
    host.press("u")
    host.in_dialog("Close").click()
    host.wait_for("#notice", "The game stays finished.")
    assert game.position.is_over
    host.press("u")
    host.in_dialog("Reopen the game").click()
    ann.wait_for(".turn .detail", "This game was reopened")
