"""The commands that add to a game: moving, ending, branching, and changing its metadata."""

from collections.abc import Mapping

from ludolog.errors import BadOptions, Conflict, quote
from ludolog.events.moves import Actor
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.history import metadata, payloads
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.projections.position import Position, with_dealer
from ludolog.projections.setup import read_seed
from ludolog.projections.typed_deals import admit_all
from ludolog.records.texts import check_tag_count
from ludolog.rules.piles import Dealer
from ludolog.storage.rows import (
    BRANCH_NAME,
    END,
    FORMER_NAME,
    METADATA,
    NAME,
    NOTE,
    PLAYER,
    ROOT,
    TAG,
)


def play(transaction: Transaction, branch: int, move: MoveLike, seat: Actor | None) -> None:
    for event in admit_all(transaction.position(branch), move, seat):
        transaction.add_event(branch, event)
    transaction.deal_out(branch)


def end(transaction: Transaction, branch: int, final: Position) -> None:
    """`final` is the branch's position, with its ending."""
    assert final.ending is not None
    payload = payloads.write(reason=final.ending.reason, winners=final.winners)
    at = transaction.row(transaction.head(branch).event)
    transaction.move_head(branch, END, at, payload, final, final.ending.seat)


# Branches


def _check_branch_name(latest: Latest, name: str, own: int | None = None) -> None:
    if latest.find_branch(name) not in (None, own):
        message = f"The game {quote(latest.header.name)} already has a branch {quote(name)}."
        raise Conflict(message, code="name-taken")


def branch(
    transaction: Transaction, name: str, at: Point, *, reshuffle: bool, manual: bool
) -> None:
    """Start a branch, with a new seed or that of the branch which the point is seen from."""
    latest = transaction.latest
    _check_branch_name(latest, name)
    source = latest.setup(at.head)
    dealer = replace(Dealer(read_seed(None)) if reshuffle else source.dealer, manual=manual)
    shuffle = None if reshuffle else payloads.read_dealer(latest.log.row(at.head.dealer))[1]
    position = with_dealer(latest.history.position(source, at.row), dealer)
    payload = payloads.write(**payloads.dealer(dealer, shuffle), source=at.head.branch)
    transaction.deal_out(transaction.begin_branch(name, at.row, payload, position))


def rename_branch(transaction: Transaction, branch: int, name: str | None) -> None:
    """With no name, delete it."""
    if branch == ROOT:
        done = "renamed" if name else "deleted"
        message = f"The branch `main` cannot be {done}. Promote another branch to take its place."
        raise BadOptions(message, code="is-main")
    if name:
        _check_branch_name(transaction.latest, name, branch)
    else:
        transaction.deleted_branches.add(branch)
    old = transaction.latest.branch_name(branch)
    transaction.metadata[FORMER_NAME, str(transaction.next_id)] = metadata.former(old, BRANCH_NAME)
    transaction.metadata[BRANCH_NAME, str(branch)] = name
    transaction.raise_revision(branch, METADATA, deleted=None if name else True)


# Metadata


def update(
    transaction: Transaction,
    name: str | None,
    players: Mapping[int, str],
    tags: Mapping[str, str | None],
) -> None:
    header, entries = transaction.latest.header, transaction.metadata
    kept = {tag for tag, value in {**header.tags, **tags}.items() if value is not None}
    if kept - header.tags.keys():
        check_tag_count(len(kept))
    if name not in (None, header.name):
        entries[NAME, ""] = name
        entries[FORMER_NAME, str(transaction.next_id)] = metadata.former(header.name, NAME)
    entries.update({(PLAYER, str(seat)): player for seat, player in players.items()})
    entries.update({(TAG, tag): value for tag, value in tags.items()})
    transaction.raise_revision(ROOT, METADATA)


def set_note(
    transaction: Transaction, branch: int, text: str | None, ply: int | None, event: int | None
) -> None:
    latest = transaction.latest
    row = latest.point(transaction.head(branch), ply, event).row
    noted = row if event is not None else latest.log.move_of_ply(row, row.ply)
    transaction.metadata[NOTE, str(noted.id)] = text
    transaction.raise_revision(branch, METADATA)
