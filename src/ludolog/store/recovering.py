"""The ways back from damage: restoring a backup, and salvaging what is left."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from ludolog import files
from ludolog.errors import BadOptions, CorruptLog, NotFound, StorageError, UnknownRules, quote
from ludolog.history import caches
from ludolog.history.history import History
from ludolog.history.log import Log
from ludolog.projections.models import Finding, Recovery
from ludolog.repair.verify import verify
from ludolog.storage import is_url, open_backend
from ludolog.storage.backend import Backend, game_ids
from ludolog.storage.sqlite import access, copying, restoring, salvaging
from ludolog.storage.sqlite.backend import SQLiteBackend
from ludolog.store.catalogue import Catalogue
from ludolog.store.store import FilePath, file_name, only_a_file

_TIMEOUT = 30.0
_SNAPSHOT_EVERY = 64


def restore(backup: FilePath, db: FilePath, *, replace: bool = False) -> Recovery:
    """Make the store `db` a copy of a backup, which is checked first and never changed.

    A store that is not empty is replaced only with `replace`, and is then kept in another file.
    Raises CorruptLog for a damaged backup, Conflict, or StorageError if the store is in use.
    """
    source, target = copying.existing_file(name := only_a_file(backup)), file_name(db)
    if not is_url(target) and access.identity(Path(only_a_file(db))) == access.identity(source):
        message = f"{quote(name, limit=300)} is the store itself. Name a backup to restore."
        raise BadOptions(message, code="bad-path")
    with copying.scratch_folder() as folder:
        copying.copy_pages(source, copy := folder / "backup.db")
        _check_backup(copy, name)
        with _opened(copy) as catalogue:
            games, backend = _fill_caches(catalogue), catalogue.backend
            assert isinstance(backend, SQLiteBackend)
            if is_url(target):
                kept = _load(backend, target, source, replace=replace)
            else:
                mode = files.permissions(source) | 0o600  # a backup is often made read-only
                kept = restoring.install(backend.connections, target, mode, replace=replace)
            events = backend.count_rows()
    return Recovery(games=games, events=events, kept=None if kept is None else str(kept))


def salvage(db: FilePath, out: FilePath) -> Recovery:
    """Copy every sound game, and each damaged one up to its damage, to a new SQLite file.

    The store is left as it is. The answer's `lost` lists what could not be saved.
    """
    name, target = file_name(db), only_a_file(out)
    source = None if is_url(name) else copying.existing_file(name)
    mode = 0o600 if source is None else files.permissions(source) | 0o600
    with copying.new_file(target, mode) as draft, copying.scratch_folder() as folder:
        copy = folder / "damaged.db"
        if source is None:
            with closing(_open_server(name, readonly=True)) as server:
                server.backup(str(copy))
        else:
            copying.copy_pages(source, copy)
        losses = salvaging.salvage(copy, draft)
        if losses is None:
            message = f"{quote(name, limit=300)} is not a ludolog database, or nothing is left."
            raise StorageError(message, code="not-a-store")
        with _opened(draft, shown_as=target) as catalogue:
            games, events = _fill_caches(catalogue), catalogue.backend.count_rows()
    return Recovery(games=games, events=events, lost=[Finding(**one._asdict()) for one in losses])


def _open_server(url: str, *, readonly: bool) -> Backend:
    return open_backend(
        url, create=not readonly, readonly=readonly, synchronous="full", timeout=_TIMEOUT
    )


@contextmanager
def _opened(copy: Path, *, readonly: bool = False, shown_as: str = "") -> Iterator[Catalogue]:
    try:
        backend = SQLiteBackend(
            str(copy), create=False, readonly=readonly, synchronous="off", timeout=_TIMEOUT
        )
        with closing(backend):
            yield Catalogue(backend, (), _SNAPSHOT_EVERY, _TIMEOUT)
    except (CorruptLog, NotFound, StorageError) as error:
        if shown_as:  # the user has never heard of the copy
            names = quote(str(copy), limit=300), quote(shown_as, limit=300)
            error.args = (error.message.replace(*names),)
        raise


def _no_rules(name: str, version: int) -> NoReturn:
    raise UnknownRules("A backup is sound whatever rules are installed.")


def _check_backup(copy: Path, name: str) -> None:
    with _opened(copy, readonly=True, shown_as=name) as catalogue:
        problems = verify(
            catalogue.backend,
            read=lambda game: History(Log(catalogue.backend, game), _no_rules, _SNAPSHOT_EVERY),
        ).problems
        if problems:
            what = f"the game {quote(problems[0].game)}" if problems[0].game else "the file"
            raise CorruptLog(
                f"The backup {quote(name, limit=300)} is damaged ({problems[0].code} in {what}), "
                "so nothing was restored. Choose another, or run 'ludolog salvage OUT.db' on it "
                "and restore that.",
                event=problems[0].event,
            )


def _fill_caches(catalogue: Catalogue) -> int:
    """Gives the number of games. What needs other rules is left for the next program."""
    games, is_done = list(game_ids(catalogue.backend)), True
    if catalogue.backend.needs_rebuild():
        for game in games:
            with suppress(CorruptLog):
                caches.fill(catalogue.read_afresh(game).latest())
            stored = catalogue.backend.heads(game)
            ended = {row.branch_id for row in catalogue.backend.results(game)}
            is_done &= bool(stored) and all(h.to_act or h.branch in ended for h in stored)
        if is_done:
            catalogue.backend.rebuilt()
    return len(games)


def _load(copy: Backend, url: str, backup: Path, *, replace: bool) -> Path | None:
    """What a server held is kept beside the backup, or else in the working folder."""
    with closing(_open_server(url, readonly=False)) as server:
        kept = None
        if server.count_rows():
            if not replace:
                raise restoring.not_empty(server.location)
            folder = backup.parent if access.may_write(backup.parent) else Path.cwd()
            kept = copying.free_name(folder / "ludolog.db", "replaced")
        seen = server.feed_end()
        if kept:
            server.backup(str(kept))
        try:
            if server.feed_end() != seen:
                message = f"{server.location} is in use. Stop every program that has it open."
                raise StorageError(message, code="in-use")
            server.load(copy.dump())
        except StorageError as error:
            if kept and error.code == "in-use":
                kept.unlink()
            raise
        return kept
