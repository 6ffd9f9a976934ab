"""Rune as actions and arrays, for `ludolog.rl`.

The table has no edges, so it is folded onto a square grid: a cell's place is its row and column
modulo the grid's side, with the start card in the middle. The grid is as wide as the longest row
that the cards could make, so no two cells in play share a place.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from ludolog.games.rune.board import Board
from ludolog.games.rune.components import CARDS, LETTERS, MODES, REACH
from ludolog.games.rune.moves import ROTATIONS, TOKEN_COLOURS, Lay, PutMaster, UseToken
from ludolog.games.rune.rules.zones import points
from ludolog.games.rune.state import Step
from ludolog.games.rune.views import RuneView
from ludolog.rules import Cell, Move

_STEPS = get_args(Step)
_CARD_LENGTH = 3


@cache
def _side(players: int) -> int:
    mode = MODES[players]
    return _CARD_LENGTH + REACH * (len(CARDS) * mode.copies - mode.removed)


def _place(cell: Cell, side: int) -> Cell:
    return (cell[0] + side // 2) % side, (cell[1] + side // 2) % side


@cache
def _cell_action(cell: Cell, players: int) -> str:
    return "at {},{}".format(*_place(cell, _side(players)))


def action_names(players: int) -> list[str]:
    side = range(_side(players))
    return [
        *(f"lay {card} r{rotation}" for card in CARDS for rotation in ROTATIONS),
        *(f"discard {card}" for card in CARDS),
        *("draw", "master", *(f"token {colour}" for colour in TOKEN_COLOURS), "decline"),
        *(f"at {row},{col}" for row in side for col in side),
    ]


def actions_of(view: RuneView, move: Move) -> tuple[str, ...]:
    players = len(view.players)
    if isinstance(move, Lay):
        return f"lay {move.card} r{move.rotation}", _cell_action(move.at, players)
    if isinstance(move, PutMaster):
        return "master", _cell_action(move.at, players)
    if isinstance(move, UseToken):
        return f"token {move.colour}", _cell_action(move.at, players)
    return (str(move),)


def shapes(players: int) -> dict[str, tuple[int, ...]]:
    grid = (_side(players),) * 2
    return {
        "runes": (len(LETTERS), *grid),  # the blue, green and red runes that show
        "zone_points": grid,  # the points of the zone that each rune is in
        "control": (2, *grid),  # the zones of the observer's side, and of the other
        "masters": (players, *grid),
        "new_master": grid,  # the Master round which a token may now be used
        "tokens": grid,
        "footprints": (2, *grid),  # the top-left cell of each card laid wide, and of each laid tall
        "faces": (len(CARDS), 6),  # each card's runes in reading order: 1 blue, 2 green, 3 red
        "hand": (len(CARDS),),  # the copies of each card in the observer's hand
        "played": (len(CARDS),),  # the copies laid or discarded
        "players": (players, 5),  # score, cards in hand, Masters left, Masters lost, holds a token
        "seat": (players,),
        "turn": (players,),
        "step": (len(_STEPS),),
        "deck": (2,),  # the cards left, and whether they may be drawn
    }


def observe(view: RuneView, seat: int, parts: Mapping[str, Any]) -> None:
    count = len(view.players)
    side = _side(count)
    _observe_table(view, seat, parts, side)
    for turns_away in range(count):
        player = view.players[(seat + turns_away) % count]
        parts["players"][turns_away] = (
            player.score,
            player.hand_size,
            player.masters_left,
            player.masters_lost,
            player.holds_token,
        )
        for cell in player.masters:
            parts["masters"][turns_away, *_place(cell, side)] = 1
        if player.token:
            parts["tokens"][_place(player.token, side)] = 1
    for card in view.players[seat].hand or ():
        parts["hand"][card - 1] += 1
    for card in (*[laid.card for laid in view.laid[1:]], *view.discarded):
        parts["played"][card - 1] += 1
    parts["faces"][:] = _faces(view.faces)
    parts["seat"][seat] = 1
    if view.turn is not None:
        parts["turn"][(view.turn - seat) % count] = 1
    parts["step"][_STEPS.index(view.step)] = 1
    parts["deck"][:] = view.deck, view.drawing_open


def _observe_table(view: RuneView, seat: int, parts: Mapping[str, Any], side: int) -> None:
    board = Board.showing(view.rows, len(view.players), (view.top, view.left))
    worths = parts["zone_points"]
    for plane, runes in zip(parts["runes"], board.colours, strict=True):
        for zone in board.zones_at(runes, runes):
            worth = points(board, zone)
            for cell in board.cells(zone):
                place = _place(cell, side)
                plane[place], worths[place] = 1, worth
    for held in view.zones:
        plane = parts["control"][int(held.side != view.players[seat].side)]
        for cell in held.cells:
            plane[_place(cell, side)] = 1
    for laid in view.laid:
        parts["footprints"][laid.rotation % 2, *_place(laid.at, side)] = 1
    if view.new_master:
        parts["new_master"][_place(view.new_master, side)] = 1


@cache
def _faces(faces: tuple[str, ...]) -> list[list[int]]:
    return [
        [1 + LETTERS.index(letter) for letter in faces[card].replace("/", "")] for card in CARDS
    ]
