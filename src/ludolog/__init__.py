"""Board games as history: play, undo, replay and branch games kept in a SQLite log."""

from ludolog.errors import (
    BadNotation,
    BadOptions,
    BadRecord,
    Conflict,
    CorruptLog,
    IllegalMove,
    LudologError,
    NotFound,
    StorageError,
    UndoRefused,
    UnknownRules,
)
from ludolog.events.moves import DEALER
from ludolog.projections.diff import Diff, diff
from ludolog.projections.position import Position, start
