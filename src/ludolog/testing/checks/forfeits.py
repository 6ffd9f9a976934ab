"""When seats leave a game, their moves are made for them, and the game must still end."""

from functools import partial
from random import Random

from ludolog.errors import quote
from ludolog.events.moves import Move, Played
from ludolog.projections.position import MAX_IDLE_MOVES
from ludolog.testing.checks import protocol
from ludolog.testing.trace import CheckFailed, Trace, random_event, who


def idle_moves_are_legal(trace: Trace, random: Random | None = None) -> None:
    for seat in trace.seats:
        _idle_move(trace, seat)


def _idle_move(trace: Trace, seat: int) -> Move | None:
    move = trace.rules.idle_move(trace.position.state, seat)
    if move is not None and move not in trace.position.legal_moves(seat):
        told = f"'{move}'" if isinstance(move, Move) else quote(move)
        message = f"`idle_move` gave {told}, which is not one of the legal moves of seat {seat}."
        raise CheckFailed("bad-idle-move", message, idle_moves_are_legal)
    return move


def game_ends_after_forfeits(trace: Trace, random: Random) -> None:
    _play_after_forfeits(random.random(), trace)


def _play_after_forfeits(seed: float, trace: Trace) -> None:
    """Some sides leave here. The trace keeps the play that follows only if a position is faulty."""
    sides, random, length, in_a_row = trace.position.sides, Random(seed), len(trace.events), 0
    if len(sides) <= 2:  # With one side left, a game ends at once.
        return
    leaving = random.sample(sides, random.randint(1, len(sides) - 2))
    out = sorted(seat for side in leaving for seat in side)
    while not trace.position.is_over:
        if seats := [seat for seat in trace.seats if seat in out]:
            move = _idle_move(trace, seats[0])
            move = move or random.choice(trace.position.legal_moves(seats[0]))
            trace.push(Played(seats[0], move))
            in_a_row += 1
        else:
            in_a_row = 0 if trace.seats else in_a_row
            trace.push(random_event(trace.position, random))
        protocol.play_can_go_on(trace)
        if in_a_row > MAX_IDLE_MOVES:
            fault = f"nobody else has had a turn after {MAX_IDLE_MOVES:,} idle moves"
        elif len(trace.events) > length + protocol.MAX_EVENTS:
            fault = f"the game is not over after {protocol.MAX_EVENTS:,} more events"
        else:
            continue
        cost = len(trace.events) - length
        trace.truncate(length)
        leave = f"{' and '.join(map(who, out))} {'leaves' if len(out) == 1 else 'leave'}"
        message = f"If {leave} here, {fault}. `idle_move` must bring the game nearer its end."
        raise CheckFailed("bad-idle-move", message, partial(_play_after_forfeits, seed), cost)
    trace.truncate(length)
