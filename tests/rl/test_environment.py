"""What the environment promises for any game that has an encoding."""

import copy
import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import ludolog
import ludolog.rl
from examples.haggle.by_hand import Haggle
from ludolog.rules import Encoding, Teams
from tests.rl.episodes import decisions, finish, open_actions, play


class Encoded(Haggle, Encoding):
    """Its seats are awaited together, and their bids are secret."""

    def action_names(self, players, options):
        return [f"bid {card}" for card in range(1, 7)]

    def observation_shapes(self, players, options):
        return {"hand": (6,), "bids": (players,)}

    def observe(self, view, seat, parts):
        for card in view.hands[seat]:
            parts["hand"][card - 1] += 1
        parts["bids"][:] = [-1 if bid == "?" else bid or 0 for bid in view.bids]


def changed(*bases, **methods):
    methods = {name: staticmethod(method) for name, method in methods.items()}
    return type("Changed", (Encoded, *bases), methods)()


@pytest.fixture
def rune():
    env = ludolog.rl.env("rune")
    env.reset(seed=7)
    return env


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_plug_in_with_an_encoding_passes_pettingzoos_tests():
    api_test(ludolog.rl.env(Encoded(), 3))
    seed_test(lambda: ludolog.rl.env(Encoded(), 3))


def test_seats_that_are_awaited_together_act_one_by_one_and_keep_their_secrets():
    env = ludolog.rl.env(Encoded(), 3)
    env.reset(seed=1)
    env.step(open_actions(env)[0])
    assert env.agent_selection == "player_1"
    assert env.unwrapped.split(env.last()[0]["observation"])["bids"].tolist() == [-1, 0, 0]
    assert not env.observe("player_2")["action_mask"].any()


@pytest.mark.parametrize(
    ("winners", "sides", "rewards"),
    [
        ((1,), [[0], [1], [2]], [-1, 1, -1]),
        ((0, 2), [[0], [1], [2]], [1, -1, 1]),
        ((0, 1, 2), [[0], [1], [2]], [0, 0, 0]),
        ((), [[0], [1], [2]], [0, 0, 0]),
        ((0, 1, 2), [[0, 1, 2]], [1, 1, 1]),
        ((), [[0, 1, 2]], [-1, -1, -1]),
    ],
)
def test_a_win_is_worth_one_a_loss_minus_one_and_a_draw_nothing(winners, sides, rewards):
    env = ludolog.rl.env(changed(Teams, winners=lambda _: winners, sides=lambda *_: sides), 3)
    for _ in decisions(env, seed=0):
        assert not any(env.rewards.values())
    scores, got = env.unwrapped.position.scores, {}
    for agent in env.agent_iter():
        got[agent] = env.last()[1:]
        env.step(None)
    assert got == {
        f"player_{seat}": (rewards[seat], True, False, {"score": scores[seat]}) for seat in range(3)
    }


def test_a_seed_deals_the_game_that_start_does_and_fixes_the_later_ones(rune):
    assert rune.unwrapped.position == ludolog.start("rune", seed=7)
    other = ludolog.rl.env("rune")
    other.reset(seed=np.int64(7))
    rune.reset()
    other.reset()
    assert rune.unwrapped.position == other.unwrapped.position != ludolog.start("rune", seed=7)


def test_only_the_mover_sees_a_move_that_is_half_made(rune):
    position, rivals = rune.unwrapped.position, rune.observe("player_1")
    first = open_actions(rune)[0]
    rune.step(first)
    assert (rune.agent_selection, rune.unwrapped.position) == ("player_0", position)
    chosen = rune.unwrapped.split(rune.last()[0]["observation"])["chosen"]
    assert np.flatnonzero(chosen).tolist() == [first]
    assert same(rune.observe("player_1"), rivals)


def test_an_observation_is_not_changed_by_later_ones(rune):
    seen = rune.observe("player_0")
    kept = copy.deepcopy(seen)
    finish(rune, seed=1)
    rune.observe("player_1")
    assert same(seen, kept)


def test_the_record_of_an_unfinished_game_goes_on_with_the_same_deals(rune):
    play(rune, rune.unwrapped.position.legal_moves()[0])
    with ludolog.open(":memory:") as store:
        game = store.import_record(rune.unwrapped.record())
        play(rune, "draw")
        assert game.play("draw") == rune.unwrapped.position


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(rune, clone):
    rune.step(open_actions(rune)[0])
    twin, before = clone(rune), rune.last()[0]
    twin.step(open_actions(twin)[0])
    assert same(rune.last()[0], before)
    rune.step(open_actions(rune)[0])
    assert same(rune.last()[0], twin.last()[0])


def test_copies_deal_different_games_unless_a_seed_was_given(rune):
    def next_deals(env):
        copies = [pickle.loads(pickle.dumps(env)) for _ in range(4)]
        for one in copies:
            one.reset()
        return {one.unwrapped.position for one in copies}

    unseeded = ludolog.rl.env("rune")
    unseeded.reset()
    assert (len(next_deals(unseeded)), len(next_deals(rune))) == (4, 1)


