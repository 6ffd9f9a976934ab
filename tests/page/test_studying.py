"""Notes, corrections, branches, comparisons and a bot's advice."""

import re

import pytest

from tests.page.tab import expect, first_move
from tests.playing import notation


@pytest.fixture
def game(store):
    game = store.create("counting", "sums", ["Ann", "Bo"], options={"goal": 7})
    for move in ("add 1", "add 2", "add 3"):
        game.play(move)
    return game


def finish(game):
    while not game.position.is_over:
        game.play("add 3")
    return game


def test_a_note_is_the_hosts_until_the_game_is_over_and_can_be_erased(visit, club, game):
    host, ann = visit(club.host_link(game="sums", at=2)), visit(club.seat_links(game)[0] + "&at=2")
    host.act("Note on this move")
    host.page.keyboard.type("Too timid.\nThree was on.")
    host.button("Save").click()
    host.wait_for('.moves [data-ply="2"] .noted')
    assert [(note.ply, note.text) for note in game.notes()] == [(2, "Too timid.\nThree was on.")]
    game.play("add 1")
    ann.wait_for(".count", "2 / 4")
    assert "timid" not in ann.page.content()
    finish(game)
    ann.wait_for(".note", "Too timid.")
    host.act("Note on this move")
    host.page.get_by_role("textbox").fill("")
    host.button("Save").click()
    ann.wait_until_gone(".note")
    assert game.notes() == []


def test_a_note_being_typed_outlasts_a_correction_its_dialog_and_its_screen(visit, club, game):
    host = visit(club.host_link(game="sums", at=2))
    host.act("Note on this move")
    host.page.keyboard.type("Too timid.")
    game.amend(["add 2"], ply=1)
    host.wait_for(".news", "corrected")
    host.press("Escape")
    host.page.goto(club.host_link(game="sums", at=2, **{"as": 1}))
    host.wait_for(".role", "as Bo")
    host.act("Note on this move")
    host.button("Save").click()
    host.wait_for('.moves [data-ply="2"] .noted')
    assert [(note.ply, note.text) for note in game.notes()] == [(2, "Too timid.")]


def test_a_correction_goes_through_on_the_second_press_if_the_game_moved_on(visit, club, game):
    host = visit(club.host_link(game="sums", at=2))
    host.act("Correct this move")
    host.check("Add 1")
    game.amend(["add 2"], ply=1)
    host.wait_for(".news", "corrected")
    host.in_dialog("Correct").click()
    host.wait_for("dialog .refusal", "The game has changed since you opened this")
    host.in_dialog("Correct").click()
    host.wait_for("#notice", "The host corrected move 2")
    assert notation(game) == ["add 2", "add 1", "add 3"]


def test_a_move_is_corrected_and_the_later_ones_are_kept(visit, club, store):
    game = store.create("counting", "sums", 1)
    for move in ("add 1", "add 2", "add 2", "add 3"):
        game.play(move)
    host = visit(club.host_link(game="sums", at=2))
    for correction, amounts in (
        ("Replace it", "1123"),
        ("Remove it", "123"),
        ("Insert something before it", "1123"),
    ):
        host.act("Correct this move")
        host.check("Add 1")
        host.page.get_by_label("Correction").select_option(correction)
        host.in_dialog("Correct").click()
        host.wait_until_gone("dialog")
        assert notation(game) == [f"add {amount}" for amount in amounts]


def test_a_correction_that_a_later_move_does_not_fit_is_refused_in_its_dialog(visit, club, store):
    game = store.create("secrets", "toy", seed=1)
    game.play("act end")
    game.play("act wait")
    line = notation(game)
    host = visit(club.host_link(game="toy", at=1))
    host.act("Correct this move")
    host.page.get_by_label("Search: What was really played").fill("peek")
    host.wait_for("dialog [type=radio]:checked")
    host.in_dialog("Correct").click()
    host.wait_for("dialog form > .refusal", "Move 2, “Act wait”, no longer fits")
    assert not re.search(r"seat \d|Rule|event", host.text("dialog form > .refusal"))
    assert notation(game) == line


def test_a_branch_is_renamed_promoted_and_deleted(visit, club, game):
    game.branch("idea", at=1).play("add 3")
    host, bo = visit(club.host_link(game="sums", branch="idea")), visit(club.seat_links(game)[1])
    bo.wait_for_ply(3)
    host.page.wait_for_url("**branch=%7E*")
    link = host.page.url
    host.act("Rename this branch")
    host.page.keyboard.type("better\n")
    host.wait_for("h1", "sums:better")
    visit(link).wait_for("h1", "sums:better")
    host.act("Make this the main line")
    host.wait_for("dialog", "The game loses moves 2 to 3. The first: Bo, “Add 2”.")
    game.play("add 1")
    host.button("Make it main").click()
    host.wait_for("dialog .refusal", "The main line has changed")
    host.wait_for("dialog", "The game loses moves 2 to 4.")
    host.button("Make it main").click()
    bo.wait_for(".news", "The host swapped this line with another. Moves 2 to 4 were replaced")
    bo.wait_for_ply(2)
    assert notation(game) == ["add 1", "add 3"]
    host.wait_for(".tree a[aria-current]", "main")
    assert "Delete this branch" not in host.actions()
    host.page.get_by_role("link", name="better").click()
    host.wait_for("h1", "sums:better")
    host.act("Delete this branch")
    host.in_dialog("Delete").click()
    host.wait_for(".tree", "abandoned on main")
    assert [branch.name for branch in game.branches()] == ["main"]


