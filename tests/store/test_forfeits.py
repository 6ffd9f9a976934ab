"""Leaving a game that goes on."""

from random import Random

import pytest

from ludolog import Forfeit
from ludolog.storage import format_2
from ludolog.storage.rows import digest
from tests.playing import notation, play_on
from tests.store.files import open_store
from tests.store.follower import Follower
from tests.store.test_fair_play import refused
from tests.toys import Add, Counting


@pytest.fixture
def three(store):
    return store.create("counting", "g", ["Ann", "Bo", "Cy"], options={"goal": 7})


def test_the_others_play_on_and_the_seat_that_left_is_never_awaited(store, three):
    three.play("add 2")
    revision = three.revision
    status = three.seat(1).resign()
    assert (status.to_act, status.scores, status.is_over) == ((2,), (2, 1, 0), False)
    assert status.forfeits == [Forfeit(seat=1, reason="resigned")]
    three.play("add 2")
    three.play("add 2")
    told = [(c.kind, c.seat, [e.seat for e in c.events], c.to_act) for c in three.changes(revision)]
    assert told == [("forfeit", 1, [1], (2,)), ("move", 2, [2], (0,)), ("move", 0, [0, 1], (2,))]
    assert store.games(awaiting="Bo") == []
    assert three.position.play("add 1").play("add 1").to_act == (2,)
    assert Follower().catch_up(three.seat(1)) == three.seat(1).events()


def test_a_forfeit_is_no_event_and_gives_no_id_that_a_follower_lacks(three):
    three.play("add 2")
    (move,), status = three.events(), three.seat(0).resign()
    three.play("add 1")
    forfeit, reply = three.changes()[-2:]
    assert (status.event, forfeit.head, forfeit.base, reply.base) == (move.id,) * 4
    assert three.fold(lambda seen, _, after: [*seen, len(after.forfeits)], []) == [1, 1]


def test_a_seat_that_is_out_can_only_watch_and_is_not_asked_about_take_backs(three):
    ann, bo, cy = map(three.seat, range(3))
    bo.resign()
    ann.play("add 1")
    cy.play("add 1")
    request = ann.request_takeback().takeback
    assert request.waiting == (2,)
    calls = bo.resign, bo.request_takeback, lambda: bo.answer_takeback(request.id, False)
    assert {refused(call) for call in [*calls, lambda: bo.play("add 1")]} == {"forfeited"}
    assert cy.answer_takeback(request.id, True).forfeits == bo.status().forfeits != []


def test_only_the_host_can_undo_a_forfeit(store, three):
    ann, bo, _ = map(three.seat, range(3))
    ann.play("add 1")
    left = bo.resign()
    assert {refused(call) for call in (ann.undo, bo.undo, ann.request_takeback)} == {
        "not-your-move"
    }
    back = three.undo()
    assert (back.to_act, back.forfeits, back.ply) == ((1,), [], 1)
    assert three.redo().forfeits == left.forfeits
    assert three.undo(to=1) == back  # no position that awaits the seat is left to stand
    assert store.verify().ok


def test_the_last_side_left_wins_and_the_first_to_leave_comes_last(store, three):
    three.play("add 3")
    three.seat(0).resign()
    status = three.seat(2).resign()
    assert (status.winners, [one.seat for one in status.forfeits]) == ((1,), [0, 2])
    outcome = [(r.game_id, r.place, r.won, r.forfeited) for r in store.results()]
    assert outcome == [(1, 3, False, True), (1, 1, True, False), (1, 2, False, True)]


def test_a_seat_that_left_cannot_win_with_the_best_score(store, three):
    for move in ("add 3", "add 2", "add 2", "add 3"):
        three.play(move)
    three.seat(0).resign()
    assert refused(lambda: three.end([0])) == "bad-winners"
    three.play("add 1")
    final = three.play("add 1")
    assert (final.scores, final.winners) == ((7, 3, 3), (1, 2))
    assert [result.place for result in store.results()] == [3, 1, 1]


class Golf(Counting):
    name = "golf"

    def winners(self, state):
        return tuple(n for n, total in enumerate(state.totals) if total == min(state.totals))


def test_where_the_lowest_score_wins_it_also_decides_the_places(store):
    for leaves, expected in (False, [1, 2, 3]), (True, [3, 1, 2]):
        game = store.create(Golf(), players=3, options={"goal": 3})
        game.seat(0).resign() if leaves else game.play("add 1")
        game.play("add 2")
        game.play("add 3")
        assert [r.place for r in store.results() if r.game_id == game.id] == expected


def test_partners_leave_together(store):
    status = store.create("rune", players=4).seat(2).resign()
    assert [one.seat for one in status.forfeits] == [2, 0]
    assert [(r.place, r.forfeited) for r in store.results()] == [(3, True), (1, False)] * 2


