import shutil
import sqlite3
from contextlib import closing

import pytest

import ludolog
from ludolog import Conflict, CorruptLog, NotFound, StorageError
from ludolog.store.seating import Seating, entries
from tests.store.files import open_store, sql, tamper
from tests.store.harm import PAGE, contents, fill_club, flip, leaf_with, old_store, root_page, zero


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("club") / "club.db"
    return path, fill_club(path)


@pytest.fixture
def club(original, path):
    shutil.copy(original[0], path)
    return original[1]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "saved.db"


def salvaged(path, out):
    """What was lost. The store must be left as it was, and the new one must be sound."""
    before = path.read_bytes()
    done = ludolog.salvage(path, out)
    assert path.read_bytes() == before and {*path.parent.iterdir()} == {path, out}
    with open_store(out) as store:
        found = store.verify()
    assert (found.problems, found.games, found.events) == ([], done.games, done.events)
    return [(loss.game, loss.code) for loss in done.lost]


def test_a_sound_store_is_copied_whole_even_while_it_is_open(location, out):
    fill_club(location)
    with open_store(location) as store:
        store.delete("sunday")
        store.game("monday").set_note("long " * 300, at=2)  # it takes more than one page
        store.game("friday", "what-if").delete_branch()
        store.game("tuesday").end([0])
        Seating(store).write(1, entries(tokens={0: b"hash"}))
        assert ludolog.salvage(location, out).lost == []
        with open_store(out) as saved:
            assert contents(saved) == contents(store) and saved.changes() == store.changes()
            assert saved.results() == store.results() and Seating(saved).holder(b"hash") == (1, 0)
            assert saved.create("counting").id == 5 and saved.verify().ok


@pytest.mark.parametrize(
    "page",
    ["branch_heads", "snapshots", "results", "metadata_by_lookup", "names_by_lookup", "the header"],
)
def test_nothing_is_lost_with_a_page_that_holds_no_game(club, path, out, page):
    with open_store(path) as store:
        results, changes = store.results(), store.changes()
    zero(path, 0 if page == "the header" else root_page(path, page))
    assert salvaged(path, out) in ([], [(None, "metadata-lost")] * (page == "the header"))
    with open_store(out) as saved:
        assert (contents(saved), saved.results(), saved.changes()) == (club, results, changes)


def test_a_damaged_game_is_kept_up_to_its_last_whole_command_and_plays_on(club, path, out):
    with open_store(path) as store:
        game, cursor = store.game("tuesday"), store.cursor
        deal = next(event for event in game.events() if event.ply and str(event).startswith("deal"))
        before = game.at(deal.ply - 1)
    tamper(path, "UPDATE events SET payload = x'00' WHERE game = 2 AND id = ?", deal.id + 1)
    assert salvaged(path, out) == [("tuesday", "cut-short"), (None, "feed-restarted")]
    with open_store(out) as saved:
        assert saved.game("tuesday").position == before
        assert saved.game("tuesday").play("act wait").ply == deal.ply
        assert {**contents(saved), "tuesday": None} == {**club, "tuesday": None}
        with pytest.raises(Conflict):
            saved.changes(cursor)


def test_a_game_that_loses_its_end_loses_its_results_and_later_branches(club, path, out):
    for page, _ in [leaf_with(path, game, 10) for game in (3, 4)]:
        zero(path, page)
    assert salvaged(path, out)[:2] == [("friday", "cut-short"), ("sunday", "cut-short")]
    with open_store(out) as saved:
        assert saved.results() == [] and len(saved.games(player="Bo", over=False)) == 4
        assert [branch.name for branch in saved.game("friday").branches()] == ["main"]


def test_a_game_whose_creation_is_damaged_is_listed_as_lost_and_keeps_its_id(club, path, out):
    tamper(path, "UPDATE events SET time = 0 WHERE game = 4 AND id = 1")
    assert salvaged(path, out)[0] == ("sunday", "game-lost")
    with open_store(out) as saved:
        assert len(saved.games()) == 3 and saved.create("counting", "sunday").id == 5


def test_a_damaged_name_is_taken_from_the_index(club, path, out):
    flip(path, b"namefridayfriday", 4)
    assert salvaged(path, out) == [("friday", "metadata-lost"), (None, "metadata-lost")]
    with open_store(out) as saved:
        assert contents(saved) == club


def test_games_whose_names_are_all_gone_get_new_ones(club, path, out):
    sql(path, "DELETE FROM metadata")
    assert {code for _, code in salvaged(path, out)} == {"metadata-lost"}
    with open_store(out) as saved:
        assert [(info.name, info.ply) for info in saved.games()][2] == ("game-3", 40)
        assert saved.game("game-3").players == ("Seat 0", "Seat 1")
        assert [branch.ply for branch in saved.game("game-3").branches()] == [40, 6]


