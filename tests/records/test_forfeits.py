"""Records of games that went on after a seat had left, or with a changed dealer."""

from random import Random

import pytest

import ludolog
from tests.playing import notation, play_on
from tests.records.test_records import everything
from tests.toys import Counting

THREE = "rules: counting\nplayers: Ann, Bo, Cy\n"


def forfeits(game):
    return [(one.seat, one.reason) for one in game.position.forfeits]


def test_a_forfeit_stands_where_it_happened_with_the_moves_made_for_that_seat(store):
    play = "0: add 1\n! timeout 1\n1: add 3\n2: add 2\n0: add 1\n1: add 3\n"
    game = store.import_record(THREE + play)
    assert forfeits(game) == [(1, "timeout")]
    assert (game.position.scores, game.position.to_act) == ((2, 6, 2), (2,))
    assert game.export().endswith(f"\n\n{play}")


def test_the_last_side_wins_when_the_one_before_it_runs_out_of_time(store):
    game = store.import_record(THREE + "! resigned Cy\n! timeout Ann")
    ending = game.position.ending
    assert (ending.reason, ending.seat, game.position.winners) == ("timeout", 0, (1,))
    assert game.export().endswith("\n\n! resigned 2\n! timeout 0\n")


def test_a_branch_may_begin_on_either_side_of_a_forfeit(store):
    branches = "\nbranch stays from main@1+0\n\nbranch leaves from main@1\n"
    game = store.import_record(f"{THREE}add 1\n! resigned 2\n{branches}")
    assert forfeits(store.game(game.id, "stays")) == []
    assert forfeits(store.game(game.id, "leaves")) == [(2, "resigned")]
    assert game.export().endswith(branches)


def test_a_comment_on_a_forfeit_is_a_note_on_the_move_before_it(store):
    game = store.import_record(THREE + "add 1\n! resigned 2  # Last bus")
    assert [(note.ply, note.text) for note in game.notes()] == [(1, "Last bus")]


def test_a_note_made_just_after_a_forfeit_survives(store):
    game = play_on(store.create("counting", players=3), 1)
    game.seat(2).resign()
    game.set_note("Last bus")
    assert store.import_record(game.export()).export() == game.export()


@pytest.mark.parametrize(
    ("move", "advice"), [("add 2", "Write whose move this is"), ("2: add 2", "give a 'seed:' line")]
)
def test_a_move_for_a_seat_that_has_left_is_never_guessed(store, monkeypatch, move, advice):
    monkeypatch.delattr(Counting, "idle_move")  # so the seed would choose
    with pytest.raises(ludolog.BadRecord, match=f"line 5: Seat 1 has left.*{advice}"):
        store.import_record(f"{THREE}add 1\n! resigned 1\n{move}")


def with_leavers(store, rules, dealer, seed):
    game, random = store.create(rules, players=4, seed=seed, dealer=dealer), Random(seed)
    for number, seat in enumerate(random.sample(range(4), 2)):
        play_on(game, random.randint(1, 25), seed=seed)
        game.seat(seat).resign()
        play_on(game.branch(f"side{number}"), 5, seed=seed + 1)
    return play_on(game, 25, seed=seed)


@pytest.mark.parametrize("dealer", ["auto", "manual"])
@pytest.mark.parametrize(("rules", "seed"), [("tikal", 1), ("tikal", 2), ("arnak", 3)])
def test_a_game_with_forfeits_comes_back_with_every_branch(store, rules, dealer, seed):
    game = with_leavers(store, rules, dealer, seed)
    copy = store.import_record(game.export())
    assert everything(store, copy.name) == everything(store, game.name)
    assert (forfeits(copy), copy.export()) == (forfeits(game), game.export())
    assert store.verify().problems == []


@pytest.mark.parametrize("header", ["", "seed: 4\n"])
def test_moves_that_the_game_makes_for_a_seat_may_be_left_out(store, header):
    game = store.create("tikal", players=3, seed=4)
    game.seat(1).resign()
    lines = play_on(game, 30).export().partition("\n\n")[2].splitlines()
    left_out = ("1: ", "deal ") if header else ("1: ",)
    assert any(line.startswith("1: ") for line in lines)
    typed = "\n".join(line for line in lines if not line.startswith(left_out))
    assert notation(store.import_record(f"rules: tikal\nplayers: 3\n{header}{typed}")) == notation(
        game
    )


def test_a_game_with_an_amended_deal_goes_on_after_import_as_in_its_store(store, game):
    game.play("act draw")
    last = game.events()[-1]
    spare = next(f"card-{n}" for n in range(10, 30) if f"deal card-{n}" not in notation(game))
    game.amend(event=last.id, moves=[f"deal {spare}"])
    copy = store.import_record(game.export(seeds=True))
    for one in (game, copy):
        one.undo()
        for _ in range(3):
            one.play("act draw")
    assert notation(copy) == notation(game) and f"deal {spare}" in notation(copy)


def test_a_reopened_game_goes_on_after_import_as_in_its_store(store, game):
    game.play("act draw")
    before = game.export(seeds=True)
    game.end()
    game.seat(0).export()
    game.undo(reopen=True)
    assert game.export(seeds=True) != before
    copy = store.import_record(game.export(seeds=True))
    for one in (game, copy):
        one.undo()
        for _ in range(3):
            one.play("act draw")
    assert notation(copy) == notation(game)
