"""Set-up, the order of play, dead ends and secrets."""

import pytest

import ludolog
from ludolog.rules import Pile, replace
from tests.games.rune.tables import RUNE, after, code, dealt, moves, playout, refusal, seen, table

ALL_BLUE_ON_RED = ("RRR/RRR", *["BBB/BBB"] * 16)


def take_turn(position, follow):
    """Lay the first card that fits, and then `draw` or put a `master`."""
    position = position.play(position.legal_moves()[0])
    if follow:
        position = position.play(next(m for m in position.legal_moves() if m.kind == follow))
    return position


def take_turns(position, *turns):
    for seat, follow in turns:
        assert position.to_act == (seat,)
        position = take_turn(position, follow)
    return position


@pytest.mark.parametrize(
    ("players", "mode", "deck", "removed", "masters"),
    [(1, "solo", 5, 8, 3), (2, "duel", 10, 0, 3), (4, "teams", 12, 8, 2)],
)
def test_each_mode_sets_up(players, mode, deck, removed, masters):
    position = ludolog.start("rune", players, options={"grand_master": True})
    view = position.view()
    assert (view.mode, view.deck, view.removed, position.to_act) == (mode, deck, removed, (0,))
    holdings = [(each.hand_size, each.masters_left, each.holds_token) for each in view.players]
    assert holdings == [(3, masters, True)] * players


def test_three_cannot_play():
    with pytest.raises(ludolog.BadOptions, match="1, 2 or 4"):
        ludolog.start("rune", 3)


def test_opening_hands_are_dealt_a_seat_at_a_time():
    view = dealt(9, 2, 16, 4, 5, 1).view(reveal=True)
    assert [player.hand for player in view.players] == [(2, 9, 16), (1, 4, 5)]


def test_any_card_not_yet_dealt_may_come_next_in_solo():
    position = take_turn(dealt(1, 2, 3, players=1), "draw")
    assert set(map(str, position.legal_moves())) == {f"deal {card}" for card in range(4, 17)}


def test_teams_have_each_card_twice():
    assert "deal 7" in map(str, dealt(7, players=4).legal_moves())
    assert "deal 7" not in map(str, dealt(7, 7, players=4).legal_moves())


def test_rival_plays_out_alone_after_a_third_master():
    position = take_turns(
        ludolog.start("rune", 2, seed=1), *[(0, "master"), (1, "draw")] * 2, (0, "master")
    )
    with pytest.raises(ludolog.IllegalMove, match="put all its Masters") as refused:
        take_turn(position, None).play("draw")
    assert refused.value.code == "drawing-closed"
    position = take_turns(position, *[(1, "master")] * 3)
    assert (position.is_over, position.view().deck) == (True, 8)


def test_each_of_four_lays_a_last_card_after_the_masters():
    position = take_turns(
        ludolog.start("rune", 4, seed=1),
        *[(seat, "master") for seat in range(4)] * 2,
        *[(seat, None) for seat in range(4)],
    )
    view = position.view()
    assert (position.is_over, len(view.laid) - 1, view.deck) == (True, 12, 12)


def test_partner_out_of_masters_draws_without_a_move():
    one_round = [(0, "master"), (1, "draw"), (2, "draw"), (3, "draw")]
    before = take_turns(ludolog.start("rune", 4, seed=1), *one_round * 2)
    position = take_turn(before, None)
    view = position.view()
    assert (position.ply - before.ply, position.to_act) == (1, (1,))
    assert (view.deck, view.players[0].hand_size) == (before.view().deck - 1, 1)


def test_drawing_closes_for_all_when_one_team_has_no_master():
    first = [(0, "master"), (1, "draw"), (2, "master"), (3, "draw")]
    position = take_turns(ludolog.start("rune", 4, seed=1), *first, *first[:2])
    assert position.view().drawing_open
    position = take_turns(position, (2, "master"))
    assert not position.view().drawing_open
    position = take_turns(position, (3, "master"), (0, None), (1, "master"), (2, None))
    position = take_turns(position, (3, "master"), (1, "master"), (3, None), (1, None))
    assert position.is_over


@pytest.mark.parametrize(("players", "fewest", "most"), [(1, 3, 8), (2, 6, 16), (4, 12, 24)])
def test_never_drawing_and_always_drawing_bound_a_games_length(players, fewest, most):
    ends = [list(playout(5, players, draws=draws))[-1] for draws in (0, 1)]
    assert [len(end.view().laid) - 1 for end in ends] == [fewest, most]


def test_empty_deck_leaves_only_masters():
    state = table(step="follow", undealt=Pile.of("deck", []))
    assert "the deck is empty" in refusal(state, "draw").message
    assert len(moves(state)) == 6


@pytest.mark.parametrize(
    ("step", "move"),
    [("lay", "draw"), ("lay", "master 0,0"), ("follow", "lay 1 r0 -1,1"), ("follow", "decline")],
)
def test_moves_belong_to_their_step(step, move):
    assert code(table(step=step), move) == "wrong-step"


def test_discarding_is_refused_while_a_card_fits():
    assert code(table(), "discard 1") == "must-lay"


def test_hand_that_fits_nowhere_discards_and_goes_on():
    state = table(faces=ALL_BLUE_ON_RED, hand=[3, 3, 8], players=4)
    assert moves(state) == ["discard 3", "discard 8"]
    state = after(state, "discard 3")
    assert (seen(state).discarded, state.hands[0], moves(state)[0]) == ((3,), (3, 8), "draw")


def test_drawing_is_the_only_move_when_no_rune_is_free():
    state = table(None, [[], [(0, 0)]], faces=ALL_BLUE_ON_RED)
    assert moves(after(state, "discard 1")) == ["draw"]


def test_master_is_lost_when_no_rune_is_free_and_drawing_is_closed():
    state = table(None, [[], [(0, 0)]], faces=ALL_BLUE_ON_RED, grand_master=True)
    view = seen(after(replace(state, undealt=Pile.of("deck", [])), "discard 1"))
    player = view.players[0]
    assert (player.masters_left, player.masters_lost, player.masters) == (2, 1, ())
    assert (view.turn, view.step, player.score, player.holds_token) == (1, "lay", 0, True)


def test_hand_is_hidden_even_from_the_partner():
    position = ludolog.start("rune", 4, seed=3)
    for seat in (None, 0, 1, 2, 3):
        shown = [player.hand is not None for player in position.view(seat).players]
        assert shown == [holder == seat for holder in range(4)]


def test_only_its_holder_sees_a_dealt_card():
    assert RUNE.awaited(dealt(1, 2, 3).state).seen_by == (1,)


def test_resampling_keeps_what_a_seat_knows_and_forgets_the_rest():
    one, other = dealt(1, 2, 3, 4, 5, 6), dealt(1, 2, 3, 14, 15, 16)
    assert one.resample(0, 9).state == other.resample(0, 9).state
    assert one.resample(0, 9).view(0) == one.view(0)
    guessed = {card for seed in range(40) for card in one.resample(0, seed).view(1).players[1].hand}
    assert guessed == set(range(4, 17))
