"""A stored game as a record."""

from collections.abc import Iterable, Iterator, Mapping

from ludolog.history import metadata, payloads, recovery, tree
from ludolog.history.heads import Head
from ludolog.history.history import Latest
from ludolog.history.tree import Run
from ludolog.records import header, writer
from ludolog.storage.rows import MOVE, NOTE, ROOT, Row


def export(
    latest: Latest, branch: int, tags: Mapping[str, str], seeds: bool, whole: bool, at: int | None
) -> str:
    """The `whole` game, or one branch's line as the main one."""
    notes = metadata.by_number(latest.log, NOTE)

    def play(rows: Iterable[Row], ending: int | None) -> Iterator[str]:
        for row in rows:
            yield from writer.noted(writer.event_line(latest.history.event(row)), notes.get(row.id))
        if ending:
            row = latest.log.row(ending)
            said = payloads.read(row)
            yield writer.ending_line(said["reason"], row.seat, said["winners"])

    if whole and at is None:
        named = tree.named_heads(latest)
        names, heads = list(named), list(named.values())
        runs = tree.runs(latest, heads)
        main, body = heads[0], list(play(runs[0].rows, heads[0].ending))
        for name, head, run in list(zip(names, heads, runs, strict=False))[1:]:
            source = run.parent or 0
            body += ["", f"branch {name} from {names[source]}@{_point(latest, run, runs[source])}"]
            body += [*_dealing(latest, head, heads[source], seeds), *play(run.rows, head.ending)]
    else:
        main, tip, ending = recovery.locate(latest, branch, at)
        body = list(play(latest.log.line(latest.log.row(ROOT), tip), ending))
    lines = [
        *header.write(latest.setup(main), tags),
        *_dealing(latest, main, None, seeds),
        "",
        *writer.comment_lines(notes.get(ROOT)),
        *body,
    ]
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
