"""Checking a store as a whole."""

from collections.abc import Callable

from ludolog.errors import CorruptLog, StorageError
from ludolog.history.history import History
from ludolog.history.verify import GameCheck
from ludolog.projections.models import Finding, Verification
from ludolog.storage.backend import UNREADABLE, check_writable
from ludolog.store.catalogue import Catalogue


def verify(
    catalogue: Catalogue,
    progress: Callable[[int, int], object] | None = None,
    *,
    rebuild: bool = False,
    accept: bool = False,
    read: Callable[[int], History] | None = None,
) -> Verification:
    """It reports damage, and never raises for it."""
    backend = catalogue.backend
    if rebuild:
        check_writable(backend)
    problems, notes = list[Finding](), list[Finding]()

    def report(error: CorruptLog | StorageError) -> None:
        if error.code not in UNREADABLE:
            raise error
        if not any(problem.code == "corrupt-file" for problem in problems):
            problems.append(Finding(game=None, code="corrupt-file", message=error.message))

    try:
        for code, message in backend.check(repair=rebuild):
            is_repaired = code == "rebuilt" or (rebuild and code == "bad-cache")
            finding = Finding(game=None, code=code, message=message)
            (notes if is_repaired else problems).append(finding)
    except (CorruptLog, StorageError) as error:
        report(error)
    # Writing to a file with damaged pages could spread the damage.
    rebuild = rebuild and not any(problem.code == "corrupt-file" for problem in problems)

    games: list[int] = []
    done = total = 0
    try:
        games.extend(catalogue.ids())
        total = backend.count_rows()
    except (CorruptLog, StorageError) as error:
        report(error)

    def tick(rows: int) -> None:
        nonlocal done, total
        done += rows
        total = max(done, total)
        if progress:
            progress(done, total)

    for game in games:
        history = (read or catalogue.read_afresh)(game)
        check = GameCheck(history, tick, rebuild=rebuild, accept=accept and rebuild)
        check.run()
        catalogue.forget(game)
        problems += check.problems
        notes += check.notes
    if progress:
        progress(total, total)
    if any(problem.game and problem.code == "corrupt-log" for problem in problems):
        # The feed cannot match a damaged game, and that is no second fault.
        problems = [problem for problem in problems if problem.code != "bad-feed"]
    return Verification(
        sqlite_version=backend.version,
        games=len(games),
        events=total,
        problems=problems,
        notes=notes,
    )
