"""Why a click on the drawing picks no move."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ASSISTANTS,
    CARDS,
    GUARDIANS,
    RESEARCH_SPACES,
    SITE_OF,
    SITES,
    SLOT_OPTIONS,
    TEMPLE_POINTS,
)
from ludolog.games.arnak.display import questions
from ludolog.games.arnak.rules.refusals import explain
from ludolog.games.arnak.rules.stack import legal_moves
from ludolog.games.arnak.state import State
from ludolog.rules import Move

_SPACES = {space.replace(" ", "-"): space for space in SITE_OF}
_TOKENS: tuple[Literal["magnifier", "notebook"], ...] = ("magnifier", "notebook")
#: The refusals of a move that the click cannot have meant. Their messages teach the notation.
_OUT_OF_PLACE = ("wrong-question", "no-free-action", "not-on-offer", "discovered", "undiscovered")


def why_not(state: State, seat: int, spots: Sequence[str]) -> str:
    legal = legal_moves(state)
    meant = [move for spot in spots for move in _moves_at(spot, seat) if move not in legal]
    refusals = [explain(state, move) for move in meant]
    fitting = [refusal for refusal in refusals if refusal.code not in _OUT_OF_PLACE]
    if not fitting:
        return f"Not now. {questions.asked(state)}"
    # Of two research tokens, the one that has a path to the space was meant.
    return min(fitting, key=lambda refusal: refusal.code == "no-path").message


def _moves_at(spot: str, seat: int) -> Iterator[Move]:
    """The moves that a click on a spot could mean, whether or not they are legal."""
    kind, _, name = spot.partition("-")
    if kind == "card" and name in CARDS:
        yield moves.Buy(name)
    elif kind == "hand" and name in CARDS:
        yield from (moves.Pay(name), moves.Play(name))
    elif kind == "space" and (space := _SPACES.get(name)):
        yield from (moves.Dig(space), moves.Discover(SITE_OF[space].id))
    elif kind == "site" and name in SITES:
        yield from (moves.Dig(SITES[name].spaces[0]), moves.Discover(name), moves.Activate(name))
    elif kind == "guardian" and name in SITES:
        yield moves.Overcome(name)
    elif kind == "track" and name in RESEARCH_SPACES:
        yield from (moves.Research(token, name) for token in _TOKENS)
    elif kind == "temple" and name in TEMPLE_POINTS:
        yield moves.Temple(name)
    elif kind == "slot" and name in SLOT_OPTIONS:
        yield moves.Slot(name)
    elif (helper := name if kind == "boon" else spot) in (*GUARDIANS, *ASSISTANTS):
        yield from (moves.Pay(helper), moves.Use(helper))
    elif spot == f"stock-{seat}-coin":
        yield moves.Pay("coins")
