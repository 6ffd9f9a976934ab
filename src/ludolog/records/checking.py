"""A record, checked move by move. The check needs no database."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from ludolog.errors import (
    BadNotation,
    BadRecord,
    IllegalMove,
    LudologError,
    at_line,
    quote,
    suggest,
)
from ludolog.events.moves import DEALER, Actor, Dealt, Move, Played
from ludolog.events.text import tidy
from ludolog.events.values import replace
from ludolog.names import MAIN, check_name
from ludolog.projections.endings import after_forfeit, after_ruling
from ludolog.projections.models import Forfeit
from ludolog.projections.position import Position, advance, due_events, is_out, with_dealer
from ludolog.projections.setup import (
    Setup,
    is_manual,
    read_options,
    read_players,
    read_seed,
    typed_option,
)
from ludolog.projections.typed_deals import admit_all, typed_deals
from ludolog.records import header, reader
from ludolog.records.endings import TypedEnding
from ludolog.records.reader import Origin, PlayLine, Record, Section, Typed
from ludolog.records.texts import MAX_TEXT_LENGTH
from ludolog.rules.piles import Dealer, Draw, called, pile_key
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules

T = TypeVar("T")

# A state is kept this often, so that a branch starts after a short replay.
_KEEP_EVERY = 32


@dataclass(slots=True, eq=False)
class CheckedEvent:
    """An event of the record, or with none the opening."""

    parent: "CheckedEvent | None"
    event: Played | Dealt | Forfeit | None
    is_automatic: bool
    ply: int
    depth: int
    position: Position | None = None
    note_length: int = 0


@dataclass(eq=False)
class CheckedBranch:
    name: str
    setup: Setup
    #: The branch whose seed it uses, if not its own, and whether the record gives that seed.
    shuffle: "CheckedBranch | None"
    seeded: bool
    source: "CheckedBranch | None"
    fork: CheckedEvent
    events: list[CheckedEvent] = field(default_factory=list)
    #: Its last position, if it ended early.
    final: Position | None = None
    #: The piles from which this branch's seed has already dealt.
    decided: set[bytes] = field(default_factory=set)

    @property
    def tip(self) -> CheckedEvent:
        return self.events[-1] if self.events else self.fork


@dataclass
class CheckedRecord:
    branches: list[CheckedBranch]
    tags: dict[str, str]
    #: The lines of each event's note.
    comments: dict[CheckedEvent, list[str]]
    events: int = 0


def _on(typed: Typed, read: Callable[[str], T]) -> T:
    try:
        return read(typed.text)
    except LudologError as error:
        raise at_line(error, typed.line) from None


def check_record(lines: list[Typed], own_rules: tuple[AnyRules, ...]) -> CheckedRecord:
    """Play a record through. Every error names its line."""
    try:
        return _check(reader.read_record(lines), own_rules)
    except (BadRecord, BadNotation) as error:
        if any(one.above_header and one.line == error.line for one in lines):
            advice = "If this line is the next record's title, put a line '---' above it."
            error.args = (f"{error.message} {advice}",)
        raise


def _check(record: Record, own_rules: tuple[AnyRules, ...]) -> CheckedRecord:
    setup = _read_setup(record, own_rules)
    checked = CheckedRecord([], header.take_tags(record, setup), {})
    opening = _on(record.header["players"], lambda _: Position(setup, setup.opening_state(), 0))
    root = CheckedEvent(None, None, False, 0, 0, opening)
    exact: dict[str, CheckedBranch] = {}
    folded: dict[str, CheckedBranch] = {}
    for section in record.sections:
        try:
            if section.origin is None:
                branch = CheckedBranch(MAIN, setup, None, "seed" in record.header, None, root)
            else:
                branch = _attach(section, exact, folded)
        except LudologError as error:
            raise at_line(error, section.line) from None
        exact[branch.name] = folded[tidy(branch.name).casefold()] = branch
        checked.branches.append(branch)
        _Replay(branch, checked).play(section.entries)
    return checked


def _read_setup(record: Record, own_rules: tuple[AnyRules, ...]) -> Setup:
    settings = record.header
    rules = _on(
        settings["rules"], lambda text: find_rules(*reader.read_rules_line(text), own_rules)
    )
    players = _on(settings["players"], lambda t: read_players(rules, reader.read_players_line(t)))
    given = {}
    for name, typed in record.options.items():
        name, value = _on(typed, lambda text: typed_option(rules, name, text))  # noqa: B023
        given[name] = value, typed
    try:
        options = read_options(rules, {name: value for name, (value, _) in given.items()})
    except LudologError as error:
        named = [typed for name, (_, typed) in given.items() if name in error.message]
        raise at_line(
            error, [*named, *record.options.values(), settings["rules"]][0].line
        ) from None
    return Setup(rules, players, options, _read_dealer(settings, None))


def _read_dealer(settings: dict[str, Typed], inherited: Dealer | None) -> Dealer:
    dealer = inherited
    if "seed" in settings:
        dealer = Dealer(_on(settings["seed"], lambda text: read_seed(reader.read_seed_line(text))))
    elif dealer is None or ("reshuffle" in settings and _on(settings["reshuffle"], _is_true)):
        dealer = Dealer(read_seed(None))
    manual = inherited is not None and inherited.manual
    if "dealer" in settings:
        manual = _on(settings["dealer"], lambda text: is_manual(text.strip('"').lower()))
    return replace(dealer, manual=manual)


def _is_true(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise BadRecord(f"Write true or false, not {quote(text)}.")
    return text.lower() == "true"


def _attach(
    section: Section, branches: dict[str, CheckedBranch], folded: dict[str, CheckedBranch]
) -> CheckedBranch:
    assert section.origin is not None
    if check_name(section.name, "branch") in branches:
        raise BadRecord(f"There is already a branch {quote(section.name)}.")
    name = section.origin.branch
    source = branches.get(name) or folded.get(tidy(name).casefold())
    if source is None:
        raise BadRecord(f"No branch {quote(name)} comes before this line.{suggest(name, branches)}")
    dealer = _read_dealer(section.settings, source.setup.dealer)
    inherits = dealer.recorded is source.setup.dealer.recorded
    shuffle = (source.shuffle or source) if inherits else None
    seeded = source.seeded if inherits else "seed" in section.settings
    setup = replace(source.setup, dealer=dealer)
    return CheckedBranch(
        section.name, setup, shuffle, seeded, source, _fork(source, section.origin)
    )


def _fork(source: CheckedBranch, origin: Origin) -> CheckedEvent:
    ply = source.tip.ply if origin.ply is None else origin.ply
    if ply > source.tip.ply:
        raise BadRecord(f"The branch {quote(source.name)} ends at ply {source.tip.ply}, not {ply}.")
    while source.source is not None and source.fork.ply > ply:
        source = source.source
    later = bisect_right(source.events, ply, key=lambda checked: checked.ply)
    line = [source.events[later - 1] if later else source.fork]
    if origin.deals is None:
        return line[0]
    while line[-1].parent is not None and isinstance(line[-1].event, Dealt | Forfeit):
        line.append(line[-1].parent)
    if origin.deals >= len(line):
        raise BadRecord(
            f"Only {len(line) - 1} deals or forfeits follow move {ply}, not {origin.deals}."
        )
    return line[-1 - origin.deals]


def position_after(checked: CheckedEvent, setup: Setup) -> Position:
    events = []
    while checked.position is None:
        assert checked.parent is not None and checked.event is not None
        events.append(checked.event)
        checked = checked.parent
    position = with_dealer(checked.position, setup.dealer)
    for event in reversed(events):
        position = advance(position, event)
    return position


class _Replay:
    """Plays one branch's lines, and supplies the deals and idle moves that may be left out."""

    def __init__(self, branch: CheckedBranch, record: CheckedRecord) -> None:
        self.branch, self.record, self.dealer = branch, record, branch.setup.dealer
        self.position = position_after(branch.fork, branch.setup)

    def play(self, entries: list[PlayLine]) -> None:
        ended_at, line = None, None
        for index, entry in enumerate(entries):
            with _naming(line := entry.line):
                if ended_at and not entry.is_comment:
                    raise BadRecord(f"This line of play was ended at line {ended_at}.")
                if not (entry.is_comment or entry.ending):
                    self._move_or_deal(entry)
                if entry.comment is not None:
                    _add_comment(self.record, self.branch.tip, entry.comment)
                if entry.ending:
                    self._leave_or_end(entry.ending, _deal_follows(entries, index))
                    ended_at = self.branch.final and entry.line
        if not ended_at:
            with _naming(line) if line else nullcontext():
                self._finish_command()

    def _take(self, event: Played | Dealt | Forfeit, *, is_automatic: bool) -> None:
        self.record.events += 1  # one line may deal many pieces
        reader.check_events(self.record.events)
        if isinstance(event, Dealt) and self.position.draw is not None and is_automatic:
            _teach_dealer(self.branch, self.position.draw, event)
        self.position, tip = advance(self.position, event), self.branch.tip
        kept = self.position if (tip.depth + 1) % _KEEP_EVERY == 0 else None
        self.branch.events.append(
            CheckedEvent(tip, event, is_automatic, self.position.ply, tip.depth + 1, kept)
        )

    def _finish_command(self) -> None:
        for event in due_events(self.position):
            self._take(event, is_automatic=True)

    def _move_or_deal(self, entry: PlayLine) -> None:
        setup = self.branch.setup
        actor = _mover(entry, setup)
        if entry.numbered and header.is_move(entry.numbered, setup):
            entry.text = entry.numbered
        move: Move | str = entry.text
        if typed_deals(entry.text) is None:
            move = setup.notation.parse(entry.text)
            self._supply_until(actor)
        else:
            actor = None
            self._supply_until(DEALER)
        for event in admit_all(self.position, move, actor):
            self._take(event, is_automatic=not self.dealer.manual)

    def _supply_until(self, actor: Actor | None) -> None:
        """Make the deals and idle moves that are due before this actor's line."""
        if actor in self.position.to_act or not (self.position.draw or self.position.forfeits):
            return
        for event in due_events(with_dealer(self.position, replace(self.dealer, manual=False))):
            position = self.position
            if actor in position.to_act:
                return
            if isinstance(event, Played):
                self._check_idle_move(event, actor)
            elif position.draw and not self.branch.seeded:
                raise _missing_deal(position.draw)
            self._take(event, is_automatic=True)

    def _check_idle_move(self, event: Played, actor: Actor | None) -> None:
        awaited = f"Seat {event.seat} has left the game, and a move for it is due here."
        if actor is None:
            raise BadRecord(f"{awaited} Write whose move this is, as in '{event.seat}: MOVE'.")
        chosen = self.position.rules.idle_move(self.position.state, event.seat)
        if chosen != event.move and not self.branch.seeded:
            raise BadRecord(f"{awaited} Write that move, or give a 'seed:' line in the header.")

    def _leave_or_end(self, ending: TypedEnding, deal_follows: bool) -> None:
        setup = self.branch.setup
        seats = [_actor(one, setup.players) for one in ending.seats]
        if not ending.is_forfeit:
            self._finish_command()
            self.branch.final = after_ruling(self.position, seats, ending.reason)
            return
        seat = setup.check_seat(seats[0])
        if is_out(self.position, seat):
            raise BadRecord(f"Seat {seat} has left the game already.", code="forfeited")
        is_last = after_forfeit(self.position, seat, ending.reason).is_over
        if is_last or (self.branch.seeded and not deal_follows):
            self._finish_command()
        after = after_forfeit(self.position, seat, ending.reason)
        if is_last:
            self.branch.final = after
        else:
            self._take(Forfeit(seat=seat, reason=ending.reason), is_automatic=False)


