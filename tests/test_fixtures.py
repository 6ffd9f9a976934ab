"""What a release wrote opens, whole, in every later one. See fixtures/README.md."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

import ludolog
from tests.playing import notation, play_on

FROZEN = Path(__file__).parent.parent / "fixtures" / "format-1"
GAMES = sorted(record.stem for record in FROZEN.glob("*.txt"))
#: Words that misstated a rule, and what stands for them now. CHANGELOG.md lists each.
CORRECTED = {
    "Pay 1 coin to gain 1 arrowhead, or gain 1 jewel.": (
        "Pay 1 coin to gain either 1 arrowhead or 1 jewel."
    )
}


def observe(game):
    """All that is promised of a branch: its history, and how each position looks."""
    return {
        "players": list(game.players),
        "events": [event.model_dump(mode="json") for event in game.events()],
        "changes": [[change.revision, change.kind, change.seat] for change in game.changes()],
        "positions": [
            {
                "to_act": list(position.to_act),
                "scores": list(position.scores),
                "winners": list(position.winners),
                "views": [
                    position.view(seat).model_dump(mode="json")
                    for seat in (None, *position.to_act)
                    if seat != ludolog.DEALER
                ],
            }
            for position in game.replay()
        ],
    }


def assert_keeps(now, frozen, where=()):
    """A later release may add keys and make the listed corrections, and nothing else."""
    if now == frozen or (isinstance(frozen, str) and (frozen, now) in CORRECTED.items()):
        return
    if isinstance(frozen, dict):
        for key, value in frozen.items():
            assert_keeps(now[key], value, (*where, key))
    else:
        assert isinstance(frozen, list) and len(now) == len(frozen), (where, now, frozen)
        for index, pair in enumerate(zip(now, frozen, strict=True)):
            assert_keeps(*pair, (*where, index))


def test_the_comparison_allows_new_keys_only():
    assert_keeps({"a": [{"b": 1, "new": 2}]}, {"a": [{"b": 1}]})
    for changed in ({"a": [{"b": 2}]}, {"a": []}, {"a": [{}]}):
        with pytest.raises((AssertionError, KeyError)):
            assert_keeps(changed, {"a": [{"b": 1}]})


@pytest.fixture
def store(tmp_path):
    with ludolog.open(shutil.copy(FROZEN / "games.db", tmp_path), synchronous="normal") as store:
        yield store


def test_the_database_is_whole(store):
    assert sorted(info.name for info in store.games()) == GAMES and len(GAMES) == 11
    assert store.verify().problems == []


@pytest.mark.parametrize("name", GAMES)
def test_a_frozen_game_and_its_record_look_as_they_did_and_play_on(store, name):
    frozen = json.loads(lzma.decompress((FROZEN / f"{name}.json.xz").read_bytes()))
    store.import_record((FROZEN / f"{name}.txt").read_bytes(), "from-record")
    assert [branch.name for branch in store.game(name).branches()] == list(frozen)
    for branch, then in frozen.items():
        game, imported = store.game(name, branch), store.game("from-record", branch)
        assert_keeps(observe(game), then)
        assert notation(imported) == notation(game)
        assert list(imported.replay()) == list(game.replay())
        for handle in (game, imported):
            if handle.position.is_over:
                handle.undo(3)
            assert play_on(handle).position.is_over


def test_frozen_undos_and_abandoned_lines_are_still_there(store):
    game = store.game("rune-duel", "reshuffled")
    assert game.redo(2).ply == 10
    (abandoned,) = [line for line in game.tree() if line.kind == "abandoned"]
    assert game.at(event=abandoned.event).ply == 7


def test_frozen_keys_still_give_their_first_answers(store):
    game = store.game("rune-duel")
    revision, red = game.revision, game.seat(0)
    assert red.play(str(game.events()[6]), key="first-move").ply == 1
    assert red.undo(key="slip").ply == 0
    assert game.branch("what-if", at=4, key="what-if").branch_name == "what-if"
    setup = {"seed": 1, "options": {"grand_master": True}, "key": "create-duel"}
    assert store.create("rune", "rune-duel", game.players, **setup).revision == revision
    record = (FROZEN / "rune-duel.txt").read_text("utf-8")
    assert store.import_record(record, "rune-imported", key="import-duel").name == "rune-imported"


def test_a_frozen_seed_still_deals_the_same(store):
    record = (FROZEN / "arnak-bird.txt").read_text("utf-8")
    moves_only = [line for line in record.splitlines() if not line.startswith("deal ")]
    assert notation(store.import_record("\n".join(moves_only))) == notation(
        store.game("arnak-bird")
    )
