"""Time travel on the live page."""

import pytest

import ludolog
from tests.page.club import HOST_TOKEN
from tests.page.tab import first_move
from tests.playing import play_on


@pytest.mark.slow
def test_the_host_undoes_scrubs_branches_and_plays_on_the_branch(visit, club, store):
    game = play_on(store.create("rune", "duel", ["Ann", "Bo"], seed=5), 8)
    tab = visit(club.host_link(game="duel"))
    tab.button("Undo").click()
    tab.wait_for_ply(7)
    assert game.position.ply == 7

    tab.page.get_by_label("Timeline").fill("4")
    tab.wait_for_ply(4)
    tab.press("ArrowLeft")
    tab.wait_for_ply(3)
    assert tab.texts(".recent li") == list(ludolog.diff(game.at(2), game.at(3)).sentences)

    tab.act("Branch from here")
    tab.page.get_by_label("Name", exact=True).fill("main")
    tab.press("Enter")
    tab.wait_for("dialog .refusal", "already has a branch")
    tab.page.get_by_label("Name", exact=True).fill("what-if")
    tab.press("Enter")
    tab.wait_for("h1", "duel:what-if")
    other = store.game("duel", "what-if")
    assert other.position == game.at(3)

    tab.button("Play every seat").click()
    for _ in range(2):
        tab.play(other, other.position.legal_moves()[-1])
    assert game.position.ply == 7

    assert tab.texts(".tree a b") == ["main", "undone on main", "what-if"]
    tab.page.get_by_role("link", name="undone on main").click()
    tab.wait_for(".turn.past h2", "Undone line, move 8 of 8")
    assert not tab.page.locator("#confirm").is_visible()
    tab.page.go_back()
    tab.wait_for_ply(5)


def test_the_past_stays_in_view_while_others_move_and_offers_no_moves(visit, club, store):
    game = play_on(store.create("counting", "sums", 1), 3)
    tab = visit(club.seat_links(game)[0])
    tab.page.locator('.moves [data-ply="1"]').click()
    tab.wait_for_ply(1)
    game.play("add 3")
    tab.wait_for(".turn.past h2", "Looking back at move 1 of 4")
    assert not tab.page.locator("#confirm").is_visible()
    tab.button("To the latest move").click()
    tab.play(game, first_move(game.position, "add 1"))


def test_noting_the_ply_in_the_address_never_cancels_a_link_just_followed(visit, club, store):
    play_on(store.create("counting", "sums"), 2)
    store.create("counting", "other")
    tab = visit(club.host_link(game="sums"))
    tab.wait_for_ply(2)
    tab.page.evaluate("""() => {
      const later = window.setTimeout;
      const tasks = [];
      window.setTimeout = task => { tasks.push(task); };
      document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Home", bubbles: true}));
      window.setTimeout = later;
      location.hash = location.hash.replace(/game=[^&]*/, "game=other");
      for (const task of tasks) task();
    }""")
    tab.wait_for("h1", "other")


def test_other_lines_open_to_a_seat_only_when_the_game_is_over(visit, club, store):
    game = store.create("counting", "sums", 1, options={"goal": 4})
    game.play("add 3")
    game.branch("what-if", at=0).play("add 1")
    link = club.seat_links(game)[0]
    tab = visit(f"{link}&branch=what-if")
    tab.page.get_by_role("link", name="Go to the main branch").click()
    tab.wait_for_ply(1)
    assert "what-if" not in tab.text("main")
    tab.play(game, first_move(game.position, "add 2"))
    tab.page.locator(".tree a", has_text="what-if").click()
    tab.wait_for("h1", "sums:what-if")
    assert tab.texts(".moves .label") == ["Start", "Add 1"]


def test_the_chart_rises_with_the_scores_and_a_click_on_it_seeks(visit, club, store):
    game = store.create("counting", "sums")
    for move in ("add 3", "add 1", "add 3", "add 2"):
        game.play(move)
    tab = visit(club.watch_link(game="sums"))
    tab.wait_for_ply(4)
    heights = tab.page.locator(".series path").evaluate_all(
        "lines => lines.map(line => line.getBBox().height)"
    )
    assert heights[0] == 2 * heights[1] > 0  # 6 points and 3
    tab.page.locator(".chart").click()
    tab.wait_for_ply(2)
    assert tab.texts(".score") == ["3", "1"]


def test_copied_links_hold_no_seat_and_lead_to_the_live_game_or_to_a_move(visit, club, store):
    game = play_on(store.create("secrets", "toy", seed=1), 3)
    seat = visit(club.seat_links(game)[0])
    seat.wait_for_ply(3)
    seat.press("ArrowLeft")
    seat.wait_for_ply(2)
    live, to_move = seat.copied_link("the live link"), seat.copied_link()
    play_on(game, 2)
    friend = visit(to_move)
    friend.wait_for(".turn.past h2", "Looking back at move 2 of 5")
    assert "card-" in seat.text("#board")
    assert "card-" not in friend.text("main")
    friend.page.goto(live)
    friend.wait_for('#board:not(.past)[data-ply="5"]')
    play_on(game, 1)
    friend.wait_for_ply(6)


def test_a_link_to_an_undone_move_never_shows_another_move(visit, club, store):
    game = store.create("counting", "sums", 1, options={"goal": 6})
    game.play("add 3")
    link = visit(club.seat_links(game)[0]).copied_link()
    game.undo()
    game.play("add 1")
    friend = visit(link)
    friend.wait_for("h1", "That move was taken back")
    assert "add" not in friend.text("main").lower()
    host = visit(f"{link}&token={HOST_TOKEN}")
    host.wait_for(".turn.past h2", "Undone line")
    assert host.texts(".moves .label") == ["Start", "Add 3"]
    play_on(game)
    friend.page.reload()
    friend.wait_for(".turn.past h2", "Undone line")


def test_a_correction_is_announced_as_one_and_nobodys_screen_or_link_jumps(visit, club, store):
    game = store.create("counting", "sums", ["Ann"])
    for move in ("add 1", "add 1", "add 1", "add 2", "add 1"):
        game.play(move)
    on_it, later = (visit(club.watch_link(game="sums", at=ply)) for ply in (2, 4))
    on_it.wait_for_ply(2)
    link = later.copied_link()
    game.amend(["add 3"], ply=2)
    on_it.wait_for(".news", "The host corrected move 2. It is now Ann, “Add 3”, and was “Add 1”.")
    assert (on_it.text(".count"), on_it.texts(".score")) == ("2 / 5", ["4"])
    game.amend([], ply=1)
    later.wait_for(".news", "The host corrected the game at move 1, removing Ann, “Add 1”.")
    for tab in (later, visit(link)):
        tab.wait_for_ply(3)
        assert (tab.texts(".played"), tab.texts(".score")) == (["Add 2"], ["6"])


def test_an_undone_line_loses_its_mark_once_it_is_redone(visit, club, store):
    game = play_on(store.create("counting", "sums"), 2)
    event = game.events()[-1].id
    game.undo()
    host = visit(club.host_link(game="sums", event=event))
    host.wait_for(".turn.past h2", "Undone line, move 2 of 2")
    game.redo()
    host.wait_for('#board:not(.past)[data-ply="2"]')
