"""Train sb3-contrib's MaskablePPO on Rune against the random bot, and count how often it wins.

pip install ".[rl]" sb3-contrib
python examples/train_rune.py --cpu-minutes 15
"""

import argparse
import time
from collections import Counter
from random import Random

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from torch import nn

import ludolog.rl

HIDDEN = 64


class AgainstRandom(gymnasium.Env):
    """A duel as one learner sees it. It changes seats each game, and its rival is random."""

    def __init__(self):
        self.duel = ludolog.rl.env("rune", players=2).unwrapped
        self.observation_space = self.duel.observation_space("player_0")["observation"]
        self.action_space = self.duel.action_space("player_0")
        self.random = Random()
        self.agent = "player_1"

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.random.seed(seed)
        self.agent = "player_0" if self.agent == "player_1" else "player_1"
        self.duel.reset(seed=seed)
        return self.await_turn(), {}

    def step(self, action):
        self.duel.step(action)
        observation = self.await_turn()
        return observation, self.duel.rewards[self.agent], self.duel.position.is_over, False, {}

    def action_masks(self):
        return self.mask

    def await_turn(self):
        duel = self.duel
        while not duel.position.is_over and duel.agent_selection != self.agent:
            # Like the bot `random`, it picks among whole moves, and not among actions.
            for action in duel.actions_of(self.random.choice(duel.position.legal_moves())):
                duel.step(action)
        seen = duel.observe(self.agent)
        self.mask = seen["action_mask"].astype(bool)
        return seen["observation"]


class Network(nn.Module):
    """Scores every cell with the same weights, so what it learns of one cell holds for all.

    A small network reads all but the grid. It scores the actions that name no cell, and says how
    much each plane of the grid counts toward a cell's score.
    """

    PLANES = ("runes", "zone_points", "control", "masters")
    COUNTS = ("players", "seat", "step", "deck")

    def __init__(self, duel):
        super().__init__()
        self.split = duel.split
        self.verbs = duel.action_names.index("at 0,0")
        self.latent_dim_pi, self.latent_dim_vf = len(duel.action_names), HIDDEN
        planes, counts = self.read(
            torch.zeros(1, *duel.observation_space("player_0")["observation"].shape)
        )
        self.actor, self.critic = (
            nn.Sequential(
                nn.Linear(counts.shape[1], HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Tanh()
            )
            for _ in range(2)
        )
        self.verb_scores = nn.Linear(HIDDEN, self.verbs)
        self.plane_weights = nn.Linear(HIDDEN, planes.shape[1])

    def read(self, observations):
        parts, size = self.split(observations), len(observations)
        cells = self.latent_dim_pi - self.verbs
        planes = torch.cat([parts[name].reshape(size, -1, cells) for name in self.PLANES], 1)
        counts = torch.cat([parts[name].flatten(1) for name in self.COUNTS], 1).log1p()
        return planes, torch.cat([counts, parts["chosen"][:, : self.verbs]], 1)

    def forward(self, observations):
        planes, counts = self.read(observations)
        hidden = self.actor(counts)
        cell_scores = (self.plane_weights(hidden).unsqueeze(1) @ planes).squeeze(1)
        return torch.cat([self.verb_scores(hidden), cell_scores], 1), self.critic(counts)

    def forward_actor(self, observations):
        return self(observations)[0]

    def forward_critic(self, observations):
        return self(observations)[1]


class Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self):
        self.mlp_extractor = Network(AgainstRandom().duel)

    def _build(self, lr_schedule):
        super()._build(lr_schedule)
        # The network gives the actions' scores itself.
        self.action_net = nn.Identity()


class CpuLimit(BaseCallback):
    """Stops the training before the process has used this many CPU seconds."""

    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds
        self.round_began = self.longest_round = 0

    def _on_rollout_start(self):
        now = time.process_time()
        if self.round_began:
            self.longest_round = max(self.longest_round, now - self.round_began)
        self.round_began = now

    def _on_step(self):
        return time.process_time() + self.longest_round < self.seconds


def results(model, games):
    """Wins, draws and losses in games that training never dealt, half of them in each seat."""
    duel, tally = AgainstRandom(), Counter()
    for game in range(games):
        observation, _ = duel.reset(seed=1_000_000 + game)
        is_over = False
        while not is_over:
            action, _ = model.predict(observation, action_masks=duel.mask, deterministic=True)
            observation, reward, is_over, _, _ = duel.step(action)
        tally[reward] += 1
    return f"won {tally[1]}, drew {tally[0]} and lost {tally[-1]}: {tally[1] / games:.1%} wins"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cpu-minutes", type=float, default=15, help="the most to train for")
    parser.add_argument("--games", type=int, default=400, help="how many to judge it by")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    model = MaskablePPO(
        Policy,
        make_vec_env(AgainstRandom, n_envs=16, seed=0),
        policy_kwargs={"ortho_init": False},
        n_steps=64,
        batch_size=256,
        n_epochs=3,
        learning_rate=1e-3,
        gamma=1,
        seed=0,
        verbose=1,
    )
    try:
        model.learn(10**9, callback=CpuLimit(60 * arguments.cpu_minutes), log_interval=5)
    except KeyboardInterrupt:
        print("Stopped early.")
    print(
        f"Trained for {model.num_timesteps:,} steps in {time.process_time() / 60:.1f} CPU minutes."
    )
    print(f"Against random it {results(model, arguments.games)}.")


if __name__ == "__main__":
    main()
