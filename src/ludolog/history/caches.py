"""Filling in the heads and results that a migration or a dropped table has left out."""

from contextlib import suppress

from ludolog.errors import UnknownRules
from ludolog.history import results, tree
from ludolog.history.history import Latest
from ludolog.storage.backend import Write
from ludolog.storage.rows import HeadRow, ResultRow, write_actors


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
                recorded = results.expected(latest.header.name, name, head, position)
        if head.stored() != stored.get(branch) or recorded != outcomes.get(branch, []):
            latest.heads[branch] = head
            new_heads[branch], new_results[branch] = head.stored(), recorded
    if new_heads:
        log.backend.save_caches(Write(log.game, latest.tail, heads=new_heads, results=new_results))
