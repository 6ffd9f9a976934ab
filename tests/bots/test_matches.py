import pytest
from pydantic import computed_field

from ludolog import BadOptions, bots
from tests.cli.terminal import data
from tests.toys import Counting


def first(position, seat, random):
    return position.legal_moves(seat)[0]


def race(entrants, **arguments):
    return bots.simulate(Counting, entrants, options={"goal": 9}, **arguments)


def test_simulate_gives_what_the_command_prints():
    played = bots.simulate("rune", ["greedy", "random"], games=4, seed=1)
    printed = data("simulate rune --bots greedy,random --games 4 --seed 1")
    assert list(played.model_dump(mode="json").items()) == list(printed.items())


def test_each_bot_gets_the_winning_seat_in_turn_and_the_games_are_kept(store):
    # Both always add 3, so seat 0 wins 9-6.
    reports = []
    entrants = ["greedy", ("twin", bots.greedy)]
    played = race(entrants, games=4, store=store, progress=lambda *report: reports.append(report))
    assert [(one.name, one.wins) for one in played.by_bot] == [("greedy", 2), ("twin", 2)]
    assert [one.wins for one in played.by_seat] == [4, 0]
    assert [store.game(name).players[0] for name in played.stored] == ["greedy", "twin"] * 2
    assert reports == [(done, 4) for done in range(5)]


def test_the_seed_that_was_picked_gives_the_same_games_again():
    played = race(["random"], games=20)
    assert race(["random"], games=20, seed=played.seed) == played


@pytest.mark.parametrize(
    ("entrants", "names"),
    [
        ([bots.greedy, "Greedy", first], {"greedy", "first"}),
        ([bots.Search(iterations=1), bots.Search(iterations=2)], {"Search", "Search 2"}),
        ([first, first], {"first"}),
    ],
)
def test_different_bots_are_never_added_up_under_one_name(entrants, names):
    assert {one.name for one in race(entrants, games=1).by_bot} == names


@pytest.mark.parametrize(
    ("entrants", "games", "cause"),
    [
        ("greedy", 1, "Bots are a list"),
        ([], 1, "Bots are a list"),
        ([bots.Search], 1, "is not a bot"),
        ([("a\nb", first)], 1, "control character"),
        (["random"], 2.5, "number of games"),
    ],
)
def test_a_bad_simulation_is_refused(entrants, games, cause):
    with pytest.raises(BadOptions, match=cause):
        race(entrants, games=games)


@pytest.mark.parametrize(
    ("arguments", "cause"), [({"store": "club.db"}, "a Store"), ({"executor": 2}, "An executor is")]
)
def test_a_path_is_no_store_and_a_number_no_executor(arguments, cause):
    with pytest.raises(BadOptions, match=cause):
        race(["random"], games=1, **arguments)


def test_a_simulations_options_can_be_passed_again():
    class WithHalfway(Counting.options_type):
        @computed_field
        def halfway(self) -> int:
            return self.goal // 2

    class Halved(Counting):
        options_type = WithHalfway

    played = bots.simulate(Halved, ["random"], games=1, seed=1, options={"goal": 9})
    assert played.options == {"goal": 9}
