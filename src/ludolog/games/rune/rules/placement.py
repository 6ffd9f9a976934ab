"""Where a card may be laid. Each rule is named by the code of its refusal."""

from functools import cache, lru_cache, partial

from ludolog.games.rune.board import (
    Board,
    ByCell,
    ByShape,
    Cells,
    Stamp,
    listed,
    matching,
    placed,
    stamps_of,
)
from ludolog.games.rune.components import CARDS, side_of
from ludolog.games.rune.moves import ROTATIONS, Lay
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.zones import borders


def placements(board: Board, seat: int, hand: tuple[int, ...], faces: tuple[str, ...]) -> list[Lay]:
    """Every way to lay a card of a hand: by card, then rotation, row and column."""
    cards: list[Stamp] = []
    lays: list[ByCell[Lay]] = []
    for card in dict.fromkeys(hand):
        cards += stamps_of(faces[card], board.down)
        lays += _lays(card, board.down)
    # match: a card agrees with all the runes under it, or with all those beside it.
    positions = matching(board, cards, among=_room(board))
    # no-joining: it links no rival's zone to another Master.
    for border in borders(board, side_of(seat)):
        positions = border.uncrossed(cards, positions)
    # lines: in solo, it takes no straight line past its limit.
    if len(board.masters) == 1:
        positions = Lines(board).within_limits(cards, positions)
    return listed(board, lays, positions)


@lru_cache(maxsize=32)
def first_placements(board: Board, faces: tuple[str, ...]) -> dict[int, list[Lay]]:
    """By card, the ways to lay it in a game's first turn, which are the same in every game."""
    return {card: placements(board, 0, (card,), faces) for card in CARDS}


def _room(board: Board) -> ByShape:
    """The positions that the rules allow whatever a card's colours are."""
    # overlap: a card covers at least one rune.
    wide, tall = board.covering(board.runes)
    # not-exact: it does not lie on the same six cells as an earlier card.
    wide_used, tall_used = board.footprints
    # no-piece: it covers no Master and no token.
    wide_blocked, tall_blocked = board.covering(board.pieces)
    return wide & ~(wide_used | wide_blocked), tall & ~(tall_used | tall_blocked)


def clashes(board: Board, card: Stamp, position: Cells) -> tuple[list[Cells], list[Cells]]:
    """By the colour of a card's runes: the other colours' runes under them, and beside them."""
    area, under, next_to = placed(card.area, position), [], []
    for part, same in zip(card.colours, board.colours, strict=True):
        new, others = placed(part, position), board.runes & ~same
        under.append(new & others)
        next_to.append(board.beside(new) & ~area & others)
    return under, next_to


@cache
def _lays(card: int, down: int) -> tuple[ByCell[Lay], ...]:
    """The moves that lay a card, by rotation."""
    return tuple(ByCell(partial(Lay, card, rotation), down) for rotation in ROTATIONS)
