"""A record, checked move by move. The check needs no database."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from ludolog.events.moves import DEALER, Actor, Dealt, Played
from ludolog.events.text import tidy
from ludolog.events.values import replace
from ludolog.names import MAIN, check_name
from ludolog.projections.endings import RESIGNED, after_forfeit, after_ruling
from ludolog.projections.position import Position, advance, deal_out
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
    event: Played | Dealt | None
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
        _play(branch, section, checked)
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
    while line[-1].parent is not None and isinstance(line[-1].event, Dealt):
        line.append(line[-1].parent)
    if origin.deals >= len(line):
        raise BadRecord(f"Only {len(line) - 1} deals follow move {ply}, not {origin.deals}.")
    return line[-1 - origin.deals]


def position_after(checked: CheckedEvent, setup: Setup) -> Position:
    events = []
    while checked.position is None:
        assert checked.parent is not None and checked.event is not None
        events.append(checked.event)
        checked = checked.parent
    position = Position(setup, checked.position.state, checked.ply)
    for event in reversed(events):
        position = advance(position, event)
    return position


def _play(branch: CheckedBranch, section: Section, record: CheckedRecord) -> None:
    position, dealer = position_after(branch.fork, branch.setup), branch.setup.dealer

    def take(event: Played | Dealt, is_automatic: bool) -> None:
        nonlocal position
        record.events += 1  # one line may deal many pieces
        reader.check_events(record.events)
        if isinstance(event, Dealt) and position.draw is not None and is_automatic:
            _teach_dealer(branch, position.draw, event)
        position, depth = advance(position, event), branch.tip.depth + 1
        kept = position if depth % _KEEP_EVERY == 0 else None
        branch.events.append(
            CheckedEvent(branch.tip, event, is_automatic, position.ply, depth, kept)
        )

    def deal_automatically() -> None:
        dealt: list[Dealt] = []
        setup = replace(branch.setup, dealer=replace(dealer, manual=False))
        deal_out(Position(setup, position.state, position.ply), dealt)
        for event in dealt:
            take(event, True)

    for entry in section.entries:
        if not entry.is_comment:
            with _naming(entry.line):
                actor = _mover(entry, branch.setup)
                if entry.numbered and header.is_move(entry.numbered, branch.setup):
                    entry.text = entry.numbered
                is_deal = typed_deals(entry.text) is not None
                move = entry.text if is_deal else branch.setup.notation.parse(entry.text)
                if not is_deal and position.draw is not None:
                    if not branch.seeded:
                        raise _missing_deal(position.draw)
                    deal_automatically()
                for event in admit_all(position, move, None if is_deal else actor):
                    take(event, not dealer.manual)
        if entry.comment is not None:
            _add_comment(record, branch.tip, entry.comment, entry.line)
    if not dealer.manual:
        deal_automatically()
    if ending := section.ending:
        with _naming(ending.line):
            seats = [_actor(one, branch.setup.players) for one in ending.seats]
            if ending.reason == RESIGNED:
                branch.final = after_forfeit(position, branch.setup.check_seat(seats[0]))
            else:
                branch.final = after_ruling(position, seats, ending.reason)


def _add_comment(record: CheckedRecord, event: CheckedEvent, comment: str, line: int) -> None:
    event.note_length += len(comment) + (event in record.comments)
    if event.note_length > MAX_TEXT_LENGTH:
        message = f"The comments on one move or deal are at most {MAX_TEXT_LENGTH:,} characters."
        raise at_line(BadRecord(message, code="limit"), line)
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
