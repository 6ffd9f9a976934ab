"""What a write adds to a game, gathered in memory and then handed to the backend whole."""

from collections.abc import Mapping
from typing import Any

from ludolog.events.codec import encode_event
from ludolog.events.moves import Dealt, Played
from ludolog.history import caches, metadata, payloads, timing, tree, witness
from ludolog.history.heads import NOT_PLAY, Head, dealer_after
from ludolog.history.latest import Latest
from ludolog.history.log import jump_depth
from ludolog.projections.clocks import TimeControl
from ludolog.projections.models import Forfeit
from ludolog.projections.position import (
    Position,
    advance,
    due_events,
    is_out,
    next_deal,
    setup_of,
    with_dealer,
)
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Dealer
from ludolog.storage.backend import Write
from ludolog.storage.rows import (
    AUTO,
    BRANCH,
    BRANCH_NAME,
    CREATE,
    DEAL,
    EVENTS,
    FORFEIT,
    FURTHER,
    HEAD,
    IDLE,
    MOVE,
    NAME,
    NOTE,
    PLAYER,
    PLAYER_ID,
    REDO,
    ROOT,
    RULES,
    UNDO,
    Entry,
    FeedRow,
    HeadRow,
    ResultRow,
    Row,
    Tail,
    digest,
    feed_tag,
    link,
    write_actors,
)

#: A key with its owner, and a digest of the command.
Receipt = tuple[str, bytes]

_NO_KEY = (None, None)
#: A row's name, key, request and checksum, until `finish`.
_UNSEALED = (None, None, None, b"")
# Skipping the constructors of named tuples is worth about 2% of a durable move.
_new = tuple.__new__


