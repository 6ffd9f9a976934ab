"""A game that was looked into is not put back in play by accident."""

import pytest

from ludolog.store.store import catalogue_of
from tests.playing import notation
from tests.store.files import open_store
from tests.store.test_fair_play import refused

LOOKS = {
    "another's view": lambda seat: seat.view_as(1).status(),
    "everything": lambda seat: seat.view_as(None, reveal=True),
    "the record": lambda seat: seat.export(),
    "the tree": lambda seat: seat.tree(),
    "the notes": lambda seat: seat.notes(),
    "the host's branch": lambda seat: seat.view_as(seat.number, branch="side").status(),
}


@pytest.fixture
def finished(game):
    """Secrets, played to its end by the rules, with one draw made and a branch at the start."""
    game.branch("side")
    for move in ["act draw"] + ["act wait"] * 59:
        game.play(move)
    return game


def next_draws(game):
    start = game.position.ply + 1
    game.play("act draw")
    return notation(game, start=start)


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
@pytest.mark.parametrize("who", [0, None])
def test_once_someone_has_looked_no_command_reopens_the_game_unasked(store, finished, look, who):
    cursor = store.cursor
    look(finished.spectator() if who is None else finished.seat(who))
    for call in (finished.undo, lambda: finished.amend([]), store.game(1, "side").promote):
        assert refused(call) == "was-open"
    assert store.cursor == cursor and finished.amend(["act peek"]).is_over
    assert refused(finished.undo) == "was-open"


def test_a_game_that_only_the_host_looked_into_is_undone_as_ever(finished):
    foreseen = next_draws(finished.branch("ahead", at=59))
    finished.view_as(1).export()
    seat = finished.seat(0)
    assert seat.is_open and seat.status().is_over and seat.events()
    finished.undo()
    assert not seat.status().reopened and next_draws(finished) == foreseen


@pytest.mark.parametrize("how", ["undo", "amend", "promote"])
def test_a_reopened_game_says_so_and_deals_what_nobody_has_seen(store, finished, how):
    dealt = notation(finished, 1)
    finished.seat(0).branch("ahead", at=1)
    ahead = store.game(1, "ahead")
    foreseen = [next_draws(ahead) for _ in range(4)]
    ahead.undo(to=1)
    if how == "amend":
        finished.amend(["act draw"] * 4, ply=2, count=59, reopen=True)
        drawn = [notation(finished, ply, start=ply) for ply in range(2, 6)]
    else:
        finished.undo(to=1, reopen=True) if how == "undo" else ahead.promote(reopen=True)
        drawn = [next_draws(finished) for _ in range(4)]
    assert drawn != foreseen
    assert finished.seat(1).status().reopened and finished.spectator().status(at=0).reopened
    copy = store.import_record(finished.export(seeds=True))
    assert next_draws(copy) == next_draws(finished)
    finished.undo(to=0)  # the line's own deals stay, so undoing cannot fish
    next_draws(finished)
    assert notation(finished) == dealt and store.verify().ok


def test_promoting_a_branch_with_the_old_seed_does_not_bring_its_future_back(store, finished):
    finished.seat(0).export()
    side = store.game(1, "side")
    foreseen = [next_draws(side) for _ in range(4)]
    side.undo(to=0)
    finished.undo(reopen=True)
    side.promote()
    assert [next_draws(finished) for _ in range(4)] != foreseen
    assert finished.seat(0).status().reopened


def test_promoting_a_finished_branch_and_back_is_refused_if_a_seat_looked_meanwhile(game):
    side = game.branch("side")
    side.end([0])
    side.promote()
    game.seat(1).export()
    assert refused(side.promote) == "was-open"


def test_a_look_that_races_the_hosts_undo_is_either_refused_or_noticed(location, monkeypatch):
    with open_store(location) as host, open_store(location) as site:
        game = host.create("secrets")
        game.end()
        backend, seat = catalogue_of(host).backend, site.game(game.id).seat(0)
        append = backend.append
        monkeypatch.setattr(backend, "append", lambda writes: (seat.export(), append(writes))[1])
        assert refused(game.undo) == "was-open"

        other = site.create("secrets")
        other.end()
        monkeypatch.undo()
        backend = catalogue_of(site).backend
        mark, undo = backend.append, host.game(other.id).undo
        monkeypatch.setattr(backend, "append", lambda writes: (undo(), mark(writes))[1])
        assert refused(other.seat(0).export) == "host-only"
