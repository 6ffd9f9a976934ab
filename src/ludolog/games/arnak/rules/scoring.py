"""Scores and winners. Every figure here is public at every moment."""

from collections.abc import Iterable
from typing import NamedTuple

from ludolog.games.arnak.components import (
    ARRIVAL_POINTS,
    CARDS,
    LOST_TEMPLE,
    SLOT_POINTS,
    START,
    TEMPLE_POINTS,
    TRACKS,
    Side,
    row_of,
)
from ludolog.games.arnak.state import RIVAL, Player, Rival, State

IDOL_POINTS = 3
#: For the rival, an idol that is face down or repeats a reward.
SPARE_IDOL_POINTS = 2
GUARDIAN_POINTS = 5
FEAR_TILE_POINTS = -2


class Score(NamedTuple):
    """A line of the score pad. The total is its sum."""

    magnifier: int
    notebook: int
    temple_tiles: int
    idols: int
    empty_slots: int
    guardians: int
    cards: int
    fear: int


def _research_points(
    side: Side, arrivals: tuple[int, ...], who: int, token: str, space: str
) -> int:
    if space == LOST_TEMPLE:
        return ARRIVAL_POINTS[arrivals.index(who)]
    return 0 if space == START else TRACKS[side].prizes[token][row_of(space)].points


_POINTS = {name: card.points for name, card in CARDS.items()}


def _card_points(cards: Iterable[str]) -> int:
    return sum(map(_POINTS.__getitem__, cards))


def score(state: State, seat: int) -> Score:
    return score_of(state.players[seat], seat, state.side, state.temple.arrivals)


def score_of(player: Player, seat: int, side: Side, arrivals: tuple[int, ...]) -> Score:
    cards = player.cards()
    fear = cards.count("fear") * CARDS["fear"].points
    return Score(
        magnifier=_research_points(side, arrivals, seat, "magnifier", player.magnifier),
        notebook=_research_points(side, arrivals, seat, "notebook", player.notebook),
        temple_tiles=sum(map(TEMPLE_POINTS.__getitem__, player.temple_tiles)),
        idols=IDOL_POINTS * (player.idols + player.slotted),
        empty_slots=sum(SLOT_POINTS[player.slotted :]),
        guardians=GUARDIAN_POINTS * len(player.guardians),
        cards=_card_points(cards) - fear,
        fear=fear + FEAR_TILE_POINTS * player.fear_tiles,
    )


def rival_score(state: State, rival: Rival) -> Score:
    distinct = len(set(rival.idols))
    spare = len(rival.idols) - distinct + rival.hidden_idols
    return Score(
        magnifier=_research_points(
            state.side, state.temple.arrivals, RIVAL, "magnifier", rival.magnifier
        ),
        notebook=0,
        temple_tiles=sum(map(TEMPLE_POINTS.__getitem__, rival.temple_tiles)),
        idols=IDOL_POINTS * distinct + SPARE_IDOL_POINTS * spare,
        empty_slots=0,
        guardians=GUARDIAN_POINTS * len(rival.guardians),
        cards=_card_points(rival.cards),
        fear=0,
    )


def winners(state: State) -> tuple[int, ...]:
    """Ties go to the earliest in the Lost Temple, then to the better research, else are shared."""
    scores = [score(state, seat) for seat in range(len(state.players))]
    if state.rival:
        return (0,) if sum(scores[0]) > sum(rival_score(state, state.rival)) else ()
    arrivals = state.temple.arrivals
    ranks = [
        (
            sum(points),
            -arrivals.index(seat) if seat in arrivals else -len(scores),
            points.magnifier + points.notebook,
        )
        for seat, points in enumerate(scores)
    ]
    return tuple(seat for seat, rank in enumerate(ranks) if rank == max(ranks))
