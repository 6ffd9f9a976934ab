"""The commands that add to a game: moving, leaving, ending, branching, and its metadata."""

from collections.abc import Collection, Mapping

from ludolog.errors import BadOptions, Conflict, IllegalMove, quote
from ludolog.events.moves import Actor
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.history import metadata, payloads
from ludolog.history.latest import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.projections.endings import (
    TIMEOUT,
    after_forfeit,
    after_ruling,
    check_still_in,
    sides_still_in,
)
from ludolog.projections.models import Forfeit
from ludolog.projections.position import Position, is_out, with_dealer
from ludolog.projections.setup import read_player_ids, read_seed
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
    PLAYER_ID,
    ROOT,
    TAG,
    TIME,
)


def play(transaction: Transaction, branch: int, move: MoveLike, seat: Actor | None) -> None:
    position = transaction.position(branch)
    if isinstance(seat, int) and is_out(position, seat):
        check_still_in(position, seat)
    for event in admit_all(position, move, seat):
        transaction.add_event(branch, event)
    transaction.settle(branch)


def end(transaction: Transaction, branch: int, final: Position) -> None:
    """`final` is the branch's position, with its ending."""
    assert final.ending is not None
    payload = payloads.write(reason=final.ending.reason, winners=final.winners)
    at = transaction.row(transaction.head(branch).event)
    transaction.move_head(branch, END, at, payload, final, final.ending.seat)


def forfeit(transaction: Transaction, branch: int, seat: int, reason: str) -> None:
    after = after_forfeit(transaction.position(branch), seat, reason)
    if after.ending:
        end(transaction, branch, after)
    else:
        transaction.add_event(branch, Forfeit(seat=seat, reason=reason))
        transaction.settle(branch)


# Clocks


def time_out(transaction: Transaction) -> None:
    """Forfeit the seat whose time ran out first. Raises Conflict if nobody is late."""
    clocks = transaction.head(ROOT).clocks
    first = clocks and clocks.first_deadline
    if not clocks or not first or first >= max(transaction.time, clocks.time):
        raise Conflict("Nobody is late.")
    position = transaction.position(ROOT)
    late, sides = (
        [n for n in clocks.running if clocks.deadline(n) == first],
        sides_still_in(position),
    )
    if len(sides) > 1 and all({*side} & {*late} for side in sides):  # none outlasted the others
        end(transaction, ROOT, after_ruling(position, (), TIMEOUT))
    else:
        forfeit(transaction, ROOT, late[0], TIMEOUT)


def add_time(transaction: Transaction, milliseconds: int, seats: Collection[int]) -> None:
    head = transaction.head(ROOT)
    if head.clocks is None:
        raise BadOptions("This game has no clock to add time to.", code="no-clock")
    if transaction.position(ROOT).is_over:
        raise IllegalMove("The game is over.", code="game-over")
    transaction.raise_revision(ROOT, TIME, clocks=head.clocks.with_added(milliseconds, seats))


# Branches


def _check_branch_name(latest: Latest, name: str, own: int | None = None) -> None:
    if latest.find_branch(name) not in (None, own):
        message = f"The game {quote(latest.header.name)} already has a branch {quote(name)}."
        raise Conflict(message, code="name-taken")


def branch(
    transaction: Transaction,
    name: str,
    at: Point,
    *,
    reshuffle: bool,
    manual: bool,
    owner: int | None,
) -> None:
    """Start a branch, with a new seed or that of the branch which the point is seen from."""
    latest = transaction.latest
    _check_branch_name(latest, name)
    source = latest.setup(at.head)
    dealer = replace(Dealer(read_seed(None)) if reshuffle else source.dealer, manual=manual)
    shuffle = None if reshuffle else payloads.read_dealer(latest.log.row(at.head.dealer))[1]
    position = with_dealer(latest.history.position(source, at.row), dealer)
    payload = payloads.write(**payloads.dealer(dealer, shuffle), source=at.head.branch)
    transaction.settle(transaction.begin_branch(name, at.row, payload, position, owner))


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
    ids: Mapping[int, str | None],
    tags: Mapping[str, str | None],
) -> None:
    header, entries = transaction.latest.header, transaction.metadata
    kept = {tag for tag, value in {**header.tags, **tags}.items() if value is not None}
    if kept - header.tags.keys():
        check_tag_count(len(kept))
    if name not in (None, header.name):
        entries[NAME, ""] = name
        entries[FORMER_NAME, str(transaction.next_id)] = metadata.former(header.name, NAME)
    seats = range(len(header.players))
    read_player_ids([ids.get(seat, header.player_ids[seat]) for seat in seats], len(seats))
    for seat in players.keys() | ids.keys():
        entries[PLAYER, str(seat)] = players.get(seat, header.players[seat])
        entries[PLAYER_ID, str(seat)] = ids.get(seat, header.player_ids[seat])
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
