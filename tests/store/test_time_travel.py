from random import Random

import pytest

import ludolog
from tests.playing import notation, play_on
from tests.store.files import open_store


def test_a_ply_includes_its_deals_and_an_event_does_not(game):
    game.play("act draw")
    _, _, move, first, second = game.events()
    assert [event.ply for event in game.events()] == [0, 0, 1, 1, 1]
    assert game.at(1) == game.position == game.at(event=second.id)
    assert [len(game.at(event=e.id).state.hands[0]) for e in (move, first, second)] == [1, 2, 3]


def test_a_pile_gives_the_same_pieces_after_an_undo_and_on_a_branch(game):
    drawn = game.play("act draw").state.hands
    game.undo()
    game.play("act wait")
    assert game.play("act draw").state.hands == drawn
    assert game.branch("again", at=0).play("act draw").state.hands == drawn


def test_a_reshuffled_branch_has_a_new_future_and_passes_it_on(game):
    fresh = game.branch("fresh", reshuffle=True)
    child = fresh.branch("child")
    assert fresh.position == game.position
    for handle in (game, fresh, child):
        for _ in range(6):
            handle.play("act draw")
    assert notation(child) == notation(fresh) != notation(game)


def test_playing_after_an_undo_ends_redo_but_loses_nothing(counting):
    counting.play("add 1")
    abandoned = counting.play("add 2")
    event = counting.events()[-1].id
    counting.undo()
    assert [(line.kind, line.first) for line in counting.tree()][1:] == [("undone", "add 2")]
    counting.play("add 3")
    with pytest.raises(ludolog.UndoRefused, match="nothing to redo"):
        counting.redo()
    lost = counting.tree()[1]
    assert (lost.kind, lost.parent, lost.fork_ply, lost.event) == ("abandoned", 0, 1, event)
    assert counting.at(event=event) == counting.branch("found", event=event).position == abandoned


def test_undo_stops_at_the_opening_position_and_is_all_or_nothing(game):
    opening = game.position
    game.play("act draw")
    with pytest.raises(ludolog.UndoRefused, match="only 1 can be undone"):
        game.undo(steps=2)
    assert game.undo() == opening
    with pytest.raises(ludolog.UndoRefused, match="nothing to undo"):
        game.undo()


def test_each_manual_deal_is_a_step(store):
    game = store.create("secrets", dealer="manual")
    moves = ["deal card-10", "deal card-11", "act draw", "deal card-12", "deal card-13"]
    positions = [game.position, *map(game.play, moves)]
    assert [game.undo() for _ in moves] == positions[-2::-1]
    assert [game.redo() for _ in moves] == positions[1:]


def test_a_branch_may_change_the_dealer(game):
    game.play("act draw")
    manual = game.branch("manual", event=game.events()[2].id, dealer="manual")
    assert manual.position.to_act == (ludolog.DEALER,)
    automatic = manual.branch("automatic", dealer="auto")
    assert automatic.position == game.position
    assert automatic.undo() == game.at(0)
    assert [(b.name, b.dealer, b.ply) for b in game.branches()] == [
        ("main", "auto", 1),
        ("manual", "manual", 1),
        ("automatic", "auto", 0),
    ]


def test_any_ply_of_long_interleaved_branches_is_found(path):
    with open_store(path) as store:
        main = store.create("counting", name="g", players=1)
        side = main.branch("side")
        for _ in range(700):
            main.play("add 1")
            side.play("add 2")
    for ply in Random(1).sample(range(701), 25):
        with open_store(path) as store:
            assert store.game("g").at(ply).scores == (ply,)
            assert store.game("g", "side").at(ply).scores == (2 * ply,)
    with open_store(path) as store:
        assert [p.scores[0] for p in store.game("g", "side").replay()] == list(range(0, 1401, 2))
        assert [p.ply for p in store.game("g").replay(600, 602)] == [600, 601, 602]


def test_changes_list_every_command_with_its_deals(game):
    start = game.revision
    game.play("act draw")
    game.branch("other").play("act wait")
    game.undo()
    game.redo()
    told = [(c.kind, c.ply, len(c.events)) for c in game.changes()]
    assert told == [("create", 0, 2), ("move", 1, 3), ("undo", 0, 0), ("redo", 1, 3)]
    assert game.changes(since=start) == game.changes()[1:]
    assert game.changes()[-1].revision == game.revision
    assert game.changes(since=game.revision) == game.changes(since=2**70) == []


def test_a_handle_sees_what_another_connection_wrote(path, counting):
    assert counting.position.ply == 0
    with open_store(path) as other:
        other.game("count").play("add 3")
    assert counting.play("add 1").scores == (3, 1)
    assert [str(change.events[0]) for change in counting.changes(since=1)] == ["add 3", "add 1"]


def test_fold_gives_each_event_with_the_position_after_it(counting):
    counting.play("add 1")
    counting.play("add 3")
    seen = counting.fold(lambda total, event, after: [*total, (str(event), after.scores)], [])
    assert seen == [("add 1", (1, 0)), ("add 3", (1, 3))]


def test_games_are_listed_oldest_first(store, game):
    play_on(game)
    store.create("counting", players=["Ann", "Bo", "Cy"])
    listed = [(g.name, g.rules, g.players[0], g.ply, g.is_over) for g in store.games()]
    assert listed == [
        ("friday", "secrets", "Seat 0", 60, True),
        ("counting-2", "counting", "Ann", 0, False),
    ]
