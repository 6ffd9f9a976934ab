"""Making a new, sound store of what is left of a damaged one."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ludolog import files
from ludolog.errors import StorageError, quote
from ludolog.events.codec import unpack
from ludolog.history.heads import is_deletion
from ludolog.names import MAIN, composed, is_name
from ludolog.projections.models import Finding, Recovery
from ludolog.repair.drafts import finish, opened
from ludolog.storage import FilePath, file_name, is_url, only_a_file, open_backend, rows
from ludolog.storage.backend import Batch
from ludolog.storage.rows import ROOT, Entry, HeadRow, ResultRow, Row
from ludolog.storage.sqlite import copying, damaged


def salvage(db: FilePath, out: FilePath) -> Recovery:
    """Copy every sound game, and each damaged one up to its damage, to a new SQLite file.

    The store is left as it is. The answer's `lost` lists what could not be saved.
    """
    name, target = file_name(db), only_a_file(out)
    source = None if is_url(name) else copying.existing_file(name)
    mode = 0o600 if source is None else files.permissions(source) | 0o600
    lost: list[Finding] = []

    def saved() -> Iterator[Batch]:
        names = damaged.game_names(found)
        for number, tables in damaged.games(found):
            game = _Game(number, tables, reading, names)
            yield from (tables | game.salvage()).items()
            lost.extend(game.lost)

    with copying.new_file(target, mode) as draft, copying.scratch_folder() as folder:
        copy = folder / "damaged.db"
        if source is None:
            with closing(open_backend(name, readonly=True)) as server:
                server.backup(str(copy))
        else:
            copying.copy_pages(source, copy)
        with copying.open_draft(folder / "found.db") as found:
            reading = damaged.read_into(copy, found)
            if not reading.is_a_store:
                message = f"{quote(name, limit=300)} is not a ludolog database, or nothing is left."
                raise StorageError(message, code="not-a-store")
            with copying.open_draft(draft) as new:
                copying.fill(new, saved(), rebuild=True)
        if not reading.has_all_metadata:
            what = "tokens or bots" if reading.is_format_1 else "tags, notes, tokens or bots"
            message = f"Some {what} may be lost."
            lost.append(Finding(game=None, code="metadata-lost", message=message))
        with opened(draft, target) as backend:
            if "rebuilt" in dict(backend.check(repair=True)) and not reading.is_format_1:
                message = "The feed has been made anew. Its readers must start from its beginning."
                lost.append(Finding(game=None, code="feed-restarted", message=message))
            return finish(backend).model_copy(update={"lost": lost})


class _Game:
    """What was found of one game. `names` are those of all games, and it adds any that it gives."""

    def __init__(
        self, game: int, tables: dict[str, list[Any]], reading: damaged.Reading, names: set[str]
    ) -> None:
        self._game, self._indexed, self._names = game, reading.indexed, names
        self._found = {row[1]: Row._make(row) for row in tables["events"]}
        self._sound = rows.intact(self._found.values())
        self._heads = list(map(HeadRow._make, tables["branch_heads"]))
        self._results = list(map(ResultRow._make, tables["results"]))
        self._texts = {(kind, key): text for _, kind, key, text, *_ in tables["metadata"]}
        self._feed = tables["feed"]
        self.lost: list[Finding] = []

    def salvage(self) -> dict[str, list[Any]]:
        """The rows to keep, by table."""
        end = 0
        while end + 1 in self._sound:
            end += 1
        is_cut = self._known_length(end) > end
        while is_cut and end and not self._ends_command(end):
            end -= 1
        if not end:
            return {"events": self._deletion(), "metadata": [], "branch_heads": [], "results": []}
        events = [self._sound[n] for n in range(ROOT, end + 1)]
        last = {row.branch: row for row in events}
        live = {branch: row for branch, row in last.items() if not is_deletion(row)}
        self._mend_texts(end, live)
        if is_cut:
            ply = live[ROOT].ply
            what = f"is lost from event {end + 1} on. Its main line now ends at ply {ply}"
            self.lost.insert(0, self._loss("cut-short", what, end + 1))
        heads = [h for h in self._heads if h.branch in live and h.last == live[h.branch].id]
        stale = {head.branch for head in self._heads} - {head.branch for head in heads}
        return {
            "events": events,
            "metadata": [Entry.of(self._game, *key, text) for key, text in self._texts.items()],
            "branch_heads": heads,
            "results": self._results_of({n: row for n, row in live.items() if n not in stale}),
        }

    def _loss(self, code: str, what: str, event: int | None = None) -> Finding:
        name = self._texts.get((rows.NAME, ""), f"#{self._game}")
        return Finding(game=name, event=event, code=code, message=f"The game {quote(name)} {what}.")

    def _known_length(self, end: int) -> int:
        """How many rows it had at least. A head that is at `end` outweighs a stray row after it."""
        headed = max((head.last for head in self._heads), default=0)
        is_hinted = end + 1 in self._found or any(entry[2] > end for entry in self._feed)
        return max(headed, *self._sound, end + 1 if is_hinted and headed != end else 0)

    def _ends_command(self, row_id: int) -> bool:
        following = self._found.get(row_id + 1)
        if following is not None and following.kind in rows.KINDS - {rows.CREATE, rows.DELETE}:
            return following.kind not in rows.CONTINUING
        checksum = self._sound[row_id].checksum
        return any(head.last == row_id for head in self._heads) or any(
            # An entry with no `to_act` may have been made from the damaged log itself.
            (revision, tag) == (row_id, rows.feed_tag(checksum, to_act)) and to_act is not None
            for _, _, revision, to_act, tag in self._feed
        )

    def _deletion(self) -> list[Row]:
        """For a game that has no beginning: the rows of a deletion, which keep its id taken."""
        was_there = bool(self._texts or self._heads)
        deletions = [row for row in self._found.values() if row.kind == rows.DELETE]
        kept = [] if was_there else list(rows.intact(deletions).values())
        if not kept and (was_there or self._sound or len(self._feed) > 1):
            now = time.time_ns() // 1_000_000
            columns = (self._game, 2, ROOT, rows.DELETE, 0, 0, 0, 0, None, b"", now, *[None] * 3)
            kept = [Row._make((*columns, rows.digest((b"", columns))))]
        if was_there or (kept and not deletions):
            self.lost.append(self._loss("game-lost", "is lost, since its start is damaged", ROOT))
        return kept

    def _mend_texts(self, end: int, live: dict[int, Row]) -> None:
        for kind, key in list(self._texts):
            if (kind == rows.NOTE and int(key) > end) or (
                kind == rows.BRANCH_NAME and int(key) not in live
            ):
                del self._texts[kind, key]
        made = unpack(self._sound[ROOT].payload)
        self._texts[rows.RULES, str(made["version"])] = made["rules"]
        self._need(rows.NAME, "", "name", f"game-{self._game}", self._names)
        players, branches = (
            {composed(text) for (kind, _), text in self._texts.items() if kind == wanted}
            for wanted in (rows.PLAYER, rows.BRANCH_NAME)
        )
        for seat in range(made["seats"]):
            self._need(rows.PLAYER, str(seat), f"player in seat {seat}", f"Seat {seat}", players)
        for n in sorted(live.keys() - {ROOT}):
            self._need(rows.BRANCH_NAME, str(n), "name for a branch", f"branch-{n}", branches)

    def _need(self, kind: str, key: str, what: str, stand_in: str, taken: set[str]) -> None:
        """A lost name is taken from the index, or else made up."""
        if (kind, key) in self._texts:
            return
        text = self._indexed.get((self._game, kind, key), "")
        if not (text and text.isprintable() if kind == rows.PLAYER else is_name(text)):
            text = stand_in
        while composed(text) in taken:
            text = stand_in = f"{stand_in}-2"
        taken.add(composed(text))
        self._texts[kind, key] = text
        remark = f"had lost its {what}, which is now {quote(text)}"
        self.lost.append(self._loss("metadata-lost", remark))

    def _results_of(self, live: dict[int, Row]) -> list[ResultRow]:
        """Those that still hold are kept, since the rules may have changed and give others."""
        texts, by_branch = self._texts, defaultdict(list)
        for row in self._results:
            branch, seat = row.branch_id, str(row.seat)
            named = MAIN if branch == ROOT else texts.get((rows.BRANCH_NAME, str(branch)))
            who = texts.get((rows.PLAYER, seat)), texts.get((rows.PLAYER_ID, seat))
            now = texts[rows.NAME, ""], named, *who
            is_current = branch in live and row.plies == live[branch].ply
            if is_current and (row.game, row.branch, row.player, row.player_id) == now:
                by_branch[branch].append(row)
        return [row for own in by_branch.values() for row in own if len(own) == row.players]
