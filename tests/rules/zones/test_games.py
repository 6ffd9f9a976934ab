"""Whole games on zones."""

import inspect
from random import Random

import pytest

import ludolog
from examples.haggle import by_hand
from examples.haggle.haggle import Haggle
from ludolog.rules import Played
from ludolog.testing import check_rules
from tests.playing import notation, play_on
from tests.rules.zones.games.court import Court
from tests.rules.zones.games.draft import Draft
from tests.rules.zones.games.lanterns import Lanterns
from tests.rules.zones.games.tricks import Tricks


def after(rules, players, deals, *moves):
    position = ludolog.start(rules(), players, dealer="manual")
    for move in [f"deal {piece}" for piece in deals.split()] + list(moves):
        position = position.play(move, position.to_act[0])
    return position


@pytest.mark.parametrize("rules", [Court, Draft, Lanterns, Tricks])
@pytest.mark.slow
def test_a_game_on_zones_keeps_the_promises_of_a_game(rules):
    check_rules(rules, games=12, seed=1, skip=["hash-seed"])


def test_haggle_is_short_and_has_no_resample():
    lines = [line for line in inspect.getsource(inspect.getmodule(Haggle)).splitlines() if line]
    assert len(lines) <= 65
    assert "resample" not in vars(Haggle)


@pytest.mark.parametrize("seed", range(12))
def test_haggle_on_zones_is_the_same_game_as_by_hand(seed):
    def facts(position):
        rules, state, seats = (
            position.rules,
            position.state,
            () if position.draw else position.to_act,
        )
        events = [Played(seat, move) for seat in seats for move in position.legal_moves(seat)]
        secrets = [(str(one), rules.redact(one.move), rules.reveals(state, one)) for one in events]
        return position.draw, position.to_act, position.scores, position.winners, secrets

    random, options = Random(seed), {"rounds": 2 + seed % 3}
    new, old = (
        ludolog.start(rules, 2 + seed % 2, options=options, dealer="manual")
        for rules in (Haggle(), by_hand.Haggle())
    )
    while not old.is_over:
        seat = random.choice(old.to_act)
        move = str(random.choice(old.legal_moves(seat)))
        new, old = new.play(move, seat), old.play(move, seat)
        assert facts(new) == facts(old)


def test_a_game_stored_with_the_plain_haggle_goes_on_with_the_one_on_zones(tmp_path):
    with ludolog.open(tmp_path / "old.db", rules=[by_hand.Haggle()]) as store:
        play_on(store.create("haggle", "begun", players=3, seed=5), 4)
        whole = play_on(play_on(store.create("haggle", players=3, seed=5), 4))
        expected = notation(whole), whole.position.scores
    with ludolog.open(tmp_path / "old.db", rules=[Haggle()]) as store:
        game = play_on(store.game("begun"))
        assert (notation(game), game.position.scores) == expected


def test_in_court_a_seer_shows_one_seat_a_card_until_it_may_have_been_played():
    peeked = after(Court, 3, "seer veil crown spy", "aim seer 1", "deal duel")
    assert [peeked.view(seat).hand[1] for seat in (0, 2)] == [("veil", "?"), ("?", "?")]
    assert peeked.play("aim duel 0").view(2).discards == ("seer", "duel", "spy")
    assert peeked.play("drop veil").view(0).hand[1] == ("?",)


def test_in_court_both_players_know_both_cards_after_a_swap():
    swapped = after(Court, 3, "swap veil spy crown", "aim swap 1")
    assert swapped.view(0).hand == swapped.view(1).hand == (("veil",), ("crown",), ("?",))
    assert swapped.view(2).hand == (("?",), ("?",), ("spy",))


def test_in_court_the_discards_become_a_second_deck_once():
    piles = set()
    for seed in range(60):
        position, random = after(Court, 4, ""), Random(seed)
        while not position.is_over:
            piles.add(position.draw and position.draw.pile.name)
            position = position.play(random.choice(position.legal_moves()))
    assert piles == {None, "deck", "deck-2"}


def test_in_tricks_a_seat_remembers_what_it_passed_and_who_is_out_of_a_suit():
    deals = " ".join(f"{suit}{rank}" for suit in "CDHS" for rank in range(1, 7))
    passes = [f"pass {suit}{rank}" for suit in "CDHS" for rank in (1, 2)]
    position = after(Tricks, 4, deals, *passes)
    assert position.view(0).hand[1] == ("C1", "C2", "?", "?", "?", "?")
    assert position.view(2).hand[1] == ("?",) * 6
    position = position.play("play C3").play("play C1").play("play H3")
    imagined = [position.resample(3, seed).state.zones["hand", 2] for seed in range(30)]
    assert not any(card.startswith("C") for hand in imagined for card in hand)


def test_in_lanterns_a_seat_learns_its_own_card_only_from_hints():
    position = after(Lanterns, 2, "b1 r2 y3 r1")
    assert (position.view(0).left, position.view(1).left) == ((("?",), ("r2",)), (("b1",), ("?",)))
    assert position.view().left == (("?",), ("?",))
    hinted = position.play("hint 1 r").play("hint 0 b").play("hint 1 2")
    imagined = {hinted.resample(1, seed).state.zones["left", 1] for seed in range(20)}
    assert imagined == {("r2",)}


def test_in_a_draft_a_seat_knows_the_hand_that_it_passed_until_a_card_is_picked_from_it():
    deals = "fig lime pear plum " + "sloe " * 4 + "fig " * 4
    passed = after(Draft, 3, deals, "pick fig", "pick sloe", "pick fig")
    assert passed.view(0).hand == (("fig",) * 3, ("lime", "pear", "plum"), ("?",) * 3)
    picking = passed.play("pick pear", 1)
    assert (picking.view(0).hand[1], picking.view(0).picked[1]) == (("?", "?"), ("?",))
    shown = picking.play("pick fig", 0).play("pick sloe", 2)
    assert shown.view(0).hand[2] == ("lime", "plum")