def test_a_file_that_is_cut_short_loses_only_what_is_listed(club, path, out):
    path.write_bytes(path.read_bytes()[: -3 * PAGE - 100])
    lost = {game for game, code in salvaged(path, out) if code == "cut-short"}
    with open_store(out) as saved:
        now = contents(saved)
    assert lost and now.keys() == club.keys()
    for name, (info, record) in now.items():
        assert (info.revision < club[name][0].revision) == (name in lost)
        assert set(record.splitlines()) <= set(club[name][1].splitlines())


def test_a_damaged_file_of_the_first_release_is_salvaged(path, out):
    page, first = leaf_with(old_store(path), 1, 10)
    zero(path, page)
    done = ludolog.salvage(path, out)
    assert [(loss.game, loss.code) for loss in done.lost] == [("rune-duel", "cut-short")]
    with ludolog.open(out) as saved:
        assert done.games == 11 and first - 4 < saved.game("rune-duel").revision < first


def test_salvage_keeps_the_permissions_and_replaces_no_file(club, path, out, tmp_path):
    path.chmod(0o600)
    ludolog.salvage(path, out)
    assert out.stat().st_mode == path.stat().st_mode
    for taken in (out, path):
        with pytest.raises(Conflict, match="already exists"):
            ludolog.salvage(path, taken)
    with pytest.raises(NotFound):
        ludolog.salvage(tmp_path / "nothing.db", tmp_path / "new.db")


@pytest.mark.parametrize("content", [b"", b"\n", b"\rmy shopping list" * 500])
def test_a_file_that_never_was_a_store_is_refused(path, out, content):
    path.write_bytes(content)
    with pytest.raises(StorageError, match="not a ludolog database"):
        ludolog.salvage(path, out)
    assert list(path.parent.iterdir()) == [path]


def test_a_program_can_salvage_the_file_that_it_has_just_failed_to_open(path, out):
    with open_store(path) as store:
        store.create("counting", "g").play("add 2")
    path.write_bytes(b"?" + path.read_bytes()[1:])
    with pytest.raises(StorageError, match="header is damaged") as refusal:
        open_store(path)
    assert refusal.tb and ludolog.salvage(path, out).games == 1  # the traceback is still held


def test_recorded_results_are_saved_though_their_rules_are_not_installed(club, path, out):
    ludolog.salvage(path, out)
    assert sql(out, "SELECT * FROM results") == sql(path, "SELECT * FROM results") != []


@pytest.mark.parametrize("reserved", [12, 80])
@pytest.mark.parametrize("harm", ["none", "the header", "the header's count", "an index"])
def test_nothing_is_lost_from_pages_that_end_in_reserved_bytes(path, out, reserved, harm):
    with closing(sqlite3.connect(path)) as db:  # an empty file as Apple's SQLite makes it
        db.executescript(f"PRAGMA page_size = {PAGE}; VACUUM")
    data = bytearray(path.read_bytes())
    data[20], data[105:107] = reserved, (PAGE - reserved).to_bytes(2, "big")
    path.write_bytes(data)
    fill_club(path)
    with open_store(path) as store:
        store.game("monday").set_note("long " * 900, at=2)
        club = contents(store)
    assert path.read_bytes()[20] == reserved
    if harm == "the header's count":
        flip(path, b"SQLite", 20, bit=2)
    elif harm != "none":
        zero(path, 0 if harm == "the header" else root_page(path, "names_by_lookup"))
    assert salvaged(path, out) == [(None, "metadata-lost")] * (harm == "the header")
    with open_store(out) as saved:
        assert contents(saved) == club
    if harm == "an index":
        with open_store(path) as store:
            assert store.verify(rebuild=True).ok and contents(store) == club
            assert store.game("monday").undo().ply == 39 and store.verify().ok


@pytest.mark.parametrize("harm", ["cut short", "bad schema", "bad schema and a -wal"])
def test_a_sqlite_that_ignores_writable_schema_still_salvages_and_restores(
    club, path, out, monkeypatch, harm
):
    def defensive(*arguments, connect=sqlite3.connect, **options):
        db = connect(*arguments, **options)
        db.set_authorizer(lambda _, name, *__: sqlite3.SQLITE_IGNORE * (name == "writable_schema"))
        return db

    monkeypatch.setattr(sqlite3, "connect", defensive)
    with open_store(path) as store:
        store.game("monday").undo()
        monday = contents(store)["monday"]
        live = path.with_name("live.db")
        for suffix in ("", "-wal") if "-wal" in harm else ():
            shutil.copy(f"{path}{suffix}", f"{live}{suffix}")
    path = live if "-wal" in harm else path
    if harm == "cut short":
        path.write_bytes(path.read_bytes()[:-PAGE])
    else:
        flip(path, b"TABLE branch_heads", bit=0 if "-wal" in harm else 7)
    lost = {loss.game for loss in ludolog.salvage(path, out).lost}
    with pytest.raises(CorruptLog, match="ludolog salvage"):
        open_store(path)
    ludolog.restore(out, path, replace=True)
    with open_store(path) as store:
        now = contents(store)
        assert store.verify().ok and now.keys() == club.keys()
    assert lost <= {None} or harm == "cut short"
    assert all(now[n] == (club | {"monday": monday})[n] for n in club.keys() - lost)