class Transaction:
    """Nothing here touches the store, so a refusal or an interrupt leaves no trace.

    Its rows are one command, unless `end_command` divides them, as a promotion or an import does.
    """

    def __init__(self, latest: Latest) -> None:
        self.latest = latest
        self.history = latest.history
        self.time = latest.history.now()
        #: Its rows, which get their game's id and their checksums from `finish`.
        self.rows: list[Row] = []
        #: By kind and key. None erases the entry.
        self.metadata: dict[tuple[str, str], str | None] = {}
        self.deleted_branches: set[int] = set()
        #: Whether it must fail if someone has looked into the game meanwhile.
        self.unless_opened = False
        self._heads: dict[int, Head] = {}
        self._positions: dict[int, Position] = {}
        #: The last row of each command, and who is to act after it.
        self._commands: list[tuple[int, str | None]] = []
        #: The first row of the command under way, and what its closing row is to state.
        self.first: Row | None = None
        self._stated: dict[str, Any] = {}
        self._snapshots: list[tuple[int, bytes]] = []

    # The game as it will be

    def row(self, row_id: int) -> Row:
        stored = self.latest.tail.id
        is_new = stored < row_id <= stored + len(self.rows)
        return self.rows[row_id - stored - 1] if is_new else self.latest.log.row(row_id)

    def head(self, branch: int) -> Head:
        return self._heads.get(branch) or self.latest.head(branch)

    def position(self, branch: int) -> Position:
        return self._positions.get(branch) or self.latest.position_of(branch)

    @property
    def next_id(self) -> int:
        return self.latest.tail.id + len(self.rows) + 1

    # Adding rows

    def create(self, setup: Setup, clock: TimeControl | None) -> None:
        """Begin a new game. Its name is left to the caller."""
        row = self._append(ROOT, CREATE, (0, 0, 0, 0), None, payloads.creation(setup, clock))
        self.history.begin(setup, row)
        self._played(row, ROOT, Position(setup, setup.opening_state(), 0))
        self.metadata[RULES, str(setup.rules.version)] = setup.rules.name
        for seat, player in enumerate(setup.players):
            self.metadata[PLAYER, str(seat)] = player

    def begin_branch(
        self, name: str, at: Row, payload: bytes, position: Position, owner: int | None = None
    ) -> int:
        branch = self.next_id
        self._played(self._append(branch, BRANCH, _at(at), owner, payload), branch, position)
        self.metadata[BRANCH_NAME, str(branch)] = name
        return branch

    def add_event(
        self, branch: int, event: Played | Dealt | Forfeit, again: Row | None = None
    ) -> Row:
        """Append a legal event. `again` is its earlier row, if it is played again."""
        head, history = self.head(branch), self.history
        parent = head.last if head.last.kind in EVENTS else self.row(head.last.parent)
        position = advance(self.position(branch), event)
        if isinstance(event, Played | Dealt):
            kind, seat = (MOVE, event.seat) if isinstance(event, Played) else (DEAL, None)
            payload = encode_event(event) if again is None else payloads.with_origin(again)
        else:
            kind, seat, payload = FORFEIT, event.seat, payloads.write(reason=event.reason)
        if self.first:
            if kind == DEAL and not setup_of(position).dealer.manual:
                kind = AUTO
            else:
                kind = IDLE if kind == MOVE and is_out(position, seat) else FURTHER[kind]
        depth = parent.depth + 1
        jump = parent.id if jump_depth(depth) == parent.depth else self.row(parent.jump).jump
        place = (parent.id, jump, depth, position.ply)
        row = self._append(branch, kind, place, seat, payload, again and again.time)
        self._played(row, head.dealer, position)
        if depth % history.snapshot_every == 0 or history.wants_snapshot:
            history.wants_snapshot = False
            if data := history.snapshots.encode(position):
                self._snapshots.append((row.id, data))
        return row

    def settle(self, branch: int) -> None:
        """Make the automatic deals and the idle moves that are due."""
        dealt = 0
        while event := next_deal(self._positions[branch], dealt):
            self.add_event(branch, event)
            dealt += 1
        if setup_of(self._positions[branch]).forfeits:
            for due in due_events(self._positions[branch]):
                self.add_event(branch, due)

    def move_head(
        self,
        branch: int,
        kind: str,
        to: Row,
        payload: bytes,
        position: Position,
        seat: int | None = None,
    ) -> None:
        """Append a row that adds no event, and leads to this position."""
        row = self._append(branch, kind, _at(to), seat, payload)
        self._played(row, dealer_after(row, self.head(branch).dealer), position)

    def raise_revision(
        self, branch: int, kind: str, seat: int | None = None, **fields: object
    ) -> None:
        """Raise a branch's revision, and leave its line of play as it is. It needs no rules."""
        head = self.head(branch)
        payload = payloads.write(played=head.played.id, **head.facts | fields)
        place = (head.event, 0, head.last.depth, head.last.ply)
        self._heads[branch] = head._replace(last=self._append(branch, kind, place, seat, payload))

    def state(self, position: Position | None = None, **fields: object) -> None:
        """Have the command close with a row that says this, and gives the branch this position."""
        self._stated |= fields
        if position is not None:
            self._positions[self.rows[-1].branch] = position

    def change_dealer(self, dealer: Dealer, *, reopened: bool = False) -> None:
        """Give the branch a dealer of its own, which the command's closing row holds."""
        position = with_dealer(self.position(branch := self.rows[-1].branch), dealer)
        reopened |= branch == ROOT and self.latest.is_reopened(self.latest.head(ROOT))
        self.state(position, **payloads.dealer(dealer), reopened=reopened or None)

    def carry_notes(self, branch: int, successors: Mapping[int, int]) -> None:
        """Move each event's note to its successor. It stays too if another branch has the event."""
        log = self.latest.log
        notes = metadata.by_number(log, NOTE) if successors else {}
        notes = {old: text for old, text in notes.items() if old in successors}
        heads = tree.named_heads(self.latest).values() if notes else ()
        tips = [log.row(head.event) for head in heads if head.branch != branch]
        for old, text in notes.items():
            self.metadata[NOTE, str(successors[old])] = text
            if not any(log.is_on_line(tip, old) for tip in tips):
                self.metadata[NOTE, str(old)] = None

    def end_command(self) -> None:
        first, stated = self.first, self._stated
        if first is None:
            return
        branch = first.branch
        if first.kind not in NOT_PLAY:
            if first.kind in (MOVE, UNDO, REDO) and branch <= self.latest.tail.id:
                stated = self._still_asked(first, self.latest.head(branch)) | stated
            if branch == ROOT and (control := self.history.creation.clock):
                stated["clocks"] = timing.after_command(self, first, control)
            if "seed" in stated:
                stated["dealing"] = self.next_id
            if any(one is not None for one in stated.values()) or self.rows[-1].time != self.time:
                head = self._heads[branch]
                payload = payloads.write(**{"ending": head.ending, "top": head.undone} | stated)
                self.move_head(branch, HEAD, self.row(head.event), payload, self._positions[branch])
        self._commands.append((self.rows[-1].id, self._heads[branch].to_act))
        self.first, self._stated = None, {}

    def _still_asked(self, first: Row, before: Head) -> dict[str, Any]:
        """A seat may ask for another take-back once a rival moves, or the line gets longer."""
        facts = before.facts
        if not (asked := facts.get("asked")):
            return {}
        ply = facts.get("asked_at", before.last.ply)
        if first.kind == MOVE:
            asked = [seat for seat in asked if seat == first.seat and first.ply <= ply]
        return {"asked": asked, "asked_at": ply} if asked else {}

    def _append(
        self,
        branch: int,
        kind: str,
        place: tuple[int, ...],
        seat: int | None,
        payload: bytes,
        time: int | None = None,
    ) -> Row:
        time = self.time if time is None else time
        columns = (0, self.next_id, branch, kind, *place, seat, payload, time, *_UNSEALED)
        self.rows.append(row := _new(Row, columns))
        self.first = self.first or row
        return row

    def _played(self, row: Row, dealer: int, position: Position) -> None:
        self._heads[row.branch] = _new(
            Head, (row, row, dealer, write_actors(position.to_act), None)
        )
        self._positions[row.branch] = position

    # Committing

    def finish(self, game: int, receipt: Receipt | None) -> Write:
        """The write, with its checksums.

        The key goes on a new game's first row, or else on the first row of the last command,
        from which a retry finds where the write ended.
        """
        self.end_command()
        tail, commands, rows = self.latest.tail, self._commands, self.rows
        keyed = commands[-2][0] + 1 if tail.id and len(commands) > 1 else tail.id + 1
        previous = link(tail.checksum)
        for index, row in enumerate(rows):
            columns = (game, *row[1:-3], *(receipt if receipt and row.id == keyed else _NO_KEY))
            previous = digest((previous, columns))
            rows[index] = _new(Row, (*columns, previous))
        feed = []
        for last, to_act in commands:
            tag = feed_tag(rows[last - tail.id - 1].checksum, to_act)
            feed.append(_new(FeedRow, (game, last, to_act, tag)))
        heads: dict[int, HeadRow | None] = {}
        for branch, head in self._heads.items():
            row = rows[head.last.id - tail.id - 1]
            played = self.row(head.played.id) if row.kind in NOT_PLAY else row
            position = self._positions.get(branch)
            said = witness.of(self.history.snapshots.code, position) if position else head.witness
            head = self._heads[branch] = _new(Head, (row, played, head.dealer, head.to_act, said))
            heads[branch] = None if branch in self.deleted_branches else head.stored()
        write = Write(game, tail, rows, feed, {}, heads, self._results(game))
        write.unless_opened = self.unless_opened
        if self.metadata:
            write.metadata = {
                place: None if value is None else Entry.of(game, *place, value)
                for place, value in self.metadata.items()
            }
        if self._snapshots:
            sealed = self.history.snapshots.sealed
            write.snapshots = [sealed(self.row(event), data) for event, data in self._snapshots]
        return write

    def _results(self, game: int) -> dict[int, list[ResultRow]]:
        latest, renamed = self.latest, self.metadata
        is_renaming = bool(renamed) and any(
            kind in (NAME, PLAYER) or (kind == BRANCH_NAME and int(key) <= latest.tail.id)
            for kind, key in renamed
        )
        found = self._renamed_results(game) if is_renaming and latest.tail.id else {}
        for branch, position in self._positions.items():
            is_new = branch > latest.tail.id
            if is_new or not (self._heads[branch].to_act and latest.head(branch).to_act):
                name = renamed.get((NAME, "")) or latest.header.name
                own = renamed.get((BRANCH_NAME, str(branch))) or latest.branch_name(branch)
                seats = range(len(position.players))
                given = [renamed.get((PLAYER_ID, str(seat))) for seat in seats]
                ids = latest.header.player_ids if latest.tail.id else given
                found[branch] = caches.results(name, own, ids, self._heads[branch], position)
        for branch in self.deleted_branches:
            found[branch] = []
        return found

    def _renamed_results(self, game: int) -> dict[int, list[ResultRow]]:
        """From the stored rows, so that a game whose rules are not installed can be renamed."""
        new, by_branch = self.metadata, dict[int, list[ResultRow]]()
        changed = set()
        for old in self.latest.log.backend.results(game):
            row = old._replace(
                game=new.get((NAME, "")) or old.game,
                branch=new.get((BRANCH_NAME, str(old.branch_id))) or old.branch,
                player=new.get((PLAYER, str(old.seat))) or old.player,
                player_id=new.get((PLAYER_ID, str(old.seat)), old.player_id),
            )
            by_branch.setdefault(old.branch_id, []).append(row.sealed() if old.is_intact else row)
            if row != old:
                changed.add(old.branch_id)
        return {branch: by_branch[branch] for branch in changed}

    def committed(self) -> Latest:
        """Note that the write is stored, and give the game as it now is."""
        latest, history = self.latest, self.history
        for row in self.rows[-64:]:
            history.log.remember(row)
        positions = {}
        for branch, position in self._positions.items():
            head = self._heads[branch]
            positions[head.last.id] = position
            if position.ending is None:
                history.remember(head.event, position)
        last = self.rows[-1]
        tail = _new(Tail, (last.id, last.checksum, last.kind))
        later = latest.then(tail, self._heads, None if self.metadata else positions)
        for branch in self.deleted_branches:
            del later.heads[branch]
        return history.see(later)


def _at(event: Row) -> tuple[int, int, int, int]:
    """The place of a row that puts its branch's head on an event."""
    assert event.kind in EVENTS
    return event.id, 0, event.depth, event.ply
