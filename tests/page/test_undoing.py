"""Undo, take-backs and early endings, and what the other players are told of them."""

import re

import pytest

import ludolog
from tests.page.tab import first_move
from tests.playing import play_on


def both_seats(visit, club, game):
    tabs = [visit(link) for link in club.seat_links(game)]
    for tab in tabs:
        tab.wait_for_ply(game.position.ply)
    return tabs


def test_a_fair_undo_is_told_to_the_rival_and_an_unfair_one_gives_its_reason(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    game.play("act wait")
    ann, bo = both_seats(visit, club, game)
    assert "Branch from here" not in bo.actions()
    ann.button("Undo").click()
    bo.wait_for(".news", "Move 1 was taken back: Ann, “Act wait”.")
    bo.button("Redo").click()
    bo.wait_for("dialog", "You cannot redo")
    ann.wait_for_ply(0)
    ann.button("Redo").click()
    bo.wait_for_ply(1)
    assert bo.texts(".news p") == []
    ann.play(game, first_move(game.position, "act draw"))
    ann.button("Undo").click()
    with pytest.raises(ludolog.UndoRefused) as refusal:
        game.seat(0).undo()
    assert ann.text("dialog p") == refusal.value.message
    assert ann.texts("dialog .menu button") == ["Ask for a take-back"]


def test_undo_in_the_past_takes_back_nothing_unseen(visit, club, store):
    game = play_on(store.create("counting", "sums", 1), 4)
    host = visit(club.host_link(game="sums", at=1))
    host.wait_for_ply(1)
    host.press("u")
    host.wait_for("dialog", "This is move 1. Undo would take back move 4")
    assert game.position.ply == 4
    host.in_dialog("Take back moves 2 to 4").click()
    host.wait_for(".count", "1 / 1")
    assert game.position.ply == 1


def test_a_take_back_is_made_once_the_rival_accepts(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    for move in ("act draw", "act end", "act wait"):
        game.play(move)
    ann, bo = both_seats(visit, club, game)
    ann.act("Ask for a take-back")
    ann.in_dialog("Ask").click()
    bo.wait_for(".request", "Ann asks to take back moves 2 to 3. The first: Ann, “Act end”.")
    assert bo.texts(".request .refusal") == []
    ann.wait_for(".request", "Waiting for Bo")
    ann.wait_until_sent()
    bo.button("Refuse").click()
    ann.wait_for(".news", "Bo refused the take-back.")
    assert game.position.ply == 3

    game.play("act wait")
    ann.wait_for_ply(4)
    ann.page.get_by_label("Timeline").fill("0")
    ann.wait_for_ply(0)
    ann.act("Ask for a take-back")
    ann.in_dialog("Ask").click()
    ann.wait_for(".request", "Waiting for Bo")
    bo.wait_for(".request .refusal", "cannot be unseen")
    bo.button("Accept").click()
    ann.wait_for(".turn h2", "Your move, Ann")
    assert game.position.ply == 0


def test_a_bot_that_answers_a_take_back_is_named(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    game.play("act draw")
    club.as_host("PUT", "games/toy/bots/1", {"bot": "random"})
    ann = visit(club.seat_links(game)[0])
    ann.act("Ask for a take-back")
    ann.in_dialog("Ask").click()
    ann.wait_for(".news", "Bo (bot) refused the take-back.")


def test_a_seat_resigns_out_of_turn_and_the_other_side_wins(visit, club, store):
    game = store.create("rune", "duel", ["Ann", "Bo"])
    ann, bo = both_seats(visit, club, game)
    question = ann.page.locator("#board [data-question]")
    bo.act("Resign")
    bo.in_dialog("Resign").click()
    ann.wait_for(".turn h2", "Ann wins")
    assert (ann.text(".turn .detail"), game.position.winners) == ("Bo resigned.", (0,))
    assert "Resign" not in ann.actions()
    assert not question.is_visible()
    game.undo()
    ann.wait_for(".news", "The host took back the end of the game")
    question.wait_for(state="visible")


def test_the_host_ends_a_game_though_it_moved_on_while_the_dialog_was_open(visit, club, store):
    game = store.create("counting", "sums", ["Ann", "Bo", "Cy"])
    ann, host = visit(club.seat_links(game)[0]), visit(club.host_link(game="sums"))
    assert "End the game" not in ann.actions()
    host.act("End the game")
    host.page.get_by_label(re.compile("Won by .Cy")).check()
    game.play("add 2")
    host.in_dialog("End the game").click()
    host.wait_for("dialog .refusal", "Its latest move is 1: Ann, “Add 2”.")
    assert not game.position.is_over
    host.in_dialog("End the game").click()
    ann.wait_for(".turn h2", "Cy wins")
    assert ann.text(".turn .detail") == "The host ended the game: abandoned."
