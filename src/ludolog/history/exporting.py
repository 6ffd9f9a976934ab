"""A stored game as a record."""

from collections.abc import Iterator

from ludolog.history import payloads, tree
from ludolog.history.heads import Head
from ludolog.history.history import Latest
from ludolog.history.tree import Run
from ludolog.records.writer import event_line, header_lines
from ludolog.storage.rows import MOVE


def export(latest: Latest, *, seeds: bool) -> str:
    history = latest.history
    rules, options = history.rules, history.options.model_dump(mode="json")
    lines = list(header_lines(rules.name, rules.version, latest.header.players, options))
    branches = tree.named_heads(latest)
    names, heads = list(branches), list(branches.values())
    runs = tree.runs(latest, heads)
    for name, head, run in zip(names, heads, runs, strict=False):
        if run.parent is None:
            lines += [*_dealing(latest, head, None, seeds), ""]
        else:
            point = _point(latest, run, runs[run.parent])
            lines += ["", f"branch {name} from {names[run.parent]}@{point}"]
            lines += _dealing(latest, head, heads[run.parent], seeds)
        lines += (event_line(history.event(row)) for row in run.rows)
    return "\n".join(lines).rstrip("\n") + "\n"


def _dealing(latest: Latest, head: Head, source: Head | None, seeds: bool) -> Iterator[str]:
    """How a branch's dealer differs from that of the branch that it is attached to."""
    manual, shuffle = payloads.read_dealing(latest.log.row(head.dealing))
    inherited = payloads.read_dealing(latest.log.row(source.dealing)) if source else (False, None)
    dealer = latest.setup(head).dealer
    if manual != inherited[0]:
        yield f"dealer: {dealer.name}"
    if shuffle != inherited[1]:
        if seeds:
            yield f"seed: {dealer.seed}"
        elif source is not None:
            yield "reshuffle: true"


def _point(latest: Latest, run: Run, source: Run) -> str:
    """A ply, and how many of its deals the two runs share if that is not all of them."""
    row = run.fork
    shared = row.depth - source.fork.depth
    following = source.rows[shared : shared + 1]
    if not following or following[0].kind == MOVE:
        return str(row.ply)
    while row.depth and row.kind != MOVE:
        row = latest.log.row(row.parent)
    return f"{row.ply}+{run.fork.depth - row.depth}"
