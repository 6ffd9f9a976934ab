"""Why a click on the drawing picks no move."""

import re
from collections.abc import Sequence

from ludolog.games.rune.display import spots as named
from ludolog.games.rune.moves import ROTATIONS, DrawCard, Lay, PutMaster, UseToken
from ludolog.games.rune.rules import refusals
from ludolog.games.rune.state import State
from ludolog.rules import Move


def why_not(state: State, seat: int, spots: Sequence[str]) -> str | None:
    cells = filter(None, (re.fullmatch(r"cell_(-?\d{1,2})_(-?\d{1,2})", spot) for spot in spots))
    at = next(((int(found[1]), int(found[2])) for found in cells), None)
    turned = {
        named.turned_card(card, rotation): (card, rotation)
        for card in state.hands[seat]
        for rotation in ROTATIONS
    }
    held = next((turned[spot] for spot in spots if spot in turned), None)
    move: Move
    if state.step == "lay" and named.DECK not in spots:
        if not (held and at):
            return "That fits nowhere." if held else "No card of yours fits with its corner there."
        move = Lay(*held, at)
    elif state.step == "follow" and (at or named.DECK in spots):
        move = PutMaster(at) if at and spots[0] != named.DECK else DrawCard()
    elif state.step == "token" and at:
        move = UseToken(at, "green" if named.token("green") in spots else "blue")
    else:
        return f"Not now: {refusals.due(state)}."
    refusal = refusals.why_illegal(state, move)
    return refusal.message if refusal else None
