"""Bugs in Rune."""

from ludolog.games.rune import Rune
from ludolog.games.rune.moves import DrawCard, Lay, PutMaster, UseToken
from ludolog.games.rune.state import State
from ludolog.rules import Played, Viewer, replace


def _made(event, move_type):
    return isinstance(event, Played) and isinstance(event.move, move_type)


class BothCopiesLeaveTheHand(Rune):
    """In teams, laying one of two identical cards takes both out of the hand."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if not _made(event, Lay):
            return after
        hands = list(after.hands)
        hands[event.seat] = tuple(card for card in hands[event.seat] if card != event.move.card)
        return replace(after, hands=tuple(hands))


class BothCopiesAreListed(Rune):
    """In teams, holding two identical cards lists each of their moves twice."""

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        if not isinstance(moves[0], Lay):
            return moves
        return [move for card in state.hands[seat] for move in moves if move.card == card]


class PartnerSeesTheHand(Rune):
    """In teams, the view shows a hand to its whole side."""

    def view(self, state, viewer):
        view = super().view(state, viewer)
        if viewer.seat is None:
            return view
        players = list(view.players)
        for seat in range(viewer.seat % 2, len(players), 2):
            players[seat] = super().view(state, Viewer(seat)).players[seat]
        return view.model_copy(update={"players": tuple(players)})


class JoiningIsAccepted(Rune):
    """The refusals forget the rule against joining zones, though the list keeps it."""

    def why_illegal(self, state, seat, move):
        refusal = super().why_illegal(state, seat, move)
        return None if refusal and refusal.code == "no-joining" else refusal


class MasterOnATokenIsRefused(Rune):
    """A Master may stand on a token, and the move is listed, but it is refused."""

    def why_illegal(self, state, seat, move):
        if isinstance(move, PutMaster):
            for player in self.view(state, Viewer()).players:
                if player.token == move.at:
                    return super().why_illegal(state, seat, PutMaster((99, 99)))
        return super().why_illegal(state, seat, move)


class LastCardIsDrawnTwice(Rune):
    """An off-by-one lets a seat draw when the deck has just run out."""

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        return [DrawCard(), *moves] if self._may_overdraw(state) else moves

    def why_illegal(self, state, seat, move):
        if move == DrawCard() and self._may_overdraw(state):
            return None
        return super().why_illegal(state, seat, move)

    def _may_overdraw(self, state: State):
        return state.step == "follow" and state.deck_size == 0 and all(state.masters_left)


class TokenIsPlacedInPlace(Rune):
    """To save a copy, using the token writes the new board into the old state."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, UseToken):
            object.__setattr__(state, "board", after.board)
        return after


class SearchForTheNextSeatSpins(Rune):
    """The search for another seat with a card never stops when only the mover has any."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if len(after.hands) == 4 and after.step == "lay" and state.step != "deal":
            seat = state.turn
            while seat == state.turn or not after.hands[seat]:
                seat = (seat + 1) % 4
        return after


class DrawnGameHasNoWinner(Rune):
    """The winner is taken to be the one side with more points, so a draw raises."""

    def winners(self, state):
        scores = self.scores(state)
        if len(scores) > 1:
            next(side for side in (0, 1) if scores[side] > scores[1 - side])
        return super().winners(state)


class MastersAreListedFromASet(Rune):
    """The places for a Master are gathered in a set, and listed in its order."""

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        masters = {str(move): move for move in moves if isinstance(move, PutMaster)}
        others = [move for move in moves if not isinstance(move, PutMaster)]
        return others + [masters[text] for text in set(masters)]
