"""The contract of `Backend`: metadata, caches, and finding games by them."""

from functools import partial

import pytest

from ludolog.storage.backend import GameFilter, Write
from ludolog.storage.rows import (
    BOT,
    BRANCH_NAME,
    NAME,
    NOTE,
    OPENED,
    PLAYER,
    PLAYER_ID,
    ROOT,
    TAG,
    Entry,
    HeadRow,
)
from tests.storage.writes import add, adding, create, entries, result, snapshot, together

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"


def test_metadata_is_set_replaced_and_removed(backend):
    game, odd = create(backend), '\'; -- "{%s}" \\ NULL\n\U0001f3b2'
    add(backend, game, texts={(TAG, "a"): "1", (TAG, "b"): "2", (NOTE, "1"): odd})
    add(backend, game, texts={(TAG, "a"): None, (TAG, "b"): "", (TAG, "never"): None})
    tag, note = Entry.of(game, TAG, "b", ""), Entry.of(game, NOTE, "1", odd)
    assert sorted(backend.metadata(game, [TAG, NOTE])) == [note, tag]
    assert backend.metadata(game, [PLAYER], "1") == [Entry.of(game, PLAYER, "1", "Bo")]
    assert backend.find(TAG, "2") == []


def test_entries_are_found_by_their_composed_text(backend):
    one, two = (create(backend, texts={(BRANCH_NAME, "2"): t}) for t in (COMPOSED, DECOMPOSED))
    assert sorted(entry.game for entry in backend.find(BRANCH_NAME, COMPOSED)) == [one, two]
    assert backend.find(BRANCH_NAME, COMPOSED, two) == [Entry.of(two, BRANCH_NAME, "2", DECOMPOSED)]
    assert not backend.find(BRANCH_NAME, COMPOSED.upper()) and not backend.find(NAME, COMPOSED)


def test_a_long_text_is_found_by_the_whole_of_it(backend):
    start = "".join(map(chr, range(0x20000, 0x20000 + 7999)))
    _, game = (create(backend, texts={(TAG, "title"): start + end}) for end in "ab")
    assert [entry.game for entry in backend.find(TAG, start + "b")] == [game]
    assert backend.games(GameFilter(tags={"title": start + "b"}), 0, 9) == [game]


def renaming(backend, game, name):
    write = adding(game, backend.tail(game))
    write.metadata = entries(game, {(NAME, ""): name})
    return [write]


def test_a_name_is_taken_only_while_another_game_has_it(backend):
    one, two = create(backend, COMPOSED), create(backend)
    assert not backend.append(renaming(backend, two, DECOMPOSED))
    assert backend.append(renaming(backend, one, DECOMPOSED))
    assert backend.append(renaming(backend, one, "tea"))
    assert backend.append(renaming(backend, two, DECOMPOSED))
    assert backend.recent_names(9) == [DECOMPOSED, "tea"]
    assert backend.recent_names(1) == [DECOMPOSED]


def test_of_two_games_that_race_for_a_name_exactly_one_gets_it(backend, rival):
    one, two = create(backend), create(backend)
    for name in map(str, range(15)):
        stored = together(
            partial(backend.append, renaming(backend, one, name)),
            partial(rival.append, renaming(backend, two, name)),
        )
        assert sum(stored) == len(backend.find(NAME, name)) == 1


def test_heads_are_replaced_and_removed(backend):
    game = create(backend)
    side = add(backend, game, branch=2).heads[2]
    main = add(backend, game, to_act=None, time=2**41).heads[ROOT]
    assert sorted(backend.heads(game)) == [main, side] and backend.heads(game, 2) == [side]
    assert backend.save_caches(Write(game, backend.tail(game), heads={2: None}))
    assert backend.heads(game) == [main]


def test_caches_worked_out_before_a_write_are_not_saved(backend):
    game = create(backend)
    stale = Write(
        game, backend.tail(game), heads={ROOT: HeadRow.of(game, ROOT, 1, 1, "1", 0, None, None)}
    )
    now = add(backend, game).heads[ROOT]
    assert not backend.save_caches(stale) and backend.heads(game) == [now]


def test_a_branch_s_results_are_replaced_whole(backend):
    game, other = create(backend), create(backend)
    add(backend, game, results={ROOT: [result(game), result(game, seat=1)], 2: [result(game, 2)]})
    add(backend, other, results={ROOT: [result(other)]})
    add(backend, game, results={ROOT: [result(game, score=-(2**40))]})
    assert sorted(backend.results(game)) == [result(game, score=-(2**40)), result(game, 2)]
    add(backend, game, results={ROOT: [], 2: []})
    assert backend.results() == [result(other)]


