"""Situations that a thorough test of Rune should reach."""

from collections.abc import Iterator

from ludolog.games.rune.board import Board, combined, stamps_of
from ludolog.games.rune.checks.invariants import TURNS
from ludolog.games.rune.components import COLOURS, LONGEST_SOLO_LINE, side_of
from ludolog.games.rune.moves import Lay, PutMaster, UseToken
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.placement import clashes
from ludolog.games.rune.rules.zones import controlled, masters_of, score
from ludolog.games.rune.state import State
from ludolog.rules import Dealt, Played

NAMES = (
    *("laid-by-under", "laid-by-beside", "laid-by-both", "card-adds-no-rune"),
    *("own-zones-joined", "masters-parted", "rival-zone-grown", "rival-zone-shrunk"),
    *("master-in-own-zone", "master-on-token", "token-in-rival-zone", "token-step-skipped"),
    *("blue-line-at-limit", "green-line-at-limit", "red-line-at-limit"),
    *("deck-emptied", "drawing-closed-by-masters", "automatic-draw", "two-turns-in-a-row"),
    *("shortest-game", "longest-game", "drawn-game"),
)


def reached(before: State, event: Played | Dealt, after: State) -> Iterator[str]:
    yield from _in_the_order_of_play(before, after)
    if isinstance(event, Dealt):
        return
    move, old, side = (
        event.move,
        before.board.grown(after.board.top, after.board.down),
        side_of(event.seat),
    )
    if isinstance(move, Lay):
        stamp = stamps_of(before.faces[move.card], old.down)[move.rotation]
        under, next_to = clashes(old, stamp, old.set_of(move.at))
        yield "laid-by-" + ("beside" if any(under) else "under" if any(next_to) else "both")
        if old.runes == after.board.runes:
            yield "card-adds-no-rune"
    if isinstance(move, PutMaster):
        at = old.set_of(move.at)
        if at & controlled(old, side):
            yield "master-in-own-zone"
        if at & combined(old.tokens):
            yield "master-on-token"
        if before.holds_token(event.seat) and after.step != "token":
            yield "token-step-skipped"
    if isinstance(move, UseToken) and old.set_of(move.at) & controlled(old, 1 - side):
        yield "token-in-rival-zone"
    if isinstance(move, Lay | UseToken):
        yield from _in_the_zones(old, after.board, side)
        if after.mode.name == "solo":
            for colour, _, length in Lines(after.board).runs():
                if length == LONGEST_SOLO_LINE[colour]:
                    yield f"{COLOURS[colour]}-line-at-limit"


def _in_the_zones(old: Board, new: Board, side: int) -> Iterator[str]:
    def held(board: Board, owner: int) -> int:
        return sum(len(board.zones_at(masters_of(board, owner), runes)) for runes in board.colours)

    if held(new, side) < held(old, side):
        yield "own-zones-joined"
    if any(held(new, owner) > held(old, owner) for owner in (0, 1)):
        yield "masters-parted"
    if change := score(new, 1 - side) - score(old, 1 - side):
        yield "rival-zone-grown" if change > 0 else "rival-zone-shrunk"


def _in_the_order_of_play(before: State, after: State) -> Iterator[str]:
    if before.drawing_is_open and not after.drawing_is_open:
        yield "drawing-closed-by-masters" if after.deck_size else "deck-emptied"
    if before.step == "lay" and after.step == "draw":
        yield "automatic-draw"
    if after.step == "lay" and after.turn == before.turn and after.mode.name != "solo":
        yield "two-turns-in-a-row"
    if after.step == "over":
        turns = TURNS[after.mode.name]
        if after.turns_played in (turns[0], turns[-1]):
            yield "shortest-game" if after.turns_played == turns[0] else "longest-game"
        if after.mode.name != "solo" and score(after.board, 0) == score(after.board, 1):
            yield "drawn-game"
