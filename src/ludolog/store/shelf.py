"""The games in one file: finding them, starting them, and running commands on them."""

from collections.abc import Callable

from ludolog.errors import BadOptions, Conflict, NotFound, quote, suggest
from ludolog.projections.position import Position
from ludolog.projections.setup import Setup
from ludolog.rules.protocol import AnyRules
from ludolog.store import keys, payloads, telling
from ludolog.store.commands import Pen
from ludolog.store.database import Database
from ludolog.store.history import History
from ludolog.store.keys import Receipt
from ludolog.store.log import AUTO, CREATE, ROOT, Log, Row
from ludolog.store.names import is_name
from ludolog.store.subscriptions import Subscriptions

_REMEMBERED_GAMES = 256


class Shelf:
    """What a Store shares with its Game and Seat handles."""

    def __init__(self, db: Database, own_rules: tuple[AnyRules, ...], snapshot_every: int) -> None:
        self.db = db
        self.own_rules = own_rules
        self.subscriptions = Subscriptions()
        self._snapshot_every = snapshot_every
        self._histories: dict[int, History] = {}
        db.on_rollback = self.forget

    def forget(self) -> None:
        self._histories.clear()

    def adopt(self, rules: AnyRules) -> None:
        """Know these rules from now on, as if they had been given when the store was opened."""
        if self.own_rules and self.own_rules[0] is rules:
            return
        identity = rules.name, rules.version
        others = [own for own in self.own_rules if (own.name, own.version) != identity]
        with self.db.lock:
            self.own_rules = (rules, *others)
            self.forget()

    def read_afresh(self, game: int, name: str) -> History:
        return History(Log(self.db, game, name), self.own_rules, self._snapshot_every)

    def history(self, game: int, name: str) -> History:
        """The caller holds the database's lock."""
        history = self._histories.get(game)
        if history is None:
            if len(self._histories) >= _REMEMBERED_GAMES:
                del self._histories[next(iter(self._histories))]
            history = self._histories[game] = self.read_afresh(game, name)
        return history

    def number(self, name: object) -> int | None:
        sql = "SELECT game FROM events INDEXED BY games_by_name WHERE id = 1 AND name = ?"
        found = self.db.run(sql, (name,)) if is_name(name) else None
        return found[0][0] if found else None

    def names(self) -> dict[int, str]:
        """Every game by its number, oldest first, even one whose creation has been lost."""
        sql = "SELECT game, name FROM events WHERE game > ? ORDER BY game, id LIMIT 1"
        names: dict[int, str] = {}
        game = 0
        while found := self.db.run(sql, (game,)):
            game, name = found[0]
            names[game] = name if is_name(name) else f"#{game}"
        return names

    def named(self, name: object) -> History:
        game = self.number(name)
        if game is None:
            hint = suggest(name, self.names().values())
            raise NotFound(f"There is no game called {quote(name)}.{hint}", code="no-such-game")
        return self.history(game, str(name))

    def made_by(self, receipt: Receipt) -> History | None:
        """The game that this key has already made, if any. Raises Conflict."""
        with self.db.lock:
            if first := keys.first_use(self.db, receipt):
                # The key stands on the game's creation, beside its name.
                ((name,),) = self.db.run("SELECT name FROM events WHERE game = ? AND id = ?", first)
                return self.history(first[0], str(name))
        return None

    def create(
        self,
        table: Setup,
        name: str | None,
        receipt: Receipt,
        fill: Callable[[Pen], object],
    ) -> History:
        """Make a game and let `fill` write its first events, in one transaction."""
        with self.db:
            if made := self.made_by(receipt):
                return made
            sql = "SELECT max(game) FROM events WHERE game < 1 << 62"
            game = int(self.db.run(sql)[0][0] or 0) + 1
            if name is not None and self.number(name) is not None:
                raise Conflict(f"There is already a game called {quote(name)}.", code="name-taken")
            name = name or self._free_name(table.rules.name, game)
            history = self._histories[game] = self.read_afresh(game, name)
            payload = payloads.creation(table)
            row = history.log.append(ROOT, CREATE, None, payload, None, name, receipt)
            fill(Pen(history, history.branch(ROOT), row))
            return history

    def _free_name(self, rules: str, number: int) -> str:
        stem = rules if is_name(f"{rules}-{10**9}") else "game"
        while self.number(f"{stem}-{number}") is not None:
            number += 1
        return f"{stem}-{number}"

    def command(
        self,
        game: int,
        name: str,
        branch: int,
        receipt: Receipt,
        expect: object,
        run: Callable[[History], Pen],
    ) -> tuple[Row, Position]:
        """Run a command as one transaction. Returns its last row, and the position it leads to."""
        db = self.db
        with db.lock:
            with db:
                history = self.history(game, name)
                if first := keys.first_use(db, receipt):
                    return _first_answer(history, first[1])
                if expect is not None:
                    _check_revision(expect, history.last(branch).id)
                pen = run(history)
            if listeners := self.subscriptions.listeners((game, pen.branch.id)):
                rows = _rows_of(pen)
                news = [(tell, telling.change(history, rows, viewer)) for tell, viewer in listeners]
                self.subscriptions.post(news)
        if listeners:
            self.subscriptions.deliver()
        return pen.last, pen.position


def _check_revision(expect: object, revision: int) -> None:
    if type(expect) is not int:
        raise BadOptions(f"expect is a revision number, not {quote(expect)}.", code="bad-revision")
    if expect != revision:
        raise Conflict(
            f"The game has moved on: it is at revision {revision}, not {quote(expect)}. "
            "Look at it again before you act.",
            code="stale-revision",
        )


def _rows_of(pen: Pen) -> list[Row]:
    rows = [pen.last]
    while rows[-1].kind == AUTO:
        rows.append(pen.history.log.row(rows[-1].id - 1))
    return rows[::-1]


def _first_answer(history: History, row_id: int) -> tuple[Row, Position]:
    log = history.log
    log.refresh()
    last = next(telling.commands(log.rows(row_id, log.tail[0])))[-1]
    return last, history.position(history.branch(last.branch), log.row(last.head))
