"""Names, tags and notes, and deleting a game."""

from collections import Counter

import pytest

import ludolog
from tests.store.files import open_store
from tests.store.test_fair_play import refused

COMPOSED, COMBINING = "\u00e9t\u00e9", "e\u0301te\u0301"


def test_metadata_raises_the_revision_but_makes_no_move_stale_and_keeps_redo(counting):
    stale = counting.revision
    counting.play("add 1")
    counting.undo()
    revisions = [counting.revision]
    foreign = counting.branch("side").revision
    for change in (lambda: counting.set_tag("league", "A"), lambda: counting.set_note("Hm")):
        change()
        revisions.append(counting.revision)
    assert revisions == sorted(set(revisions))
    assert [(c.kind, c.events, c.ply) for c in counting.changes(revisions[0])] == [
        ("metadata", [], 0)
    ] * 2
    for wrong in (stale, foreign, revisions[-1] + 1):
        assert refused(lambda: counting.redo(expect=wrong)) == "stale-revision"  # noqa: B023
    for right in revisions:
        counting.set_tag("seen", str(right), expect=right)
    assert counting.redo(expect=revisions[0]).ply == 1


def test_only_the_title_reaches_a_seat(store):
    game = store.create("counting", tags={"title": "Final", "member": "m-4471"})
    game.end()
    assert game.tags == store.games()[0].tags == {"title": "Final", "member": "m-4471"}
    for handle in (game.seat(0), game.spectator()):
        assert handle.tags == {"title": "Final"}
        assert "Final" in handle.export() and "m-4471" not in handle.export()
    game.set_tag("member", None)
    assert game.tags == {"title": "Final"}


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("league", "x" * 501, "at most 500 characters"),
        ("league", "a\nb", "one line"),
        ("league", "\x1b[31m", "control character"),
        ("league", 7, "is text"),
        ("two words", "x", "name is 1 to 64"),
    ],
)
def test_a_bad_tag_names_its_cause(store, counting, name, value, cause):
    for write in (counting.set_tag, lambda *tag: store.create("counting", tags=dict([tag]))):
        with pytest.raises(ludolog.BadOptions, match=cause):
            write(name, value)
    assert counting.revision == len(store.games()) == 1


def test_a_game_has_at_most_64_tags(counting):
    counting.update(tags={f"t{n}": "x" for n in range(64)})
    assert refused(lambda: counting.set_tag("more", "x")) == "limit"
    counting.set_tag("t0", "y")


def test_handles_results_and_the_index_follow_new_names(path, store):
    game = store.create("counting", "old", ["Ann", "Bo"])
    side = game.branch("side")
    side.end([0])
    with open_store(path) as other:
        other.rename("old", "new", key="r")
        other.rename("old", "new", key="r")
        assert refused(lambda: other.rename("else", "new", key="r")) == "key-reused"
        other.game("new").set_player(0, "Cy")
        other.game("new", "side").rename_branch("variation")
    assert (game.name, game.players, side.branch_name) == ("new", ("Cy", "Bo"), "variation")
    assert game.position.players == ("Cy", "Bo") and game.seat(0).status().game == "new"
    assert store.results(player="Cy", branches=True)[0].model_dump(
        include={"game", "branch", "player"}
    ) == {
        "game": "new",
        "branch": "variation",
        "player": "Cy",
    }
    assert store.games(awaiting="Ann") == [] and store.games(awaiting="Cy")[0].name == "new"
    assert refused(lambda: store.game("old")) == "no-such-game"
    assert store.create("counting", "old").id != game.id and store.verify().ok
    assert refused(lambda: store.rename("old", "new")) == "name-taken"


