"""Ways to set up a game of Rune for a test."""

from random import Random

import ludolog
from ludolog.events.notation import notation_for
from ludolog.games.rune import Rune
from ludolog.games.rune.board import Board
from ludolog.games.rune.components import STAND_IN_FACES
from ludolog.games.rune.rules.masters import with_master
from ludolog.games.rune.state import set_up
from ludolog.rules import Played, Viewer, replace

RUNE = Rune()
SET_UPS = [(players, grand_master) for players in (1, 2, 4) for grand_master in (False, True)]


def table(grid=None, masters=(), *, players=2, hand=(1,), step="lay", faces=None, **changes):
    """A state with seat 0 to move. `grid` is rows joined by `/`, and `masters` is cells by seat."""
    state = set_up(players, faces or STAND_IN_FACES, changes.pop("grand_master", False))
    board = Board.showing(grid.split("/"), players) if grid else state.board
    for seat, cells in enumerate(masters):
        for cell in cells:
            board = with_master(board, seat, cell)
    laid = () if grid else state.laid
    hands = (tuple(hand),) * players
    return replace(state, board=board, laid=laid, hands=hands, step=step, **changes)


def parse(text):
    return notation_for(RUNE.move_types).read(text)


def moves(state):
    return [str(move) for move in RUNE.legal_moves(state, state.turn)]


def refusal(state, text):
    """Why a move is illegal, having checked that the list of moves agrees."""
    found = RUNE.why_illegal(state, state.turn, parse(text))
    assert (found is None) == (text in moves(state))
    return found


def code(state, text):
    found = refusal(state, text)
    return found and found.code


def after(state, *texts):
    for text in texts:
        assert refusal(state, text) is None
        state = RUNE.apply(state, Played(state.turn, parse(text)))
    return state


def seen(state):
    return RUNE.view(state, Viewer())


def grid_of(state):
    return "/".join(seen(state).rows)


def dealt(*cards, players=2, **options):
    """A game with a manual dealer, after these deals."""
    position = ludolog.start(RUNE, players, options=options, dealer="manual")
    for card in cards:
        position = position.play(f"deal {card}")
    return position


def playout(seed, players=2, *, draws=0.7, dealer="auto", **options):
    """Each position of a random game in which a chance to draw is taken with the given odds."""
    random = Random(seed)
    position = ludolog.start(RUNE, players, seed=seed, options=options, dealer=dealer)
    yield position
    while not position.is_over:
        legal = position.legal_moves()
        if str(legal[0]) == "draw" and len(legal) > 1:
            legal = legal[:1] if random.random() < draws else legal[1:]
        position = position.play(random.choice(legal))
        yield position


def random_faces(seed):
    """Faces of any colours: some all alike, some symmetric, some repeated."""
    random = Random(seed)
    palettes = [random.choice(["B", "R", "BG", "GGR", "BGR"]) for _ in range(12)]
    faces = ["".join(random.choices(palette, k=6)) for palette in palettes]
    return [f"{face[:3]}/{face[3:]}" for face in faces + faces[:5]]