def test_snapshots_are_found_by_code_newest_first(backend):
    game = create(backend)
    write = adding(game, backend.tail(game), 20)
    write.snapshots = [*(snapshot(game, n) for n in (2, 9, 10, 11)), snapshot(game, 5, b"old")]
    assert backend.append([write])
    assert backend.snapshots(game, b"code", 2, 10, 2) == [snapshot(game, 10), snapshot(game, 9)]
    assert backend.snapshots(game, b"old", 0, 99, 9) == [snapshot(game, 5, b"old")]
    again = [snapshot(game, 2, state=b"again")]
    assert backend.save_caches(Write(game, backend.tail(game), snapshots=again, only_code=b"code"))
    assert backend.snapshots(game, b"code", 0, 8, 9) == again
    assert backend.snapshots(game, b"old", 0, 99, 9) == []


@pytest.fixture
def club(backend):
    """Games 1 to 5."""
    create(backend, to_act="0", time=10, texts={(TAG, "league"): "A", (BOT, "1"): "random"})
    create(backend, players=("Bo", "Ann"), to_act="0,1", time=20, rules=("2", "rune"))
    create(backend, to_act="", time=30, texts={(TAG, "league"): "A", (BOT, "1"): "random"})
    create(backend, players=("Cy", "Ann"), to_act=None, time=40, rules=("1", "tikal"))
    create(backend, players=("Cy", "Ann"), to_act="10", time=50, texts={(TAG, "cup"): "A"})
    return lambda **only: backend.games(GameFilter(**only), 0, 99)


def test_each_filter_finds_its_games(club):
    assert club() == [1, 2, 3, 4, 5]
    assert club(player="Bo") == [1, 2, 3] and club(player="bo") == []
    assert club(awaiting="Ann") == [1, 2, 4] and club(awaiting="Cy") == [4]
    assert club(over=True) == [3] and club(over=False) == [1, 2, 4, 5]
    assert club(rules="rune") == [1, 2, 3, 5] and club(rules="rune", version=2) == [2]
    assert club(tags={"league": "A"}) == [1, 3] and club(updated_before=30) == [1, 2]
    assert club(with_bots=True) == [1]


def test_a_game_must_pass_every_filter(club):
    assert club(player="Bo", over=False) == [1, 2]
    assert club(awaiting="Ann", rules="rune", tags={"league": "A"}, updated_before=99) == [1]
    assert club(tags={"league": "A", "cup": "A"}) == [] == club(awaiting="Ann", over=True)


@pytest.mark.parametrize("only", [GameFilter(), GameFilter(player="Ann")])
def test_games_come_in_pages_in_either_order(backend, club, only):
    assert backend.games(only, 1, 2) == [2, 3] and backend.games(only, 5, 2) == []
    assert backend.games(only, 2**62, 2, falling=True) == [5, 4]
    assert backend.games(only, 3, 9, falling=True) == [2, 1]


def test_the_index_follows_turns_endings_and_new_players(backend, club):
    add(backend, 1, to_act="1")
    add(backend, 2, to_act="", results={ROOT: [result(2)]})
    add(backend, 3, to_act="1", results={ROOT: []})
    assert club(awaiting="Bo") == [1, 3] and club(over=True) == [2]
    add(backend, 3, to_act="1", texts={(PLAYER, "1"): "Di"})
    assert club(awaiting="Bo") == [1] and club(awaiting="Di") == club(player="Di") == [3]


def test_a_seat_with_an_id_is_awaited_by_its_id_and_not_by_its_name(backend, club):
    add(backend, 1, texts={(PLAYER_ID, "0"): "user-7"})
    assert club(awaiting="user-7") == club(player="user-7") == [1]
    add(backend, 1, texts={(PLAYER, "0"): "Di"})
    assert club(awaiting="user-7") == [1] and club(awaiting="Di") == []
    add(backend, 1, texts={(PLAYER_ID, "0"): None})
    assert club(awaiting="Di") == [1] and club(player="user-7") == []
    assert create(backend, texts={(PLAYER_ID, "0"): "Ann", (PLAYER_ID, "1"): "Ann"}) == 6
    assert club(player="Ann") == [2, 3, 4, 5, 6] and backend.check(repair=False) == []


def test_games_are_due_once_their_deadline_is_past(backend, club):
    for game, deadline in (4, 100), (1, 200), (2, 300):
        head = add(backend, game, deadline=deadline).heads[ROOT]
    assert backend.heads(2) == [head]
    assert club(due_before=300) == [1, 4] and club(due_before=300, rules="tikal") == [4]
    add(backend, 4)
    assert club(due_before=2**42) == [1, 2]


def test_a_write_may_ask_not_to_be_stored_once_the_game_is_opened(backend):
    game, other = create(backend), create(backend)
    writes = [adding(one, backend.tail(one)) for one in (game, other)]
    assert backend.append([Write(game, writes[0].tail, metadata=entries(game, {(OPENED, ""): ""}))])
    for write in writes:
        write.unless_opened = True
    assert [backend.append([write]) for write in writes] == [False, True]


def test_bots_are_wanted_while_any_branch_is_unfinished(backend, club):
    add(backend, 3, branch=2, results={2: []})
    assert club(with_bots=True) == [1, 3] and club(over=True) == [3]
    assert backend.save_caches(Write(3, backend.tail(3), heads={2: None}, results={2: []}))
    assert club(with_bots=True) == [1]
