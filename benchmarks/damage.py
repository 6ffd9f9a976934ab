"""Damage a file of many games at random: is any answer wrong, and what does salvage save?

    python -m benchmarks.damage [--trials 10000] [--seed 0]

Each trial flips a bit, flips several, zeroes a page or cuts the file short. It then salvages the
file, reads all of it, verifies it, makes a move and reads it again. One trial in four also
verifies the salvaged file and rebuilds the damaged one. Ctrl-C reports the trials so far.
"""

import argparse
import logging
import os
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, suppress
from itertools import count, islice
from pathlib import Path
from random import Random
from unittest.mock import patch

import ludolog
from ludolog import CorruptLog, StorageError
from tests.toys import Counting, Secrets

PAGE = 1024
GAMES = 10
KINDS = {"one bit": 6, "five bits": 1, "a zeroed page": 2.5, "a lost end": 0.5}
#: The only errors that damage may cause. "No such game" would be a wrong answer.
REFUSALS = (CorruptLog, StorageError)


def opened(path, create=False):
    rules = [Counting(), Secrets()]  # quick rules, since it is the store that is on trial
    return ludolog.open(path, rules=rules, create=create, synchronous="normal", snapshot_every=8)


def look(game):
    return game.name, game.branch_name, game.players, game.revision, game.position


def texts(game):
    return game.tags, game.notes()


