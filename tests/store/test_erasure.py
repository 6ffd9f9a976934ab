"""What is erased is nowhere in the bytes of the closed file."""

import os
import signal
import sqlite3
import sys
from contextlib import closing
from random import Random

import pytest

import ludolog
from ludolog.store.seating import Seating
from tests.store.files import open_store, sql
from tests.store.harm import PAGE, old_store, processes


def lingering(path, texts):
    data = b"".join(file.read_bytes() for file in path.parent.iterdir())
    return [text for text in texts if (text.encode() if type(text) is str else text) in data]


def old_copies(path):
    """The bytes between each page's header and its cells, where a split leaves what it moved."""
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        data = copy.serialize()
    pages = [data[start : start + PAGE] for start in range(PAGE, len(data), PAGE)]
    return b"".join(page[: int.from_bytes(page[5:7], "big")] for page in pages if page[0])


class Busy:
    """Games whose texts are all different, and are written in no order, so that pages split."""

    def __init__(self, store):
        self.store, self.random = store, Random(2)
        self.games = []
        for _ in range(80):
            tags = {"league": self.text()}
            players = [self.text(), self.text()]
            game = store.create("counting", self.text(), players, options={"goal": 3}, tags=tags)
            self.games.append(game)
        for game in self.shuffled():
            game.branch(self.text()).play("add 3")  # it ends, so its names are in `results` too
            game.set_note(self.text() * self.random.choice([1, 5, 60]))
        for tag in "abcdefgh":
            for game in self.shuffled():
                game.set_tag(tag, self.text() * self.random.randrange(1, 7))

    def text(self):
        return f"Q{self.random.getrandbits(64):016x}"

    def shuffled(self):
        return self.random.sample(self.games, len(self.games))

    def side(self, game):
        return self.store.game(game.id, game.branches()[1].name)

    def texts(self, game):
        """What each kind of erasure is to remove."""
        branch = self.side(game).branch_name
        texts = {
            "player": [game.players[0]],
            "game's name": [game.name],
            "branch's name": [branch],
            "branch": [branch],
            "tag": [text[:17] for text in game.tags.values()],
            "note": [note.text[:17] for note in game.notes()],
        }
        return texts | {"game": [*game.players, *(one for some in texts.values() for one in some)]}

    def erase(self, what, game):
        side, texts = self.side(game), self.texts(game)
        {
            "player": lambda: game.set_player(0, self.text()),
            "game's name": lambda: self.store.rename(game.id, self.text()),
            "branch's name": lambda: side.rename_branch(self.text()),
            "branch": side.delete_branch,
            "tag": lambda: game.update(tags=dict.fromkeys(game.tags)),
            "note": lambda: game.set_note(None),
            "game": lambda: self.store.delete(game.id),
        }[what]()
        return texts[what]


KINDS = ["player", "game's name", "tag", "note", "branch's name", "branch"]


@pytest.mark.parametrize("kinds", [KINDS, ["game"]], ids=["texts", "games"])
def test_erased_text_is_nowhere_in_a_busy_store(path, kinds):
    with open_store(path) as store:
        busy, erased = Busy(store), []
        checksums = sql(path, "SELECT game, checksum FROM events")
        *games, last = busy.shuffled()
        # Erasing more would write over many of the old copies by chance.
        copies = old_copies(path)
        for number, game in enumerate(games):
            texts = busy.texts(game)
            copied = [
                kind for kind in kinds if any(text.encode() in copies for text in texts[kind])
            ]
            for kind in copied or kinds[number : number + 1]:
                erased += busy.erase(kind, game)
                if kind == "game":  # its moves go too
                    erased += [checksum for owner, checksum in checksums if owner == game.id]
        assert any(type(text) is str and text.encode() in copies for text in erased)
        kept, listed, cursor = [last.name, *last.players], store.games(), store.cursor
    assert lingering(path, kept) == kept and lingering(path, erased) == []
    with open_store(path) as store:
        assert (store.games(), store.cursor) == (listed, cursor) and store.verify().ok


def test_erased_text_is_nowhere_in_a_store_of_the_first_release(path):
    with ludolog.open(old_store(path), synchronous="normal") as store:
        games = [store.game(info.id) for info in store.games()]
        # Shorter names are in any file by chance.
        erased = ["rune-duel", "reshuffled", "tikal-basic", "arnak-four-manual"]
        erased += {player for game in games for player in game.players if len(player) > 3}
        assert lingering(old_store(path.with_name("was.db")), erased) == erased
        path.with_name("was.db").unlink()
        before = [(game.events(), game.position.scores) for game in games[:2]]
        salt = Seating(store).salt(1)
        store.game("rune-duel", "reshuffled").rename_branch("other")
        store.game("rune-imported", "reshuffled").delete_branch()
        for game in games:
            game.update(name=f"g{game.id}", players={n: f"P{n}" for n in range(len(game.players))})
        store.delete("g8")
    assert lingering(path, erased) == []
    with ludolog.open(path) as store:
        again = [(game.events(), game.position.scores) for game in map(store.game, (1, 2))]
        assert again == before and Seating(store).salt(1) == salt and store.verify().ok


def erase_and_die(path):
    with open_store(path) as store:
        store.game("g").set_player(0, "Nobody")
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("readonly", [False, True])
def test_whoever_closes_last_finishes_the_erasure_of_a_killed_process(path, readonly):
    with open_store(path) as store:
        store.create("counting", "g", ["Annabelle", "Bo"])
    with open_store(path, readonly=readonly):
        (process := processes().Process(target=erase_and_die, args=(path,))).start()
        process.join()
    assert lingering(path, ["Annabelle", "Nobody"]) == ["Nobody"]
    assert sql(path, "SELECT * FROM pending") == []
