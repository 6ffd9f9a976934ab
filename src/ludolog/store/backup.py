"""A consistent copy of a live store."""

import os
from pathlib import Path

from ludolog.errors import Conflict, StorageError, quote
from ludolog.store.database import Database


def back_up(db: Database, path: str) -> None:
    """The copy gets its name only once it is whole and on disk."""
    target, shown = Path(path).absolute(), quote(path, limit=300)
    draft = target.parent / f".ludolog-{os.urandom(8).hex()}.tmp"
    try:
        if os.path.lexists(target):
            raise Conflict(f"{shown} already exists. Choose a new name.", code="file-exists")
        try:
            draft.touch(exist_ok=False)
            db.run("VACUUM INTO ?", (str(draft),))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.rename(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "the name is not valid"
        raise StorageError(f"Cannot write {shown}: {reason}.", code="cannot-open") from error
