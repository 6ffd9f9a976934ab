"""Bugs in Tikal."""

import math

from ludolog.games.tikal import Tikal
from ludolog.games.tikal.moves import Bid, Camp, Guard, Lay, Pass, Swap, Transfer, Uncover
from ludolog.rules import Dealt, Played, Refusal, replace


def _made(event, move_type):
    return isinstance(event, Played) and isinstance(event.move, move_type)


def _changed(state, seat, **changes):
    own = replace(state.expeditions[seat], **changes)
    return replace(state, expeditions=state.with_expedition(seat, own))


class CheapLeaderTransfer(Tikal):
    """A leader's transfer between camps is not paid for."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Transfer) and event.move.figure == "leader" and state.action_points > 1:
            return replace(after, action_points=state.action_points)
        return after


class GuardLosesExplorers(Tikal):
    """Of the explorers that a new guard sends out of the game, only one is counted."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if not _made(event, Guard):
            return after
        before, now = (one.expeditions[event.seat].removed for one in (state, after))
        return _changed(after, event.seat, removed=min(now, before + 1))


class HighLevelsComeFromNowhere(Tikal):
    """A temple level of 9 or more is not taken from the stock."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Uncover) and after.board.stock[9:] != state.board.stock[9:]:
            return replace(after, board=replace(after.board, stock=state.board.stock))
        return after


class ThirdWaferIsDropped(Tikal):
    """A seat's count of one treasure stops at two, so the third of a kind vanishes."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if isinstance(event, Dealt) or _made(event, Swap):
            held = after.expeditions[state.seat].treasures
            return _changed(after, state.seat, treasures=bytes(min(count, 2) for count in held))
        return after


class SwapSplitsASet(Tikal):
    """The refusals let a swap break up a pair."""

    def why_illegal(self, state, seat, move):
        refusal = super().why_illegal(state, seat, move)
        return None if refusal and refusal.code == "splits-set" else refusal


class CampOnEmptiedTreasureIsRefused(Tikal):
    """A camp on an emptied treasure hex is listed, but the refusals allow only jungle."""

    def why_illegal(self, state, seat, move):
        refusal = super().why_illegal(state, seat, move)
        if not refusal and isinstance(move, Camp):
            after = self.apply(state, Played(seat, move))
            (space,) = {*after.expeditions[seat].camps} - {*state.expeditions[seat].camps}
            if state.board.terrain(space) != "jungle":
                return Refusal("not-clearing", "A camp needs jungle.")
        return refusal


class HugeRotationCrashes(Tikal):
    """A rotation is used as an index before it is checked."""

    def why_illegal(self, state, seat, move):
        if isinstance(move, Lay):
            range(6)[move.rotation]
        return super().why_illegal(state, seat, move)


class PennilessSeatCannotPass(Tikal):
    """In an auction, `pass` is listed only beside the bids, so a seat with none is stuck."""

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        return [] if list(moves) == [Pass()] else moves


class BidIsPaidTwice(Tikal):
    """A bid that ends the auction at once is charged both as a bid and as the winning one."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Bid) and after.phase == "choose":
            score = after.expeditions[event.seat].score - event.move.amount
            return _changed(after, event.seat, score=score)
        return after


class MovesCachedByBoard(Tikal):
    """The list of moves is cached under a key that leaves out the figures."""

    def __init__(self):
        self._cached = {}

    def legal_moves(self, state, seat):
        key = state.board, seat, state.phase, state.action_points, state.auction, state.tile
        if key not in self._cached:
            self._cached[key] = super().legal_moves(state, seat)
        return self._cached[key]


class _ViewWithLead(Tikal.view_type):
    lead: float = 1.0


class LeadOverNothingIsInfinite(Tikal):
    """The view gains the ratio of the best score to the worst, which JSON cannot always hold."""

    view_type = _ViewWithLead

    def view(self, state, viewer):
        best, worst = max(self.scores(state)), min(self.scores(state))
        lead = best / worst if worst else math.inf if best else 1.0
        return _ViewWithLead(**dict(super().view(state, viewer)), lead=lead)
