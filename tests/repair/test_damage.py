from contextlib import suppress

import pytest

import ludolog
from ludolog import CorruptLog
from ludolog.storage.rows import Row
from tests.store.files import open_store, sql, tamper
from tests.toys import Counting

MOVES = 20


@pytest.fixture
def sound(path):
    """Two games in a closed file. In each, the move of ply n is event n + 1 and scores n."""
    with open_store(path, snapshot_every=8) as store:
        for name in ("hurt", "other"):
            game = store.create("counting", name=name, players=1, options={"goal": MOVES})
            for _ in range(MOVES):
                game.play("add 1")
    return path


def problems(store, **settings):
    return [(found.game, found.event, found.code) for found in store.verify(**settings).problems]


DAMAGE = [
    *(f"UPDATE events SET {column} = 'x'" for column in Row._fields if column != "game"),
    "UPDATE events SET payload = x'92a361646403'",
    "UPDATE events SET parent = 3",
    "UPDATE events SET parent = id",
    "UPDATE events SET kind = CAST(x'ff' AS TEXT)",
    "DELETE FROM events",
]


@pytest.mark.parametrize("event", [12, MOVES + 1])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_event_is_never_a_wrong_state_and_spares_what_came_before(sound, damage, event):
    tamper(sound, f"{damage} WHERE game = 1 AND id = ?", event)
    with open_store(sound) as store:
        game, replayed = store.game("hurt"), []
        with pytest.raises(CorruptLog):
            replayed.extend(position.scores[0] for position in game.replay())
        assert replayed == list(range(event - 1))
        for ply in range(MOVES + 1):
            try:
                assert game.at(ply).scores == (ply,)
            except CorruptLog:
                assert ply >= event - 1
        assert store.game("other").position.scores == (MOVES,)
        assert problems(store) == [("hurt", event, "corrupt-log")]
        assert [info.name for info in store.games()] == ["hurt", "other"]


def test_play_can_go_on_from_before_the_damage_on_a_new_branch(sound):
    tamper(sound, "UPDATE events SET payload = x'00' WHERE game = 1 AND id = ?", MOVES + 1)
    with open_store(sound) as store:
        with pytest.raises(CorruptLog):
            store.game("hurt").undo()
        store.game("hurt").branch("rescue", at=MOVES - 2).play("add 3")
    with open_store(sound) as store:
        assert store.game("hurt", "rescue").position.scores == (MOVES + 1,)


def test_a_game_whose_creation_is_damaged_is_listed_as_such(sound):
    tamper(sound, "UPDATE events SET payload = x'00' WHERE game = 1 AND id = 1")
    with open_store(sound) as store:
        assert [info.damaged for info in store.games()] == [True, False]
        assert problems(store) == [("hurt", 1, "corrupt-log")]
        with pytest.raises(CorruptLog):
            store.game("hurt")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE snapshots SET state = (SELECT state FROM snapshots WHERE event = 9)",
        "UPDATE snapshots SET (state, seal) = (SELECT state, seal FROM snapshots WHERE event = 9)",
        "UPDATE snapshots SET state = 'x'",
        "UPDATE branch_heads SET last = 5",
        "UPDATE branch_heads SET last = 500",
        "UPDATE branch_heads SET seal = NULL",
        "UPDATE results SET score = 99",
    ],
)
def test_a_damaged_cache_is_noticed_never_trusted_and_rebuilt(sound, damage):
    sql(sound, f"{damage} WHERE game IN (1, 'hurt')")
    with open_store(sound) as store:
        assert store.game("hurt").position.scores == (MOVES,)
        assert {(game, code) for game, _, code in problems(store)} == {("hurt", "bad-cache")}
        assert problems(store, rebuild=True) == problems(store) == []
        assert [result.score for result in store.results()] == [MOVES, MOVES]