def test_an_amendment_keeps_a_later_forfeit_and_a_branch_an_earlier_one(store, three):
    three.play("add 1")
    three.seat(1).resign()
    three.play("add 1")
    amended = three.amend(["add 3"], ply=1)
    assert (amended.scores, amended.forfeits) == ((3, 1, 1), [Forfeit(seat=1, reason="resigned")])
    assert three.amend(["add 2"], ply=2).scores == (3, 2, 1)
    assert three.branch("before", at=0).position.forfeits == []
    after = three.branch("after", at=1).position
    assert (after.to_act, len(after.forfeits)) == ((2,), 1) and store.verify().ok


class Restless(Counting):
    name = "restless"

    def apply(self, state, event):
        after = super().apply(state, event)
        return after if event.move != Add(1) else type(after)(after.totals, event.seat, after.goal)


def test_idle_moves_that_never_end_are_refused_at_the_limit_and_nothing_is_written(store):
    game = store.create(Restless(), players=3)
    assert refused(game.seat(0).resign) == "limit"
    assert game.revision == 1


class Undecided(Counting):
    name = "undecided"

    def idle_move(self, state, seat):
        return None


def test_by_default_the_seed_chooses_an_idle_move_and_chooses_it_again(store):
    def line(seed):
        game = store.create(Undecided(), players=3, seed=seed)
        game.seat(0).resign()
        return notation(play_on(game, 20))

    assert line(1) == line(1) != line(2)


def assert_is_told_no_secret(game, seat):
    """By the rules' own word on who sees each draw, and which moves are secret."""
    told = {event.id: event for change in seat.changes() for event in change.events}
    assert list(told.values()) == seat.events()

    def check(before, event, after):
        if event.pile:
            is_secret = seat.number not in (before.draw.seen_by or [seat.number])
        else:
            move = next(one for one in before.legal_moves(event.seat) if str(one) == event.text)
            is_secret = event.seat != seat.number and game.rules.redact(move) is not None
        assert (told[event.id].move is None) == ("?" in told[event.id].text) == is_secret
        return after

    game.fold(check, game.at(event=1))


@pytest.mark.parametrize(
    ("rules", "players", "leaving"),
    [("tikal", 3, 1), ("tikal", 4, 2), ("arnak", 3, 1), ("arnak", 4, 2), ("rune", 4, 1)],
)
def test_each_game_with_seats_leaving_reaches_its_end_survives_its_record_and_leaks_nothing(
    path, rules, players, leaving
):
    random = Random(seed := players)
    with open_store(path, snapshot_every=16) as store:
        game = store.create(rules, "g", players, seed=seed)
        left = random.sample(range(players), leaving)
        for seat in left:
            play_on(game, random.randrange(12 if rules == "rune" else 40), seed)
            if not game.seat(seat).resign().is_over:
                assert refused(game.seat(seat).export) == "host-only"
        final = play_on(game, seed=seed).position
        assert final.is_over and final.winners and not {*final.winners} & {*left}
        for viewer in game.seat(left[0]), game.seat(final.winners[0]), game.spectator():
            assert_is_told_no_secret(game, viewer)
        record = game.export()
        assert all(f"! resigned {seat}\n" in record for seat in left)
        copy = store.import_record(record)
        assert (copy.position, copy.export()) == (final, record)
        assert [c.to_act for c in copy.changes()] == [c.to_act for c in game.changes()]
        assert store.verify().ok
    with open_store(path) as store:
        assert store.game("g").position == final


class Qualifying(Counting):
    name = "qualifying"

    def winners(self, state):
        return tuple(seat for seat, total in enumerate(state.totals) if total >= 2)


def test_all_winners_have_the_first_place_whatever_their_scores(store, three):
    for move in ("add 3", "add 2", "add 1"):
        three.play(move)
    three.end([0, 2])
    assert [result.place for result in store.results()] == [1, 3, 1]

    game = store.create(Qualifying(), players=3, options={"goal": 3})
    game.seat(0).resign()
    game.play("add 2")
    assert game.play("add 3").winners == (1, 2)
    assert [result.place for result in store.results(game=game.id)] == [3, 1, 1]


class Different(Counting):
    """Nobody may add what seat 0 has."""

    name = "different"

    def legal_moves(self, state, seat):
        return [Add(n) for n in (1, 2, 3) if n != state.totals[0]]

    def idle_move(self, state, seat):
        return self.legal_moves(state, seat)[0]


def test_an_idle_move_that_an_amendment_makes_illegal_is_chosen_again(store):
    game = store.create(Different(), players=3)
    game.seat(1).resign()
    assert game.play("add 2").scores == (2, 1, 0)
    game.play("add 3")
    assert game.amend(["add 1"], ply=1).scores == (1, 2, 3)
    assert store.verify().ok


def test_migrated_winners_have_the_first_place_too():
    def old(seat, score, won):
        row = ("g", "main", seat, "Ann", score, won, "counting", 1, 3, "{}", 3, "agreed", 0, 1, 1)
        return (*row, digest(row))

    rows = format_2.results([old(0, 3, 1), old(1, 2, 0), old(2, 1, 1)])
    assert [row.place for row in rows] == [1, 3, 1]
