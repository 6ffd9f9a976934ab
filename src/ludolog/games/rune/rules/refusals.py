"""Which rule a move breaks, in words and figures that a player can check on the table."""

from ludolog.games.rune.board import (
    ACROSS,
    Board,
    Cells,
    Stamp,
    combined,
    placed,
    stamps_of,
)
from ludolog.games.rune.components import CARDS, COLOURS, LONGEST_SOLO_LINE, side_of
from ludolog.games.rune.moves import Decline, Discard, DrawCard, Lay, PutMaster, UseToken, written
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.masters import TOKENS
from ludolog.games.rune.rules.placement import clashes, placements
from ludolog.games.rune.rules.zones import borders, controlled, masters_of, zone_of
from ludolog.games.rune.state import State
from ludolog.rules import Cell, Move, Refusal, replace

CODES = (
    *("wrong-step", "not-in-hand"),
    *("overlap", "not-exact", "no-piece", "match", "no-joining", "lines"),
    *("must-lay", "drawing-closed"),
    *("no-rune", "occupied", "rival-zone"),
    *("out-of-reach", "same-colour"),
)


def why_illegal(state: State, move: Move) -> Refusal | None:
    match state.step, move:
        case "lay", Lay() as lay:
            return _not_in_hand(state, lay.card) or _lay(state, lay)
        case "lay", Discard(card):
            return _not_in_hand(state, card) or _discard(state)
        case "follow", DrawCard():
            return _draw(state)
        case "follow", PutMaster(at):
            return _master(state.board, state.turn, at)
        case "token", UseToken() as token:
            return _token(state, token)
        case "token", Decline():
            return None
    return Refusal("wrong-step", f"'{move}' is not for this step of the turn: {due(state)}.")


def due(state: State) -> str:
    if state.step == "lay":
        return "first lay a card"
    if state.step == "token":
        return "use your token or decline"
    return "draw or put a Master" if state.drawing_is_open else "put a Master"


def _not_in_hand(state: State, card: int) -> Refusal | None:
    hand = state.hands[state.turn]
    if card in hand:
        return None
    # The hand stays out of the message, which may be read out at a shared screen.
    known = "" if card in CARDS else f" The cards are {CARDS[0]} to {CARDS[-1]}."
    return Refusal("not-in-hand", f"You do not hold card {card}.{known}")


def _lay(state: State, move: Lay) -> Refusal | None:
    board, at = state.board, written(move.at)
    stamp = stamps_of(state.faces[move.card], board.down)[move.rotation]
    position = board.set_of(move.at)
    area = placed(stamp.area, position)
    if not area & board.runes:
        return Refusal("overlap", f"A card must overlap a rune, and at {at} this one covers none.")
    if position & board.footprints[stamp.is_tall]:
        message = f"A card may not lie exactly on another, and one was already laid so at {at}."
        return Refusal("not-exact", message)
    if covered := area & board.pieces:
        piece = _piece(board, covered)
        return Refusal("no-piece", f"A card may not cover a piece, and this one covers {piece}.")
    under, next_to = clashes(board, stamp, position)
    if any(under) and any(next_to):
        return Refusal("match", _mismatch(board, under, next_to))
    return _joining(state, stamp, move.at) or _lines(state, stamp, move.at)


def _mismatch(board: Board, under: list[Cells], next_to: list[Cells]) -> str:
    def first(verb: str, by_colour: list[Cells]) -> str:
        pairs = zip(COLOURS, by_colour, strict=True)
        cell, colour = min((cell, name) for name, cells in pairs for cell in board.cells(cells))
        met = COLOURS[board.colour_of(board.set_of(cell))]
        return f"{colour} {verb} the {met} at {written(cell)}"

    return (
        "A card must match all the runes under it or all those beside it: "
        f"its {first('covers', under)}, and its {first('touches', next_to)}."
    )


def _joining(state: State, stamp: Stamp, at: Cell) -> Refusal | None:
    board = state.board
    for border in borders(board, side_of(state.turn)):
        if joined := border.joined(stamp, board.set_of(at)):
            rival, other = _first(board, border.inside), _first(board, joined)
            message = (
                f"No joining: that would link the {COLOURS[border.colour]} zone of the rival "
                f"Master at {rival} to the Master at {other}."
            )
            return Refusal("no-joining", message)
    return None


def _lines(state: State, stamp: Stamp, at: Cell) -> Refusal | None:
    board = state.board
    if state.mode.name != "solo":
        return None
    after = replace(board, colours=board.painted(stamp, board.set_of(at)))
    runs = [run for run in Lines(after).runs() if run[2] > LONGEST_SOLO_LINE[run[0]]]
    if not runs:
        return None
    colour, step, length = runs[-1]
    message = (
        f"In solo, lines of {COLOURS[colour]} stop at {LONGEST_SOLO_LINE[colour]} runes, "
        f"and that would make {length} in a {'row' if step == ACROSS else 'column'}."
    )
    return Refusal("lines", message)


def _discard(state: State) -> Refusal | None:
    if not placements(state.board, state.turn, state.hands[state.turn], state.faces):
        return None
    return Refusal("must-lay", "You may discard only when no card in your hand can be laid.")


def _draw(state: State) -> Refusal | None:
    if state.drawing_is_open:
        return None
    cause = "one side has put all its Masters" if state.deck_size else "the deck is empty"
    return Refusal("drawing-closed", f"Drawing is closed, as {cause}. Put a Master.")


def _master(board: Board, seat: int, at: Cell) -> Refusal | None:
    cell, rival = board.set_of(at), 1 - side_of(seat)
    if not cell & board.runes:
        return Refusal("no-rune", f"A Master stands on a rune, and {written(at)} has none.")
    if cell & combined(board.masters):
        return Refusal("occupied", f"A Master already stands at {written(at)}.")
    if cell & controlled(board, rival):
        owner = _first(board, zone_of(board, cell) & masters_of(board, rival))
        message = f"The rune at {written(at)} is in the zone of the rival Master at {owner}."
        return Refusal("rival-zone", message)
    return None


def _token(state: State, move: UseToken) -> Refusal | None:
    board, at = state.board, written(move.at)
    cell, token = board.set_of(move.at), TOKENS[move.colour]
    assert state.new_master
    if not cell & board.around(board.set_of(state.new_master)):
        message = (
            f"The token goes on one of the 8 cells round your new Master at "
            f"{written(state.new_master)}, and {at} is not one of them."
        )
        return Refusal("out-of-reach", message)
    if not cell & board.runes:
        return Refusal("no-rune", f"The token lies on a rune, and {at} has none.")
    if cell & board.pieces:
        return Refusal("occupied", f"The token may not cover {_piece(board, cell)}.")
    if COLOURS[board.colour_of(cell)] == move.colour:
        message = f"The token must change a colour, and the rune at {at} is already {move.colour}."
        return Refusal("same-colour", message)
    return _joining(state, token, move.at) or _lines(state, token, move.at)


def _piece(board: Board, cells: Cells) -> str:
    masters = cells & combined(board.masters)
    return f"the {'Master' if masters else 'token'} at {_first(board, masters or cells)}"


def _first(board: Board, cells: Cells) -> str:
    return written(board.cells(cells)[0])
