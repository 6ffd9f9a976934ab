"""Steps a second in each environment, beside PettingZoo's own chess.

    pip install -e ".[rl]" "pettingzoo[classic]"
    python -m benchmarks.rl

Both sides run the loop of PettingZoo's manual, with their default wrappers: `last()`, a sample
from the action space under the mask, and `step()`. Times are CPU times of whole games.
"""

import argparse
import time
from functools import partial
from itertools import count

import pettingzoo

import ludolog.rl
from benchmarks.measuring import Comparison, interleave

SETUPS = [
    *(("arnak", players, {}) for players in (1, 2, 3, 4)),
    ("arnak", 4, {"side": "snake"}),
    *(("rune", players, {}) for players in (1, 2, 4)),
    ("rune", 4, {"grand_master": True}),
    *(("tikal", players, {}) for players in (2, 3, 4)),
    ("tikal", 4, {"mode": "auction"}),
]


def steps_a_second(env, seeds, least_seconds):
    steps, began = 0, time.process_time()
    while (seconds := time.process_time() - began) < least_seconds:
        env.reset(seed=next(seeds))
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                steps += 1
    return steps / seconds


def side(env, least_seconds):
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    return partial(steps_a_second, env, count(), least_seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="the least for a side a round")
    arguments = parser.parse_args()

    envs = [ludolog.rl.env(name, players, options=options) for name, players, options in SETUPS]
    peer = pettingzoo.make("aec", "classic/chess_v6")
    sides = [side(env, arguments.seconds) for env in (peer, *envs)]
    chess, *ours = interleave(arguments.rounds, *sides)
    print(Comparison.HEADING)
    for (name, players, options), figures in zip(SETUPS, ours, strict=True):
        words = [f"{name} for {players}", *(f"{key}={value}" for key, value in options.items())]
        print(Comparison(", ".join(words), "steps/s", figures, chess, at_least=1.0))


if __name__ == "__main__":
    main()
