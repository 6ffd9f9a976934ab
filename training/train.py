"""Learn a built-in game's weights from nothing: `python -m training.train GAME`.

In each generation the network plays some games against itself, looking one move ahead as `greedy`
does. It is then fitted to the latest games by temporal differences, TD(lambda). It needs NumPy.
"""

import argparse
import gc
import json
import os
import time
from collections import deque
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the order of a sum must not depend on the cores

import numpy as np

import ludolog
from ludolog.games.arnak.rules.amounts import A, C, J, K, T
from ludolog.games.arnak.state import RIVAL
from ludolog.games.network import GRAIN, SCALE, Network
from ludolog.rules import Draw, Played, replace

SEED = 1
BATCH = 256
#: How often in a generation the targets are worked out anew.
SWEEPS = 3


class Plan(NamedTuple):
    #: The numbers of players and the options, which take turns.
    tables: list
    stages: int
    hidden: int
    #: Room for the features, which are numbered as they turn up.
    features: int
    generations: int
    games: int
    #: How many generations are kept, how many of those a sweep mixes, and its batches.
    memory: int
    mixed: int
    batches: int
    #: Lambda: how much of a position's target is the next one's target, and not its estimate.
    trace: float
    #: The generation by which the next three have halved, however many are still to come.
    halving: int
    #: The learning rate; the points of noise on each move's value; the share of random moves.
    rate: float
    noise: float
    blunders: float
    #: The weight decay of the hidden layer.
    decay: float = 0.5
    #: Changes the opening state, so that play reaches positions that it would seldom reach.
    vary: Callable = lambda state, random: state
    #: What a point that the mover throws away costs a seat, given the two and the number of seats.
    stake: Callable = lambda mover, seat, players: mover == seat
    #: Does a seat learn from the positions in the middle of other seats' turns too?
    watches: bool = False


def with_gifts(state, random):
    """In half of the games of Arnak the seats start richer, to learn what high scores look like."""
    most = random.choice([0, 10])
    gifts = [random.choices([C, K, T, A, J], k=random.randint(0, most)) for _ in state.players]
    players = zip(state.players, gifts, strict=True)
    return replace(state, players=tuple(replace(p, stock=p.stock + sum(g)) for p, g in players))


def with_own_cards(state, random):
    """A third of the games of Rune have cards of any colours, as a user's own may."""
    if random.random() < 2 / 3:
        return state
    rows = ["".join(random.choices("BGR", [3, 2, 1], k=3)) for _ in range(2 * len(state.faces))]
    faces = [f"{upper}/{lower}" for upper, lower in zip(rows[::2], rows[1::2], strict=True)]
    return replace(state, faces=(state.faces[0], *faces[1:]))


PLANS = {
    "arnak": Plan(
        tables=[
            (players, {"side": side, "difficulty": difficulty})
            for players, difficulty in [(2, 0), (1, 5), (2, 0), (3, 0), (1, 2), (2, 0), (4, 0)]
            for side in ("bird", "snake")
        ],
        stages=5,
        hidden=24,
        features=672,
        generations=90,
        games=70,
        memory=40,
        mixed=6,
        batches=200,
        trace=0.85,
        halving=50,
        rate=0.004,
        noise=0.3,
        blunders=0.03,
        vary=with_gifts,
    ),
    "tikal": Plan(
        tables=[
            (players, {"mode": mode})
            for players, mode in zip(
                [2, 3, 2, 2, 4, 2, 3, 2], ["basic", "basic", "auction", "basic"] * 2, strict=True
            )
        ],
        stages=5,
        hidden=24,
        features=192,
        generations=130,
        games=16,
        memory=60,
        mixed=16,
        batches=100,
        trace=0.8,
        halving=40,
        rate=0.002,
        noise=0.3,
        blunders=0.04,
        stake=lambda mover, seat, players: 1 if mover == seat else -1 / (players - 1),
    ),
    "rune": Plan(
        tables=[
            (players, {"grand_master": grand_master})
            for players, grand_master in zip(
                [2, 1, 2, 4, 2, 2, 1, 2, 4], [False] * 6 + [True] * 3, strict=True
            )
        ],
        stages=9,
        hidden=32,
        features=160,
        generations=100,
        games=180,
        memory=40,
        mixed=12,
        batches=300,
        trace=0.7,
        halving=30,
        rate=0.003,
        noise=0.5,
        blunders=0.06,
        stake=lambda mover, seat, players: 1 if mover % 2 == seat % 2 else -1,
        watches=True,
        vary=with_own_cards,
    ),
}


