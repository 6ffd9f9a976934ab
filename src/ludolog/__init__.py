"""Board games as history: play, undo, replay and branch games kept in a SQLite log."""

import time
from importlib import import_module

# The names below are imported on first use. That takes most of a short command's time, and the
# command line must be running by then, or Ctrl-C would print a traceback.
_MODULES = (
    "errors",
    "events.moves",
    "projections.diff",
    "projections.models",
    "projections.position",
    "store.game",
    "store.seat",
    "store.store",
    "repair.restore",
    "repair.salvage",
)
#: A file that changed after this may not be what was imported.
_STARTED = time.time()

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from ludolog.errors import (
        BadNotation,
        BadOptions,
        BadRecord,
        Conflict,
        CorruptLog,
        Forbidden,
        IllegalMove,
        LudologError,
        NotFound,
        StorageError,
        UndoRefused,
        UnknownRules,
    )
    from ludolog.events.moves import DEALER
    from ludolog.projections.diff import Diff, diff
    from ludolog.projections.models import (
        BranchInfo,
        Change,
        Clock,
        Ending,
        Event,
        Finding,
        Forfeit,
        GameInfo,
        LegalMove,
        Line,
        Note,
        Recovery,
        Result,
        Status,
        Takeback,
        Verification,
    )
    from ludolog.projections.position import Position, start
    from ludolog.repair.restore import restore
    from ludolog.repair.salvage import salvage
    from ludolog.store.game import Game
    from ludolog.store.seat import Seat
    from ludolog.store.store import Store, open
else:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _MODULES:
                names = vars(import_module(f"{__name__}.{module}"))
                if name in names:
                    return globals().setdefault(name, names[name])
        elif name in ("errors", "rules"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "3.0.0"

__all__ = [
    "DEALER",
    "BadNotation",
    "BadOptions",
    "BadRecord",
    "BranchInfo",
    "Change",
    "Clock",
    "Conflict",
    "CorruptLog",
    "Diff",
    "Ending",
    "Event",
    "Finding",
    "Forbidden",
    "Forfeit",
    "Game",
    "GameInfo",
    "IllegalMove",
    "LegalMove",
    "Line",
    "LudologError",
    "NotFound",
    "Note",
    "Position",
    "Recovery",
    "Result",
    "Seat",
    "Status",
    "StorageError",
    "Store",
    "Takeback",
    "UndoRefused",
    "UnknownRules",
    "Verification",
    "diff",
    "open",
    "restore",
    "salvage",
    "start",
]
