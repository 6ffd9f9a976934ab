"""The store that `restore` or `salvage` works on, before anyone else sees it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ludolog.errors import LudologError, quote
from ludolog.history import caches
from ludolog.history.history import History
from ludolog.history.log import Log
from ludolog.projections.models import Recovery
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules
from ludolog.storage import open_backend
from ludolog.storage.backend import Backend, game_ids

_SNAPSHOT_EVERY = 64


@contextmanager
def opened(draft: Path, name: str, *, readonly: bool = False) -> Iterator[Backend]:
    """Errors call it by `name`, since the user has never heard of the draft."""
    try:
        backend = open_backend(str(draft), readonly=readonly, synchronous="off")
        with closing(backend):
            yield backend
    except LudologError as error:
        error.args = (error.message.replace(quote(str(draft), limit=300), quote(name, limit=300)),)
        raise


def reader(backend: Backend, rules: Callable[[str, int], AnyRules]) -> Callable[[int], History]:
    return lambda game: History(Log(backend, game), rules, _SNAPSHOT_EVERY)


def finish(backend: Backend) -> Recovery:
    """Fill in the caches. Those that need rules which are not installed wait for the next open."""
    games = list(game_ids(backend))

    def is_filled(game: int) -> bool:
        heads, ended = backend.heads(game), {row.branch_id for row in backend.results(game)}
        return bool(heads) and all(head.to_act or head.branch in ended for head in heads)

    if backend.needs_rebuild():
        caches.fill_all(backend, reader(backend, find_rules))
        if all(map(is_filled, games)):
            backend.rebuilt()
    return Recovery(games=len(games), events=backend.count_rows())
