"""No seat may learn what it cannot know.

Each check builds a twin of the position that differs only in a secret, and compares what a seat
is shown of the two.
"""

from collections.abc import Callable, Iterator
from random import Random

from ludolog.errors import quote
from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.projections.diff import diff
from ludolog.projections.position import Position, advance, awaited_by
from ludolog.records.writer import event_line
from ludolog.rules.piles import Die, Draw
from ludolog.rules.protocol import Rules
from ludolog.testing.checks.legality import near_misses
from ludolog.testing.trace import CheckFailed, MoveOrDeal, Trace, require, who

#: Many twins are of no use to a check, such as those in which the move is not legal.
_TWINS_TRIED = 24
_REVEALS_TRIED = 3

Path = tuple[str | int, ...]


def secrets_can_be_resampled(trace: Trace) -> None:
    """The default `resample` changes nothing, so it would pass any leak and show bots the truth."""
    rules, seats = trace.rules, len(trace.setup.players)
    if type(rules).resample is not Rules.resample:
        return
    for event in trace.events:
        if isinstance(event, Dealt):
            secret = event.seen_by is not None and len(event.seen_by) < seats
        else:
            secret = seats > 1 and rules.redact(event.move) is not None
        if secret:
            message = (
                f"'{event_line(event)}' is a secret, but the game has no `resample`. "
                "Without one, leaks cannot be checked and bots see the secrets."
            )
            raise CheckFailed("missing-resample", message)


# Twins from the game's own `resample`


def resampled(trace: Trace, random: Random) -> tuple[int, Position]:
    """A seat, often an awaited one, and a twin of the position that must look the same to it."""
    seats = trace.seats if random.random() < 0.5 else ()
    seat = random.choice(seats or range(len(trace.setup.players)))
    return seat, trace.position.resample(seat, random.getrandbits(64))


def resampling_changes_nothing(trace: Trace, random: Random) -> None:
    seat, twin = resampled(trace, random)
    position, rules = trace.position, trace.rules
    if position.is_over or twin == position:
        return
    _require_same_for(position, twin, seat, _resampling(seat))
    _require_same_for(position, twin, None, _resampling(seat))
    if seat in trace.seats:
        for move in near_misses(trace, position.legal_moves(seat), random):
            real = rules.why_illegal(position.state, seat, move)
            other = rules.why_illegal(twin.state, seat, move)
            if real != other:
                told = f"Seat {seat}'s refusal of '{move}' changes when {_resampling(seat)}"
                raise CheckFailed("leak", f"{told}: {real} becomes {other}.")


def resampled_state_is_plausible(trace: Trace, random: Random) -> None:
    seat, twin = resampled(trace, random)
    position = trace.position
    if position.is_over or twin == position:
        return
    for name, holds in trace.rules.invariants().items():
        try:
            require(name, holds, twin.state)
        except CheckFailed:
            if _holds(name, holds, position):
                message = f"The invariant '{name}' breaks when {_resampling(seat)}."
                raise CheckFailed("bad-resample", message) from None
    if not _resample_alike(position, twin, seat, random):
        message = f"`resample` for seat {seat} depends on secrets that the seat cannot know."
        raise CheckFailed("bad-resample", message)


def _holds(name: str, holds: Callable[..., object], position: Position) -> bool:
    """An invariant that is skipped may be broken in the real state too."""
    try:
        require(name, holds, position.state)
    except CheckFailed:
        return False
    return True


def drawings_keep_secrets(trace: Trace, random: Random) -> None:
    seat, twin = resampled(trace, random)
    position = trace.position
    if position.is_over or twin == position or position.view(seat) != twin.view(seat):
        return
    if position.text(seat) != twin.text(seat) or position.svg(seat) != twin.svg(seat):
        raise CheckFailed("leak", f"Seat {seat}'s drawing depends on more than its view.")