def _deal_follows(entries: list[PlayLine], index: int) -> bool:
    later = (entries[n].text for n in range(index, len(entries)))
    return typed_deals(next(filter(None, later), "")) is not None


def _add_comment(record: CheckedRecord, event: CheckedEvent, comment: str) -> None:
    while isinstance(event.event, Forfeit) and event.parent:  # a forfeit takes no note
        event = event.parent
    event.note_length += len(comment) + (event in record.comments)
    if event.note_length > MAX_TEXT_LENGTH:
        message = f"The comments on one move or deal are at most {MAX_TEXT_LENGTH:,} characters."
        raise BadRecord(message, code="limit")
    record.comments.setdefault(event, []).append(comment)


@contextmanager
def _naming(line: int) -> Iterator[None]:
    """Name the line in an error, and the rule in an illegal move's."""
    try:
        yield
    except IllegalMove as error:
        named = IllegalMove(f"{error.message} (Rule: {error.code}.)", code=error.code)
        raise at_line(named, line) from None
    except LudologError as error:
        raise at_line(error, line) from None


def _teach_dealer(branch: CheckedBranch, draw: Draw, event: Dealt) -> None:
    """Teach the dealer a deal that its seed would not give. The first line to make it decides."""
    dealer, decided = branch.setup.dealer, (branch.shuffle or branch).decided
    place = pile_key(draw.pile)
    if place not in decided and dealer.pick(draw.pile) != event.piece:
        dealer.recorded[place] = event.piece
    decided.add(place)


