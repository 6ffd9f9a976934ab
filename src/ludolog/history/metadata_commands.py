"""Changing a game's metadata: its names, tags and notes."""

from collections.abc import Mapping

from ludolog.errors import BadOptions
from ludolog.history import commands, metadata
from ludolog.history.editing import move_of_ply
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.projections.models import Note
from ludolog.records.texts import check_tag_count
from ludolog.storage.rows import BRANCH_NAME, METADATA, NAME, NOTE, PLAYER, ROOT, TAG


def update(
    transaction: Transaction,
    name: str | None,
    players: Mapping[int, str],
    tags: Mapping[str, str | None],
) -> None:
    header = transaction.latest.header
    kept = {tag for tag, value in {**header.tags, **tags}.items() if value is not None}
    if kept - header.tags.keys():
        check_tag_count(len(kept))
    if name not in (None, header.name):
        transaction.metadata[NAME, ""] = name
    transaction.metadata.update({(PLAYER, str(seat)): player for seat, player in players.items()})
    transaction.metadata.update({(TAG, tag): value for tag, value in tags.items()})
    transaction.raise_revision(ROOT, METADATA)


def set_note(
    transaction: Transaction, branch: int, text: str | None, ply: int | None, event: int | None
) -> None:
    latest = transaction.latest
    row = latest.point(transaction.head(branch), ply, event).row
    noted = row if event is not None else move_of_ply(latest.log, row, row.ply)
    transaction.metadata[NOTE, str(noted.id)] = text
    transaction.raise_revision(branch, METADATA)


def notes(latest: Latest, upto: Point) -> list[Note]:
    """Those on the line that leads to a point, in its order."""
    return [
        Note(event=event, ply=row.ply, text=text)
        for event, text in metadata.by_number(latest.log, NOTE).items()
        if (row := latest.log.at_or_before(upto.row, event)).id == event
    ]


def rename_branch(transaction: Transaction, branch: int, name: str) -> None:
    _check_not_main(branch, "renamed")
    commands.check_branch_name(transaction.latest, name, branch)
    transaction.raise_revision(branch, METADATA)
    transaction.metadata[BRANCH_NAME, str(branch)] = name


def delete_branch(transaction: Transaction, branch: int) -> None:
    _check_not_main(branch, "deleted")
    transaction.raise_revision(branch, METADATA, deleted=True)
    transaction.metadata[BRANCH_NAME, str(branch)] = None
    transaction.deleted_branches.add(branch)


def _check_not_main(branch: int, done: str) -> None:
    if branch == ROOT:
        message = f"The branch `main` cannot be {done}. Promote another branch to take its place."
        raise BadOptions(message, code="is-main")