def undoable_move_shows_nothing_new(trace: Trace, random: Random) -> None:
    """A seat may undo its own move, unless it `reveals`, leads to a deal or ends the game."""
    if not (trace.events and trace.seats and isinstance(event := trace.events[-1], Played)):
        return
    before, after = trace.positions[-2:]
    seat = event.seat
    if trace.rules.reveals(before.state, event):
        return
    for _ in range(_REVEALS_TRIED):
        twin = before.resample(seat, random.getrandbits(64))
        if twin == before or event.move not in twin.legal_moves(seat):
            continue
        what = difference(after, advance(twin, event), seat)
        if what is None or difference(before, twin, seat):
            continue
        # If `resample` takes the seat not to know what it now sees, the fault is in the view.
        _require_same_for(
            after, after.resample(seat, random.getrandbits(64)), seat, _resampling(seat)
        )
        message = (
            f"'{event_line(event)}' shows its player a secret, but `reveals` is false, so seat "
            f"{seat} can undo the move and keep what it learned. {what} when the move is made "
            "with other secrets."
        )
        raise CheckFailed("missing-reveals", message)


# Twins from another deal or move in place of the last


def last_event_keeps_secrets(trace: Trace, random: Random) -> None:
    if not trace.events or trace.position.is_over:
        return
    before, event = trace.positions[-2], trace.events[-1]
    if isinstance(event, Dealt):
        _deal_keeps_secrets(trace, event, random)
        return
    shown = trace.rules.redact(event.move)
    if not isinstance(shown, str | None):
        raise CheckFailed("crash", f"`redact` gave {quote(shown)}, not text or None.")
    _move_names_no_secret(trace, event, random)
    if shown is not None and not trace.rules.reveals(before.state, event):
        _secret_move_stays_secret(trace, event, random)


def _deal_keeps_secrets(trace: Trace, event: Dealt, random: Random) -> None:
    before, after = trace.positions[-2:]
    draw = awaited_by(before)
    assert isinstance(draw, Draw)
    others = [piece for piece in draw.pile.pieces if piece != event.piece]
    if not others:
        return
    other = draw.answer(random.choice(others))
    twin = advance(before, other)
    if event.seen_by is not None:
        for viewer in outsiders(trace, event.seen_by):
            _require_same_for(after, twin, viewer, _instead(event, other))
    seats = range(len(trace.setup.players))
    told = [*seats, None] if event.seen_by is None else event.seen_by
    blind = [viewer for viewer in told if after.view(viewer) == twin.view(viewer)]
    if blind and any(after.view(seat) != twin.view(seat) for seat in seats):
        message = (
            f"The event '{event}' is shown to {who(blind[0])}, whose view hides that piece. "
            "Check the draw's `seen_by`."
        )
        raise CheckFailed("leak", message)


def _secret_move_stays_secret(trace: Trace, event: Played, random: Random) -> None:
    """A spectator may not see the choice in a place where the twin shows the other choice.

    The views may differ in other ways: the card that is not kept may be discarded face up. Seats
    are left to the checks of `resample`, since a card may be passed in secret to one of them.
    """
    before, after = trace.positions[-2:]
    redact, moves = trace.rules.redact, before.legal_moves(event.seat)
    alike = [move for move in moves if move != event.move and redact(move) == redact(event.move)]
    if not alike:
        return
    other = Played(event.seat, random.choice(alike))
    twin = advance(before, other)
    choices, twins_values = _swaps(event.move, other.move), _public_values(twin)
    for path, value in _public_values(after).items():
        if (value, twins_values.get(path)) in choices:
            _require_same_for(after, twin, None, _instead(event, other))


def _move_names_no_secret(trace: Trace, event: Played, random: Random) -> None:
    """The text of a move may not name a piece that the move puts face down.

    In the twin the mover holds another piece, and plays it in the same way. If the rival can tell
    the two games apart only by the text of the move, that text gives the piece away.
    """
    before, after = trace.positions[-2:]
    mover, redact = event.seat, trace.rules.redact
    rivals = [seat for seat in range(len(trace.setup.players)) if seat != mover]
    if not rivals:
        return
    rival, shown = random.choice(rivals), redact(event.move) or str(event)
    named = {
        deal.piece.lower()
        for deal in trace.events
        if isinstance(deal, Dealt) and deal.seen_by and deal.piece.lower() in shown.lower()
        if mover in deal.seen_by and rival not in deal.seen_by
    }.intersection(_fields(event.move))
    for piece in sorted(named):
        places = _places(after, mover, piece)
        places = places and places - _places(after, rival, piece)
        places = places and places - _places(before, mover, piece)
        # A public move may name a piece that stays where it is, as a request does in Go Fish.
        if not places and redact(event.move) is None:
            continue
        for other, other_piece, twin in _with_other_pieces(before, event, piece, rival, random):
            if (
                (redact(other) or str(other)) != shown
                and places <= _places(twin, mover, other_piece)
                and difference(after, twin, rival) is None
                and _resample_alike(after, twin, rival, random)
            ):
                message = (
                    f"Seat {rival} is shown '{shown}', but {piece} was dealt privately to seat "
                    f"{mover} and stays hidden: after '{other}' the view of seat {rival} would be "
                    "the same. Check `redact`."
                )
                raise CheckFailed("leak", message)


