import time

import pytest

import ludolog
from ludolog import BadOptions, IllegalMove, bots
from tests.bots.puzzles import Haggle, Maze, Noughts
from tests.toys import Add, Counting

EVEN = (0, 0)


def choices(bot, position, seeds=5):
    return {str(bots.choose(bot, position, position.to_act[0], seed=s)) for s in range(seeds)}


def maze(tree, **table):
    return ludolog.start(Maze(tree), len(tree[0]), **table)


def noughts(*cells):
    position = ludolog.start(Noughts())
    for cell in cells:
        position = position.play(f"hint {cell}")
    return position


def test_random_tries_every_move_and_greedy_takes_the_most_points():
    position = ludolog.start(Counting())
    assert choices("random", position, 20) == {"add 1", "add 2", "add 3"}
    assert choices("greedy", position) == {"add 3"}


@pytest.mark.parametrize("seats", [1, 2])
def test_search_gives_up_points_for_more_later_in_its_turn(seats):
    def at(points):
        return (points, 0)[:seats]

    invest = (at(-1), 0, {"on": (at(-2), 0, {"cash": at(9), "waste": at(0)})})
    position = maze((at(0), 0, {"grab": (at(3), 0, {"end": at(3)}), "invest": invest}))
    assert choices("greedy", position) == {"go grab"}
    assert choices("search", position) == {"go invest"}


def test_search_finds_a_turn_in_which_greedy_would_go_wrong_after_the_first_move():
    def turn(points, **ways):
        return ((points, 0), 0, ways)

    invest = turn(-1, cash=(2, 0), wait=turn(-2, cash=(9, 0), waste=(0, 0)))
    position = maze(turn(0, grab=(3, 0), invest=invest))
    assert choices("search", position) == {"go invest"}
    assert [points for _, points in bots.rank(position)] == [9, 3]


def test_search_does_not_plan_on_the_luck_of_one_world():
    def guess(right):
        return ((0,), 0, {way: (10 * (way == right),) for way in "ab"})

    gamble = ((0,), "luck", {"a": guess("a"), "b": guess("b")})
    assert choices("search", maze(((0,), 0, {"keep": (8,), "look": gamble}))) == {"go look"}


def test_search_leaves_bait_that_the_rival_would_punish():
    bait = ((5, 0), 1, {"miss": (5, 0), "punish": (5, 9)})
    position = maze((EVEN, 0, {"bait": bait, "safe": ((2, 0), 1, {"a": (2, 1), "b": (2, 0)})}))
    assert choices("greedy", position) == {"go bait"}
    assert choices("search", position) == {"go safe"}


def test_search_counts_on_its_partner():
    def at(points):
        return (points, 0, points, 0)

    assist = (at(0), 1, {"wait": (at(0), 2, {"score": at(9), "fumble": at(-9)})})
    assert choices("search", maze((at(0), 0, {"alone": at(3), "assist": assist}))) == {"go assist"}


@pytest.mark.parametrize("dealer", ["auto", "manual"])
@pytest.mark.parametrize(("prize", "best"), [(20, "go keep"), (900, "go gamble")])
def test_search_weighs_a_gamble_by_its_odds(dealer, prize, best):
    gamble = ((0,), "luck", {"win": (prize,), "lose": (0,), "bust": (0,), "flop": (0,)})
    position = maze(((0,), 0, {"keep": (15,), "gamble": gamble}), dealer=dealer)
    assert choices("search", position) == {best}


def test_search_needs_no_evaluation_to_win_block_and_fork():
    assert choices("search", noughts(0, 3, 1, 4)) == {"hint 2"}
    assert choices("search", noughts(4, 0, 2), 10) == {"hint 6"}
    # x has 0 and 4, and o has 1 and 8: either move threatens two lines.
    assert choices(bots.Search(iterations=600), noughts(0, 1, 4, 8)) <= {"hint 3", "hint 6"}


