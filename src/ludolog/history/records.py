"""Turning a stored game into a record, and a checked record into a stored game."""

from collections.abc import Iterable, Iterator, Mapping

from ludolog.events.moves import Dealt, Played
from ludolog.history import commands, damage, metadata, payloads, tree
from ludolog.history.heads import Head
from ludolog.history.latest import Latest
from ludolog.history.transaction import Transaction
from ludolog.history.tree import Run
from ludolog.projections.position import is_out
from ludolog.records import endings, header, writer
from ludolog.records.checking import CheckedBranch, CheckedEvent, CheckedRecord, position_after
from ludolog.storage.rows import MOVES, NOTE, ROOT, Row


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
            yield endings.write(said["reason"], row.seat, said["winners"])

    if whole and at is None:
        named = tree.named_heads(latest)
        names, heads = list(named), list(named.values())
        runs = tree.runs(latest, heads)
        main, body = heads[0], list(play(runs[0].rows, heads[0].ending))
        for name, head, run in list(zip(names, heads, runs, strict=False))[1:]:
            source = run.parent or 0
            body += ["", f"branch {name} from {names[source]}@{_point(latest, run, runs[source])}"]
            body += [
                *_dealer_lines(latest, head, heads[source], seeds),
                *play(run.rows, head.ending),
            ]
    else:
        main, tip, ending = damage.locate(latest, branch, at)
        body = list(play(latest.log.line(latest.log.row(ROOT), tip), ending))
    lines = [
        *header.write(latest.setup(main), tags),
        *_dealer_lines(latest, main, None, seeds),
        "",
        *writer.comment_lines(notes.get(ROOT)),
        *body,
    ]
    return "\n".join(lines).rstrip("\n") + "\n"


def _dealer_lines(latest: Latest, head: Head, source: Head | None, seeds: bool) -> Iterator[str]:
    """How a branch's dealer differs from that of the branch that it is attached to."""
    dealer, inherited = latest.setup(head).dealer, source and latest.setup(source).dealer
    if dealer.manual != bool(inherited and inherited.manual):
        yield f"dealer: {dealer.name}"
    if not inherited or (dealer.seed, dealer.recorded) != (inherited.seed, inherited.recorded):
        if seeds:
            yield f"seed: {dealer.seed}"
        elif source is not None:
            yield "reshuffle: true"


def _point(latest: Latest, run: Run, source: Run) -> str:
    """A ply, and how many of its deals the two runs share if that is not all of them."""
    row = run.fork
    shared = row.depth - source.fork.depth
    following = source.rows[shared : shared + 1]
    if not following or following[0].kind in MOVES:
        return str(row.ply)
    while row.depth and row.kind not in MOVES:
        row = latest.log.row(row.parent)
    return f"{row.ply}+{run.fork.depth - row.depth}"


def store_record(transaction: Transaction, record: CheckedRecord) -> None:
    """Into a game that has just been created, with a command for each step."""
    branches: dict[CheckedBranch, int] = {record.branches[0]: ROOT}
    rows: dict[CheckedEvent, int] = {record.branches[0].fork: ROOT}
    for branch in record.branches:
        if branch.source is not None:
            shuffle = branches[branch.shuffle] if branch.shuffle else None
            branches[branch] = transaction.begin_branch(
                branch.name,
                transaction.row(rows[branch.fork]),
                payloads.write(**payloads.dealer(branch.setup.dealer, shuffle)),
                position_after(branch.fork, branch.setup),
            )
        for checked in branch.events:
            assert checked.event is not None
            is_idle = isinstance(checked.event, Played) and is_out(
                transaction.position(branches[branch]), checked.event.seat
            )
            if not (is_idle or (isinstance(checked.event, Dealt) and checked.is_automatic)):
                transaction.end_command()
            rows[checked] = transaction.add_event(branches[branch], checked.event).id
        transaction.end_command()
        if branch.final is not None:
            commands.end(transaction, branches[branch], branch.final)
            transaction.end_command()
    for checked, lines in record.comments.items():
        if note := "\n".join(lines).strip("\n"):
            transaction.metadata[NOTE, str(rows[checked])] = note
