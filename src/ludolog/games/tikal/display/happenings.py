"""What an event caused: the scoring rounds, and what each player earned in them."""

from collections.abc import Iterator, Sequence

from ludolog.games.tikal.components import SCORING_ROUNDS
from ludolog.games.tikal.display.words import listed
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.state import State
from ludolog.rules import Happening


def between(before: State, after: State, names: Sequence[str]) -> Iterator[Happening]:
    if after.to_score == before.to_score:
        return
    number = before.rounds_scored + 1
    if not before.to_score:
        cause = "A volcano erupts" if after.tile else "The last tile is laid"
        yield Happening(
            "scoring-round",
            f"{cause}: scoring round {number} of {SCORING_ROUNDS} begins. "
            f"{listed(after.to_score, names)} each take a turn and then score.",
            {"round": number, "seats": list(after.to_score)},
        )
        return
    seat = before.to_score[0]
    was, now = before.expeditions[seat], after.expeditions[seat]
    temples = now.scored_temples - was.scored_temples
    treasures = now.scored_treasures - was.scored_treasures
    earned = {"temples": temples, "treasures": treasures, "score": now.score}
    yield Happening(
        "scoring",
        f"{names[seat]} scores {counted(temples + treasures, 'point')}, {temples} for temples "
        f"and {treasures} for treasures, and now has {now.score}.",
        {"round": number, "seat": seat, **earned},
    )
