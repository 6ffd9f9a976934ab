"""A record, checked move by move and then stored.

The check needs no database, so other writers wait only while the rows go in.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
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
from ludolog.events.moves import DEALER, Actor, Deal, Dealt, Played
from ludolog.events.text import tidy
from ludolog.events.values import replace
from ludolog.history import payloads
from ludolog.history.transaction import Transaction
from ludolog.names import check_name
from ludolog.projections.position import Position, admit, advance, awaited_by, deal_out
from ludolog.projections.setup import (
    Setup,
    is_manual,
    read_options,
    read_players,
    read_seed,
    typed_option,
)
from ludolog.records import reader
from ludolog.records.reader import Entry, Origin, Record, Section, Typed
from ludolog.rules.piles import Dealer, Draw, pile_key
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules
from ludolog.storage.rows import AUTO, DEAL, MOVE

T = TypeVar("T")

# A state is kept this often, so that a branch starts after a short replay.
_KEEP_EVERY = 32


@dataclass(slots=True)
class Step:
    """An event of the record, on the way to becoming a row."""

    parent: "Step | None"
    event: Played | Dealt | None
    kind: str
    ply: int
    depth: int
    position: Position | None = None
    row_id: int = 1


@dataclass
class Plan:
    """A branch of the record, ready to be stored."""

    name: str
    setup: Setup
    #: The branch whose seed it uses, if not its own, and whether the record gives that seed.
    shuffle: "Plan | None"
    seeded: bool
    source: "Plan | None"
    fork: Step
    steps: list[Step] = field(default_factory=list)
    #: The piles from which this branch's seed has already dealt.
    decided: set[bytes] = field(default_factory=set)
    branch_id: int = 1

    @property
    def tip(self) -> Step:
        return self.steps[-1] if self.steps else self.fork


def _on(typed: Typed, read: Callable[[str], T]) -> T:
    try:
        return read(typed.text)
    except LudologError as error:
        raise at_line(error, typed.line) from None


def check_record(text: str | bytes, own_rules: tuple[AnyRules, ...]) -> list[Plan]:
    """Play a record through. Every error names its line."""
    record = reader.read_record(text)
    setup = _read_setup(record, own_rules)
    _check_title(record, setup)
    opening = _on(record.header["players"], lambda _: Position(setup, setup.opening_state(), 0))
    root = Step(None, None, "", 0, 0, opening)
    plans = {"main": Plan("main", setup, None, "seed" in record.header, None, root)}
    folded = dict(plans)
    _play(plans["main"], record.sections[0])
    for section in record.sections[1:]:
        try:
            plan = plans[section.name] = _attach(section, plans, folded)
        except LudologError as error:
            raise at_line(error, section.line) from None
        folded[section.name.casefold()] = plan
        _play(plan, section)
    return list(plans.values())


def _read_setup(record: Record, own_rules: tuple[AnyRules, ...]) -> Setup:
    header = record.header
    rules = _on(header["rules"], lambda text: find_rules(*reader.read_rules_line(text), own_rules))
    players = _on(header["players"], lambda t: read_players(rules, reader.read_players_line(t)))
    given = {}
    for name, typed in record.options.items():
        name, value = _on(typed, lambda text: typed_option(rules, name, text))  # noqa: B023
        given[name] = value, typed
    try:
        options = read_options(rules, {name: value for name, (value, _) in given.items()})
    except LudologError as error:
        named = [typed for name, (_, typed) in given.items() if name in error.message]
        raise at_line(error, [*named, *record.options.values(), header["rules"]][0].line) from None
    return Setup(rules, players, options, _read_dealer(header, None))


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


def _check_title(record: Record, setup: Setup) -> None:
    """A title is passed over, so it must not be a setting or a move gone astray."""
    options = [re.sub("_", "[ _-]", name) + " ?[:=]" for name in type(setup.options).model_fields]
    setting = "|".join([r"options?[ :=]", r"seed \d+$", "dealer (manual|auto)", *options])
    for line, text in record.title:
        if re.match(setting, text, re.IGNORECASE):
            message = "Write a setting as 'option NAME: VALUE', 'seed: 7' or 'dealer: manual'."
            raise at_line(BadRecord(message), line)
        try:
            setup.notation.parse(re.sub(r"^[0-9.:) ]+", "", text))
        except BadNotation:
            continue
        raise at_line(BadRecord("A move stands above the header. Move it below."), line)


def _attach(section: Section, plans: dict[str, Plan], folded: dict[str, Plan]) -> Plan:
    assert section.origin is not None
    if check_name(section.name, "branch") in plans:
        raise BadRecord(f"There is already a branch {quote(section.name)}.")
    name = section.origin.branch
    source = plans.get(name) or folded.get(name.casefold())
    if source is None:
        raise BadRecord(f"No branch {quote(name)} comes before this line.{suggest(name, plans)}")
    dealer = _read_dealer(section.settings, source.setup.dealer)
    inherits = dealer.recorded is source.setup.dealer.recorded
    shuffle = (source.shuffle or source) if inherits else None
    seeded = source.seeded if inherits else "seed" in section.settings
    setup = replace(source.setup, dealer=dealer)
    return Plan(section.name, setup, shuffle, seeded, source, _fork(source, section.origin))


def _fork(source: Plan, origin: Origin) -> Step:
    ply = source.tip.ply if origin.ply is None else origin.ply
    if ply > source.tip.ply:
        raise BadRecord(f"The branch {quote(source.name)} ends at ply {source.tip.ply}, not {ply}.")
    while source.source is not None and source.fork.ply > ply:
        source = source.source
    later = bisect_right(source.steps, ply, key=lambda step: step.ply)
    line = [source.steps[later - 1] if later else source.fork]
    if origin.deals is None:
        return line[0]
    while line[-1].parent is not None and line[-1].kind != MOVE:
        line.append(line[-1].parent)
    if origin.deals >= len(line):
        raise BadRecord(f"Only {len(line) - 1} deals follow move {ply}, not {origin.deals}.")
    return line[-1 - origin.deals]


def _position(step: Step, setup: Setup) -> Position:
    events = []
    while step.position is None:
        assert step.parent is not None and step.event is not None
        events.append(step.event)
        step = step.parent
    position = Position(setup, step.position.state, step.ply)
    for event in reversed(events):
        position = advance(position, event)
    return position


def _play(plan: Plan, section: Section) -> None:
    position, dealer = _position(plan.fork, plan.setup), plan.setup.dealer

    def take(event: Played | Dealt, kind: str) -> None:
        nonlocal position
        draw = awaited_by(position)
        if isinstance(event, Dealt) and isinstance(draw, Draw) and kind == AUTO:
            _note_deal(plan, draw, event)
        position, depth = advance(position, event), plan.tip.depth + 1
        kept = position if depth % _KEEP_EVERY == 0 else None
        plan.steps.append(Step(plan.tip, event, kind, position.ply, depth, kept))

    def deal_automatically() -> None:
        dealt: list[Dealt] = []
        setup = replace(plan.setup, dealer=replace(dealer, manual=False))
        deal_out(Position(setup, position.state, position.ply), dealt)
        for event in dealt:
            take(event, AUTO)

    for entry in section.entries:
        try:
            actor = _actor(entry, plan.setup.players)
            move = plan.setup.notation.parse(entry.text)
            if not isinstance(move, Deal) and isinstance(draw := awaited_by(position), Draw):
                if not plan.seeded:
                    raise _missing_deal(draw)
                deal_automatically()
            event = admit(position, move, None if isinstance(move, Deal) else actor)
        except IllegalMove as error:
            named = IllegalMove(f"{error.message} (Rule: {error.code}.)", code=error.code)
            raise at_line(named, entry.line) from None
        except LudologError as error:
            raise at_line(error, entry.line) from None
        take(event, MOVE if isinstance(event, Played) else DEAL if dealer.manual else AUTO)
    if not dealer.manual:
        deal_automatically()


def _note_deal(plan: Plan, draw: Draw, event: Dealt) -> None:
    """Teach the dealer a deal that its seed would not give. The first line to make it decides."""
    dealer, decided = plan.setup.dealer, (plan.shuffle or plan).decided
    place = pile_key(draw.pile)
    if place not in decided and dealer.pick(draw.pile) != event.piece:
        dealer.recorded[place] = event.piece
    decided.add(place)


def _missing_deal(draw: Draw) -> BadRecord:
    return BadRecord(
        f"A deal from the pile '{draw.pile.name}' is missing before this move. "
        "Write it as 'deal PIECE', or give a 'seed:' line in the header.",
        code="deal-awaited",
    )


def _actor(entry: Entry, players: tuple[str, ...]) -> Actor | None:
    if entry.actor is None:
        return None
    if number := re.fullmatch("(?:seat ?)?([0-9]{1,9})", entry.actor.lower()):
        if int(number[1]) >= len(players):
            raise BadRecord(
                f"There is no seat {number[1]}. A number before a colon is a seat, counted from 0; "
                f"write a move number as '{number[1]}.'",
                code="no-such-seat",
            )
        return int(number[1])
    typed = entry.actor.strip('"').casefold()
    seats = [seat for seat, name in enumerate(players) if tidy(name).casefold() == typed]
    if len(seats) != 1 and typed != DEALER:
        raise reader.unknown_actor(entry.actor, players)
    return seats[0] if seats else DEALER


def store_plans(transaction: Transaction, plans: list[Plan]) -> None:
    """Write a checked record into a game that has just been created."""
    for plan in plans:
        if plan.source is not None:
            shuffle = plan.shuffle.branch_id if plan.shuffle else None
            payload = payloads.branch(plan.setup.dealer, shuffle)
            fork, position = transaction.row(plan.fork.row_id), _position(plan.fork, plan.setup)
            plan.branch_id = transaction.begin_branch(plan.name, fork, payload, position)
        for step in plan.steps:
            assert step.event is not None
            step.row_id = transaction.add_event(plan.branch_id, step.event, step.kind).id
