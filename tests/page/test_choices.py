"""The moves that the page is offered: which are final, their shortcuts, and the refused clicks."""

import re
from random import Random

import pytest

from ludolog import page
from ludolog.rules import replace
from tests.toys import Counting, Secrets


def reader(game, seat):
    return page.Reader(game, game.seat(seat), reveal=False, is_host=False)


def some_turns(game, moves, every):
    """The awaited seat's reader, at some points of a random game."""
    random = Random(1)
    for ply in range(moves):
        if game.position.is_over:
            return
        if ply % every == 0:
            yield reader(game, game.position.to_act[0])
        game.play(random.choice(game.position.legal_moves()))


@pytest.mark.parametrize(("rules", "every"), [("rune", 1), ("tikal", 7), ("arnak", 3)])
def test_a_choice_that_is_not_final_is_legal_and_can_be_undone(store, rules, every):
    game, random, tried = store.create(rules, players=2, seed=3), Random(2), set()
    for looking in some_turns(game, 150, every):
        offered, ply = page.frame(looking).choices, game.position.ply
        assert {str(move) for move in game.position.legal_moves()} <= {one.text for one in offered}
        for choice in random.sample(offered, min(4, len(offered))):
            for move in choice.moves:
                status = looking.seat.play(move)
            is_still_mine = status.can_undo and status.to_act == (looking.seat.number,)
            assert choice.is_final == (not is_still_mine), choice.text
            tried.add(choice.is_final)
            game.undo(to=ply)
    assert tried == {True, False}


def test_a_walk_costs_what_its_badge_says(store):
    game, longest = store.create("tikal", players=2, seed=3), 0
    for looking in some_turns(game, 120, 9):
        for choice in (one for one in page.frame(looking).choices if one.badge):
            before = after = game.position
            for move in choice.moves:
                after = after.play(move)
            left = 0 if choice.is_final else after.view().action_points
            assert choice.badge == f"{before.view().action_points - left} AP"
            longest = max(longest, len(choice.moves))
    assert longest >= 3


class Minefield(Counting):
    """One amount, which only the host sees, ends the turn. It has no `resample`."""

    name = "minefield"

    def view(self, state, viewer):
        seen = super().view(state, viewer)
        return seen.model_copy(update={"totals": (9, 9)}) if viewer.everything else seen

    def apply(self, state, event):
        after = super().apply(state, event)
        return after if event.move.amount == 2 else replace(after, turn=state.turn)


def test_where_rules_cannot_hide_their_secrets_every_choice_is_final(store):
    offered = page.frame(reader(store.create(Minefield()), 0)).choices
    assert [choice.is_final for choice in offered] == [True, True, True]


def test_a_game_without_the_hook_and_a_seat_out_of_turn_get_plain_reasons(store):
    game = store.create(Secrets(), "toy", seed=1)
    assert page.why_not(reader(game, 0), ["x"]).message == "You cannot use that now."
    assert page.why_not(reader(game, 1), ["x"]).message == "It is not your move."


@pytest.mark.parametrize(("rules", "every"), [("rune", 5), ("tikal", 19), ("arnak", 13)])
def test_every_click_that_picks_nothing_has_a_reason_without_notation(store, rules, every):
    game, reasons = store.create(rules, players=["Ann", "Bo"], seed=3), set()
    for looking in some_turns(game, 100, every):
        frame = page.frame(looking)
        first = next((one.spots[:-1] for one in frame.choices if one.spots), [])
        usable = {spot for choice in frame.choices for spot in choice.spots}
        for spot in {*re.findall(r'data-spot="([^"]+)"', frame.svg), "card-?", "cell_9"} - usable:
            reasons |= {page.why_not(looking, [spot, *picked]).message for picked in ([], first)}
    assert len(reasons) > 8
    assert [reason for reason in reasons if re.search(r"(^| )'|Moves:", reason)] == []
