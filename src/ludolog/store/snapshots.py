"""Stored states, which spare a replay from the start. One that is in any doubt is passed over."""

from hashlib import blake2b
from typing import Any

from ludolog.projections.states import state_codec
from ludolog.rules.protocol import AnyRules
from ludolog.store.fingerprint import fingerprint
from ludolog.store.log import Log, Row


class Snapshots:
    def __init__(self, log: Log, rules: AnyRules) -> None:
        self._log = log
        self._codec = state_codec(rules.state_type)
        self._code = fingerprint(rules)

    def _seal(self, row: Row, data: bytes) -> bytes:
        return blake2b(self._code + row.checksum + data, digest_size=8).digest()

    def save(self, row: Row, state: Any) -> None:
        try:
            data = self._codec.encode(state)
            if self._codec.decode(data) != state:
                return
        except Exception:
            return  # the game still plays, by replay; check_rules tells its author
        self._log.db.run(
            "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)",
            (row.game, row.id, self._code, data, self._seal(row, data)),
        )

    def first_after(self, event: int) -> int | None:
        """The next event that has a snapshot made by the present code."""
        sql = "SELECT min(event) FROM snapshots WHERE game = ? AND event > ? AND code = ?"
        ((found,),) = self._log.db.run(sql, (self._log.game, event, self._code))
        return found if type(found) is int else None

    def drop_stale(self) -> None:
        sql = "DELETE FROM snapshots WHERE game = ? AND code IS NOT ?"
        self._log.db.run(sql, (self._log.game, self._code))

    def load(self, row: Row) -> Any | None:
        sql = "SELECT state, seal FROM snapshots WHERE game = ? AND event = ?"
        for data, seal in self._log.db.run(sql, (row.game, row.id)):
            if isinstance(data, bytes) and seal == self._seal(row, data):
                try:
                    return self._codec.decode(data)
                except Exception:
                    return None
        return None

    def nearest(self, row: Row) -> tuple[Row, Any] | None:
        """The latest event on a row's line that has a sound snapshot, and its state."""
        sql = (
            "SELECT event FROM snapshots WHERE game = ? AND event BETWEEN 1 AND ? AND code = ? "
            "ORDER BY event DESC LIMIT 1"
        )
        while found := self._log.db.run(sql, (row.game, row.id, self._code)):
            row = self._log.at_or_before(row, found[0][0])
            if row.id == found[0][0]:
                if (state := self.load(row)) is not None:
                    return row, state
                if not row.parent:
                    break
                row = self._log.row(row.parent)
        return None
