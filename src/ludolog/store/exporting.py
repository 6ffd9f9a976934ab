"""A stored game as a record."""

from collections.abc import Iterator

from ludolog.records.writer import event_line, header_lines
from ludolog.store import heads, tree
from ludolog.store.history import Branch, History
from ludolog.store.log import MOVE
from ludolog.store.tree import Limb


def export(history: History, *, seeds: bool) -> str:
    table = history.table
    rules, options = table.rules, table.options.model_dump(mode="json")
    lines = list(header_lines(rules.name, rules.version, table.players, options))
    named = [limb for limb in tree.limbs(history, heads.last_rows(history.log)) if limb.named]
    for limb in named:
        branch = history.branch(limb.branch)
        if limb.parent is None:
            lines += [*_dealing(branch, None, seeds), ""]
        else:
            source = history.branch(named[limb.parent].branch)
            point = _point(history, limb, named[limb.parent])
            lines += ["", f"branch {branch.name} from {source.name}@{point}"]
            lines += _dealing(branch, source, seeds)
        lines += (event_line(history.event(row)) for row in limb.rows)
    return "\n".join(lines).rstrip("\n") + "\n"


def _dealing(branch: Branch, source: Branch | None, seeds: bool) -> Iterator[str]:
    """How a branch's dealer differs from that of the branch that it is attached to."""
    dealer = branch.table.dealer
    if dealer.manual != (source is not None and source.table.dealer.manual):
        yield f"dealer: {dealer.name}"
    if source is None or source.shuffle != branch.shuffle:
        if seeds:
            yield f"seed: {dealer.seed}"
        elif source is not None:
            yield "reshuffle: true"


def _point(history: History, limb: Limb, source: Limb) -> str:
    """A ply, and how many of its deals the two limbs share if that is not all of them."""
    row = limb.fork
    shared = row.depth - source.fork.depth
    following = source.rows[shared : shared + 1]
    if not following or following[0].kind == MOVE:
        return str(row.ply)
    while row.depth and row.kind != MOVE:
        row = history.log.row(row.parent)
    return f"{row.ply}+{limb.fork.depth - row.depth}"
