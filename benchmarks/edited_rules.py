"""Is an edit of the rules noticed whenever it changes a stored game, and only then?

    python -m benchmarks.edited_rules [EDITS FOR EACH GAME]

Each edit is made by machine. The truth comes from playing the stored events with no store.
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import ludolog
from benchmarks.mutants import in_a_fork, mutants

GAMES = {"rune": 12, "tikal": 120, "arnak": 150}


def stored(path, game, seed):
    """Two unfinished games. Gives each one's players and events, and what the rules said."""
    random, lines = Random(seed), {}
    with ludolog.open(path, synchronous="normal", snapshot_every=8) as store:
        for players in (2, 4):
            made = store.create(game, f"g{players}", players, seed=seed)
            for _ in range(GAMES[game]):
                made.play(random.choice(made.position.legal_moves()))
            lines[players] = made.events(), said(made.position)
    return lines


def said(position):
    return position.to_act, position.scores, position.digest


def is_changed(rules, players, events, before):
    try:
        position = ludolog.start(rules, players, dealer="manual")
        for event in events:
            if event.pile and position.draw.pile.name != event.pile:
                return True
            position = position.play(event.text, event.seat)
        return said(position) != before
    except Exception:
        return True


def is_noticed(store, name):
    try:
        store.game(name).at()
    except ludolog.CorruptLog as error:
        return error.code == "rules-changed"
    return False


def verdicts(rules, path, lines):
    """For each game, whether these rules change it, and whether its store says so."""
    with ludolog.open(path, rules=[rules]) as store:
        return [
            (is_changed(rules, players, *line), is_noticed(store, f"g{players}"))
            for players, line in lines.items()
        ]


def trial(folder, game, edits, seed):
    path, found = folder / f"{game}.db", Counter()
    lines = stored(path, game, seed)
    for mutant in Random(seed).sample(mutants(game), edits):
        # An edit that cannot be imported, or that never ends, gives nothing.
        found.update(in_a_fork(lambda m=mutant: verdicts(m.load(folder), path, lines), 10) or ())
    return found


if __name__ == "__main__":
    for game in GAMES:
        with TemporaryDirectory() as folder:
            found = trial(Path(folder), game, int(sys.argv[1]) if sys.argv[1:] else 100, seed=2027)
        print(
            f"{game}: {found[True, True]} changed and noticed, {found[True, False]} missed, "
            f"{found[False, False]} unchanged, {found[False, True]} refused though unchanged"
        )