@pytest.mark.parametrize("bot", ["random", "greedy", bots.Search(iterations=6)])
@pytest.mark.parametrize(
    ("rules", "players", "dealer"),
    [("rune", 1, "auto"), ("rune", 4, "manual"), (Haggle(), 3, "auto"), (Haggle(), 2, "manual")],
)
def test_bots_finish_solo_team_and_simultaneous_games(bot, rules, players, dealer):
    position = ludolog.start(rules, players, seed=1, dealer=dealer)
    while not position.is_over:
        actor = position.to_act[-1]
        if actor == ludolog.DEALER:
            position = position.play(position.legal_moves()[0])
        else:
            position = position.play(bots.choose(bot, position, actor, seed=1), actor)
    assert max(position.scores) > 0


class Slow(Counting):
    """Each evaluation takes a second of a clock that only it moves."""

    now = 0

    def evaluate(self, state, seat):
        self.now += 1
        return super().evaluate(state, seat)


@pytest.mark.parametrize("seconds", [0.5, 2, 50, 2000])
def test_search_uses_its_seconds_and_no_more(monkeypatch, seconds):
    rules = Slow()
    monkeypatch.setattr(time, "monotonic", lambda: rules.now)
    assert isinstance(bots.choose(bots.Search(seconds=seconds), ludolog.start(rules)), Add)
    assert seconds <= rules.now <= seconds + 2


def test_iterations_end_a_search_that_still_has_time():
    rules = Slow()
    bots.choose(bots.Search(iterations=10, seconds=3600), ludolog.start(rules))
    assert rules.now <= 10 * 3 * 2  # a position is evaluated when tried, and may be when compared


def test_a_position_with_many_moves_costs_several_iterations():
    rules = Slow()
    rules.legal_moves = lambda state, seat: [Add(amount) for amount in range(1, 101)]
    bots.choose(bots.Search(iterations=10), ludolog.start(rules))
    assert 10 * 20 <= rules.now < 10 * 100 / 2


def test_search_does_not_think_about_an_only_move():
    rules = Slow()
    rules.legal_moves = lambda state, seat: [Add(2)]
    assert bots.choose("search", ludolog.start(rules)) == Add(2)
    assert rules.now == 0


@pytest.mark.parametrize(
    "budget",
    [{"iterations": n} for n in (0, -1, 1.5, True, "9")]
    + [{"seconds": s} for s in (0, float("nan"), float("inf"), "1")],
)
def test_a_senseless_budget_is_refused(budget):
    with pytest.raises(BadOptions):
        bots.Search(**budget)


def test_a_bot_may_answer_with_text_or_json():
    position = ludolog.start(Counting())
    assert bots.choose(lambda *_: "ADD 2", position) == Add(2)
    assert bots.choose(lambda *_: {"type": "add", "amount": 1}, position) == Add(1)


@pytest.mark.parametrize("answer", ["add 9", "jump", None])
def test_an_illegal_answer_is_blamed_on_the_bot(answer):
    with pytest.raises(IllegalMove, match="The bot in seat 0") as refused:
        bots.choose(lambda *_: answer, ludolog.start(Counting()))
    assert refused.value.code == "bad-bot-move"


def test_a_bot_is_asked_only_when_its_seat_is_awaited():
    for position, seat, code in [
        (noughts(), 1, "not-your-turn"),
        (noughts(), 7, "no-such-seat"),
        (noughts(0, 3, 1, 4, 2), 0, "game-over"),
        (ludolog.start("rune", dealer="manual"), None, "deal-awaited"),
        (ludolog.start(Haggle()), None, "seat-needed"),
    ]:
        with pytest.raises(ludolog.LudologError) as refused:
            bots.choose("random", position, seat)
        assert refused.value.code == code


def test_a_name_finds_only_built_in_bots():
    assert [bots.named(name) for name in bots.NAMES] == [bots.random, bots.greedy, bots.search]
    with pytest.raises(BadOptions, match="Did you mean 'greedy'"):
        bots.named("gredy")
    with pytest.raises(BadOptions, match="no bot called"):
        bots.named("ludolog.bots:greedy")
