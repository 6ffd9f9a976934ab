"""What the page adds to a drawing, and the scores beside it."""

import pytest

from tests.page.tab import expect, first_move, play_until
from tests.playing import play_on

MARKED = "nodes => nodes.map(node => node.querySelector('title').textContent)"


def marked(tab):
    tab.wait_for("#board .changed")
    return sorted(tab.page.locator("#board .changed").evaluate_all(MARKED))


def test_the_table_marks_what_the_others_did_until_the_viewer_moves(visit, club, store):
    game = store.create("tikal", "jungle", ["Ann", "Bo"], dealer="manual")
    for move in (
        *("deal A1", "lay 2,3 r4", "enter explorer 0,4", "move explorer 0,4 0,3", "end"),
        *("deal A6", "lay 0,2 r3", "enter leader 0,4", "end", "deal A2"),
    ):
        game.play(move)
    tab = visit(club.seat_links(game)[0])
    tab.wait_for("#board .changed")
    assert tab.outlined("changed") == {"hex-0-2", "hex-0-4"}
    game.play(first_move(game.position, "lay"))
    tab.wait_for_ply(game.position.ply)
    assert tab.outlined("changed") == set()


def test_a_card_that_another_player_laid_is_marked(visit, club, store):
    game = store.create("rune", "duel", ["Ann", "Bo"], seed=5)
    for _ in game.position.players:
        game.play(laid := first_move(game.position, "lay"))
        game.play("draw")
    tab = visit(club.seat_links(game)[0])
    assert marked(tab) == [f"Card {laid.card}, laid at row {laid.at[0]}, column {laid.at[1]}"]


def test_the_solo_rivals_turn_is_marked(visit, club, store):
    def rivals_sites(position):
        spaces = (space for site in position.view(0).sites for space in site.spaces)
        return {space.id for space in spaces if space.occupant == "rival"}

    game = store.create("arnak", "alone", 1, seed=5)
    play_until(
        game,
        lambda now: now.ply and rivals_sites(now) > rivals_sites(game.at(now.ply - 1)),
    )
    tab = visit(club.seat_links(game)[0])
    assert any(title.endswith("Rival stands here.") for title in marked(tab))


def test_research_spaces_that_can_be_reached_are_outlined(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    moves = play_until(
        game, lambda now: [one for one in now.legal_moves() if one.kind == "research"]
    )
    tab = visit(club.seat_links(game)[game.position.to_act[0]])
    tab.wait_for("#board .next")
    outlined = {spot for spot in tab.outlined("next") if spot.startswith("track-")}
    assert outlined == {f"track-{move.space}" for move in moves}


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (390, 844)])
def test_four_players_score_sheet_fits(visit, club, store, width, height):
    names = ["Annabel Lee-Whitmore", "Bartholomew", "Cyrus the Great", "Diana"]
    play_on(store.create("arnak", "island", names, seed=5), 4).end(reason="abandoned")
    tab = visit(club.watch_link(game="island"), viewport={"width": width, "height": height})
    sheet = tab.page.locator(".final .scroll")
    expect(sheet.locator("thead th")).to_have_count(5)
    assert sheet.evaluate("node => node.scrollWidth - node.clientWidth") == 0


@pytest.mark.parametrize(
    ("rules", "headings"),
    [("arnak", ["Annabel", "Bo", "Cyrus", "Diana"]), ("rune", ["AnnabelCyrus", "BoDiana"])],
)
def test_a_score_sheet_has_a_column_a_side_and_whole_names(visit, club, store, rules, headings):
    game = store.create(rules, "table", ["Annabel", "Bo", "Cyrus", "Diana"], seed=5)
    play_on(game, 2).end(reason="abandoned")
    tab = visit(club.host_link(game="table"), viewport={"width": 1280, "height": 800})
    tab.wait_for(".final .sheet")
    assert tab.texts(".sheet .heading") == headings
    is_whole = "nodes => nodes.every(node => node.scrollWidth <= node.clientWidth)"
    assert tab.page.locator(".sheet .name").evaluate_all(is_whole)
