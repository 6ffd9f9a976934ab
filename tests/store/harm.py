"""Damage to a closed file's bytes, and a small club to do it to."""

import multiprocessing
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from tests.playing import play_on
from tests.store.files import open_store

PAGE = 1024
FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"
NAMES = ("monday", "tuesday", "friday", "sunday")


def old_store(path):
    return Path(shutil.copyfile(FORMAT_1 / "games.db", path))


def fill_club(location):
    """Four games, each over several pages. `sunday` is over, and `friday` has a branch."""
    with open_store(location, snapshot_every=8) as store:
        for seed, name in enumerate(NAMES):
            game = store.create("secrets", name, ["Ann", "Bo"], seed=seed, tags={"day": name})
            play_on(game, 60 if name == "sunday" else 40, seed)
            game.set_note(f"a note on {name}", at=1)
        play_on(store.game("friday").branch("what-if", at=3, key="branching"), 3)
        return contents(store)


def contents(store):
    """Each game by name, with its id, times and revision, and its record with seeds."""
    return {info.name: (info, store.game(info.name).export(seeds=True)) for info in store.games()}


def root_page(path, name):
    """Counted from 0."""
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        sql = "SELECT rootpage - 1 FROM sqlite_master WHERE name = ?"
        return db.execute(sql, (name,)).fetchone()[0]


def leaf_with(path, game, first_id):
    """A leaf of the log that has rows of this game alone, and the id of the first of them."""
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        rows = db.execute("SELECT game, id, checksum FROM events").fetchall()
    data = path.read_bytes()
    found = []
    for page in range(len(data) // PAGE):
        text = data[page * PAGE : (page + 1) * PAGE]
        used = text[int.from_bytes(text[5:7], "big") :] if text[0] == 10 else b""
        held = [row[:2] for row in rows if row[2] in used]
        if held and all(number == game and row_id >= first_id for number, row_id in held):
            found.append((min(held)[1], page))
    return min(found)[::-1]


def zero(path, page):
    data = bytearray(path.read_bytes())
    data[page * PAGE : (page + 1) * PAGE] = bytes(PAGE)
    path.write_bytes(data)


def flip(path, text, offset=0, *, page=None, bit=0):
    """Flip a bit, this far after the start of a text."""
    data = bytearray(path.read_bytes())
    start, end = (0, len(data)) if page is None else (page * PAGE, (page + 1) * PAGE)
    data[data.index(text, start, end) + offset] ^= 1 << bit
    path.write_bytes(data)


def processes():
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    # Each child is forked from a server that has no store open, and has done the slow imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "ludolog.repair.restore", "pytest"])
    return context


def in_child(function, *args):
    with processes().Pool(1) as pool:
        return pool.apply_async(function, args).get(120)
