"""Upgrading a store that an earlier release has made, and may still be writing to."""

import sys
import time
from contextlib import closing
from random import Random

import pytest

from ludolog import StorageError
from ludolog.storage import open_backend
from ludolog.store.store import catalogue_of
from tests.cluster import PASSWORD
from tests.store.files import dump, open_store, sql
from tests.store.harm import processes
from tests.store.releases import old_program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
TOLD = "upgrade this program"


class Site:
    """A program of an earlier release, and the stores that it makes."""

    def __init__(self, old, release, folder, cluster):
        self.old, self.release, self._folder, self.cluster = old, release, folder, cluster
        self._count = 0

    def new_store(self):
        """It has the finished game `over`, and `g`, which the old program holds as `game`."""
        self._count += 1
        location = self.cluster.url() if self.cluster else str(self._folder / f"{self._count}.db")
        self.old("'store' in globals() and store.close()")
        self.old.open(location)
        self.old("store.create('counting', 'over', options={'goal': 2}).play('add 2').ply")
        self.old("bool(game := store.create('counting', 'g', ['Ann'], options={'goal': 10**6}))")
        assert self.old("game.play('add 1').ply") == 1
        return location

    def format(self, location):
        if self.cluster:
            return self.cluster.sql(location, "SELECT format FROM store")[0][0]
        return sql(location, "PRAGMA user_version")[0][0]

    def contents(self, location):
        if not self.cluster:
            return dump(location)
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema"
        names = {name for (name,) in self.cluster.sql(location, tables)} - {"feed", "unnumbered"}
        return {
            name: sorted(self.cluster.sql(location, f"TABLE {name}"), key=str) for name in names
        }


@pytest.fixture(scope="module", params=["1-sqlite", "2-sqlite", "2-postgres"])
def site(request, tmp_path_factory):
    release = int(request.param[0])
    cluster = request.getfixturevalue("cluster") if "postgres" in request.param else None
    with old_program(release, tmp_path_factory) as old:
        yield Site(old, release, tmp_path_factory.mktemp("site"), cluster)


def migrate(location, ready):
    open_backend(location, readonly=True).close()  # so that the imports are done
    ready.wait()
    open_backend(location).close()


def start_migrating(location, count):
    ready = processes().Barrier(count + 1)
    started = [processes().Process(target=migrate, args=(location, ready)) for _ in range(count)]
    for process in started:
        process.start()
    ready.wait(120)
    return started


def assert_whole(site, location):
    """The old program was playing. It must have been told why it had to stop, and lost no move."""
    with open_store(location) as store:
        ply, refusal = site.old.answer()
        assert TOLD in refusal and store.game("g").position.scores == (ply,)
        assert store.game("g").play("add 1").ply == ply + 1 and store.verify().problems == []
        assert len(store.changes(limit=10_000)) == min(ply + 4, 10_000)
        results = sorted(catalogue_of(store).backend.results())
        assert [(row.won, row.place, row.is_intact) for row in results] == [
            (1, 1, True),
            (0, 2, True),
        ]


@pytest.mark.slow
def test_a_migration_killed_at_any_moment_leaves_one_format_or_the_other(site):
    random, span, formats = Random(4), 0.02, set()
    for trial in range(60):
        location = site.new_store()
        (process,) = start_migrating(location, 1)
        site.old.begin("play_until_refused(game)")
        time.sleep(span * random.uniform(0.5, 1))
        process.kill()
        process.join()
        formats.add(found := site.format(location))
        assert_whole(site, location)
        # Close in on the moment of the commit, however quick this machine is.
        span *= 1.6 if found == site.release else 0.5
        if trial >= 5 and len(formats) == 2:
            break
    assert formats == {site.release, 3}


def test_programs_that_race_to_migrate_beside_an_old_writer_all_succeed(site):
    racers = start_migrating(location := site.new_store(), 4)
    site.old.begin("play_until_refused(game)")
    assert [racer.join() or racer.exitcode for racer in racers] == [0] * 4
    assert_whole(site, location)


