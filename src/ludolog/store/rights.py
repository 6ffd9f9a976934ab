"""What somebody may see and do in a game."""

from typing import NamedTuple

from ludolog.errors import BadOptions, Forbidden
from ludolog.history import damage
from ludolog.history.latest import Latest, Point
from ludolog.projections.setup import plain_int
from ludolog.rules.protocol import Viewer
from ludolog.storage.rows import ROOT
from ludolog.store.branch import Branch, Terms


class Grant(NamedTuple):
    """The branch and the view that the host gave to a player or a spectator."""

    branch: int
    viewer: Viewer


class Rights(NamedTuple):
    """A person who looks at a branch as some viewer. Its checks raise Forbidden."""

    branch: Branch
    viewer: Viewer
    #: None for the host, who needs none.
    grant: Grant | None

    @property
    def is_host(self) -> bool:
        return self.grant is None

    @property
    def own_seat(self) -> int | None:
        """The seat that this person plays, whichever they look as."""
        return None if self.grant is None else self.grant.viewer.seat

    @property
    def is_as_granted(self) -> bool:
        """Is it what this person may look at while the game is in play?"""
        return self.grant in (None, (self.branch.id, self.viewer))

    # Seeing

    def is_open(self, latest: Latest) -> bool:
        return self.grant is None or latest.position_of(ROOT).is_over

    def check_open(self, latest: Latest, doing: str) -> None:
        if not self.is_open(latest):
            raise Forbidden(f"Until the game is over, only the host may {doing}.")

    def look_into(self, latest: Latest, doing: str) -> Latest:
        """Before this person is given what only an open game allows, the store notes it."""
        now, attempts = latest, self.branch.catalogue.attempts()
        self.check_open(now, doing)
        while self.grant is not None and not self.branch.mark_open(now):
            next(attempts)
            self.check_open(now := self.branch.latest(), doing)
        return latest

    def latest(self, doing: str | None = None) -> Latest:
        """The game now, if this person may still look at it so, and may do that."""
        return self.admitted(self.branch.latest(), doing)

    def admitted(self, latest: Latest, doing: str | None = None) -> Latest:
        if self.grant is not None and self.grant.viewer != self.viewer:
            doing = "see other seats' secrets"
        elif self.grant is not None and self.grant.branch != self.branch.id:
            doing = "see other branches"
        return latest if doing is None else self.look_into(latest, doing)

    def locate(self, at: int | None, event: int | None = None) -> tuple[Latest, Point]:
        latest = self.latest()
        # Undone lines show the future as branches do. No refusal may tell which events exist.
        if event is not None and self.grant is not None and not self._is_on_line(latest, event):
            self.look_into(latest, "see events off the current line")
        return latest, damage.locate(latest, self.branch.id, at, event)

    def _is_on_line(self, latest: Latest, event: object) -> bool:
        tip = latest.log.row(latest.head(self.branch.id).event)
        return type(event := plain_int(event)) is int and latest.log.is_on_line(tip, event)

    def moved_to(self, latest: Latest, viewer: Viewer, branch: str | None) -> "Rights":
        """The same person, as another viewer or on the branch with that name."""
        place = self.branch
        if self.grant is not None and viewer != self.grant.viewer:
            self.look_into(latest, "see other seats' secrets")
        if branch is not None:
            # First, so that no refusal tells which branches exist.
            if self.grant is not None and latest.find_branch(branch) != self.grant.branch:
                self.look_into(latest, "see other branches")
            place = Branch.of(place.catalogue, latest, latest.branch_called(branch))
        return Rights(place, viewer, self.grant)

    # Acting

    def owns(self, latest: Latest, branch: int) -> bool:
        """Did this person make that branch? There they act for every seat, as a host would."""
        seat = self.own_seat
        return branch != ROOT and seat is not None and latest.log.row(branch).seat == seat

    def acts(self, latest: Latest) -> bool:
        if self.grant is None or self.owns(latest, self.branch.id):
            return True
        return self.viewer.seat is not None and self.viewer.seat == self.own_seat

    def terms(self, expect: int | None, key: str | None, refusal: Exception) -> Terms:
        """For a move, an undo or a redo. `refusal` is raised for a spectator."""
        if self.grant is None:
            return Terms(self.viewer.seat, expect, key)
        if (seat := self.grant.viewer.seat) is None:
            raise refusal
        if self.branch.id != ROOT or not self.is_as_granted:
            latest = self.latest()
            if not self.acts(latest):
                raise Forbidden(f"You play seat {seat}.", code="not-your-seat")
            if self.owns(latest, self.branch.id):
                return Terms(self.viewer.seat, expect, key, by=seat)
            if self.grant.branch != self.branch.id and _shows_the_future(latest, self.branch.id):
                message = "The game ended early, and this branch deals what it would have."
                raise Forbidden(f"{message} Start a branch of your own.")
        return Terms(seat, expect, key)

    def seat_terms(self, expect: int | None, key: str | None, doing: str) -> tuple[int, Terms]:
        terms = self.terms(expect, key, Forbidden(f"A spectator cannot {doing}.", code="spectator"))
        if self.viewer.seat is None:
            raise BadOptions(f"Say which seat is to {doing}.", code="seat-needed")
        return self.viewer.seat, terms

    def owner_terms(self, expect: int | None, key: str | None, doing: str) -> Terms:
        if self.grant is not None and not self.owns(self.latest(), self.branch.id):
            raise Forbidden(f"Only the host, or the seat that made it, may {doing} a branch.")
        return Terms(self.own_seat, expect, key)

    def host_terms(self, expect: int | None, key: str | None, doing: str) -> Terms:
        if self.grant is not None:
            raise Forbidden(f"Only the host may {doing}.")
        return Terms(None, expect, key)


def _shows_the_future(latest: Latest, branch: int) -> bool:
    """Would play on a branch show what `main` deals, if the host undid its early ending?"""
    main, other = (latest.setup(latest.head(one)).dealer for one in (ROOT, branch))
    return latest.head(ROOT).ending is not None and main.seed == other.seed and not other.manual
