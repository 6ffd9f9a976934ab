"""A game of Rune at one moment."""

from functools import lru_cache
from typing import Literal

from ludolog.games.rune.board import Board
from ludolog.games.rune.components import CARDS, MODES, START_CARD, Mode
from ludolog.games.rune.moves import Lay
from ludolog.rules import Cell, Pile, frozen

#: `deal` and `draw` wait for a card from the deck: for the opening hands, and in a turn.
Step = Literal["deal", "lay", "follow", "draw", "token", "over"]


@frozen
class State:
    #: By card id.
    faces: tuple[str, ...]
    grand_master: bool
    board: Board
    #: From the bottom of the heap to its top, the start card first.
    laid: tuple[Lay, ...]
    discarded: tuple[int, ...]
    #: The deck together with the cards removed from it unseen.
    undealt: Pile
    hands: tuple[tuple[int, ...], ...]
    masters_left: tuple[int, ...]
    #: Masters that left the game because no rune was free.
    masters_lost: tuple[int, ...]
    turn: int = 0
    step: Step = "deal"
    #: The Master just put, while its player decides about the token.
    new_master: Cell | None = None

    @property
    def mode(self) -> Mode:
        return MODES[len(self.hands)]

    @property
    def deck_size(self) -> int:
        return len(self.undealt.pieces) - MODES[len(self.hands)].removed

    @property
    def drawing_is_open(self) -> bool:
        left = self.masters_left
        # In teams a side's Masters are two seats'.
        sides_have_masters = any(left[::2]) and any(left[1::2]) if len(left) > 2 else all(left)
        return sides_have_masters and self.deck_size > 0

    @property
    def turns_played(self) -> int:
        return len(self.laid) - 1 + len(self.discarded)

    def holds_token(self, seat: int) -> bool:
        return self.grand_master and not self.board.tokens[seat]


@lru_cache(maxsize=32)
def set_up(players: int, faces: tuple[str, ...], grand_master: bool) -> State:
    start = Lay(START_CARD, 0, (0, 0))
    board = Board.showing((), players).with_card(faces[START_CARD], start.rotation, start.at)
    return State(
        faces,
        grand_master,
        board,
        laid=(start,),
        discarded=(),
        undealt=Pile.of("deck", [*CARDS] * MODES[players].copies),
        hands=((),) * players,
        masters_left=(MODES[players].masters,) * players,
        masters_lost=(0,) * players,
    )
