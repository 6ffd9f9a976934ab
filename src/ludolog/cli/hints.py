"""A bot's ranking of moves, for `ludolog hint` and for the prompt."""

from collections.abc import Sequence

from ludolog import LegalMove, Position
from ludolog.cli.output import columns, print_wrapped, say
from ludolog.cli.wording import label_of
from ludolog.projections.labels import legal_moves

ESTIMATES = "Points are a bot's estimates, from what the seat knew then. It can be wrong."


def ranking(
    position: Position, seat: int | None, *, seed: int, iterations: int | None
) -> list[tuple[LegalMove, float]]:
    from ludolog import bots

    ranked = bots.rank(position, seat, seed=seed, iterations=iterations)
    labelled = {move.text: move for move in legal_moves(position, seat, labels=True)}
    return [(labelled[str(move)], points) for move, points in ranked]


def print_ranking(ranked: Sequence[tuple[LegalMove, float]]) -> None:
    widest = max(columns(move.text) for move, _ in ranked)
    for move, points in ranked:
        gap = " " * (widest - columns(move.text) + 2)
        print_wrapped(label_of(move), (f"{points:+7.1f}  ", "cyan"), (move.text, "bold"), gap)
    say((ESTIMATES, "dim"))
