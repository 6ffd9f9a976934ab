"""The `results` table: a row for each seat of each branch whose game is over."""

from ludolog.history import payloads
from ludolog.history.heads import Head
from ludolog.projections.endings import FINISHED, places
from ludolog.projections.position import Position, setup_of
from ludolog.storage.rows import ResultRow


def expected(game: str, branch: str, head: Head, position: Position) -> list[ResultRow]:
    if not position.is_over:
        return []
    setup, ending = setup_of(position), position.ending
    is_resigned = ending is not None and ending.seat is not None
    left = [n for n in range(len(setup.players)) if is_resigned and n not in position.winners]
    ranks = places(position.scores, position.winners, [left])
    return [
        ResultRow(
            game=game,
            branch=branch,
            seat=seat,
            player=player,
            score=score,
            won=int(seat in position.winners),
            rules=setup.rules.name,
            version=setup.rules.version,
            players=len(setup.players),
            options=payloads.options_json(setup),
            plies=position.ply,
            reason=FINISHED if ending is None else ending.reason,
            ended=head.played.time,
            game_id=head.last.game,
            branch_id=head.branch,
            player_id=None,
            forfeited=int(seat in left),
            place=ranks[seat],
            seal=b"",
        ).sealed()
        for seat, (player, score) in enumerate(zip(setup.players, position.scores, strict=True))
    ]
