"""Bugs in the tutorial's game."""

from examples.haggle.haggle import Haggle, put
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
