"""What the second release wrote opens, whole, in every later one. See fixtures/README.md."""

import hashlib
import json
import lzma
import shutil
from pathlib import Path

import pytest

import ludolog
from ludolog.store.seating import Seating
from tests.playing import notation, play_on
from tests.test_fixtures import assert_keeps, observe

FROZEN = Path(__file__).parent.parent / "fixtures" / "format-2"


def as_json(models):
    return [model.model_dump(mode="json") for model in models]


def observe_store(store, *, views):
    """The index, the feed, the results, and each branch with its metadata."""
    found = {
        "games": as_json(store.games()),
        "feed": as_json(store.changes(limit=10_000)),
        "results": as_json(store.results(branches=True)),
    }
    for info in store.games():
        found[f"{info.id}"] = as_json(store.game(info.id).tree())
        for branch in store.game(info.id).branches():
            game = store.game(info.id, branch.name)
            found[f"{info.id}:{branch.name}"] = {
                "branch": branch.model_dump(mode="json"),
                "status": game.view_as().status().model_dump(mode="json"),
                "notes": as_json(game.notes()),
                **(observe(game) if views else {}),
            }
    return found


def opened(name, folder):
    return ludolog.open(shutil.copy(FROZEN / f"{name}.db", folder), synchronous="normal")


@pytest.mark.parametrize("name", ["games", "migrated"])
def test_a_frozen_store_looks_as_it_did(tmp_path, name):
    frozen = json.loads(lzma.decompress((FROZEN / f"{name}.json.xz").read_bytes()))
    with opened(name, tmp_path) as store:
        found = observe_store(store, views=name == "games")
        for now, then in zip(found["feed"], frozen["feed"], strict=True):
            if now["kind"] in ("redo", "branch"):  # these now begin with the line that they bring
                del now["events"][: len(now["events"]) - len(then["events"])]
        assert_keeps(found, frozen)
        assert_keeps(as_json(store.changes(frozen["feed"][-2]["cursor"])), frozen["feed"][-1:])
        assert store.verify().problems == []


def test_frozen_records_give_their_games(tmp_path):
    records = sorted(FROZEN.glob("*.txt"))
    assert len(records) == 5
    with opened("games", tmp_path) as store:
        for record in records:
            game, copy = store.game(int(record.stem)), store.import_record(record.read_bytes())
            assert copy.export() == game.export() and copy.tags == game.tags
            assert (notation(copy), copy.position) == (notation(game), game.position)


def test_frozen_keys_tokens_requests_and_endings_still_work(tmp_path):
    with opened("games", tmp_path) as store:
        club, asking, cursor = store.game("\u00e9t\u00e9"), store.game("asking"), store.cursor
        assert club.seat(1).resign(key="resign").ending.seat == 1
        store.rename("draft", "e\u0301te\u0301", key="rename")
        store.delete("scratch", key="delete-scratch")
        with pytest.raises(ludolog.NotFound):
            store.create("arnak", "scratch", 2, seed=3, key="create-scratch")
        assert store.cursor == cursor

        seating = Seating(store)
        assert seating.holder(hashlib.sha256(b"token-2").digest()) == (asking.id, 2)
        assert seating.bot_games() == {asking.id: {1: "greedy"}}

        request = asking.seat(2).status().takeback
        assert asking.seat(2).answer_takeback(request.id, True).ply == request.to
        club.undo()
        assert play_on(club).position.ending is None and store.verify().ok
