"""The page speaks the players' language, and a click means what they would mean."""

import pytest

from ludolog.rules import Labels, Teams
from tests.page.tab import expect, first_move, labels, play_until, spots
from tests.playing import play_on
from tests.toys import Counting


def awaited_tab(visit, club, game):
    tab = visit(club.seat_links(game)[game.position.to_act[0]])
    tab.wait_for_controls()
    return tab


def test_a_move_under_the_pointer_shows_its_cost_and_no_notation(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    move = first_move(game.position, "dig")
    tab = awaited_tab(visit, club, game)
    tab.page.mouse.move(*tab.point_on(spots(game.position, move)[-1]))
    offered = game.seat(game.position.to_act[0]).status(labels=True).moves
    assert tab.text("#chosen") == next(one.label for one in offered if one.text == str(move))
    assert "boot" in tab.text("#chosen")
    assert str(move) not in tab.text(".turn")


def test_players_who_gave_no_names_have_badges_that_differ(visit, club, store):
    game = store.create("tikal", "jungle", ["Player 1", "Player 2", "éva"], seed=2)
    assert awaited_tab(visit, club, game).texts(".scores li .badge") == ["1", "2", "É"]


def test_confirm_comes_back_into_sight_when_a_move_is_picked_on_the_table(visit, club, store):
    game = play_on(store.create("rune", "duel", 2, seed=5), 1)
    tab = awaited_tab(visit, club, game)
    tab.page.set_viewport_size({"width": 960, "height": 520})
    tab.page.locator(".chart").scroll_into_view_if_needed()
    expect(tab.page.locator("#confirm")).not_to_be_in_viewport()
    tab.choose(game.position, first_move(game.position, "draw"))
    expect(tab.page.locator("#confirm")).to_be_in_viewport(ratio=0.9)


class Risky(Counting, Labels):
    name = "risky"

    def label(self, view, seat, move, names):
        return f"Take {move.amount}." + " Warning: that is a lot." * (move.amount == 3)


def test_a_warning_stands_out_before_a_move_and_is_dropped_after_it(visit, club, store):
    game = store.create(Risky(), "sums", 1)
    tab = awaited_tab(visit, club, game)
    tab.choice("add 3").click()
    assert tab.text("#chosen .refusal") == "Warning: that is a lot."
    tab.confirm()
    tab.wait_for_ply(1)
    assert tab.texts(".played") == ["Take 3."]


def test_a_seat_reads_all_that_the_others_did_since_its_last_turn(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    for move in ("act wait", "act end", "act draw", "act peek", "act end"):
        game.play(move)
    tab = awaited_tab(visit, club, game)
    assert tab.text(".recent h2") == "Since your last turn"
    assert tab.texts(".recent p:not(.hint)") == [
        "BBo",
        "Act draw",
        "2 pieces dealt face down",
        "Act peek",
        "Act end",
    ]


def test_solo_arnak_ends_with_a_score_sheet_and_its_rival_is_on_the_chart(visit, club, store):
    game = play_on(store.create("arnak", "alone", ["Ann"], seed=1))
    own, rival = game.spectator().status(labels=True).score_sheet
    tab = visit(club.seat_links(game)[0])
    tab.wait_for(".turn .sheet")
    assert rival.total > own.total  # random moves lose
    assert tab.text(".turn h2") == f"{rival.name} wins"
    totals = [str(game.position.scores[0]), str(rival.total)]
    assert tab.texts(".sheet tbody tr:last-child td") == tab.texts(".score") == totals
    assert len(tab.texts(".sheet tbody th")) == len(own.points) + 1
    assert tab.texts(".series text") == ["A", rival.name[0]]
    assert tab.texts(".moves .label")[-1] == labels(game, 0)[-1]


class Pairs(Counting, Teams):
    """Over after one move each. Partners share the sum of their totals."""

    name = "pairs"
    player_counts = (4,)

    def sides(self, players, options):
        return (0, 2), (1, 3)

    def awaited(self, state):
        return () if all(state.totals) else (state.turn,)

    def scores(self, state):
        return (sum(state.totals[::2]), sum(state.totals[1::2])) * 2


@pytest.mark.parametrize(("last", "result"), [(2, "A draw"), (1, "Ann and Cy win")])
def test_teams_are_labelled_and_level_teams_draw(visit, club, store, last, result):
    game = store.create(Pairs(), "four", ["Ann", "Bo", "Cy", "Di"])
    for amount in (2, 2, 2, last):
        game.play(f"add {amount}")
    tab = visit(club.watch_link(game="four"))
    tab.wait_for_ply(4)
    assert tab.text(".turn h2") == result
    assert tab.texts(".players small") == [f"with {name}" for name in ("Cy", "Di", "Ann", "Bo")]


def test_when_arnak_offers_a_discard_a_click_on_a_card_does_not_play_it(visit, club, store):
    def playable_card_at_an_offer_to_discard(position):
        texts = [str(move) for move in position.legal_moves()]
        plays = [text.removeprefix("play ") for text in texts if text.startswith("play ")]
        is_offer = "accept" in texts and "discard a card" in position.view().question.text
        return is_offer and plays and plays[-1]

    game = store.create("arnak", "island", 4, seed=2)
    card = play_until(game, playable_card_at_an_offer_to_discard)
    tab = awaited_tab(visit, club, game)
    assert "discard a card" in tab.text(".question")
    tab.page.mouse.move(*tab.point_on(f"hand-{card}"))
    offered = game.seat(game.position.to_act[0]).status(labels=True).moves
    assert tab.text("#chosen") == next(one.label for one in offered if one.text == "accept")


@pytest.mark.parametrize("rules", ["tikal", "rune"])
def test_r_turns_a_piece_in_the_place_that_was_clicked(visit, club, store, rules):
    game = store.create(rules, "table", 2, seed=5)
    position = game.position
    alike = {}
    for move in position.legal_moves():
        alike.setdefault((getattr(move, "card", None), move.at), []).append(move)
    turns = max(alike.values(), key=len)
    tab = awaited_tab(visit, club, game)
    tab.click_spot(spots(position, turns[0])[-2 if rules == "tikal" else -1])
    if rules == "rune":
        tab.click_spot(spots(position, turns[0])[0])
    seen = []
    for _ in range(len(turns) + 1):
        seen.append(tab.selected())
        tab.press("r")
    assert len(turns) > 1
    assert seen == [str(move) for move in [*turns, turns[0]]]


def test_tikals_end_of_turn_stays_in_sight_whatever_is_clicked(visit, club, store):
    game = store.create("tikal", "jungle", 2, seed=2)
    play_until(
        game,
        lambda position: (
            position.ply > 40
            and len(position.legal_moves()) > 12
            and "end" in map(str, position.legal_moves())
        ),
    )
    tab = awaited_tab(visit, club, game)
    tab.page.get_by_role("button", name="List all").click()
    expect(tab.choice("end")).to_be_in_viewport(ratio=1)
    tab.click_spot(spots(game.position, first_move(game.position, "move"))[0])
    expect(tab.choice("end")).to_be_in_viewport(ratio=1)
    tab.choice("end").click()
    assert (tab.selected(), tab.outlined("picked")) == ("end", set())