class Model:
    """The network in floating point, with what Adam needs to train it."""

    def __init__(self, plan, seed):
        self.plan, self.random, self.steps = plan, np.random.default_rng(seed), 0
        self.columns = {}
        self._row = lru_cache(1 << 15)(self._row_of)
        # The stages' direct weights, and their outputs, each have a last one that all share.
        inputs = self.random.normal(0, 0.05, (plan.features, plan.stages + 1 + plan.hidden))
        inputs[:, : plan.stages + 1] = 0
        outputs = np.zeros((plan.stages + 1, plan.hidden))
        outputs[-1] = self.random.choice([-0.3, 0.3], plan.hidden)
        self.weights = [inputs.astype("f4"), outputs.astype("f4")]
        self.settled = [one.copy() for one in self.weights]
        self.moments = [(np.zeros_like(one), np.zeros_like(one)) for one in self.weights]

    def _row_of(self, aspect):
        row = 0
        for name, amount in aspect[0](*aspect[1:]):
            assert amount >= 0, name
            row += round(amount * GRAIN) << 16 * self.columns.setdefault(name, len(self.columns))
        return row

    def row(self, aspects):
        """The amount of each feature, in two bytes."""
        return sum(map(self._row, aspects)).to_bytes(2 * self.plan.features, "little")

    def forward(self, rows, stages):
        inputs, outputs = self.weights
        sums = rows @ inputs
        hidden = np.maximum(sums[:, self.plan.stages + 1 :], 0)
        heads = outputs[stages] + outputs[-1]
        direct = sums[np.arange(len(rows)), stages] + sums[:, self.plan.stages]
        return direct + (hidden * heads).sum(1), hidden, heads

    def estimates(self, rows, stages):
        parts = [slice(start, start + BATCH) for start in range(0, len(rows), BATCH)]
        return np.concatenate([self.forward(amounts(rows[p]), stages[p])[0] for p in parts])

    def learn(self, rows, stages, targets, rate):
        rows, shared = amounts(rows), self.plan.stages
        values, hidden, heads = self.forward(rows, stages)
        errors = (values - targets)[:, None] / len(rows)
        chosen = np.eye(shared + 1, dtype="f4")[stages]
        chosen[:, shared] = 1
        slopes = np.hstack([chosen, heads * (hidden > 0)]) * errors
        gradients = rows.T @ slopes, chosen.T @ (hidden * errors)
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5
        for weights, (mean, square), slope in zip(
            self.weights, self.moments, gradients, strict=True
        ):
            # The tiny terms keep unused weights from subnormal numbers, which are very slow.
            mean += 0.1 * (slope - mean) + 1e-20
            square += 0.001 * (slope * slope - square) + 1e-20
            weights -= rate * mean / (np.sqrt(square) + 1e-3)
        self.weights[0][:, shared + 1 :] *= 1 - rate * self.plan.decay

    def settle(self, share):
        """The weights that play are a running mean, which is less noisy than the latest."""
        for mean, weights in zip(self.settled, self.weights, strict=True):
            mean += share * (weights - mean)

    def export(self):
        (inputs, outputs), shared = self.settled, self.plan.stages
        inputs = np.hstack([inputs[:, :shared] + inputs[:, [shared]], inputs[:, shared + 1 :]])
        inputs, outputs = (
            np.rint(one * SCALE).astype(int).tolist()
            for one in (inputs, outputs[:-1] + outputs[-1])
        )
        features = {name: inputs[column] for name, column in sorted(self.columns.items())}
        return {"outputs": outputs, "features": features}


def amounts(rows):
    return np.multiply(rows, 1 / GRAIN, dtype="f4")


class Course:
    """One seat's outlooks through one game, until its points are certain."""

    def __init__(self):
        self.outlooks, self.regrets = [], []

    def add(self, outlook):
        if not self.outlooks or outlook != self.outlooks[-1]:
            self.outlooks.append(outlook)
            self.regrets.append(0.0)


class Generation:
    """The courses of some games, end to end. Each ends in an outlook with no aspects."""

    def __init__(self, courses, model):
        outlooks = [outlook for course in courses for outlook in course.outlooks]
        rows = b"".join(model.row(outlook.aspects) for outlook in outlooks)
        self.rows = np.frombuffer(rows, "<u2").reshape(len(outlooks), -1)
        self.points = np.array([outlook.points for outlook in outlooks], "f4")
        self.stages = np.array([outlook.stage for outlook in outlooks])
        self.is_open = np.array([bool(outlook.aspects) for outlook in outlooks])
        self.regrets = np.array([regret for course in courses for regret in course.regrets], "f4")

    def targets(self, model):
        """The points to come. What exploring cost is given back, as if the best had been played."""
        values = self.points + self.is_open * model.estimates(self.rows, self.stages)
        errors = (np.roll(values, -1) + self.regrets - values) * self.is_open
        # Add to each error those that follow it, faded, doubling the reach each time.
        fade = (model.plan.trace * self.is_open).astype("f4")
        for reach in (1, 2, 4, 8, 16, 32):
            errors, fade = errors + fade * np.roll(errors, -reach), fade * np.roll(fade, -reach)
        return values + errors - self.points


