"""The contract of `Backend`: opening, closing, checking and copying."""

import re

import pytest

from ludolog import Conflict, NotFound, StorageError
from ludolog.storage.backend import GameFilter, Write
from ludolog.storage.rows import NAME, NOTE, PLAYER, ROOT
from ludolog.storage.sqlite import copying
from ludolog.storage.sqlite.backend import PrivateCopy
from tests.storage.writes import add, adding, create, result, snapshot, together, whole_feed


@pytest.fixture
def lasting(place):
    if place == ":memory:":
        pytest.skip("a store in memory cannot be opened again")


def contents(backend, game):
    return (
        backend.tail(game),
        [tuple(row) for row in backend.rows(game, 0, 99)],
        sorted(backend.metadata(game, [NAME, PLAYER, NOTE])),
        sorted(backend.heads(game)),
        backend.results(),
        backend.snapshots(game, b"code", 0, 99, 9),
        backend.games(GameFilter(awaiting="Ann"), 0, 9),
        backend.feed(1, 99),
    )


def fill(backend):
    game = create(backend, key="store/made")
    add(backend, game, 2, branch=2, texts={(NOTE, "1"): "bold"}, results={2: [result(game, 2)]})
    assert backend.save_caches(Write(game, backend.tail(game), snapshots=[snapshot(game, 2)]))
    return game


def test_a_store_outlasts_its_backend(lasting, backend, connect):
    game = fill(backend)
    before = contents(backend, game)
    backend.close()
    assert contents(connect(create=False), game) == before


@pytest.mark.parametrize("options", [{"create": False}, {"readonly": True}])
def test_a_missing_store_is_made_only_if_that_is_asked(lasting, connect, options):
    for _ in range(2):
        with pytest.raises(NotFound) as refusal:
            connect(**options)
        assert refusal.value.code == "no-such-file"


def test_many_may_make_one_store_at_once(lasting, connect):
    backends = together(*[connect] * 6)
    assert [create(backend) for backend in backends] == [1, 2, 3, 4, 5, 6]


def test_a_read_only_backend_sees_new_commits_and_writes_nothing(lasting, backend, connect):
    reader = connect(readonly=True)
    game = fill(backend)
    assert reader.readonly and not backend.readonly
    assert whole_feed(reader) == [(game, 1), (game, 3)]
    before, tail = contents(reader, game), reader.tail(game)
    for write in (lambda: reader.append([adding(game, tail)]), lambda: reader.claim(game, "a", 9)):
        with pytest.raises(StorageError) as refusal:
            write()
        assert refusal.value.code == "read-only"
    reader.save_caches(Write(game, tail, heads={ROOT: None}))
    assert contents(backend, game) == before


def test_a_closed_backend_says_so(backend):
    game = create(backend)
    write = adding(game, backend.tail(game))
    backend.close()
    backend.close()
    for call in (lambda: backend.tail(game), lambda: backend.append([write]), backend.feed_end):
        with pytest.raises(StorageError) as refusal:
            call()
        assert refusal.value.code == "closed"


def test_a_sound_store_has_no_faults(backend):
    fill(backend)
    assert backend.check(repair=False) == [] and not backend.needs_rebuild()
    assert re.search(r"\d+\.\d+", backend.version)


def test_results_of_no_game_are_found_and_removed(backend):
    game = create(backend)
    add(backend, game, results={ROOT: [result(game), result(game + 1)]})
    for repair in (False, True):
        assert [code for code, _ in backend.check(repair=repair)] == ["bad-cache"]
    assert backend.check(repair=False) == [] and backend.results() == [result(game)]


def test_a_backup_is_a_sqlite_file_with_everything_in_it(backend, connect, tmp_path):
    game, path = fill(backend), tmp_path / "copy.db"
    backend.backup(str(path))
    assert path.read_bytes().startswith(b"SQLite format 3")
    copy = connect(path, create=False)
    assert contents(copy, game) == contents(backend, game) and copy.check(repair=False) == []
    add(copy, game)
    assert create(copy) == game + 1


def test_a_backup_replaces_no_file_and_names_a_bad_path(backend, tmp_path):
    path = tmp_path / "precious"
    path.write_text("kept")
    with pytest.raises(Conflict) as refusal:
        backend.backup(str(path))
    assert refusal.value.code == "file-exists" and path.read_text() == "kept"
    with pytest.raises(StorageError, match="nowhere"):
        backend.backup(str(tmp_path / "nowhere" / "copy.db"))


#: Only PostgreSQL is loaded. A file is replaced by another.
is_loaded = pytest.mark.parametrize("place", ["postgres"], indirect=True)


@is_loaded
def test_a_load_replaces_everything_with_another_backend_s_dump(backend, connect):
    source = connect(":memory:")
    game = fill(source)
    for _ in range(3):
        create(backend, key=None if backend.count_rows() else "store/other")
    backend.load(source.dump())
    assert contents(backend, game) == contents(source, game) and backend.count_rows() == 3
    assert create(backend, "game-2", key="store/other") == 2
    assert whole_feed(backend) == [(game, 1), (game, 3), (2, 1)]
    assert backend.check(repair=False) == []


@is_loaded
def test_a_load_that_fails_changes_nothing(backend, connect):
    def cut_short():
        yield next(source.dump())
        raise StorageError("The disk has failed.")

    game, source = fill(backend), connect(":memory:")
    create(source, "other")
    before = contents(backend, game)
    with pytest.raises(StorageError, match="has failed"):
        backend.load(cut_short())
    assert contents(backend, game) == before and backend.check(repair=False) == []


def test_a_dump_is_of_one_commit_while_others_write(lasting, backend, rival):
    def interrupted():
        for batch in backend.dump():
            yield batch
            add(rival, game, texts={(NOTE, "1"): "later"})

    game = fill(backend)
    before = contents(backend, game)
    add(backend, other := create(backend, players=["Cy"]))  # no reader has seen these
    copy = PrivateCopy("copy", lambda db: copying.fill(db, interrupted(), rebuild=False))
    assert contents(copy, game)[:-1] == before[:-1]
    assert copy.feed(1, 99) == backend.feed(1, 4) and whole_feed(copy)[-1] == (other, 2)
    copy.close()