def test_a_branch_head_that_was_once_right_is_not_trusted(path, store, counting):
    (old,) = sql(path, "SELECT * FROM branch_heads")
    counting.play("add 2")
    counting.branch("side").play("add 1")
    sql(path, "REPLACE INTO branch_heads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *old)
    with open_store(path) as again:
        assert again.game("count").position.scores == (2, 0)


@pytest.mark.parametrize("readonly", [False, True])
def test_every_cache_can_be_dropped(sound, readonly):
    for table in ("branch_heads", "snapshots", "results"):
        sql(sound, f"DROP TABLE {table}")
    with open_store(sound, readonly=readonly) as store:
        assert store.game("hurt").position.scores == (MOVES,)
        assert len(store.results()) == 2 and problems(store) == []


def test_verify_notices_a_dropped_trigger_and_reports_progress(sound):
    sql(sound, "DROP TRIGGER guard_delete")
    calls = []
    with open_store(sound) as store:
        found = problems(store, progress=lambda *counts: calls.append(counts))
    assert found == [(None, None, "unguarded")]
    assert calls[0] == (MOVES + 1, 2 * (MOVES + 1)) and calls[-1] == (2 * (MOVES + 1),) * 2


def test_a_game_whose_rules_are_missing_is_listed_and_its_checksums_verified(sound):
    tamper(sound, "UPDATE events SET time = 0 WHERE game = 1 AND id = 4")
    with ludolog.open(sound) as store:
        assert [(info.rules, info.ply) for info in store.games()] == [("counting", MOVES)] * 2
        assert problems(store) == [("hurt", 4, "corrupt-log")]
        assert {note.code for note in store.verify().notes} == {"unknown-rules"}
        with pytest.raises(ludolog.UnknownRules, match="counting"):
            store.game("other").at()


class Doubled(Counting):
    """The same name and version, and other scores."""

    def scores(self, state):
        return tuple(2 * total for total in state.totals)


class Endless(Counting):
    def awaited(self, state):
        return (state.turn,)


class Broken(Counting):
    def scores(self, state):
        raise KeyError("a bug")


@pytest.mark.parametrize(("rules", "scores"), [(Doubled, [2 * MOVES] * 2), (Endless, [])])
def test_results_that_changed_rules_would_alter_are_kept_until_accepted(sound, rules, scores):
    with ludolog.open(sound, rules=[rules]) as store:
        for rebuild in (False, True, False):
            found = problems(store, rebuild=rebuild)
            assert found == [(name, MOVES + 1, "rules-changed") for name in ("hurt", "other")]
            assert [result.score for result in store.results()] == [MOVES, MOVES]
            assert len(store.games(over=True)) == 2
        accepted = store.verify(accept_results=True)
        assert accepted.ok and [note.code for note in accepted.notes] == ["results-accepted"] * 2
        assert [result.score for result in store.results()] == scores and problems(store) == []


def test_a_game_that_changed_rules_would_end_gets_no_result_until_accepted(path):
    with ludolog.open(path, rules=[Endless]) as store:
        store.create("counting", "g", players=1, options={"goal": 3}).play("add 3")
    with open_store(path) as store:
        assert problems(store, rebuild=True) == [("g", 2, "rules-changed")] and not store.results()
        assert problems(store, accept_results=True) == [] and store.results()[0].score == 3


def test_verify_reports_rules_that_raise(sound):
    with ludolog.open(sound, rules=[Broken]) as store:
        assert {code for _, _, code in problems(store, rebuild=True)} == {"rules-changed"}


def test_the_id_of_a_lost_row_is_not_taken_for_the_row(path):
    with open_store(path) as store:
        store.create("counting", "g").branch("side").play("add 3")
    tamper(path, "DELETE FROM events WHERE id = 3")
    with open_store(path) as store:
        store.game("g").play("add 1")
        with pytest.raises(CorruptLog):
            store.game("g", "side").at()


def test_a_huge_id_does_not_make_a_reader_count_up_to_it(sound):
    tamper(sound, "UPDATE events SET id = 1 << 60 WHERE game = 1 AND id = ?", MOVES + 1)
    sql(sound, "DROP TABLE branch_heads")
    with open_store(sound) as store:
        assert store.game("hurt").at(5).scores == (5,)
        assert problems(store) == [("hurt", MOVES + 1, "corrupt-log")]


@pytest.mark.parametrize("with_heads", [True, False])
@pytest.mark.parametrize("later_moves", [1, 3])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_undo_never_brings_the_abandoned_line_back(path, damage, later_moves, with_heads):
    with open_store(path) as store:
        game = store.import_record("rules: counting\nplayers: 1\n" + "add 3\n" * 3, "g")
        game.undo(3)
        undo = game.revision
        for _ in range(later_moves):
            game.play("add 1")
    tamper(path, f"{damage} WHERE id = ?", undo)
    if not with_heads:
        sql(path, "DROP TABLE branch_heads")
    with open_store(path) as store:
        for ply in range(later_moves + 1):
            with suppress(CorruptLog):
                assert store.game("g").at(ply).scores == (ply,)
        assert problems(store) == [("g", undo, "corrupt-log")]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_branching_spares_the_main_line(path, damage):
    with open_store(path) as store:
        game = store.import_record("rules: counting\nplayers: 1\nadd 1\nadd 1", "g")
        branching = game.branch("side", at=1).revision
    tamper(path, f"{damage} WHERE id = ?", branching)
    with open_store(path) as store:
        assert store.game("g").position.scores == (2,)
        with pytest.raises((CorruptLog, ludolog.NotFound)):
            store.game("g", "side").at(1)


def test_verify_reports_damage_to_what_a_deletion_left(sound):
    with open_store(sound) as store:
        store.delete("hurt")
    tamper(sound, "UPDATE events SET time = 0 WHERE game = 1")
    with open_store(sound) as store:
        assert problems(store) == [(None, None, "corrupt-log")]
