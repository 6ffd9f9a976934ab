"""Situations that a thorough test of the rules should reach."""

from collections.abc import Iterator

from ludolog.games.tikal.board import VOLCANOES
from ludolog.games.tikal.components import GUARDS, TOP_LEVEL, WAFERS_OF_A_KIND, WORK_LIMIT
from ludolog.games.tikal.grid import SPACE_AT
from ludolog.games.tikal.moves import (
    FIGURES,
    Camp,
    Dig,
    Enter,
    Guard,
    Lay,
    Swap,
    Transfer,
    Uncover,
    Walk,
)
from ludolog.games.tikal.rules import placement
from ludolog.games.tikal.state import State
from ludolog.rules import Dealt, Move, Played

NAMES = (
    *(f"{action}-{figure}" for action in ("enter", "move", "transfer") for figure in FIGURES),
    *("lay", "uncover", "dig", "swap", "camp", "guard", "end", "bid", "pass", "choose"),
    "lay-volcano",
    "walled-off",
    "reserve-empty",
    "second-uncover",
    "stock-exhausted",
    "top-level",
    "second-dig",
    "dig-with-last-points",
    "treasure-emptied",
    "treasure-triplet",
    "swap-completes-set",
    "camp-on-treasure",
    "second-camp",
    "guard-against-rivals",
    "guard-removes-figures",
    "leader-guards",
    "second-guard",
    "auction-paid",
    "auction-all-pass",
    "volcano-scoring",
    "final-scoring",
    "shared-win",
)


def reached(before: State, event: Played | Dealt, after: State) -> Iterator[str]:
    facts = _of_turns(before, after)
    if isinstance(event, Played):
        move = event.move
        yield (
            f"{move.kind}-{move.figure}" if isinstance(move, Enter | Walk | Transfer) else move.kind
        )
        facts |= _of_move(before, move, after)
    elif before.phase == "dig":
        held = after.expeditions[before.seat].treasures[int(event.piece)]
        facts["treasure-triplet"] = held == WAFERS_OF_A_KIND
    yield from (name for name, true in facts.items() if true)


def _of_turns(before: State, after: State) -> dict[str, bool]:
    if after.to_score and not before.to_score:
        return {"volcano-scoring" if after.tile else "final-scoring": True}
    if (before.phase, after.phase) == ("bid", "choose"):
        paid = after.expeditions[after.seat].score < before.expeditions[after.seat].score
        return {"auction-paid" if paid else "auction-all-pass": True}
    if after.phase == "over":
        scores = [own.score for own in after.expeditions]
        return {"shared-win": scores.count(max(scores)) > 1}
    return {}


def _of_move(before: State, move: Move, after: State) -> dict[str, bool]:
    board, own = after.board, after.expeditions[before.seat]
    if isinstance(move, Enter):
        return {"reserve-empty": move.figure == "explorer" and not own.reserve}
    if isinstance(move, Swap):
        return {"swap-completes-set": own.treasures[move.take] == WAFERS_OF_A_KIND}
    if not isinstance(move, Lay | Uncover | Dig | Camp | Guard):
        return {}
    space = SPACE_AT[move.at]
    again = before.worked.count(space) == WORK_LIMIT - 1
    match move:
        case Lay():
            volcano = before.tile in VOLCANOES
            walled_off = not volcano and placement.is_walled_off(before.board)
            return {"lay-volcano": volcano, "walled-off": walled_off}
        case Uncover():
            return {
                "second-uncover": again,
                "stock-exhausted": not board.stock[board.values[space]],
                "top-level": board.values[space] == TOP_LEVEL,
            }
        case Dig():
            return {
                "second-dig": again,
                "dig-with-last-points": not after.action_points,
                "treasure-emptied": not board.wafers[space],
            }
        case Camp():
            on_treasure = board.terrain(space) == "treasure"
            return {"camp-on-treasure": on_treasure, "second-camp": not own.camps_left}
    was = before.expeditions[before.seat]
    return {
        "guard-against-rivals": any(one.figures(space) for one in after.expeditions),
        "guard-removes-figures": was.figures(space) > 1,
        "leader-guards": not was.has("explorer", space),
        "second-guard": len(own.guards) == GUARDS,
    }
