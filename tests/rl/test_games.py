"""The encodings of the built-in games."""

import copy
import re
import subprocess
import sys
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pydantic import BaseModel

import ludolog
import ludolog.rl
from ludolog.projections.position import setup_of
from ludolog.rl.encoder import Encoder
from tests.rl.episodes import SETUPS, decisions, each, finish, open_actions, play

PAGE = (Path(__file__).parents[2] / "docs" / "rl.md").read_text("utf-8")
#: Between them these have every part of every observation.
VARIED = [
    ("arnak", 1, {"difficulty": 3}),
    ("arnak", 3, {"side": "snake"}),
    ("rune", 4, {"grand_master": True}),
    ("tikal", 3, {"mode": "auction"}),
]


# These remarks are made of every environment with a mask, unless it is one of PettingZoo's own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@each(SETUPS)
def test_pettingzoos_own_tests_pass(name, players, options):
    api_test(ludolog.rl.env(name, players, options=options), num_cycles=20)
    seed_test(lambda: ludolog.rl.env(name, players, options=options), num_cycles=10)


def moves_under_the_masks(env):
    """The move that each path through the masks makes, read from the record."""
    for action in open_actions(env):
        trial = copy.copy(env)  # a deep copy would build the spaces again
        vars(trial).update({k: v.copy() for k, v in vars(env).items() if type(v) in (list, dict)})
        trial.step(action)
        if trial.position.ply == env.position.ply:
            yield from moves_under_the_masks(trial)
        else:
            added = trial.record()[len(env.record()) :]
            yield added.splitlines()[0].partition(": ")[2]


@each(VARIED)
def test_the_masks_lead_to_each_legal_move_once_and_to_no_other(name, players, options):
    env = ludolog.rl.env(name, players, options=options).unwrapped
    for position, _ in islice(decisions(env, seed=1), 0, 40, 5):
        assert sorted(moves_under_the_masks(env)) == sorted(map(str, position.legal_moves()))


def check_reach(env):
    paths = [tuple(env.actions_of(move)) for move in env.position.legal_moves()]
    assert len(set(paths)) == len(paths)
    assert not {path[:length] for path in paths for length in range(len(path))} & set(paths)
    assert open_actions(env) == sorted({path[0] for path in paths})


@each(SETUPS)
def test_every_legal_move_has_actions_of_its_own_and_the_record_replays(name, players, options):
    env = ludolog.rl.env(name, players, options=options).unwrapped
    for _ in decisions(env, seed=players):
        check_reach(env)
    for agent in env.agents:
        assert env.observation_space(agent).contains(env.observe(agent))
    with ludolog.open(":memory:") as store:
        assert store.import_record(env.record()).position == env.position


@pytest.mark.parametrize(
    ("name", "text"),
    [("arnak", "exile fear-tile"), ("arnak", "rescue assistant-7"), ("rune", "discard 16")],
)
def test_a_move_that_random_play_seldom_meets_has_its_action(name, text):
    position = ludolog.start(name)
    setup = setup_of(position)
    encoder = Encoder(setup)
    [[action]] = encoder.actions(position.view(0), 0, [setup.notation.read(text)])
    assert encoder.names[action] == text