def test_a_seat_is_told_of_a_branch_on_which_it_is_to_move(visit, club, game):
    bo = visit(club.seat_links(finish(game))[1])
    bo.wait_for(".turn h2", "Ann wins")
    game.branch("again", at=1)
    bo.wait_for(".news", "It is your move on the branch again")
    bo.page.locator(".news a").click()
    bo.wait_for(".turn h2", "Your move, Bo")


def test_two_lines_are_compared_on_the_chart_in_the_tree_and_side_by_side(visit, club, game):
    other = game.branch("idea", at=2)
    for move in ("add 1", "add 3", "add 1", "add 3"):
        other.play(move)
    tab = visit(club.watch_link(game=finish(game).name))
    tab.button("Compare with idea").click()
    assert tab.texts(".tree .result") == ["Ann wins, 7 – 5", "Bo wins, 3 – 8"]
    tab.wait_for(".chart .compared")
    boxes = "lines => lines.map(line => line.getBBox()).map(box => [box.width, box.height])"
    (width, height), _ = tab.page.locator(".series path").evaluate_all(boxes)
    _, (other_width, other_height) = tab.page.locator(".compared path").evaluate_all(boxes)
    assert other_width / width == pytest.approx(4 / 5, abs=0.01)  # moves 2 to 6, and 0 to 5
    assert other_height / height == pytest.approx(6 / 7, abs=0.01)  # from 2 to 8, and 0 to 7
    expect(tab.button("Side by side")).to_be_in_viewport()
    tab.button("Side by side").click()
    assert tab.texts("dialog table:first-of-type td") == ["Ann wins", "Bo wins", "7", "3", "5", "8"]
    assert tab.texts("dialog table:last-of-type tbody th") == ["3", "4", "5", "6"]


def test_a_hint_is_the_hosts_until_the_game_is_over_and_selects_its_move(visit, club, game):
    game.play("add 1")  # Ann has 4, and wins with 3 more
    ann = visit(club.seat_links(game)[0])
    assert not {"Hint", "Analysis"} & set(ann.actions())
    host = visit(club.host_link(game="sums", **{"as": 0}))
    host.act("Hint")
    host.page.locator("dialog .choice").first.click()
    assert host.selected() == "add 3"


def test_an_analysis_is_rejoined_and_its_better_line_is_played_out_on_a_branch(visit, club, game):
    ann, waiting = visit(club.seat_links(finish(game))[0]), []
    ann.page.route("**/analysis*", lambda route: waiting.append(route))
    for _ in range(2):
        ann.press("Escape")
        ann.act("Analysis")
        ann.wait_for("dialog", "Thinking")
    (request,) = waiting
    request.continue_()
    ann.wait_for("dialog .advice")
    ply, played, better, _ = ann.texts("dialog tbody tr:first-child > *")
    assert (played[1:], better) == (f"Add {ply}", "Add 3Play it out")
    ann.in_dialog(ply).click()
    ann.wait_for_ply(int(ply) - 1)
    ann.act("Analysis")
    ann.in_dialog("Play it out").first.click()
    ann.wait_for("h1", f"sums:better-{ply}")
    assert ann.texts(".moves .label")[int(ply) :] == ["Add 3"]
    assert ann.text(".turn h2").startswith("Your move")


def test_a_player_finishes_a_what_if_alone_and_renames_and_deletes_it(visit, club, store, game):
    links = club.seat_links(finish(game))
    bo = visit(links[1] + "&at=2")
    bo.act("Branch from here")
    bo.press("Enter")
    bo.button("Play as Ann").click()
    side = store.game("sums", "from-2")
    bo.play(side, first_move(side.position, "add 1"))
    bo.press("u")
    bo.wait_for_ply(2)
    assert "Delete this branch" not in visit(links[0] + "&branch=from-2").actions()
    bo.act("Bots on this branch")
    for name in ("Ann", "Bo"):
        bo.page.get_by_label(f"Who plays for {name}").select_option("random")
    bo.button("Save").click()
    bo.wait_for(".turn h2", "wins")
    assert club.as_host("GET", "games/sums/table")["bots"] == [None, None]
    bo.act("Rename this branch")
    bo.page.keyboard.type("mine\n")
    bo.wait_for("h1", "sums:mine")
    bo.act("Delete this branch")
    bo.in_dialog("Delete").click()
    bo.wait_for(".tree", "abandoned on main")
    assert [branch.name for branch in game.branches()] == ["main"]
