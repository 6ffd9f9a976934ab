"""Stored states, which spare a replay from the start. One that is in any doubt is passed over."""

from hashlib import blake2b
from typing import Any

from ludolog.history.fingerprint import fingerprint
from ludolog.history.log import Log
from ludolog.projections.states import state_codec
from ludolog.rules.protocol import AnyRules
from ludolog.storage.rows import ROOT, Row, SnapshotRow


class Snapshots:
    def __init__(self, rules: AnyRules) -> None:
        self.code = fingerprint(rules)
        self._codec = state_codec(rules.state_type)

    def _seal(self, row: Row, data: bytes) -> bytes:
        return blake2b(self.code + row.checksum + data, digest_size=8).digest()

    def encode(self, state: Any) -> bytes | None:
        """None for a state that would not come back the same. Its game still plays, by replay."""
        try:
            data = self._codec.encode(state)
            return data if self._codec.decode(data) == state else None
        except Exception:
            return None

    def sealed(self, row: Row, data: bytes) -> SnapshotRow:
        return SnapshotRow(row.game, row.id, self.code, data, self._seal(row, data))

    def decode(self, row: Row, snapshot: SnapshotRow) -> Any | None:
        if isinstance(snapshot.state, bytes) and snapshot.seal == self._seal(row, snapshot.state):
            try:
                return self._codec.decode(snapshot.state)
            except Exception:
                return None
        return None

    def nearest(self, log: Log, row: Row) -> tuple[Row, Any] | None:
        """The latest event on a row's line that has a sound snapshot, and its state."""
        while found := log.backend.snapshots(log.game, self.code, ROOT, row.id, 1):
            event = found[0].event
            if type(event) is not int or not ROOT < event <= row.id:
                break
            row = log.at_or_before(row, event)
            if row.id == event:
                if (state := self.decode(row, found[0])) is not None:
                    return row, state
                row = log.row(row.parent)
        return None