def _with_other_pieces(
    before: Position, event: Played, piece: str, rival: int, random: Random
) -> Iterator[tuple[Move, str, Position]]:
    """Where the mover lacks the piece: the like move with another piece, and where that leads."""
    for _ in range(_TWINS_TRIED):
        twin = before.resample(rival, random.getrandbits(64))
        moves = twin.legal_moves(event.seat)
        for move in () if event.move in moves else moves:
            swaps = _swaps(event.move, move) if type(move) is type(event.move) else []
            if len(swaps) == 1 and swaps[0][0] == piece:
                yield move, swaps[0][1], advance(twin, Played(event.seat, move))


# Comparing twins


def _require_same_for(real: Position, twin: Position, viewer: int | None, change: str) -> None:
    if what := difference(real, twin, viewer):
        raise CheckFailed("leak", f"{what} when {change}.")


def difference(real: Position, twin: Position, viewer: int | None) -> str | None:
    """The first thing by which the viewer could tell the two apart, if there is any."""
    if real.view(viewer) != twin.view(viewer):
        paths = ", ".join(operation["path"] for operation in diff(real, twin, viewer)[:3])
        return f"The view of {who(viewer)} changes at {paths or 'its root'}"
    if _public_wait(real) != _public_wait(twin):
        return "Who or what is awaited changes"
    if real.scores != twin.scores:
        return "The scores change"
    if viewer is not None and real.legal_moves(viewer) != twin.legal_moves(viewer):
        return f"The legal moves of seat {viewer} change"
    return None


def _resample_alike(real: Position, twin: Position, seat: int, random: Random) -> bool:
    """By the game's own account, do the two differ only in what the seat cannot know?"""
    seed = random.getrandbits(64)
    return real.resample(seat, seed) == twin.resample(seat, seed)


def _public_wait(position: Position) -> object:
    awaited = awaited_by(position)
    if isinstance(awaited, Draw):
        if isinstance(awaited.pile, Die):
            return awaited.pile.name, awaited.seen_by
        return awaited.pile.name, len(awaited.pile.pieces), awaited.seen_by
    return awaited


def _fields(move: Move) -> list[str]:
    return [str(value).lower() for value in form_of(type(move)).values(move)]


def _swaps(move: Move, other: Move) -> list[tuple[str, str]]:
    """The values of the fields in which two moves differ."""
    return [pair for pair in zip(_fields(move), _fields(other), strict=False) if pair[0] != pair[1]]


def _public_values(position: Position) -> dict[Path, str]:
    """Each plain value in a spectator's view, as lower-case text, by its path."""

    def walk(path: Path, value: object) -> Iterator[tuple[Path, str]]:
        if isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk((*path, key), part)
        else:
            yield path, str(value).lower()

    return dict(walk((), _json(position, None)))


def _places(position: Position, viewer: int, piece: str) -> set[Path]:
    """The fields of a view that hold a piece, such as players/hand, whatever their indexes."""
    places: set[Path] = set()

    def search(path: Path, value: object) -> None:
        if isinstance(value, dict):
            for key, part in value.items():
                search((*path, key), part)
        elif isinstance(value, list):
            for part in value:
                search(path, part)
        elif str(value).lower() == piece:
            places.add(path)

    search((), _json(position, viewer))
    return places


def _json(position: Position, viewer: int | None) -> object:
    return position.view(viewer).model_dump(mode="json", warnings=False)


def outsiders(trace: Trace, insiders: tuple[int, ...]) -> list[int | None]:
    return [*(seat for seat in range(len(trace.setup.players)) if seat not in insiders), None]


def _resampling(seat: int) -> str:
    return f"what seat {seat} cannot know is resampled"


def _instead(event: MoveOrDeal, other: MoveOrDeal) -> str:
    return f"the secret '{event_line(event)}' is replaced by '{event_line(other)}'"
