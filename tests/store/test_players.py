"""Who plays: the host's own ids, results, and a seat's own branches."""

import pytest
from rich.console import Console

import ludolog
from tests.playing import play_on
from tests.store.files import open_store
from tests.store.test_fair_play import refused


def names(infos):
    return [info.name for info in infos]


def test_nobody_finds_anothers_games_by_taking_their_name(location):
    with open_store(location) as store:
        game = store.create("counting", "own", ["Ann", "Bo"], player_ids=["u1", None])
        store.create("counting", "impostor", ["u1", "Ann"], player_ids=["u2", "u3"])
        store.create("counting", "plain", ["Ann", "u2"])
        assert names(store.games(player="u1")) == names(store.games(awaiting="u1")) == ["own"]
        assert names(store.games(player="Ann")) == names(store.games(awaiting="Ann")) == ["plain"]
        game.seat_of("u1").resign()
        assert [(r.player, r.player_id) for r in store.results(player="u1")] == [("Ann", "u1")]
        assert store.results(player="Ann") == [] != store.results(player="Bo")
        assert refused(lambda: game.seat_of("Bo")) == "no-such-seat" and store.verify().ok


def test_ids_are_shuffled_with_the_names_and_reach_only_the_host(store):
    orders = set()
    for seed in range(6):
        people, ids = ["Ann", "Bo", "Cy"], ["id-Ann", "id-Bo", "id-Cy"]
        game = store.create("counting", None, people, seed=seed, player_ids=ids, shuffle_seats=True)
        assert game.player_ids == tuple(f"id-{name}" for name in game.players)
        orders.add(game.players)
    game.end()
    seat = game.seat(0)
    assert len(orders) > 1 and store.games()[-1].player_ids == list(game.player_ids)
    assert "id-" not in str([seat.status(), seat.changes(), seat.export(), game.export()])


def test_a_replaced_players_name_and_id_are_erased_even_without_the_rules(path):
    with open_store(path) as store:
        store.create("counting", "g", ["Zebedee", "Bo"], player_ids=["member-77", "u2"]).end([0])
    with ludolog.open(path) as store:
        store.game("g").set_player(0, "A former member")
        store.game("g").set_player(1, "Cy", "u3")
        assert [(r.player, r.player_id) for r in store.results()] == [
            ("A former member", None),
            ("Cy", "u3"),
        ]
    assert b"Zebedee" not in path.read_bytes() and b"member-77" not in path.read_bytes()


@pytest.mark.parametrize(
    ("ids", "cause"),
    [(["a", "a"], "Two seats have the id 'a'"), (["a"], "each of the 2"), ([1, 2], "is text")],
)
def test_bad_ids_are_refused_by_their_cause(store, ids, cause):
    with pytest.raises(ludolog.BadOptions, match=cause):
        store.create("counting", players=2, player_ids=ids)


def test_a_seat_cannot_be_given_another_seats_id(store):
    game = store.create("counting", player_ids=["a", "b"])
    assert refused(lambda: game.set_player(0, "Cy", "b")) == "bad-players"
    game.update(player_ids={0: "b", 1: "a"})
    assert game.seat_of("a").number == 1


def test_a_winners_what_ifs_are_not_more_wins(store):
    game = store.create("counting", players=["Ann", "Bo"], options={"goal": 3})
    game.play("add 3")
    for number in range(3):
        game.seat(0).branch(f"b{number}")
    assert [result.branch for result in store.results(player="Ann")] == ["main"]
    assert len(store.results(player="Ann", branches=True)) == 4
    assert (store.results(game=game.id), store.results(game=2)) == (store.results(), [])


def test_the_list_of_games_has_winners_and_waiting_requests_and_finds_by_name(store):
    won, asked = store.create("counting", "Friday-1"), store.create("counting", "sunday")
    won.seat(0).resign()
    asked.play("add 1")
    request = asked.seat(0).request_takeback().takeback
    assert [(i.winners, i.takeback) for i in store.games()] == [((1,), None), ((), request)]
    assert names(store.games(named="RIDAY")) == ["Friday-1"]
    assert names(store.games(named="un", limit=1)) == ["sunday"]


def test_on_a_branch_of_its_own_a_seat_moves_for_everyone_and_may_rename_or_delete_it(store):
    game = play_on(store.create("counting", options={"goal": 5}))
    ann, bo = game.seat(0), game.seat(1)
    ann.branch("mine", at=0)
    assert [branch.owner for branch in bo.branches()] == [None, 0]
    for seat in (0, 1):
        assert ann.view_as(seat, branch="mine").play("add 1", key=f"k{seat}").can_undo
    mine, theirs = ann.view_as(0, branch="mine"), bo.view_as(0, branch="mine")
    assert refused(lambda: theirs.play("add 1")) == "not-your-seat"
    assert refused(lambda: ann.view_as(1).play("add 1")) == "not-your-seat"
    for call in (theirs.delete_branch, ann.delete_branch, lambda: theirs.rename_branch("b")):
        assert refused(call) == "host-only"
    assert mine.undo(2).ply == 0 and mine.rename_branch("study").branch == "study"
    mine.delete_branch()
    assert len(game.branches()) == 1


def test_handles_and_diffs_draw_themselves_with_no_secret_and_names_as_text(store):
    game = play_on(store.create("rune", players=["<b>Ann", "[/x]"], seed=1), 2)
    assert game._repr_svg_() == game.position.svg()
    assert game.seat(0)._repr_svg_() == game.seat(0).svg() != game.position.svg()
    shown = game.seat(0).diff(0)._repr_html_()
    assert "&lt;b&gt;Ann" in shown and "<b>" not in shown
    console = Console(force_terminal=True, color_system="standard", width=200, record=True)
    with console.capture() as printed:
        console.print(game.position)
    assert "\x1b[" in printed.get() and "[/x]" in printed.get()


def test_a_seat_undoes_on_its_own_branch_however_it_got_the_handle(store, counting):
    counting.play("add 1")
    counting.play("add 1")
    counting.end()
    counting.seat(0).branch("mine", at=2)
    ann = store.game(counting.id, "mine").seat(0)
    assert ann.status().can_undo and ann.undo().ply == 1


def test_a_seat_keeps_its_id_when_its_name_is_mended_and_loses_it_to_another_player(store):
    game = store.create("counting", players=["Ann", "Bo"], player_ids=["a", "b"])
    game.update(players={0: "Anna", 1: "Bo"})
    assert game.seat_of("a").number == 0 and len(store.games(awaiting="a")) == 1
    game.set_player(0, "Cy")
    assert game.player_ids == (None, "b")
    assert refused(lambda: game.seat_of(17)) == "bad-players"
