"""No seat may learn what it cannot know.

Each check builds a twin of the position that differs only in a secret, and compares what a seat
is shown of the two.
"""

from collections.abc import Iterator
from random import Random

from ludolog.events.moves import Dealt, Played
from ludolog.projections.diff import diff
from ludolog.projections.position import Position, advance, awaited_by
from ludolog.records.writer import event_line
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import Rules
from ludolog.testing.checks.legality import near_misses
from ludolog.testing.trace import CheckFailed, MoveOrDeal, Trace, require

_TWINS_TRIED = 6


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


def resampling_changes_nothing(trace: Trace, random: Random) -> None:
    """The twin comes from the game's own `resample`."""
    seat, twin = _resampled(trace, random)
    position, rules = trace.position, trace.rules
    if position.is_over or twin == position:
        return
    change = f"what seat {seat} cannot know is resampled"
    _require_same_for(position, twin, seat, change)
    _require_same_for(position, twin, None, change)
    if seat in trace.seats:
        for move in near_misses(trace, position.legal_moves(seat), random):
            real = rules.why_illegal(position.state, seat, move)
            other = rules.why_illegal(twin.state, seat, move)
            if real != other:
                told = f"Seat {seat}'s refusal of '{move}' changes when {change}"
                raise CheckFailed("leak", f"{told}: {real} becomes {other}.")
    for name, holds in rules.invariants().items():
        try:
            require(name, holds, twin.state)
        except CheckFailed:
            raise CheckFailed(
                "bad-resample", f"The invariant '{name}' breaks when {change}."
            ) from None
    seed = random.getrandbits(64)
    if position.resample(seat, seed) != twin.resample(seat, seed):
        message = f"`resample` for seat {seat} depends on secrets that the seat cannot know."
        raise CheckFailed("bad-resample", message)


def drawings_keep_secrets(trace: Trace, random: Random) -> None:
    seat, twin = _resampled(trace, random)
    position = trace.position
    if position.is_over or twin == position or position.view(seat) != twin.view(seat):
        return
    if position.text(seat) != twin.text(seat) or position.svg(seat) != twin.svg(seat):
        raise CheckFailed("leak", f"Seat {seat}'s drawing depends on more than its view.")


def _resampled(trace: Trace, random: Random) -> tuple[int, Position]:
    seats = trace.seats if random.random() < 0.5 else ()
    seat = random.choice(seats or range(len(trace.setup.players)))
    return seat, trace.position.resample(seat, random.getrandbits(64))


def last_event_keeps_secrets(trace: Trace, random: Random) -> None:
    """The twin comes from another deal or secret move, so this needs no `resample`."""
    if not trace.events or trace.position.is_over:
        return
    before, event = trace.positions[-2], trace.events[-1]
    if isinstance(event, Dealt):
        _deal_keeps_secrets(trace, before, event, random)
        return
    rules = trace.rules
    shown = rules.redact(event.move)
    _move_names_no_secret(trace, event, shown or str(event), random)
    if shown is not None and not rules.reveals(before.state, event):
        _secret_move_stays_secret(trace, event, shown, random)


def _secret_move_stays_secret(trace: Trace, event: Played, shown: str, random: Random) -> None:
    """Only the choice itself is looked for: the card not kept may well be discarded face up."""
    before, after = trace.positions[-2:]
    moves = before.legal_moves(event.seat)
    alike = [move for move in moves if move != event.move and trace.rules.redact(move) == shown]
    if not alike:
        return
    other = Played(event.seat, random.choice(alike))
    twin, viewer = advance(before, other), random.choice(_outsiders(trace, (event.seat,)))
    for word in str(event).split():
        if word not in str(other).split() and (
            _mentions(after, viewer, word) > _mentions(twin, viewer, word)
        ):
            _require_same_for(after, twin, viewer, _instead(event, other))


