"""The names of the rules that a move can break, and the checks that several actions share."""

from ludolog.games.tikal.components import WORK_LIMIT
from ludolog.games.tikal.grid import CELLS, COLUMNS, ROWS, SPACE_AT, written
from ludolog.games.tikal.state import State
from ludolog.rules import Cell, Refusal

CODES = (
    "wrong-phase",
    "off-board",
    "space-taken",
    "not-touching",
    "bad-rotation",
    "same-rotation",
    "no-link",
    "action-points",
    "unexplored",
    "reserve-empty",
    "not-entry-point",
    "no-figure",
    "same-hex",
    "not-adjacent",
    "volcano",
    "no-path",
    "not-temple",
    "guarded",
    "top-level",
    "out-of-stock",
    "work-limit",
    "too-few-figures",
    "no-wafer",
    "no-opponent",
    "same-kind",
    "not-held",
    "splits-set",
    "no-camp-left",
    "not-clearing",
    "camp-taken",
    "no-guard-left",
    "no-majority",
    "bid-too-low",
    "bid-too-high",
    "not-on-display",
)


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def off_board(cell: Cell) -> Refusal | None:
    if cell in SPACE_AT:
        return None
    limits = f"columns run from 0 to {COLUMNS - 1}, and rows from 0 to {ROWS - 1}"
    return Refusal("off-board", f"{written(cell)} is off the board: {limits}.")


def unexplored(state: State, cell: Cell) -> Refusal | None:
    if cell in SPACE_AT and not state.board.tiles[SPACE_AT[cell]]:
        return Refusal("unexplored", f"No tile has been laid on {written(cell)}.")
    return off_board(cell)


def too_dear(state: State, action: str, cost: int) -> Refusal | None:
    left = state.action_points
    if cost <= left:
        return None
    points = "1 action point is" if left == 1 else f"{left} action points are"
    return Refusal("action-points", f"The {action} costs {cost}, and {points} left.")


def overworked(state: State, space: int, work: str) -> Refusal | None:
    if state.may_work(space):
        return None
    done = state.worked.count(space)
    figures = state.expeditions[state.seat].figures(space)
    where = written(CELLS[space])
    if done >= WORK_LIMIT:
        message = f"A hex allows {WORK_LIMIT} {work}s a turn, and you have made {done} on {where}."
        return Refusal("work-limit", message)
    return Refusal(
        "too-few-figures",
        f"A {'second' if done else 'first'} {work} on {where} needs "
        f"{counted(done + 1, 'figure')} of yours there, and you have {figures}.",
    )
