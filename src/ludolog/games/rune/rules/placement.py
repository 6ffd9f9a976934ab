"""Where a card may be laid. Each rule is named by the code of its refusal."""

from functools import cache, partial

from ludolog.games.rune.board import Board, ByCell, ByShape, Clashes, Stamp, covering, stamps_of
from ludolog.games.rune.components import side_of
from ludolog.games.rune.moves import ROTATIONS, Lay
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.zones import borders


def placements(board: Board, seat: int, hand: tuple[int, ...], faces: tuple[str, ...]) -> list[Lay]:
    """Every way to lay a card of a hand: by card, then rotation, row and column."""
    room, clashes = _room(board), Clashes(board)
    rival_borders = borders(board, side_of(seat))
    solo_lines = Lines(board) if len(board.masters) == 1 else None
    moves: list[Lay] = []
    for card in dict.fromkeys(hand):
        for stamp, lays in _rotations(card, faces[card]):
            # match: the card agrees with all the runes under it, or with all those beside it.
            clash_under, clash_beside = clashes.of(stamp)
            positions = room[stamp.is_tall] & ~(clash_under & clash_beside)
            # no-joining: it links no rival's zone to another Master.
            for border in rival_borders:
                positions &= ~border.crossings(stamp, positions)
            # lines: in solo, it takes no straight line past its limit.
            if solo_lines:
                positions &= ~solo_lines.too_long(stamp)
            moves += lays.on(board, positions)
    return moves


def _room(board: Board) -> ByShape:
    """The positions that the rules allow whatever a card's colours are."""
    # overlap: the card covers at least one rune.
    wide, tall = covering(board.runes)
    # not-exact: it does not lie on the same six cells as an earlier card.
    wide_used, tall_used = board.footprints
    # no-piece: it covers no Master and no token.
    wide_blocked, tall_blocked = covering(board.pieces)
    return wide & ~(wide_used | wide_blocked), tall & ~(tall_used | tall_blocked)


@cache
def _rotations(card: int, face: str) -> tuple[tuple[Stamp, ByCell[Lay]], ...]:
    """A card in each rotation, with the moves that lay it so."""
    return tuple(zip(stamps_of(face), _lays(card), strict=True))


@cache
def _lays(card: int) -> tuple[ByCell[Lay], ...]:
    return tuple(ByCell(partial(Lay, card, rotation)) for rotation in ROTATIONS)