class Club:
    """A sound store, and all that is true of it."""

    def __init__(self, folder):
        self.folder = Path(folder)
        #: By game, branch and revision: the position straight after each command.
        self.past = {}
        path = self.folder / "sound.db"
        with opened(path, create=True) as store:
            with patch("time.time_ns", count(10**18, 10**9).__next__):  # the same file each time
                self._play(store)
            handles = {place: store.game(*place) for place in self.past}
            self.looks = {place: look(game) for place, game in handles.items()}
            self.texts = {place: texts(game) for place, game in handles.items()}
            self.lines = {place: list(game.replay()) for place, game in handles.items()}
            self.ids = {info.name: info.id for info in store.games()}
            self.results, self.feed = store.results(), store.changes()
        self.data = path.read_bytes()
        self.rows = {name: rows_of(path, number) for name, number in self.ids.items()}
        # A row ends with its checksum. A page that was split may have kept a copy of it too.
        pages = [*map(self.page, range(len(self.data) // PAGE))]
        self.pages = {
            name: {n for n, page in enumerate(pages) if any(row[-1] in page for row in rows)}
            for name, rows in self.rows.items()
        }

    def _play(self, store):
        random = Random(0)

        def note(game):
            place = game.name, game.branch_name
            self.past.setdefault(place, {})[game.revision] = game.position

        def play(game, moves):
            for _ in range(moves):
                if not (position := game.position).is_over:
                    move = random.choice(position.legal_moves(position.to_act[0]))
                    game.play(move, key=f"move-{game.revision}" if moves % 2 else None)
                    note(game)

        for number in range(1, GAMES + 1):
            players, tags = [f"Ann {number}", f"Bo {number}"], {"league": f"L{number % 3}"}
            rules, options = ("counting", {"goal": 9}) if number % 4 == 1 else ("secrets", None)
            game = store.create(
                rules, f"game-{number}", players, seed=number, options=options, tags=tags
            )
            note(game)
            play(game, 20 if options else 4 + number % 5)
            if number % 3 == 0:
                note(side := game.branch(f"side-{number}", at=2))
                play(side, 2)
            if number % 4 == 2:
                game.undo(2)
                note(game)
                play(game, 1)
                game.set_note(f"A note on game {number}")
                note(game)
            if number == 7:
                game.seat(0).resign()
                note(game)
        store.delete("game-8")
        del self.past["game-8", "main"]

    def page(self, number):
        return self.data[number * PAGE : (number + 1) * PAGE]

    def damaged(self, random):
        """A kind of damage, the file's bytes after it, and the pages that it touched."""
        data, (kind,) = bytearray(self.data), random.choices([*KINDS], [*KINDS.values()])
        if kind == "a zeroed page":
            page = random.randrange(len(data) // PAGE)
            data[page * PAGE : (page + 1) * PAGE] = bytes(PAGE)
            return kind, data, {page}
        if kind == "a lost end":
            length = len(data) - random.choice([PAGE, random.randrange(1, 8 * PAGE)])
            return kind, data[:length], set(range(length // PAGE, len(data) // PAGE))
        # Flipping an unused byte shows nothing, and those are zero, so most zeros are passed over.
        anywhere = iter(lambda: random.randrange(len(data)), None)
        chosen = (place for place in anywhere if random.random() < 0.2 or data[place])
        places = list(islice(chosen, 1 if kind == "one bit" else 5))
        for place in places:
            data[place] ^= 1 << random.randrange(8)
        return kind, data, {place // PAGE for place in places}


def rows_of(path, game):
    """What plain SQLite reads of a game, if it can."""
    with (
        suppress(sqlite3.Error, UnicodeDecodeError),
        closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db,
    ):
        db.execute("PRAGMA writable_schema = ON")
        return db.execute("SELECT * FROM events WHERE game = ? ORDER BY id", (game,)).fetchall()
    return None


class Trial:
    """Any failure is an exception. `counts` says what else happened."""

    def __init__(self, club, seed):
        self.club, self.random, self.counts = club, Random(seed), Counter()
        self.kind, self.data, self.touched = club.damaged(self.random)
        self.looks, self.is_long = dict(club.looks), seed % 4 == 0

    def run(self):
        with tempfile.TemporaryDirectory(dir=self.club.folder) as folder:
            (path := Path(folder, "club.db")).write_bytes(self.data)
            os.utime(path, (0, 0))  # a file that has only just been written is waited for
            self.salvage(path, Path(folder, "saved.db"))
            assert path.read_bytes() == self.data, "salvage changed the store"
            try:
                store = opened(path)
            except REFUSALS:
                self.counts["refused at opening"] += 1
                return
            with store:
                is_whole = self.read(store, thoroughly=True)
                is_ok = store.verify().ok
                assert is_whole or not is_ok, "verify missed damage that a reader met"
                self.counts["found by verify" if not is_ok else "harmless"] += 1
                self.write(store)
                is_rebuilt = self.is_long and not is_ok
                is_mended = is_rebuilt and store.verify(rebuild=True).ok
                self.counts["rebuilt"] += is_rebuilt
                self.counts["mended by a rebuild"] += is_mended
            with suppress(REFUSALS), opened(path) as store:
                is_whole = self.read(store, thoroughly=False)
                assert is_whole or not is_mended, "a rebuild passed a store that is still damaged"

    def salvage(self, path, out):
        club, lost = self.club, ludolog.salvage(path, out).lost
        hurt = {finding.game for finding in lost if finding.code in ("cut-short", "game-lost")}
        has_metadata = all(finding.code != "metadata-lost" for finding in lost)
        with opened(out) as saved:
            assert not self.is_long or saved.verify().ok, "the salvaged store is damaged"
            there = {info.id: info.name for info in saved.games()}
            assert there.keys() <= {*club.ids.values()}, "salvage made up a game"
            for name, number in club.ids.items():
                is_readable = not club.pages[name] & self.touched
                is_readable = is_readable or rows_of(path, number) == club.rows[name]
                is_listed = bool({name, there.get(number), f"#{number}"} & hurt)
                assert not (is_readable and is_listed), f"salvage lost the readable {name}"
                self.counts["games with readable rows, all salvaged"] += is_readable
                if number not in there:
                    assert is_listed, f"salvage lost {name} and did not say so"
                    self.counts["games lost"] += 1
                    continue
                self.counts["games cut short"] += is_listed
                places = [place for place in club.past if place[0] == name]
                branches = saved.game(number).branches()
                assert is_listed or len(branches) == len(places), "salvage lost a branch"
                for place, branch in zip(places, branches, strict=False):
                    game = saved.game(number, branch.name)
                    assert is_listed or game.revision == club.looks[place][3]
                    then = club.past[place][game.revision]
                    assert (game.position.ply, game.position.state) == (then.ply, then.state)
                    if has_metadata and not is_listed:
                        assert (look(game), texts(game)) == (club.looks[place], club.texts[place])

    def read(self, store, *, thoroughly):
        """Checks every answer, and gives whether all of them came and were complete."""
        club, is_whole = self.club, True
        for place, truth in self.looks.items():
            replayed = []
            try:
                game = store.game(*place)
                if thoroughly:
                    with suppress(REFUSALS):
                        replayed.extend(game.replay())
                assert look(game) == truth, f"a wrong state of {place}"
                is_whole &= texts(game) == club.texts[place]
                if place[1] == "main":
                    names = [branch.name for branch in game.branches()]
                    assert names == [b for name, b in club.past if name == place[0]], "a branch hid"
            except REFUSALS:
                is_whole = False
            except ludolog.NotFound:
                # A stated limit: a name is hidden if its entries in both indexes are damaged.
                if sum(place[0].encode() in club.page(number) for number in self.touched) < 2:
                    raise
                self.counts["names hidden by damage to both indexes"] += thoroughly
                is_whole = False
            if thoroughly and replayed != club.lines[place]:
                is_whole = False
                # By state, since the last ply is sound even if the ending after it is not.
                states = [position.state for position in club.lines[place][: len(replayed)]]
                assert [one.state for one in replayed] == states, f"a wrong past of {place}"
        if not thoroughly:
            return is_whole
        for read, truth in (
            (
                lambda: {i.name: i.id for i in store.games() if not i.damaged}.items(),
                club.ids.items(),
            ),
            (store.results, club.results),
            (store.changes, club.feed),
        ):
            try:
                found = [*map(without_cursor, read())]
            except REFUSALS:
                is_whole = False
            else:
                truth = [*map(without_cursor, truth)]
                assert found == truth or not (
                    wrong := [one for one in found if one not in truth]
                ), wrong
                is_whole &= found == truth
        return is_whole

    def write(self, store):
        place = self.random.choice([p for p, truth in self.looks.items() if not truth[4].is_over])
        with suppress(ludolog.Conflict, *REFUSALS):
            store.create("counting", self.random.choice([*self.club.ids]))
            raise AssertionError("a name was given twice")
        before = self.looks[place][4]
        move = self.random.choice(before.legal_moves(before.to_act[0]))
        with suppress(REFUSALS):
            after = (game := store.game(*place)).play(move)
            assert after == before.play(move), f"a wrong state of {place} after a move"
            self.looks[place] = (*self.looks[place][:3], game.revision, after)
            self.counts["moves made"] += 1


def without_cursor(one):
    return one.model_copy(update={"cursor": None}) if isinstance(one, ludolog.Change) else one


def campaign(seeds, folder):
    """For each trial: its seed, counts of what happened, and a traceback if it failed."""
    club = Club(folder)
    for seed in seeds:
        trial, failure = Trial(club, seed), None
        try:
            trial.run()
        except Exception:
            failure = traceback.format_exc()
        yield seed, trial.counts + Counter(["trials", f"trials with {trial.kind}"]), failure


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first trial")
    given = parser.parse_args()
    logging.disable(logging.WARNING)  # the feed warns of each command that it passes over
    counts = Counter(failures=0)
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        for seed, more, failure in campaign(range(given.seed, given.seed + given.trials), folder):
            counts.update(more)
            if failure:
                counts["failures"] += 1
                print(f"Trial {seed}:\n{failure}", flush=True)
    print(f"SQLite {sqlite3.sqlite_version}, {time.process_time():.0f} CPU seconds")
    for what, number in sorted(counts.items()):
        print(f"{number:8,}  {what}")
    sys.exit(counts["failures"] > 0)


if __name__ == "__main__":
    main()