def test_a_deleted_game_leaves_only_its_deletion(path, store):
    game, kept = store.create("counting", "g", key="make"), store.create("counting", "kept")
    game.play("add 1")
    game.end()
    seat, heard, cursor = game.seat(0), [], store.cursor
    seat.subscribe(heard.append)
    store.delete("g", key="drop")
    for call in (
        lambda: game.position,
        lambda: game.players,
        lambda: game.play("add 1"),
        seat.status,
        game.changes,
        lambda: store.game(game.id),
        lambda: store.create("counting", "g", key="make"),
    ):
        assert refused(call) == "no-such-game"
    assert [(c.kind, c.game, c.game_id) for c in store.changes()] == [
        ("create", "kept", kept.id),
        ("delete", None, game.id),
    ]
    assert [c.kind for c in store.changes(cursor)] == [c.kind for c in heard] == ["delete"]
    store.delete("kept")
    assert store.create("counting", "g").id == kept.id + 1
    store.delete("g", key="drop")  # a late retry must spare the new game of that name
    assert [info.name for info in store.games()] == ["g"]
    assert store.results() == [] and store.verify().ok


def test_a_game_whose_rules_are_missing_can_be_renamed_and_deleted(path, store, counting):
    counting.end([0])
    with ludolog.open(path) as bare:
        bare.rename("count", "other")
        assert [result.game for result in bare.results()] == ["other"] * 2
        assert [change.kind for change in bare.changes()] == ["create", "end", "metadata"]
        bare.delete("other")
    assert store.games() == []


def test_shuffled_seats_are_fair_and_a_retry_gives_the_same_order(store):
    def order(**terms):
        return store.create("counting", None, ["A", "B", "C"], shuffle_seats=True, **terms).players

    orders = Counter(order(seed=seed) for seed in range(120))
    assert len(orders) == 6 and min(orders.values()) >= 8
    assert len({order(key="once") for _ in range(8)}) == 1


def test_a_name_is_the_same_however_its_accents_were_typed(store):
    game = store.create("counting", COMBINING, [COMPOSED, "Bo"])
    game.branch(COMPOSED)
    assert store.game(COMPOSED, COMBINING).id == game.id == store.games(player=COMBINING)[0].id
    assert refused(lambda: store.create("counting", COMPOSED)) == "name-taken"
    assert refused(lambda: game.branch(COMBINING)) == "name-taken"
    store.rename(COMBINING, COMPOSED)
    assert game.name == COMPOSED


@pytest.mark.parametrize("name", ["खेल", "เล่น", "ทำ", "x²", "ﬁn", "Ⅷ", "ǆ", "-", "from", COMBINING])
def test_every_accepted_name_survives_a_record(store, name):
    game = store.create("counting", name)
    game.branch(name).branch("x2").play("add 1")
    store.game(name, name).play("add 2")
    store.game(name, name).branch("later").play("add 3")
    copy = store.import_record(game.export())
    assert [branch.name for branch in copy.branches()] == ["main", name, "x2", "later"]
    assert copy.export() == game.export()


def test_notes_belong_to_events_and_are_the_hosts_until_the_game_is_open(game):
    game.set_note("The opening")
    game.play("act draw")
    game.set_note("Greedy\r\n  but fine ")
    game.set_note("Lucky", event=game.events()[-1].id)
    game.branch("side").play("act wait")
    game.play("act end")
    game.set_note("Gone", at=2)
    game.undo()
    assert [(note.ply, note.text) for note in game.notes()] == [
        (0, "The opening"),
        (1, "Greedy\n  but fine"),
        (1, "Lucky"),
    ]
    assert refused(game.seat(0).notes) == refused(game.spectator().notes) == "host-only"
    game.set_note(None, at=0)
    game.end()
    assert [note.event for note in game.seat(1).notes()] == [e.id for e in game.events()[2::2]]
    assert refused(lambda: game.set_note("x" * 8001)) == "limit"
    assert refused(lambda: game.set_note("\x1b[2J")) == "bad-note"


def test_a_deleted_branchs_line_stays_in_the_tree(store, counting):
    side = counting.branch("side")
    side.play("add 2")
    side.end()
    for _ in range(2):
        side.delete_branch(key="d")
    assert [line.kind for line in counting.tree()] == ["branch", "abandoned"]
    assert counting.at(event=counting.tree()[1].event).scores == (2, 0)
    assert refused(lambda: side.play("add 1")) == refused(side.events) == "no-such-branch"
    assert store.results() == [] and store.games()[0].branches == 1
    assert counting.branch("side").position.ply == 0 and store.verify().ok
    assert refused(counting.delete_branch) == refused(counting.promote) == "is-main"
    assert refused(lambda: counting.rename_branch("other")) == "is-main"
