"""Notes, corrections, branches, comparisons and a bot's advice."""

import pytest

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


@pytest.mark.parametrize(
    ("correction", "line"),
    [
        ("Replace it", ["add 1", "add 1", "add 1", "add 3"]),
        ("Insert something before it", ["add 1", "add 1", "add 2", "add 1", "add 3"]),
        ("Remove it", ["add 1", "add 1", "add 3"]),
    ],
)
def test_a_move_is_corrected_and_the_later_ones_are_kept(visit, club, store, correction, line):
    game = store.create("counting", "sums", 1)
    for move in ("add 1", "add 2", "add 1", "add 3"):
        game.play(move)
    host = visit(club.host_link(game="sums", at=2))
    host.act("Correct this move")
    host.page.get_by_role("radio", name="Add 1").check()
    host.page.get_by_label("Correction").select_option(correction)
    host.in_dialog("Correct").click()
    host.wait_for("#notice", "taken back and replaced")
    assert notation(game) == line


def test_a_correction_that_a_later_move_does_not_fit_is_refused_in_its_dialog(visit, club, store):
    game = store.create("secrets", "toy", seed=1)
    game.play("act end")
    game.play("act wait")
    line = notation(game)
    host = visit(club.host_link(game="toy", at=1))
    host.act("Correct this move")
    host.page.get_by_label("Find a move").last.fill("peek")
    host.wait_for("dialog [type=radio]:checked")
    host.in_dialog("Correct").click()
    host.wait_for("dialog form > .refusal", "act wait")
    assert notation(game) == line


def test_a_branch_is_renamed_promoted_and_deleted(visit, club, game):
    game.branch("idea", at=1).play("add 3")
    host, bo = visit(club.host_link(game="sums", branch="idea")), visit(club.seat_links(game)[1])
    bo.wait_for_ply(3)
    host.act("Rename this branch")
    host.page.keyboard.type("better\n")
    host.wait_for("h1", "sums:better")
    host.act("Make this the main line")
    host.button("Make it main").click()
    bo.wait_for(".news", "Moves 2 to 3 were taken back")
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
    tab = visit(club.link(game=finish(game).name))
    tab.button("Compare with idea").click()
    assert tab.texts(".tree .result") == ["Ann wins, 7 – 5", "Bo wins, 3 – 8"]
    tab.wait_for(".chart .compared")
    boxes = "lines => lines.map(line => line.getBBox()).map(box => [box.width, box.height])"
    (width, height), _ = tab.page.locator(".series path").evaluate_all(boxes)
    _, (other_width, other_height) = tab.page.locator(".compared path").evaluate_all(boxes)
    assert other_width / width == pytest.approx(4 / 5, abs=0.01)  # moves 2 to 6, and 0 to 5
    assert other_height / height == pytest.approx(6 / 7, abs=0.01)  # from 2 to 8, and 0 to 7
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


def test_an_analysis_leads_to_the_table_before_a_costly_move(visit, club, game):
    ann = visit(club.seat_links(finish(game))[0])
    ann.act("Analysis")
    ann.wait_for("dialog .advice")
    ply, played, better, _ = ann.texts("dialog tbody tr:first-child > *")
    assert (ply, played[1:], better) in [("1", "Add 1", "Add 3"), ("2", "Add 2", "Add 3")]
    ann.in_dialog(ply).click()
    ann.wait_for_ply(int(ply) - 1)