def dealt(rules, state, pick):
    while isinstance(draw := rules.awaited(state), Draw):
        state = rules.apply(state, draw.answer(pick(draw.pile.pieces)))
    return state


def piece_at(share, pieces):
    return pieces[int(share * len(pieces))]


def self_play(rules, plan, outlook, network, state, noise, blunders, random):
    """The courses of one game, and its scores."""
    players = len(rules.scores(state))
    seats = [*range(players), RIVAL] if getattr(state, "rival", None) else range(players)
    courses = {seat: Course() for seat in seats}
    seat = None
    while True:
        awaited = rules.awaited(state)
        for other, course in courses.items():
            if plan.watches or not awaited or other in (seat, *awaited, RIVAL):
                course.add(outlook(state, other))
        if not awaited:
            return courses.values(), rules.scores(state)
        (seat,) = awaited
        afters = [rules.apply(state, Played(seat, m)) for m in rules.legal_moves(state, seat)]
        chosen = 0
        if len(afters) > 1:
            # Every move meets the same made-up luck, and the one that is chosen is dealt afresh.
            luck = partial(piece_at, random.random())
            values = [network.expect(outlook(dealt(rules, one, luck), seat)) for one in afters]
            blurred = [value + noise * random.expovariate(1) for value in values]
            chosen = blurred.index(max(blurred))
            if random.random() < blunders:
                meant, chosen = chosen, random.randrange(len(afters))
                regret = values[meant] - values[chosen]
                for other, course in courses.items():
                    if course.regrets:
                        course.regrets[-1] += regret * plan.stake(seat, other, players)
        state = dealt(rules, afters[chosen], random.choice)


def fit(model, memory, rate):
    """Each batch comes from several generations, whose targets are worked out once."""
    rows, stages, targets = (
        np.concatenate(parts)
        for parts in zip(*[(g.rows, g.stages, g.targets(model)) for g in memory], strict=True)
    )
    usable = np.flatnonzero(np.concatenate([one.is_open for one in memory]))
    for batch in model.random.choice(usable, (model.plan.batches, BATCH)):
        model.learn(rows[batch], stages[batch], targets[batch], rate)


def train(game, plan, seed):
    """The weights after each generation."""
    rules = ludolog.start(game).rules
    outlook = import_module(f"ludolog.games.{game}.outlook").outlook
    model, random, memory = Model(plan, seed), Random(seed), deque(maxlen=plan.memory)
    for number in range(plan.generations):
        left = plan.halving / (plan.halving + number)
        network, courses, scores = Network(**model.export()), [], []
        noise, blunders = plan.noise * left, plan.blunders * left
        for count in range(plan.games):
            players, options = plan.tables[count % len(plan.tables)]
            state = rules.start(players, rules.options_type(**options))
            state = plan.vary(dealt(rules, state, random.choice), random)
            played, ends = self_play(rules, plan, outlook, network, state, noise, blunders, random)
            courses += played
            scores += ends
        memory.append(Generation(courses, model))
        # The first games are soon of no use, since play improves quickly at first.
        recent = list(memory)[-(1 + number // 2) :]
        for _ in range(SWEEPS):
            some = [memory[-1], *random.sample(recent, min(len(recent), plan.mixed))]
            fit(model, some, plan.rate * left)
            model.settle(1 / (1 + number / 5))
        print(
            f"Generation {number + 1}: mean score {fmean(scores):.1f}, "
            f"{len(model.columns)} features, {time.process_time():.0f} CPU seconds",
            flush=True,
        )
        yield model.export()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=PLANS)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--generations", type=int, help="fewer for a trial, or more")
    parser.add_argument("--to", type=Path, help="by default, the game's own weights.json")
    asked = parser.parse_args()
    plan = PLANS[asked.game]
    plan = plan._replace(generations=asked.generations or plan.generations)
    package = Path(import_module(f"ludolog.games.{asked.game}").__file__).parent
    gc.set_threshold(100_000)  # looking for cycles as often as usual takes a fifth of the time
    for weights in train(asked.game, plan, asked.seed):
        text = json.dumps(weights, separators=(",", ":")).replace("],", "],\n")
        (asked.to or package / "weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