@pytest.mark.parametrize("cut", [["player_0"], ["player_0", "player_1"]])
def test_a_truncated_episode_ends_for_everyone(rune, cut):
    rune.truncations.update(dict.fromkeys(cut, True))
    for agent in ("player_0", "player_1"):
        seen, reward, terminated, truncated, _ = rune.last()
        assert (rune.agent_selection, reward, terminated, truncated) == (agent, 0, False, True)
        assert not seen["action_mask"].any()
        rune.step(None)
    assert (rune.agents, rune.unwrapped.position.ply) == ([], 0)


def test_an_episode_begins_at_any_position_and_the_seed_deals_what_follows(rune):
    start = ludolog.start("rune", seed=1, options={"grand_master": True})
    start = start.play(start.legal_moves()[0])

    def after_drawing(seed):
        rune.reset(seed=seed, options={"position": start})
        assert (rune.unwrapped.position, rune.agent_selection) == (start, "player_0")
        play(rune, "draw")
        return rune.unwrapped.position

    assert after_drawing(1) == after_drawing(1)
    assert len({after_drawing(seed) for seed in range(8)}) > 1
    with pytest.raises(ludolog.BadOptions, match="earlier moves are not known"):
        rune.unwrapped.record()


def test_a_draw_that_waits_in_the_starting_position_is_dealt(rune):
    rune.reset(options={"position": ludolog.start("rune", dealer="manual").play("deal 5")})
    assert 5 in rune.unwrapped.position.view(0).players[0].hand
    assert open_actions(rune)


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (lambda: "lay 5", "is a Position, not 'lay 5'"),
        (lambda: ludolog.start("rune"), "of tikal@1, not rune@1"),
        (lambda: ludolog.start("tikal", 3), "2 players, not 3"),
        (lambda: ludolog.start("tikal", options={"mode": "auction"}), "spaces.*auction"),
        (lambda: finish(ludolog.rl.env("tikal"), seed=0), "must not be over"),
    ],
)
def test_a_position_that_does_not_suit_is_refused_and_changes_nothing(start, words):
    env = ludolog.rl.env("tikal")
    env.reset(seed=7)
    with pytest.raises(ludolog.BadOptions, match=words):
        env.reset(options={"position": start()})
    assert env.unwrapped.position == ludolog.start("tikal", seed=7)


def test_the_state_holds_what_each_seat_knows(rune):
    rune.step(open_actions(rune)[0])
    state = rune.state()
    assert rune.state_space.contains(state)
    for seat, row in enumerate(state.reshape(2, -1)):
        assert np.array_equal(row, rune.observe(f"player_{seat}")["observation"])


@pytest.mark.parametrize("action", [-1, 10**9, 1.0, "draw", None, True, [0]])
def test_what_is_no_action_is_refused(rune, action):
    with pytest.raises(ludolog.IllegalMove, match="whole number from 0 to 1309"):
        rune.step(action)


def test_a_masked_action_is_refused_and_changes_nothing(rune):
    before = rune.last()[0]
    with pytest.raises(ludolog.IllegalMove, match="'draw', is not open to player_0"):
        rune.step(rune.unwrapped.action_names.index("draw"))
    assert same(rune.last()[0], before)


def test_an_illegal_move_has_no_actions(rune):
    with pytest.raises(ludolog.IllegalMove):
        rune.unwrapped.actions_of("draw")


def test_there_is_no_game_before_the_first_reset():
    with pytest.raises(ludolog.BadOptions, match="call reset"):
        ludolog.rl.env("rune").unwrapped.record()


def test_rendering_shows_a_spectators_table(capsys):
    ansi, human = (ludolog.rl.env("rune", render_mode=mode) for mode in ("ansi", "human"))
    ansi.reset(seed=7)
    human.reset(seed=7)
    table = ludolog.start("rune", seed=7).text()
    assert (ansi.render(), capsys.readouterr().out) == (table, table + "\n")
    with pytest.raises(ludolog.BadOptions, match="'ansi' or 'human', not 'rgb_array'"):
        ludolog.rl.env("rune", render_mode="rgb_array")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo.utils", None)
    with pytest.raises(ludolog.LudologError, match=r'pip install "ludolog\[rl\]"') as caught:
        ludolog.rl.env("rune")
    assert caught.value.code == "missing-extra"


def test_a_game_without_an_encoding_is_named():
    with pytest.raises(ludolog.BadOptions, match="haggle has no encoding") as caught:
        ludolog.rl.env(Haggle())
    assert caught.value.code == "no-encoding"


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"action_names": lambda *_: ["a", "b", "a"]}, "two actions called 'a'"),
        ({"action_names": lambda *_: ["bid 0"]}, r"no action 'bid \d'"),
        ({"observation_shapes": lambda *_: {"chosen": (1,)}}, "a part called 'chosen'"),
        ({"actions_of": lambda v, s, moves: map(str, moves)}, "must give a list of actions"),
        ({"actions_of": lambda v, s, moves: [["bid 1"]] * len(moves)}, "cannot tell"),
        (
            {"actions_of": lambda v, s, moves: [["bid 1"] * move.card for move in moves]},
            "cannot tell",
        ),
    ],
)
def test_a_fault_in_an_encoding_is_named(methods, message):
    with pytest.raises(ludolog.BadOptions, match=message) as caught:
        env = ludolog.rl.env(changed(**methods))
        env.reset(seed=1)
        for _ in range(6):
            env.step(open_actions(env)[0])
    assert caught.value.code == "bad-encoding"
