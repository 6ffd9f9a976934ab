"""Bugs in the tutorial's game."""

from pydantic import Field

from examples.haggle.by_hand import Haggle, HaggleOptions, put
from ludolog.rules import Draw, Refusal, replace


class PotLostOnATie(Haggle):
    """The pot is cleared after every round, even when nobody has won it."""

    def settle(self, state):
        return replace(super().settle(state), pot=0)


class BidsInTheOpen(Haggle):
    """The view shows bids that are still face down."""

    def view(self, state, viewer):
        return super().view(state, viewer).model_copy(update={"bids": state.bids})


class BidsInTheLog(Haggle):
    """A secret bid is not redacted, so the other seats read it among the events."""

    def redact(self, move):
        return None


class HandsDealtFaceUp(Haggle):
    """The draw for a hand forgets to say who sees the card."""

    def awaited(self, state):
        return Draw(state.deck) if state.owed else super().awaited(state)


class TellingRefusal(Haggle):
    """A refusal says that a rival holds the card."""

    def why_illegal(self, state, seat, move):
        refusal = super().why_illegal(state, seat, move)
        if refusal and any(move.card in hand for hand in state.hands):
            return Refusal(refusal.code, f"The {move.card} is in another hand.")
        return refusal


class HandKeptAsAList(Haggle):
    """A hand is left as the list that `sorted` returns."""

    def deal(self, state, event):
        state = super().deal(state, event)
        return replace(state, hands=put(state.hands, 0, sorted(state.hands[0])))


class SeenBidsCanBeUndone(Haggle):
    """A house rule shows the bids so far to whoever has bid, and `reveals` is not told."""

    def view(self, state, viewer):
        view = super().view(state, viewer)
        has_bid = viewer.seat is not None and state.bids[viewer.seat]
        return view.model_copy(update={"bids": state.bids}) if has_bid else view

    def resample(self, state, seat, random):
        if not state.bids[seat]:
            return super().resample(state, seat, random)
        seen = tuple(filter(None, state.bids))
        rest = replace(state, spent=state.spent + seen, bids=(None,) * len(state.bids))
        return replace(super().resample(rest, seat, random), spent=state.spent, bids=state.bids)


class TieIsBrokenByASet(Haggle):
    """A house rule gives a tied pot to any one of the tied seats: the first in a set of names."""

    def settle(self, state):
        tied = {f"seat {seat}" for seat, bid in enumerate(state.bids) if bid == max(state.bids)}
        winner = int(next(iter(tied)).removeprefix("seat "))
        coins = put(state.coins, winner, state.coins[winner] + state.pot)
        return replace(super().settle(state), coins=coins, pot=0)


class ViewsAreCachedWithoutThePot(Haggle):
    """Views of the bidding are cached under a key that leaves out the pot."""

    def __init__(self):
        self._cached = {}

    def view(self, state, viewer):
        if state.owed or not state.bidding:
            return super().view(state, viewer)
        key = super().view(replace(state, pot=0), viewer)
        return self._cached.setdefault(key, super().view(state, viewer))


class _UnlistedOptions(HaggleOptions):
    rounds: int = Field(3, ge=2, le=4, exclude=True)


class RoundsAreNotStored(Haggle):
    """An option is excluded from JSON to keep it off the page, so no stored game has it."""

    options_type = _UnlistedOptions
