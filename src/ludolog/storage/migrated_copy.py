"""Reading a store that is not in the current format, without changing it."""

import threading
from typing import Any

from ludolog.storage.backend import Backend, check_writable


class MigratedCopy:
    """Stands in for a backend. Calls go to a private copy, made again after each new commit."""

    readonly, is_current = True, False

    def __init__(self, source: Backend) -> None:
        self.location, self.version = source.location, source.version
        self.wait, self.backup = source.wait, source.backup
        self._source = source
        self._copy: Backend | None = None
        self._copied: object = None
        self._turn = threading.Lock()

    def __getattr__(self, name: str) -> Any:
        def call(*arguments: Any, **options: Any) -> Any:
            with self._turn:
                if not self._source.is_current:
                    self._refresh()
                return getattr(self._copy or self._source, name)(*arguments, **options)

        return call

    def read_ahead(self, games: object, **options: object) -> "MigratedCopy":
        return self  # and not the copy, which the next commit closes

    def _refresh(self) -> None:
        if (commit := self._source.last_commit()) != self._copied:
            self._drop_copy()
            self._copy, self._copied = self._source.migrated_copy(), commit

    def _drop_copy(self) -> None:
        if self._copy is not None:
            self._copy.close()
        self._copy = self._copied = None

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        """The copy has sound pages even if the store has not."""
        if repair:
            check_writable(self._source)
        return self._source.check_pages(repair=False) or self.__getattr__("check")(repair=repair)

    def close(self) -> None:
        self._source.close()
        self._drop_copy()
