"""Board games as history: play, undo, replay and branch games kept in a SQLite log."""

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
    Ending,
    Event,
    Finding,
    GameInfo,
    LegalMove,
    Line,
    Note,
    Result,
    Status,
    Takeback,
    Verification,
)
from ludolog.projections.position import Position, start
from ludolog.store.game import Game
from ludolog.store.seat import Seat
from ludolog.store.store import Store, open

__version__ = "1.0.0"

__all__ = [
    "DEALER",
    "BadNotation",
    "BadOptions",
    "BadRecord",
    "BranchInfo",
    "Change",
    "Conflict",
    "CorruptLog",
    "Diff",
    "Ending",
    "Event",
    "Finding",
    "Forbidden",
    "Game",
    "GameInfo",
    "IllegalMove",
    "LegalMove",
    "Line",
    "LudologError",
    "NotFound",
    "Note",
    "Position",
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
    "start",
]
