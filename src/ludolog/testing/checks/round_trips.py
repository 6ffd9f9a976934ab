"""What is written down must read back the same: moves, events, states and whole games."""

import json
from random import Random

import ludolog
from ludolog.errors import LudologError
from ludolog.events.codec import decode_event, encode_event
from ludolog.events.moves import Deal, Move, Played
from ludolog.projections.position import Position, advance, setup_of
from ludolog.projections.states import state_codec
from ludolog.records.writer import event_line
from ludolog.testing.trace import CheckFailed, MoveOrDeal, Trace

_MOVES_TRIED = 3


def events_round_trip(trace: Trace, random: Random) -> None:
    events = trace.events[-1:]
    for seat in trace.seats:
        moves = random.choices(trace.position.legal_moves(seat), k=_MOVES_TRIED)
        events.extend(Played(seat, move) for move in moves)
    for event in events:
        _round_trip(trace, event)


def _round_trip(trace: Trace, event: MoveOrDeal) -> None:
    notation = trace.setup.notation
    seat = event.seat if isinstance(event, Played) else None
    move: Move = event.move if isinstance(event, Played) else Deal(event.piece)
    text = str(move)
    try:
        notation.read(move)
        retyped = f" {text if notation.keeps_case(move) else text.upper()} "
        same = {
            "notation": str(notation.parse(text)).lower() == text.lower()
            if seat is None
            else notation.parse(text) == notation.parse(retyped) == move,
            "JSON": notation.read(json.loads(json.dumps(move.to_json()))) == move,
            "msgpack": decode_event(notation, seat, encode_event(event)) == event,
        }
    except LudologError as error:
        raise CheckFailed("round-trip", f"'{text}' cannot be read back. {error}") from None
    for form, holds in same.items():
        if not holds:
            raise CheckFailed("round-trip", f"'{text}' reads back from {form} as something else.")


def snapshot_plays_the_same(trace: Trace, random: Random) -> None:
    """A state read from a snapshot is equal, lists the same moves and reaches the same state."""
    position = trace.position
    copy = _from_snapshot(position)
    if copy != position or copy.digest != position.digest:
        raise CheckFailed("snapshot", "The state reads back from a snapshot as another state.")
    if copy.to_act != position.to_act or any(
        copy.legal_moves(seat) != position.legal_moves(seat) for seat in trace.seats
    ):
        raise CheckFailed("nondeterminism", "Two equal states give different lists of legal moves.")
    if trace.events:
        event = trace.events[-1]
        again = advance(_from_snapshot(trace.positions[-2]), event)
        if again != position or again.digest != position.digest:
            message = f"'{event_line(event)}' gives another state when it is applied a second time."
            raise CheckFailed("nondeterminism", message)


def _from_snapshot(position: Position) -> Position:
    codec = state_codec(position.rules.state_type)
    try:
        state = codec.decode(codec.encode(position.state))
    except TypeError as error:
        raise CheckFailed(
            "snapshot", f"The state cannot be stored in a snapshot. {error}"
        ) from None
    return Position(setup_of(position), state, position.ply)


def stored_replay_equals_live_play(trace: Trace) -> None:
    with ludolog.open(":memory:", rules=[trace.rules]) as store:
        try:
            game = store.import_record(trace.record(), name="fuzz")
        except LudologError as error:
            raise CheckFailed(
                "stored-replay", f"The game's record does not import: {error}"
            ) from None
        # A stored game's position at a ply is the last one before the next move.
        live = {position.ply: position for position in trace.positions}
        for stored in (game.position, *game.replay()):
            if stored != live[stored.ply]:
                message = f"The stored game differs from live play at ply {stored.ply}."
                raise CheckFailed("stored-replay", message)
