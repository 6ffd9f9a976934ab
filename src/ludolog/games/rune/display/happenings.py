"""What an event caused: the final count."""

from collections.abc import Iterator, Sequence

from ludolog.games.rune.board import size
from ludolog.games.rune.components import COLOURS
from ludolog.games.rune.display.words import counted, joined, side_does
from ludolog.games.rune.rules import zones
from ludolog.games.rune.state import State
from ludolog.rules import Happening


def final_count(state: State, names: Sequence[str]) -> Iterator[Happening]:
    board, seats = state.board, range(len(state.hands))
    for side in seats[:2]:
        held, points = zones.controlled(board, side), zones.score(board, side)
        runes = {
            name: size(held & cells) for name, cells in zip(COLOURS, board.colours, strict=True)
        }
        parts = [counted(number, f"{colour} rune") for colour, number in runes.items() if number]
        earned = f"{counted(points, 'point')} for {joined(parts)}" if parts else "nothing"
        yield Happening(
            "final-count",
            f"{side_does(names, side, 'score', earned)}.",
            {"seats": list(seats[side::2]), "runes": runes, "points": points},
        )