def _missing_deal(draw: Draw) -> BadRecord:
    return BadRecord(
        f"A deal from {called(draw.pile)} is missing before this move. "
        "Write it as 'deal PIECE', or give a 'seed:' line in the header.",
        code="deal-awaited",
    )


def _mover(entry: PlayLine, setup: Setup) -> Actor | None:
    try:
        return _actor(entry.actor, setup.players)
    except BadRecord as error:
        if typed_deals(entry.text) is not None or header.is_move(entry.text, setup):
            raise
        advice = "A tag has a name of one word, and stands above the moves."
        raise BadRecord(f"{error.message} {advice}", code=error.code) from None


def _actor(actor: str | None, players: tuple[str, ...]) -> Actor | None:
    if actor is None:
        return None
    if number := re.fullmatch("(?:seat ?)?([0-9]{1,9})", actor.lower()):
        if int(number[1]) >= len(players):
            raise BadRecord(
                f"There is no seat {number[1]}. A number before a colon is a seat, counted from 0; "
                f"write a move number as '{number[1]}.'",
                code="no-such-seat",
            )
        return int(number[1])
    typed = actor.strip('"').casefold()
    seats = [seat for seat, name in enumerate(players) if tidy(name).casefold() == typed]
    if len(seats) != 1 and typed != DEALER:
        raise reader.unknown_actor(actor, players)
    return seats[0] if seats else DEALER
