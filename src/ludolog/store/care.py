"""Looking after a store as a whole."""

from collections.abc import Callable

from ludolog.errors import CorruptLog
from ludolog.history.verify import GameCheck
from ludolog.projections.models import Finding, Verification
from ludolog.store.catalogue import Catalogue


def verify(
    catalogue: Catalogue, progress: Callable[[int, int], object], *, rebuild: bool
) -> Verification:
    backend = catalogue.backend
    if rebuild:
        next(catalogue.attempts())  # a read-only store refuses
    problems, notes = list[Finding](), list[Finding]()
    for code, message in backend.check(repair=rebuild):
        is_repaired = rebuild and code == "bad-cache"
        (notes if is_repaired else problems).append(Finding(game=None, code=code, message=message))
    games: list[int] = []
    done = total = 0
    try:
        games += catalogue.ids()
        total = backend.count_rows()
    except CorruptLog as error:
        problems.append(Finding(game=None, code=error.code, message=error.message))

    def tick(rows: int) -> None:
        nonlocal done
        done += rows
        progress(min(done, total), total)

    for game in games:
        check = GameCheck(catalogue.read_afresh(game), tick, rebuild=rebuild)
        check.run()
        catalogue.forget(game)
        problems += check.problems
        notes += check.notes
    progress(total, total)
    return Verification(
        sqlite_version=backend.version,
        games=len(games),
        events=total,
        problems=problems,
        notes=notes,
    )
