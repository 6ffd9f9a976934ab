from random import Random

import pytest

import ludolog
from ludolog import bots
from tests.bots.puzzles import Haggle
from tests.toys import Secrets

BOTS = {"random": bots.random, "greedy": bots.greedy, "search": bots.Search(iterations=12)}
SETUPS = [("rune", 2), ("rune", 4), ("tikal", 2), ("arnak", 2), (Haggle(), 3), (Secrets(), 2)]


def after(moves, rules, players, seed=1):
    position, random = ludolog.start(rules, players, seed=seed), Random(seed)
    for _ in range(moves):
        seat = position.to_act[0]
        position = position.play(random.choice(position.legal_moves(seat)), seat)
    return position


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("rules", "players"), SETUPS)
def test_same_view_and_seed_give_the_same_move_whatever_the_secrets(bot, rules, players):
    for moves in 1, 7:
        position = after(moves, rules, players)
        seat = position.to_act[0]
        twins = [position.resample(seat, seed) for seed in (1, 2)]
        assert all(twin.view(seat) == position.view(seat) for twin in twins)
        if rules != "tikal":  # whose only secret is the future
            assert any(twin.state != position.state for twin in twins)
        chosen = {bots.choose(BOTS[bot], each, seat, seed=5) for each in [position, *twins]}
        assert len(chosen) == 1


def dealt_rune(*cards):
    position = ludolog.start("rune", 2, dealer="manual")
    for card in cards:
        position = position.play(f"deal {card}")
    return position


def test_a_bot_that_peeks_learns_nothing_of_a_hand_dealt_differently():
    seen = []

    def cheat(position, seat, random):
        seen.append((position.state, position.play(position.legal_moves()[0]).play("draw").state))
        return position.legal_moves()[0]

    one, other = dealt_rune(2, 3, 4, 5, 6, 7), dealt_rune(2, 3, 4, 11, 12, 13)
    for position in one, other:
        bots.choose(cheat, position, seed=3)
    assert one.state != other.state
    assert seen[0] == seen[1]


def test_a_bot_seeded_like_the_game_does_not_see_the_next_card():
    def next_card(position):
        return position.play(position.legal_moves()[0]).play("draw").state.hands[0]

    foreseen = []

    def seer(position, seat, random):
        foreseen.append(next_card(position))
        return position.legal_moves()[0]

    right = 0
    for seed in range(60):
        position = ludolog.start("rune", 2, seed=seed)
        bots.choose(seer, position, seed=seed)
        right += foreseen[-1] == next_card(position)
    assert right < 15  # one of 13 unseen cards: about 5 by luck


def test_one_seed_does_not_repeat_one_choice_all_game():
    position, verbs = ludolog.start(Secrets(), seed=1), set()
    while not position.is_over:
        move = bots.choose("random", position, seed=1)
        verbs.add(str(move))
        position = position.play(move)
    assert {"act wait", "act peek", "act end", "act draw"} <= verbs
