"""Every set-up of the built-in games, and seeded random play through an environment."""

from random import Random

import numpy as np
import pytest

SETUPS = [
    *(("arnak", n, {"side": side}) for n in (1, 2, 3, 4) for side in ("bird", "snake")),
    ("arnak", 1, {"difficulty": 5}),
    *(("rune", n, {"grand_master": token}) for n in (1, 2, 4) for token in (False, True)),
    *(("tikal", n, {"mode": mode}) for n in (2, 3, 4) for mode in ("basic", "auction")),
]


def each(setups):
    ids = ["-".join(map(str, (name, n, *options.values()))) for name, n, options in setups]
    return pytest.mark.parametrize(("name", "players", "options"), setups, ids=ids)


def open_actions(env):
    return np.flatnonzero(env.observe(env.agent_selection)["action_mask"]).tolist()


def play(env, move):
    for action in env.unwrapped.actions_of(move):
        env.step(action)


def decisions(env, seed):
    """The position and the seat at each decision of one game. A random move follows each."""
    random = Random(seed)
    env.reset(seed=seed)
    while not (position := env.unwrapped.position).is_over:
        seat = position.to_act[0]
        yield position, seat
        moves = position.legal_moves(seat)
        # Passing and ending at random would keep a game from its later rules.
        busy = [move for move in moves if move.kind not in ("pass", "end", "skip")]
        play(env, random.choice(busy if busy and random.random() < 0.8 else moves))


def finish(env, seed):
    for _ in decisions(env, seed):
        pass
    return env.unwrapped.position
