from random import Random

import pytest

import ludolog
from ludolog import BadOptions, NotFound, bots
from ludolog.workers import open_executor
from tests.bots.puzzles import Haggle, Maze
from tests.toys import Counting, Secrets


@pytest.fixture
def played():
    """Stores a game with these moves."""
    with ludolog.open(":memory:") as store:

        def play(rules, moves, **arguments):
            game = store.create(rules, **arguments)
            for move in moves:
                game.play(move)
            return game

        yield play


def at_random(game, moves):
    random = Random(1)
    while not (position := game.position).is_over and position.ply < moves:
        seat = position.to_act[0]
        game.play(random.choice(position.legal_moves(seat)), seat)
    return game


def summary(decisions):
    return [(one.ply, one.seat, one.played, one.best, one.points_lost) for one in decisions]


def test_each_decision_loses_what_the_best_would_have_gained(played):
    bait = ((9, 0), 1, {"miss": (9, 2), "punish": (9, 14)})
    game = played(Maze(((0, 0), 0, {"bait": bait, "safe": (6, 0)})), ["go bait", "go miss"])
    decisions = bots.analyse(game)
    assert summary(decisions) == [
        (1, 0, ["go bait"], ["go safe"], 6 - -5),
        (2, 1, ["go miss"], ["go punish"], 5 - -7),
    ]
    assert [one.event for one in decisions] == [event.id for event in game.events()]


#: One turn of two moves. The sacrifice looks worst until the second.
TURN = (
    (0, 0),
    0,
    {
        "grab": ((5, 0), 0, {"rest": (5, 0)}),
        "sacrifice": ((0, 4), 0, {"strike": (16, 4), "rest": (1, 4)}),
    },
)


@pytest.mark.parametrize(
    ("moves", "lost"), [("sacrifice strike", 0), ("sacrifice rest", 15), ("grab rest", 7)]
)
def test_a_turn_of_several_moves_is_one_decision(played, moves, lost):
    moves = [f"go {way}" for way in moves.split()]
    assert summary(bots.analyse(played(Maze(TURN), moves))) == [
        (1, 0, moves, ["go sacrifice", "go strike"], lost)
    ]


def test_a_turn_that_is_under_way_is_not_blamed_for_what_is_still_to_come(played):
    (decision,) = bots.analyse(played(Maze(TURN), ["go sacrifice"]))
    assert (decision.best, decision.points_lost) == (["go sacrifice"], 0)


@pytest.mark.parametrize("luck", ["a", "d"])
def test_a_gamble_is_judged_by_its_odds_and_not_by_how_it_fell(played, luck):
    gamble = ((0,), "luck", {"a": (0,), "b": (0,), "c": (0,), "d": (8,)})
    maze = Maze(((0,), 0, {"gamble": gamble, "safe": (7,)}))
    game = played(maze, ["go gamble", f"deal {luck}"], players=1, dealer="manual")
    (decision,) = bots.analyse(game)
    assert decision.best == ["go safe"]
    assert decision.points_lost == pytest.approx(7 - 2, abs=2)


def test_a_draw_divides_a_turn_and_a_forced_move_is_no_decision(played):
    after_draw = ((0, 0), 0, {"low": ((1, 0), 1, {"only": (1, 0)}), "high": (4, 0)})
    maze = Maze(((0, 0), 0, {"draw": ((0, 0), "luck", {"a": after_draw}), "stop": (2, 0)}))
    assert summary(bots.analyse(played(maze, ["go draw", "go low", "go only"]))) == [
        (1, 0, ["go draw"], ["go draw"], 0),
        (2, 0, ["go low"], ["go high"], 3),
    ]


def test_a_decision_is_judged_the_same_whatever_the_rival_held_and_whatever_came_next(played):
    def judged(*rivals_cards):
        deals = [f"deal {card}" for card in (2, 3, 4, *rivals_cards)]
        game = played("rune", deals, dealer="manual")
        game.play(game.position.legal_moves()[0])
        game.play("draw")
        return bots.analyse(at_random(game, 6), stop=1, iterations=60)

    (decision,) = judged(5, 6, 7)
    assert decision.points_lost > 0
    assert judged(11, 12, 13) == [decision]


@pytest.mark.parametrize(
    ("rules", "players"), [("rune", 4), ("tikal", 3), ("arnak", 1), (Haggle(), 3), (Secrets(), 2)]
)
def test_the_better_moves_can_be_played_in_place_of_those_made(played, rules, players):
    game = at_random(played(rules, [], players=players, seed=2), 16)
    decisions = bots.analyse(game, iterations=10)
    moves = [event for event in game.events() if event.seat != "dealer"]
    assert any(one.points_lost for one in decisions)
    for one in decisions:
        made = moves[one.ply - 1 :][: len(one.played)]
        assert [(e.seat, e.text) for e in made] == [(one.seat, text) for text in one.played]
        assert (one.best == one.played) == (one.points_lost == 0)
        position = game.at(one.ply - 1)
        for move in one.best:
            position = position.play(move, one.seat)


def test_a_part_of_a_game_is_judged_as_in_the_whole_and_on_any_workers(played):
    game, reports = at_random(played("rune", [], seed=3), 10), []
    whole = bots.analyse(game, iterations=10, progress=lambda *report: reports.append(report))
    assert [(one.ply, one.seat) for one in whole] == [(1, 0), (3, 1), (5, 0), (7, 1), (9, 0)]
    assert reports == [(done, 5) for done in range(6)]
    assert bots.analyse(game, iterations=10, seat=1) == whole[1::2]
    assert bots.analyse(game, iterations=10, start=2, stop=7) == whole[1:4]
    with open_executor(2) as executor:
        assert bots.analyse(game, iterations=10, executor=executor) == whole


def test_a_game_without_end_is_judged_in_bounded_work(played):
    game = at_random(played(Counting(), []), 4)
    assert len(bots.analyse(game, iterations=20)) == 4


def test_a_game_with_no_move_has_no_decision(played):
    assert bots.analyse(played("rune", [], dealer="manual")) == []


@pytest.mark.parametrize(
    "bad", [{"seat": 2}, {"iterations": 0}, {"seed": -1}, {"start": -1}, {"stop": "3"}]
)
def test_bad_arguments_are_refused(played, bad):
    with pytest.raises((BadOptions, NotFound), match=f"(?i){next(iter(bad))}"):
        bots.analyse(played("rune", []), **bad)


def test_only_a_game_can_be_analysed():
    with pytest.raises(BadOptions, match="needs a Game"):
        bots.analyse(ludolog.start("rune"))
