"""Storing a record that has been checked."""

from ludolog.events.moves import Played
from ludolog.history import commands, payloads
from ludolog.history.transaction import Transaction
from ludolog.records.checking import CheckedBranch, CheckedEvent, CheckedRecord, position_after
from ludolog.storage.rows import AUTO, DEAL, MOVE, NOTE, ROOT


def store_record(transaction: Transaction, record: CheckedRecord) -> None:
    """Into a game that has just been created. Its tags and notes add no revision."""
    branches: dict[CheckedBranch, int] = {record.branches[0]: ROOT}
    rows: dict[CheckedEvent, int] = {record.branches[0].fork: ROOT}
    for branch in record.branches:
        if branch.source is not None:
            shuffle = branches[branch.shuffle] if branch.shuffle else None
            branches[branch] = transaction.begin_branch(
                branch.name,
                transaction.row(rows[branch.fork]),
                payloads.branch(branch.setup.dealer, shuffle),
                position_after(branch.fork, branch.setup),
            )
        for checked in branch.events:
            assert checked.event is not None
            deal = AUTO if checked.is_automatic else DEAL
            kind = MOVE if isinstance(checked.event, Played) else deal
            rows[checked] = transaction.add_event(branches[branch], checked.event, kind).id
        if branch.final is not None:
            commands.end(transaction, branches[branch], branch.final)
    for checked, lines in record.comments.items():
        if note := "\n".join(lines).strip("\n"):
            transaction.metadata[NOTE, str(rows[checked])] = note
