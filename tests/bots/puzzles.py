"""Games whose right move can be worked out on paper."""

from examples.haggle.by_hand import Haggle
from ludolog.rules import Dealt, Draw, Move, Pile, Rules, View, frozen, replace

__all__ = ["Haggle", "Maze", "Noughts"]


@frozen
class Go(Move):
    notation = "go {way}"
    way: str


@frozen
class Path:
    steps: tuple[str, ...] = ()


class PathView(View):
    steps: tuple[str, ...]


class Maze(Rules):
    """A game tree written out. A node is (scores, who acts, {way: node}), or only its scores.

    Who acts is a seat, or "luck" for a draw with equal odds.
    """

    name = "maze"
    player_counts = (1, 2, 4)
    state_type = Path
    move_types = (Go,)
    view_type = PathView

    def __init__(self, tree):
        self.tree = tree

    def node(self, state):
        node = self.tree
        for step in state.steps:
            node = node[2][step]
        return node if isinstance(node[-1], dict) else (node, None, {})

    def start(self, players, options):
        return Path()

    def awaited(self, state):
        _, actor, ways = self.node(state)
        if actor == "luck":
            return Draw(Pile.of("luck", ways))
        return (actor,) if ways else ()

    def legal_moves(self, state, seat):
        return [Go(way) for way in self.node(state)[2]]

    def apply(self, state, event):
        return Path((*state.steps, event.piece if isinstance(event, Dealt) else event.move.way))

    def view(self, state, viewer):
        return PathView(steps=state.steps)

    def scores(self, state):
        return self.node(state)[0]

    def evaluate(self, state, seat):
        scores = self.scores(state)
        return scores[seat] - (scores[(seat + 1) % len(scores)] if len(scores) > 1 else 0)


@frozen
class Mark(Move):
    notation = "hint {cell}"  # also one of the prompt's commands, on purpose
    cell: int


@frozen
class Grid:
    cells: str = "." * 9


class GridView(View):
    cells: str


LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


class Noughts(Rules):
    """Noughts and crosses, with no evaluation: the score says nothing until the end."""

    name = "noughts"
    state_type = Grid
    move_types = (Mark,)
    view_type = GridView

    def start(self, players, options):
        return Grid()

    def awaited(self, state):
        over = any(self.scores(state)) or "." not in state.cells
        return () if over else ((9 - state.cells.count(".")) % 2,)

    def legal_moves(self, state, seat):
        return [Mark(cell) for cell, mark in enumerate(state.cells) if mark == "."]

    def apply(self, state, event):
        cell, cells = event.move.cell, state.cells
        return replace(state, cells=cells[:cell] + "xo"[event.seat] + cells[cell + 1 :])

    def view(self, state, viewer):
        return GridView(cells=state.cells)

    def scores(self, state):
        lines = {"".join(state.cells[int(cell)] for cell in line) for line in LINES}
        return int("xxx" in lines), int("ooo" in lines)
