import pytest

import ludolog
from ludolog import BadOptions, IllegalMove, bots
from tests.bots.puzzles import Maze, Noughts
from tests.bots.test_fairness import SETUPS, after, dealt_rune


def ranked(tree, players=2, **arguments):
    position = ludolog.start(Maze(tree), players, seed=1)
    return {move.way: points for move, points in bots.rank(position, 0, **arguments)}


def test_points_are_the_lead_after_the_rivals_best_reply():
    bait = ((9, 0), 1, {"miss": (9, 0), "punish": (9, 14)})
    points = ranked(((0, 0), 0, {"bait": bait, "small": (2, 0), "large": (6, 0)}))
    assert list(points) == ["large", "small", "bait"]
    assert points == pytest.approx({"large": 6, "small": 2, "bait": -5}, abs=0.5)


def test_a_gamble_is_worth_its_mean():
    gamble = ((0,), "luck", {"a": (0,), "b": (0,), "c": (0,), "d": (20,)})
    points = ranked(((0,), 0, {"gamble": gamble, "safe": (8,)}), 1, iterations=2000)
    assert points == pytest.approx({"safe": 8, "gamble": 5}, abs=0.7)


def test_a_win_on_a_tie_break_ranks_above_a_loss_on_one():
    class ByName(Maze):
        def winners(self, state):
            return (0,) if state.steps == ("win",) else (1,)

    position = ludolog.start(ByName(((0, 0), 0, {"lose": (3, 3), "win": (3, 3)})))
    (first, ahead), (_, behind) = bots.rank(position)
    assert first.way == "win"
    assert ahead > 0 > behind


def test_the_only_move_that_does_not_lose_comes_first():
    position = ludolog.start(Noughts())
    for cell in 0, 4, 1:
        position = position.play(f"hint {cell}")
    assert bots.rank(position)[0][0].cell == 2


@pytest.mark.parametrize("iterations", [1, 30])
@pytest.mark.parametrize(("rules", "players"), SETUPS)
def test_every_move_is_ranked_the_same_whatever_the_secrets(rules, players, iterations):
    for moves in 1, 7:
        position = after(moves, rules, players)
        seat = position.to_act[0]
        ranking = bots.rank(position, seat, seed=5, iterations=iterations)
        assert sorted(str(m) for m, _ in ranking) == sorted(map(str, position.legal_moves(seat)))
        assert [p for _, p in ranking] == sorted((p for _, p in ranking), reverse=True)
        twin = position.resample(seat, 1)
        assert bots.rank(twin, seat, seed=5, iterations=iterations) == ranking


def test_a_ranking_follows_the_seats_own_hand_and_not_the_rivals():
    hands = (2, 3, 4, 5, 6, 7), (2, 3, 4, 11, 12, 13), (2, 3, 9, 5, 6, 7)
    one, same_hand, other_hand = (bots.rank(dealt_rune(*h), iterations=20) for h in hands)
    assert one == same_hand != other_hand


def test_a_forced_move_has_points_too():
    assert ranked(((0, 0), 0, {"only": (4, 1)})) == {"only": 3}


def test_a_ranking_needs_an_awaited_seat_and_a_budget():
    position = ludolog.start("rune", seed=1)
    with pytest.raises(IllegalMove, match="not seat 1's turn"):
        bots.rank(position, 1)
    with pytest.raises(IllegalMove, match="dealer"):
        bots.rank(ludolog.start("rune", dealer="manual"))
    with pytest.raises(IllegalMove, match="is over"):
        bots.rank(ludolog.start(Maze((1, 0))), 0)
    with pytest.raises(BadOptions, match="Iterations"):
        bots.rank(position, iterations=0)


def test_a_game_in_place_of_its_position_is_refused_by_name(store):
    with pytest.raises(BadOptions, match=r"game\.position"):
        bots.rank(store.create("rune"), 0)
