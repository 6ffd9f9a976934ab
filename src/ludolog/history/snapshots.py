"""Stored states, which spare a replay from the start. One that is in any doubt is passed over."""

from hashlib import blake2b

from ludolog.events.codec import pack, unpack
from ludolog.events.values import replace
from ludolog.history.fingerprint import fingerprint
from ludolog.history.log import Log
from ludolog.projections.models import Forfeit
from ludolog.projections.position import Position, setup_of
from ludolog.projections.setup import Setup
from ludolog.projections.states import state_codec
from ludolog.rules.protocol import AnyRules
from ludolog.storage.rows import ROOT, Row, SnapshotRow, digest


class Snapshots:
    def __init__(self, rules: AnyRules) -> None:
        self.code = digest(fingerprint(rules))
        self._codec = state_codec(rules.state_type)

    def _seal(self, row: Row, data: bytes) -> bytes:
        return blake2b(self.code + row.checksum + data, digest_size=8).digest()

    def encode(self, position: Position) -> bytes | None:
        """None for a state that would not come back the same. Its game still plays, by replay."""
        out = [(forfeit.seat, forfeit.reason) for forfeit in setup_of(position).forfeits]
        try:
            data = self._codec.encode(position.state)
            return pack((data, out)) if self._codec.decode(data) == position.state else None
        except Exception:
            return None

    def sealed(self, row: Row, data: bytes) -> SnapshotRow:
        return SnapshotRow(row.game, row.id, self.code, data, self._seal(row, data))

    def decode(self, setup: Setup, row: Row, snapshot: SnapshotRow) -> Position | None:
        if isinstance(snapshot.state, bytes) and snapshot.seal == self._seal(row, snapshot.state):
            try:
                data, out = unpack(snapshot.state)
                state = self._codec.decode(data)
            except Exception:
                return None
            forfeits = tuple(Forfeit(seat=seat, reason=reason) for seat, reason in out)
            return Position(replace(setup, forfeits=forfeits) if out else setup, state, row.ply)
        return None

    def nearest(self, log: Log, setup: Setup, row: Row) -> tuple[Row, Position] | None:
        """The latest event on a row's line that has a sound snapshot, and the position there."""
        while found := log.backend.snapshots(log.game, self.code, ROOT, row.id, 1):
            event = found[0].event
            if type(event) is not int or not ROOT < event <= row.id:
                break
            row = log.at_or_before(row, event)
            if row.id == event:
                if position := self.decode(setup, row, found[0]):
                    return row, position
                row = log.row(row.parent)
        return None