def test_an_old_program_is_told_to_upgrade_and_writes_nothing(site):
    old, location = site.old, site.new_store()
    writes = ["game.play('add 1')", "game.undo()", "game.branch('side')"]
    if site.release == 2:
        writes += ["store.create('counting')", "store.delete('g')", "store.rename('g', 'h')"]
        writes += ["game.set_note('note')", "store.game('over').undo()"]
    with open_store(location) as store:
        for _ in ("as the migration left it", "after a move of the new release"):
            before = site.contents(location)
            for write in writes:
                assert TOLD in old(write), write
            # Release 1 has lost its index of names. It must not take a name for free.
            assert "StorageError" in old(
                "store.create('counting', 'g')" if site.release == 1 else "store.games()"
            )
            old("store.verify(rebuild=True).ok")
            assert site.contents(location) == before
            store.game("g").play("add 2")
        assert TOLD in old("game.position.ply")
        assert "Upgrade ludolog" in old(f"ludolog.open({location!r})")
        assert store.game("g").position.scores == (5,) and store.verify().problems == []


def test_a_reader_changes_nothing_and_follows_the_old_writer_and_then_the_new(site, tmp_path):
    before = site.contents(location := site.new_store())
    with open_store(location, readonly=True) as reader:
        game = reader.game("g")
        assert game.position.ply == 1 and len(reader.results()) == 2 and reader.verify().ok
        with pytest.raises(StorageError, match="read-only"):
            game.play("add 1")
        reader.backup(tmp_path / "backup.db")
        assert site.contents(location) == before
        assert site.old("game.play('add 1').ply") == 2 == game.position.ply
        seen = reader.games(), reader.results(), reader.changes()
        with open_store(location) as store:
            assert (store.games(), store.results(), store.changes()) == seen
            store.game("g").play("add 1")
        assert game.position.ply == 3 and [info.name for info in reader.games(over=False)] == ["g"]
    with open_store(tmp_path / "backup.db") as backup:
        assert backup.game("g").position.ply == 1 and backup.verify().ok


def test_ids_times_keys_and_cursors_outlast_the_migration(site):
    if site.release == 1:
        pytest.skip("tests/fixtures has what format 1 could hold")
    old, location = site.old, site.new_store()
    old("store.delete(store.create('counting').name), game.play('add 2', key='k').ply")
    then = old("[(c.cursor, c.game_id, c.revision, c.time.isoformat()) for c in store.changes()]")
    with open_store(location) as store:
        assert [
            (c.cursor, c.game_id, c.revision, c.time.isoformat()) for c in store.changes()
        ] == then
        assert store.game("g").play("add 2", key="k").ply == 2 and store.changes(then[-1][0]) == []
        assert store.create("counting").id == 4


def test_only_the_games_from_before_the_migration_are_marked_as_such(site):
    with open_store(site.new_store()) as store:
        store.create("counting")
        assert [entry.game for entry in catalogue_of(store).backend.find("setting", "salt")] == [
            1,
            2,
        ]


def test_a_result_that_was_damaged_before_the_migration_is_not_given_a_seal(site):
    if site.release == 1:
        pytest.skip("format 1 had no seals")
    location = site.new_store()
    (site.cluster.sql if site.cluster else sql)(
        location, "UPDATE results SET score = 9 WHERE won = 0"
    )
    with closing(open_backend(location)) as backend:
        assert [row.is_intact for row in backend.results()] == [False, False]


def test_what_stops_old_programs_is_removed_from_a_file_once_they_have_gone(site):
    if site.cluster:
        pytest.skip("PostgreSQL cannot tell when they have gone")
    views = "SELECT name FROM sqlite_master WHERE type = 'view'"
    open_store(location := site.new_store()).close()
    assert sql(location, views) and TOLD in site.old("game.undo()")
    site.old("store.close()")
    open_store(location).close()
    assert sql(location, views) == []


def test_a_user_who_may_only_select_reads_format_2_and_keeps_that_right(site):
    if not site.cluster:
        pytest.skip("tests/storage/sqlite/test_folders.py has the users of a file")
    schema = (location := site.new_store()).partition("=")[2]
    site.cluster.sql(
        location,
        f"""CREATE USER archivist PASSWORD '{PASSWORD}';
        GRANT USAGE ON SCHEMA {schema} TO archivist;
        GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO archivist""",
    )
    with open_store(f"{site.cluster.database(user='archivist')}?schema={schema}") as reader:
        with pytest.raises(StorageError, match="migrate"):
            reader.game("g").play("add 1")
        with open_store(location) as store:
            store.game("g").play("add 1")
        assert [info.ply for info in reader.games()] == [1, 2] and len(reader.results()) == 2
