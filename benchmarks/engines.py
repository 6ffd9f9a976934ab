"""The two wrapped engines in examples/: what wrapping costs, and the fuzzer on every game.

python -m benchmarks.engines speed
python -m benchmarks.engines fuzz [GAME ...]
"""

import sys
import time
from functools import partial
from random import Random
from statistics import median
from unittest.mock import patch

import chess
import pyspiel

import ludolog
from benchmarks.measuring import interleave
from examples.chess.ludolog_chess import Chess
from examples.openspiel import ludolog_openspiel as adapter
from ludolog.testing import fuzz

CPU_SECONDS_EACH = 3


def fuzz_each(names):
    """Campaigns of ten games, until each game has had its time. Gives how many failed."""
    failures = 0
    for name in names or ["python-chess", *adapter.GAMES]:
        is_chess = name == "python-chess"
        rules, options = (Chess, None) if is_chess else (adapter.OpenSpiel, {"game": name})
        began, reports = time.process_time(), []
        while time.process_time() - began < CPU_SECONDS_EACH:
            skip = ["hash-seed"] if reports else []  # it starts a process, so once will do
            reports.append(fuzz(rules, games=10, seed=len(reports), options=options, skip=skip))
            if failure := reports[-1].failure:
                failures += 1
                break
        games, steps = sum(one.games for one in reports), sum(one.steps for one in reports)
        verdict = failure or " ".join(["no failure", *reports[0].skipped.values()])
        print(f"{name}: {games:,} games, {steps:,} steps, {verdict}", flush=True)
    return failures


def wrapped(rules, options, random):
    position = ludolog.start(rules, options=options, seed=random.getrandbits(64))
    while not position.is_over:
        position = position.play(random.choice(position.legal_moves()))
    return position.ply


def uncached(*arguments):
    adapter._nodes.clear()
    with patch.object(adapter, "_CACHED_STATES", 0):
        return wrapped(*arguments)


def bare_chess(random):
    board = chess.Board()
    while not board.is_game_over():
        board.push_san(random.choice([board.san(move) for move in board.legal_moves]))
    return board.ply()


def bare_spiel(game, random):
    state = game.new_initial_state()
    while not state.is_terminal():
        actions = {state.action_to_string(action): action for action in state.legal_actions()}
        state.apply_action(actions[random.choice(list(actions))])
    return state.move_number()


def microseconds(play, random):
    began, moves = time.process_time(), 0
    while moves < 300:
        moves += play(random)
    return (time.process_time() - began) / moves * 1e6


def speed():
    """Random play, with every legal move named on both sides. CPU microseconds a move."""
    spiel, othello = adapter.OpenSpiel(), {"game": "othello"}
    ours = partial(wrapped, spiel, othello)
    for work, *sides in [
        ("chess, against the bare engine", partial(wrapped, Chess(), None), bare_chess),
        (
            "othello, against the bare engine",
            ours,
            partial(bare_spiel, pyspiel.load_game("othello")),
        ),
        ("othello, against having no cache", ours, partial(uncached, spiel, othello)),
    ]:
        new, old = interleave(5, *(partial(microseconds, side, Random(0)) for side in sides))
        ratio = median(a / b for a, b in zip(new, old, strict=True))
        print(f"{work}: {median(new):.0f} against {median(old):.0f} µs, ratio {ratio:.2f}")


if __name__ == "__main__":
    sys.exit(fuzz_each(sys.argv[2:]) if sys.argv[1:2] == ["fuzz"] else speed())
