"""What a player clicks in the SVG drawing to pick a move."""

from ludolog.games.rune.moves import Discard, DrawCard, Lay, PutMaster, UseToken
from ludolog.rules import Cell, Move

DECK = "deck"


def card(card: int) -> str:
    return f"card-{card}"


def turned_card(card: int, rotation: int) -> str:
    return f"card-{card}-r{rotation}"


def cell(cell: Cell) -> str:
    return f"cell_{cell[0]}_{cell[1]}"


def token(colour: str) -> str:
    return f"token-{colour}"


def of(move: Move) -> tuple[str, ...]:
    match move:
        case Lay():
            return card(move.card), turned_card(move.card, move.rotation), cell(move.at)
        case Discard():
            return (card(move.card),)
        case DrawCard():
            return (DECK,)
        case PutMaster():
            return (cell(move.at),)
        case UseToken():
            return cell(move.at), token(move.colour)
    return ()
