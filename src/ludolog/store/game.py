"""The host's handle on one branch of a stored game."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ludolog.errors import BadOptions, CorruptLog, LudologError, NotFound, StorageError, quote
from ludolog.events.moves import Actor, Move
from ludolog.events.notation import MoveLike, notation_for
from ludolog.history import commands, editing, metadata_commands
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.names import check_name
from ludolog.projections.endings import after_ruling
from ludolog.projections.models import BranchInfo, Change, Event, LegalMove, Line, Note
from ludolog.projections.position import Position
from ludolog.projections.setup import DealerName, check_seat
from ludolog.projections.typed_deals import typed_deals
from ludolog.records.texts import read_text
from ludolog.rules.protocol import AnyRules, Options, Viewer
from ludolog.storage.rows import ROOT
from ludolog.store import viewing
from ludolog.store.branch import Branch, Terms
from ludolog.store.seat import Grant, Seat
from ludolog.store.subscriptions import Subscriber
from ludolog.store.viewing import HOST

T = TypeVar("T")

_MOST_NEW_MOVES = 1000


class Game:
    """One branch of one stored game. It knows every secret: give players a `Seat`.

    Every call sees the latest commit, whoever made it. Every write is one durable transaction,
    and takes `expect` (the revision that it was chosen on) and `key` (to take effect only once).

    >>> import ludolog
    >>> game = ludolog.open(":memory:").create("tikal", options={"mode": "auction"})
    >>> game.play("bid 3").ply
    1
    >>> game.branch("what-if", at=0).play("pass") == game.position
    False
    >>> game.undo().ply
    0
    """

    def __init__(self, branch: Branch, latest: Latest) -> None:
        self._branch = branch
        self._rules, self._options = latest.history.rules, latest.history.options
        self._names = latest.header, latest.known_branch_name(branch.id) or f"#{branch.id}"

    def __repr__(self) -> str:
        return f"<Game {self._names[0].name}:{self._names[1]}>"

    def _refresh_names(self) -> None:
        with suppress(LudologError):  # a closed store's handles keep their last names
            latest = self._branch.latest()
            self._names = latest.header, latest.branch_name(self._branch.id)

    @property
    def id(self) -> int:
        """The game's number in its store: permanent, and never used again."""
        return self._branch.game

    @property
    def name(self) -> str:
        self._refresh_names()
        return self._names[0].name

    @property
    def branch_name(self) -> str:
        if self._branch.id != ROOT:
            self._refresh_names()
        return self._names[1]

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        with suppress(StorageError, CorruptLog):
            self._names = self._branch.latest().header, self._names[1]
        return self._names[0].players

    @property
    def rules(self) -> AnyRules:
        return self._rules

    @property
    def options(self) -> Options:
        return self._options

    @property
    def dealer(self) -> DealerName:
        """Who deals on this branch."""
        latest, opening = self._branch.locate(event=ROOT)
        return latest.setup(opening.head).dealer.name

    # Reading

    @property
    def position(self) -> Position:
        """The position at the head of this branch."""
        return self.at()

    @property
    def revision(self) -> int:
        """Rises with every command on this branch, undo included."""
        return self._branch.latest().head(self._branch.id).last.id

    def at(self, ply: int | None = None, *, event: int | None = None) -> Position:
        """The position after move `ply` and its deals, or straight after any event of the game."""
        return Latest.position(*self._branch.locate(ply, event))

    def replay(
        self, start: int | None = None, stop: int | None = None, *, event: int | None = None
    ) -> Iterator[Position]:
        """The positions from ply `start` to ply `stop`, both included, in constant memory.

        With `event`, they are those of the line that leads to it.
        """
        start = 0 if start is None else start
        try:
            latest, tip = self._branch.locate(event=event)
            first = latest.earlier(tip, start)
            last = tip if stop is None else latest.earlier(tip, stop)
        except CorruptLog:
            if event is not None:
                raise
            return self._up_to_damage(start, stop)
        return self._replay(latest, first, last, stop, event is None)

    def _replay(
        self, latest: Latest, first: Point, last: Point, stop: int | None, recover: bool
    ) -> Iterator[Position]:
        ply = first.row.ply
        if ply > last.row.ply:
            return
        try:
            for position in latest.history.plies(latest.setup(last.head), first.row, last.row):
                yield position
                ply += 1
            yield latest.position(last)
        except CorruptLog:
            if not recover:
                raise
            yield from self._up_to_damage(ply, stop)

    def _up_to_damage(self, ply: int, stop: int | None) -> Iterator[Position]:
        while stop is None or ply <= stop:
            try:
                position = self.at(ply)
            except NotFound as error:  # a snapshot has carried the line past its damage
                if stop is None and error.code == "no-such-ply":
                    return
                raise
            yield position
            ply += 1

    def events(
        self,
        at: int | None = None,
        *,
        event: int | None = None,
        start: int = 0,
        labels: bool = False,
    ) -> list[Event]:
        """The moves and deals from ply `start` that lead to the head, or to a ply or an event."""
        return viewing.events(*self._branch.locate(at, event), HOST, start, labels=labels)

    def fold(self, reducer: Callable[[T, Event, Position], T], initial: T) -> T:
        """Project the current line: `reducer(total, event, position after it)` gives the next."""
        (latest, tip), total = self._branch.locate(), initial
        history, setup = latest.history, latest.setup(tip.head)
        rows = latest.log.line(latest.log.row(ROOT), tip.row)
        for row, state in history.states(history.opening_state(), rows):
            position = Position(setup, state, row.ply)
            total = reducer(total, viewing.event(history, row, HOST), position)
        return total

    def changes(self, since: int = 0, *, limit: int | None = None) -> list[Change]:
        """The commands on this branch that end after a revision, whichever process made them."""
        return self._branch.changes(self._branch.latest(), HOST, since, limit)

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Call `subscriber(change)` after each commit on this branch through this Store.

        Returns a function that ends the subscription. `changes` sees other processes' writes.
        """
        return self._branch.subscribe(HOST, subscriber)

    def branches(self) -> list[BranchInfo]:
        """All the named branches of this game, oldest first."""
        return viewing.branches(self._branch.latest())

    def tree(self) -> list[Line]:
        """Every line ever played in this game: the named branches, then those that were undone."""
        return viewing.lines(self._branch.latest(), HOST)

    def export(self, *, seeds: bool = False, branches: bool = True, at: int | None = None) -> str:
        """The game and all its named branches as a record. It shows every deal, tag and note.

        With `branches=False` it is this line alone, and with `at` this line up to that ply.
        """
        return self.view_as().export(seeds=seeds, branches=branches, at=at)

    # Other people's handles

    def seat(self, seat: int) -> Seat:
        """A handle that is safe to give to that player."""
        viewer = Viewer(check_seat(seat, len(self._names[0].players)))
        return Seat(self._branch, viewer, Grant(self._branch.id, viewer))

    def spectator(self) -> Seat:
        """A handle that sees only what is public, and cannot act."""
        return Seat(self._branch, Viewer(), Grant(self._branch.id, Viewer()))

    def view_as(self, seat: int | None = None, *, reveal: bool = False) -> Seat:
        """The host's own handle, which shows what a seat or a spectator sees, or everything.

        It may look anywhere. It writes as that seat, or with no seat as the host.
        """
        if seat is not None:
            check_seat(seat, len(self._names[0].players))
        return Seat(self._branch, Viewer(seat, bool(reveal)), None)

    # Playing

    def play(
        self,
        move: MoveLike | LegalMove,
        seat: Actor | None = None,
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """Make a move, given as a move, its text or its JSON form, and the deals that it causes.

        `seat` may be left out when one is awaited. Raises BadNotation, IllegalMove or Conflict.
        """
        return self._branch.play(move, Terms(seat, expect, key)).position

    def undo(
        self,
        steps: int = 1,
        *,
        expect: int | None = None,
        key: str | None = None,
        to: int | None = None,
    ) -> Position:
        """Take back anyone's steps, or go back to the ply `to`.

        Raises UndoRefused, and undoes none, if there are too few.
        """
        return self._branch.undo(steps, to, Terms(None, expect, key)).position

    def redo(
        self, steps: int = 1, *, expect: int | None = None, key: str | None = None
    ) -> Position:
        """Restore undone steps, unless something has been played since. Raises UndoRefused."""
        return self._branch.redo(steps, Terms(None, expect, key)).position

    def branch(
        self,
        name: str,
        at: int | None = None,
        *,
        event: int | None = None,
        reshuffle: bool = False,
        dealer: DealerName | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> "Game":
        """Start a branch at a ply of this one, at any event of the game, or at this one's head.

        It draws the same pieces as this branch would, unless `reshuffle` gives it a new seed.
        """
        made = self._branch.branch(name, at, event, reshuffle, dealer, Terms(None, expect, key))
        return Game(self._branch._replace(id=made.head.branch), made.latest)

    def end(
        self,
        winners: Sequence[int] = (),
        reason: str = "timeout",
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """End the game early, with the winning seats and one word of reason. `undo` reopens it."""
        branch = self._branch

        def work(transaction: Transaction) -> None:
            final = after_ruling(transaction.position(branch.id), winners, reason)
            commands.end(transaction, branch.id, final)

        seats = list(map(quote, winners)) if isinstance(winners, Collection) else None
        return branch.write(Terms(None, expect, key), ("!", quote(reason), seats), work).position

    # Correcting

    def amend(
        self,
        moves: Sequence[MoveLike | LegalMove],
        *,
        ply: int | None = None,
        event: int | None = None,
        count: int = 1,
        redeal: bool = False,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """Replace `count` steps, from move number `ply` or from an event, and play the rest again.

        With neither it starts at the last move. `count=0` inserts, and no moves removes. Where
        several seats may act, a text can say whose move it is: "1: bid 2". Later
        deals stay as they were, unless one cannot and `redeal` lets the automatic dealer deal it.
        Raises IllegalMove, and writes nothing, for the first event that no longer fits.
        """
        listed: Any = [moves] if isinstance(moves, str | Move | LegalMove | Mapping) else moves
        if not isinstance(listed, list | tuple) or len(listed) > _MOST_NEW_MOVES:
            message = f"Give a list of at most {_MOST_NEW_MOVES:,} moves, not {quote(moves)}."
            raise BadOptions(message)
        if type(count) is not int or not 0 <= count < 2**63 or not (count or listed):
            message = (
                f"count is how many steps to replace, or 0 to insert moves: not {quote(count)}."
            )
            raise BadOptions(message, code="bad-steps")
        given = list(map(_with_seat, listed))
        read = notation_for(self._rules.move_types).read
        texts = [(seat, typed_deals(move) or str(read(move))) for seat, move in given]
        branch = self._branch

        def work(transaction: Transaction) -> None:
            editing.amend(transaction, branch.id, given, ply, event, count, redeal=bool(redeal))

        command = ("amend", quote(ply), quote(event), count, bool(redeal), *texts)
        return branch.write(Terms(None, expect, key), command, work).position

    def promote(self, *, expect: int | None = None, key: str | None = None) -> Position:
        """This branch and `main` trade lines and dealers. Gives the new position of `main`."""
        work = partial(editing.promote, branch=self._branch.id)
        return self._branch.write(Terms(None, expect, key), ("promote",), work).position

    # Metadata, which may be changed and erased

    @property
    def tags(self) -> dict[str, str]:
        """Short texts by name. All but `title` reach only the host."""
        return dict(self._branch.latest().header.tags)

    def notes(self, *, event: int | None = None) -> list[Note]:
        """The notes on the current line, or on the line that leads to an event."""
        return metadata_commands.notes(*self._branch.locate(event=event))

    def update(
        self,
        *,
        name: str | None = None,
        players: Mapping[int, str] | None = None,
        tags: Mapping[str, str | None] | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """Rename the game, replace players by seat and set tags, all in one transaction."""
        self._branch.update(name, players, tags, Terms(None, expect, key))

    def set_tag(
        self, name: str, value: str | None, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Set a tag, or with None remove it."""
        self.update(tags={check_name(name, "tag"): value}, expect=expect, key=key)

    def set_player(
        self, seat: int, name: str, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Replace a player, in results too. The old name is erased."""
        seat = check_seat(seat, len(self._names[0].players))
        self.update(players={seat: name}, expect=expect, key=key)

    def set_note(
        self,
        text: str | None,
        at: int | None = None,
        *,
        event: int | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """The note on move `at` (0 is the opening), an event, or the last move. None erases it."""
        note = read_text(text, "note")
        work = partial(
            metadata_commands.set_note, branch=self._branch.id, text=note, ply=at, event=event
        )
        command = ("note", quote(at), quote(event), note)
        self._branch.write(Terms(None, expect, key), command, work)

    def rename_branch(
        self, name: str, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Rename this branch, unless it is `main`. Its handles follow."""
        work = partial(
            metadata_commands.rename_branch, branch=self._branch.id, name=check_name(name, "branch")
        )
        self._branch.write(Terms(None, expect, key), ("rename", name), work)

    def delete_branch(self, *, expect: int | None = None, key: str | None = None) -> None:
        """Delete this branch, unless it is `main`. Its line stays in the tree, as abandoned."""
        work = partial(metadata_commands.delete_branch, branch=self._branch.id)
        self._branch.write(Terms(None, expect, key), ("delete",), work)


def _with_seat(move: MoveLike | LegalMove) -> tuple[int | None, MoveLike]:
    if isinstance(move, str) and (match := re.fullmatch("([0-9]{1,3}): (.*)", move)):
        return int(match[1]), match[2]
    return None, move.text if isinstance(move, LegalMove) else move