@pytest.mark.parametrize("players", [1, 2, 4])
@pytest.mark.parametrize("way", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_runes_grid_holds_the_longest_row_of_cards(players, way):
    # With this face on every card, each can stick out as far as a card ever does.
    faces = ["BRB/GBG"] * 17
    env = ludolog.rl.env("rune", players, options={"cards": faces}).unwrapped
    env.reset(seed=0)

    def reach(move):
        return np.dot(move.at, way) if move.kind == "lay" else move.kind == "draw"

    while not env.position.is_over:
        check_reach(env)
        play(env, max(env.position.legal_moves(), key=reach))
    letters = env.position.view().letters()
    runes = env.split(env.observe("player_0")["observation"])["runes"]
    side = runes.shape[1]
    assert runes.sum() == len(letters)
    assert way[0] or len({col for _, col in letters}) == side
    for (row, col), letter in letters.items():
        assert runes["BGR".index(letter), (row + side // 2) % side, (col + side // 2) % side] == 1


@each([setup for setup in VARIED if setup[0] != "tikal" and setup[1] > 1])
def test_twins_that_differ_only_in_secrets_give_equal_observations(name, players, options):
    env = ludolog.rl.env(name, players, options=options).unwrapped
    other = ludolog.rl.env(name, players, options=options).unwrapped
    other.reset()
    told_apart = 0
    for position, _ in islice(decisions(env, seed=2), 0, None, 2):
        for seat, agent in enumerate(env.agents):
            other._deal(position.resample(seat, seed=position.ply))
            for key, seen in env.observe(agent).items():
                assert np.array_equal(seen, other.observe(agent)[key])
            rival = env.agents[seat - 1]
            seen_by_rival = [one.observe(rival)["observation"] for one in (env, other)]
            told_apart += not np.array_equal(*seen_by_rival)
    assert told_apart > 10


def hybrids(old, new, path=""):
    """`old` with one of its fields as in `new`, for each that differs."""
    if old == new:
        return
    if isinstance(old, BaseModel) and type(old) is type(new) and not replaced(old, new):
        for field in type(old).model_fields:
            for where, part in hybrids(getattr(old, field), getattr(new, field), f"{path}.{field}"):
                yield where, old.model_copy(update={field: part})
    elif type(old) is type(new) is tuple and len(old) == len(new) and path in BY_PLACE:
        for at, pair in enumerate(zip(old, new, strict=True)):
            for where, part in hybrids(*pair, path):
                yield where, (*old[:at], part, *old[at + 1 :])
    else:
        yield path, new


def replaced(old, new):
    return any(vars(old).get(key) != vars(new).get(key) for key in ("id", "name", "at"))


BY_PLACE = {".players", ".expeditions", ".hexes", ".sites", ".sites.spaces", ".supply", ".research"}
#: Fields that follow from others, or that no rule reads again.
LEFT_OUT = {
    "arnak": ".winners .rival.outcome .question.usage .sites.reward .sites.discovery_cost "
    ".sites.hidden_idols .players.temple_tiles .rival.temple_tiles .rival.to_come",
    "rune": ".winners",
    "tikal": ".open_spaces .expeditions.scored_temples .expeditions.scored_treasures "
    ".expeditions.bids_paid",
}


@each(VARIED)
def test_a_change_to_any_field_of_a_view_changes_the_observation(name, players, options):
    env = ludolog.rl.env(name, players, options=options)
    views = [position.view(0) for position, _ in islice(decisions(env, seed=3), 400)]
    encoder, lost = Encoder(setup_of(env.unwrapped.position)), set()
    for old, new in pairwise(views):
        seen = encoder.observation(old, 0, ())
        for path, hybrid in hybrids(old, new):
            if np.array_equal(seen, encoder.observation(hybrid, 0, ())):
                lost.add(path)
    assert lost - set(LEFT_OUT[name].split()) == set()


def test_a_rune_seat_sees_its_own_hand_the_start_card_and_itself_first():
    env = ludolog.rl.env("rune").unwrapped
    env.reset(seed=5)
    parts = env.split(env.observe("player_1")["observation"])
    assert tuple(np.flatnonzero(parts["hand"]) + 1) == env.position.view(1).players[1].hand
    # The start card is BGB above RBG, and no two of its runes make a zone.
    assert parts["runes"][:, 17:19, 17:20].argmax(axis=0).tolist() == [[0, 1, 0], [2, 0, 1]]
    assert parts["zone_points"][17:19, 17:20].tolist() == [[1, 2, 1], [3, 1, 2]]
    assert (parts["seat"].tolist(), parts["turn"].tolist()) == ([0, 1], [0, 1])


def test_solo_rune_is_worth_its_score_and_solo_arnak_a_win_or_a_loss():
    rune, arnak = ludolog.rl.env("rune", 1), ludolog.rl.env("arnak", 1)
    assert finish(rune, seed=1).scores == (rune.last()[1],) > (0,)
    assert finish(arnak, seed=1).view().rival.outcome == "loss"
    assert arnak.last()[1] == -1


@each(SETUPS)
def test_the_manual_gives_the_size_of_each_space(name, players, options):
    env = ludolog.rl.env(name, players, options=options)
    (length,) = env.observation_space("player_0")["observation"].shape
    label = name + ", auction" * (options.get("mode") == "auction")
    cells = re.search(rf"^\| {label} \|(.*)", PAGE, re.MULTILINE)[1].split("|")
    assert cells[players - 1].strip() == f"{env.action_space('player_0').n:,} / {length:,}"


def test_playing_a_game_loads_neither_its_encoding_nor_numpy():
    code = (
        "import sys, ludolog, ludolog.rl\n"
        "for name in ('arnak', 'rune', 'tikal'): ludolog.start(name).view()\n"
        "print([m for m in sys.modules if m == 'numpy' or 'games' in m and 'encoding' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
