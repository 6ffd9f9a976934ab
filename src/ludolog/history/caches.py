"""The `heads` and `results` tables, which hold nothing that the log and the rules do not."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ludolog.errors import CorruptLog, NotFound, UnknownRules
from ludolog.history import payloads, tree
from ludolog.history.heads import Head
from ludolog.history.history import History
from ludolog.history.latest import Latest
from ludolog.projections.endings import FINISHED, places
from ludolog.projections.position import Position, setup_of
from ludolog.storage.backend import Backend, Write, game_ids
from ludolog.storage.rows import HeadRow, ResultRow, write_actors


def results(
    game: str, branch: str, ids: Sequence[str | None], head: Head, position: Position
) -> list[ResultRow]:
    """A row for each seat, if the branch's game is over."""
    if not position.is_over:
        return []
    setup, ending, winners = setup_of(position), position.ending, position.winners
    left, ranks = [forfeit.seat for forfeit in position.forfeits], places(position)
    return [
        ResultRow(
            game=game,
            branch=branch,
            seat=seat,
            player=player,
            score=score,
            won=int(seat in winners),
            rules=setup.rules.name,
            version=setup.rules.version,
            players=len(setup.players),
            options=payloads.options_json(setup),
            plies=position.ply,
            reason=FINISHED if ending is None else ending.reason,
            ended=head.ended,
            game_id=head.last.game,
            branch_id=head.branch,
            player_id=ids[seat],
            forfeited=int(seat in left),
            place=ranks[seat],
            seal=b"",
        ).sealed()
        for seat, (player, score) in enumerate(zip(setup.players, position.scores, strict=True))
    ]


def fill_all(backend: Backend, read: Callable[[int], History]) -> None:
    """Fill in what a migration or a dropped table has left out, in every sound game."""
    for game in game_ids(backend):
        with suppress(CorruptLog, NotFound):
            fill(read(game).latest())


def fill(latest: Latest) -> None:
    """It replays only the branches that need it. Raises CorruptLog."""
    log = latest.log
    stored = {row.branch: row for row in log.backend.heads(log.game)}
    outcomes: dict[int, list[ResultRow]] = {}
    for row in log.backend.results(log.game):
        outcomes.setdefault(row.branch_id, []).append(row)
    new_heads: dict[int, HeadRow] = {}
    new_results: dict[int, list[ResultRow]] = {}
    for name, head in tree.named_heads(latest).items():
        branch, recorded = head.branch, outcomes.get(head.branch, [])
        if not all(row.is_intact and row.plies == head.last.ply for row in recorded):
            recorded = []
        if recorded:
            head = head._replace(to_act="")
        elif not head.to_act:
            with suppress(UnknownRules):
                position = latest.position(latest.point(head))
                head = head._replace(to_act=write_actors(position.to_act))
                recorded = results(
                    latest.header.name, name, latest.header.player_ids, head, position
                )
        if head.stored() != stored.get(branch) or recorded != outcomes.get(branch, []):
            latest.heads[branch] = head
            new_heads[branch], new_results[branch] = head.stored(), recorded
    if new_heads:
        log.backend.save_caches(Write(log.game, latest.tail, heads=new_heads, results=new_results))