def _deal_keeps_secrets(trace: Trace, before: Position, event: Dealt, random: Random) -> None:
    draw, after = awaited_by(before), trace.position
    assert isinstance(draw, Draw)
    others = [piece for piece in draw.pile.pieces if piece != event.piece]
    if not others:
        return
    other = draw.answer(random.choice(others))
    twin = advance(before, other)
    if event.seen_by is not None:
        for viewer in _outsiders(trace, event.seen_by):
            _require_same_for(after, twin, viewer, _instead(event, other))
    seats = range(len(trace.setup.players))
    told = [*seats, None] if event.seen_by is None else event.seen_by
    blind = [viewer for viewer in told if after.view(viewer) == twin.view(viewer)]
    if blind and any(after.view(seat) != twin.view(seat) for seat in seats):
        message = (
            f"The event '{event}' is shown to {_who(blind[0])}, whose view hides that piece. "
            "Check the draw's `seen_by`."
        )
        raise CheckFailed("leak", message)


def _move_names_no_secret(trace: Trace, event: Played, shown: str, random: Random) -> None:
    """A move may name a piece from the mover's hand only if it also brings it into view."""
    words = shown.lower().split()[1:]
    before, after = trace.positions[-2:]
    rivals = [seat for seat in range(len(trace.setup.players)) if seat != event.seat]
    if not words or not rivals:
        return
    rival = random.choice(rivals)
    named = {
        deal.piece
        for deal in trace.events
        if isinstance(deal, Dealt) and deal.seen_by and deal.piece.lower() in words
        if event.seat in deal.seen_by and rival not in deal.seen_by
    }
    hidden = {
        piece: [
            _mentions(at, event.seat, piece) - _mentions(at, rival, piece) for at in (before, after)
        ]
        for piece in sorted(named)
    }
    if not hidden or not all(0 < then <= now for then, now in hidden.values()):
        return
    # The word may only look like a piece, as in `bid 3`. If it is one, the move needs the hand.
    for _ in range(_TWINS_TRIED):
        twin = before.resample(rival, random.getrandbits(64))
        if event.move not in twin.legal_moves(event.seat):
            message = (
                f"Seat {rival} is shown '{shown}', but {next(iter(hidden))} was dealt privately "
                f"to seat {event.seat} and stays hidden. Check `redact`."
            )
            raise CheckFailed("leak", message)


def _mentions(position: Position, seat: int | None, piece: str) -> int:
    def leaves(value: object) -> Iterator[object]:
        if isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                yield from leaves(part)
        else:
            yield value

    return sum(str(leaf) == piece for leaf in leaves(position.view(seat).model_dump(mode="json")))


def _require_same_for(real: Position, twin: Position, viewer: int | None, change: str) -> None:
    if real.view(viewer) != twin.view(viewer):
        paths = ", ".join(operation["path"] for operation in diff(real, twin, viewer)[:3])
        what = f"The view of {_who(viewer)} changes at {paths or 'its root'}"
    elif _public_wait(real) != _public_wait(twin):
        what = "Who or what is awaited changes"
    elif real.scores != twin.scores:
        what = "The scores change"
    elif viewer is not None and real.legal_moves(viewer) != twin.legal_moves(viewer):
        what = f"The legal moves of seat {viewer} change"
    else:
        return
    raise CheckFailed("leak", f"{what} when {change}.")


def _public_wait(position: Position) -> object:
    awaited = awaited_by(position)
    if isinstance(awaited, Draw):
        return awaited.pile.name, len(awaited.pile), awaited.seen_by
    return awaited


def _outsiders(trace: Trace, insiders: tuple[int, ...]) -> list[int | None]:
    return [*(seat for seat in range(len(trace.setup.players)) if seat not in insiders), None]


def _instead(event: MoveOrDeal, other: MoveOrDeal) -> str:
    return f"the secret '{event_line(event)}' is replaced by '{event_line(other)}'"


def _who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
