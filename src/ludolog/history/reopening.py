"""Putting a finished game back in play, once its players have looked into it."""

from ludolog.errors import Conflict
from ludolog.events.moves import Dealt
from ludolog.history import metadata
from ludolog.history.transaction import Transaction
from ludolog.projections.position import setup_of
from ludolog.projections.setup import read_seed
from ludolog.rules.piles import Dealer, pile_key
from ludolog.storage.rows import EVENTS, OPENED, PROMOTE, ROOT


def guard(transaction: Transaction, reopen: bool) -> None:
    """Call it after a command that can take back the end of `main`. Raises Conflict."""
    latest, first = transaction.latest, transaction.first
    if first is None or first.branch != ROOT:
        return
    if latest.position_of(ROOT).is_over and not transaction.position(ROOT).is_over:
        if not metadata.was_opened(latest.log):
            transaction.unless_opened = True  # someone may look before this commits
        elif reopen:
            transaction.metadata[OPENED, ""] = None
            _reseed(transaction)
            return
        else:
            raise Conflict(
                "Someone has looked into this game since it ended, and may know every hand. "
                "To play on all the same, reopen it.",
                code="was-open",
            )
    # The players of a reopened game may have seen what the promoted branch's seed deals.
    if first.kind == PROMOTE and latest.is_reopened(latest.head(ROOT)):
        _reseed(transaction)


def _reseed(transaction: Transaction) -> None:
    """Give `main` a dealer that makes the line's own deals, and all others from a new seed."""
    history, log, first = transaction.history, transaction.latest.log, transaction.first
    assert first is not None
    rows = [*log.line(log.row(ROOT), log.row(first.parent))]
    rows += (row for row in transaction.rows if row.kind in EVENTS)
    setup = transaction.latest.setup(transaction.latest.head(ROOT))
    before, recorded = history.position(setup, log.row(ROOT)), {}
    for row, after in history.positions(before, rows):
        if before.draw and isinstance(event := history.event(row), Dealt):
            recorded[pile_key(before.draw.pile)] = event.piece
        before = after
    manual = setup_of(transaction.position(ROOT)).dealer.manual
    transaction.change_dealer(Dealer(read_seed(None), manual, recorded), reopened=True)
