"""Bugs in Lost Ruins of Arnak."""

from ludolog.games.arnak import Arnak
from ludolog.games.arnak.components import LOST_TEMPLE, row_of
from ludolog.games.arnak.moves import Exile, Keep, Lure, Play, Research, Swap, Temple, Use
from ludolog.rules import Draw, Played, Refusal, Viewer, replace


def _made(event, move_type):
    return isinstance(event, Played) and isinstance(event.move, move_type)


def _changed(state, seat, **changes):
    players = list(state.players)
    players[seat] = replace(players[seat], **changes)
    return replace(state, players=tuple(players))


class ExiledFearIsLost(Arnak):
    """An exiled Fear card does not go back to the supply."""

    def apply(self, state, event):
        after = super().apply(state, event)
        return replace(after, fear=state.fear) if _made(event, Exile) else after


class BalloonStaysInPlay(Arnak):
    """The Hot Air Balloon exiles itself, and is put in the play area as well."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Play) and event.move.card == "hot-air-balloon":
            played = (*state.me.played, event.move.card)
            return _changed(after, event.seat, played=tuple(sorted(played)))
        return after


class TempleTileStaysOnItsStack(Arnak):
    """Late in the research track: a bought temple tile is not taken from its stack."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Temple):
            return replace(after, temple=replace(after.temple, tiles=state.temple.tiles))
        return after


class SnakeTempleForgetsArrivals(Arnak):
    """Late in the research track: reaching the Snake side's Lost Temple is not recorded."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Research) and event.move.space == LOST_TEMPLE and state.side == "snake":
            return replace(after, temple=replace(after.temple, arrivals=state.temple.arrivals))
        return after


class HighNotebookRewardIsMissing(Arnak):
    """Late in the research track: the table of the notebook's rewards stops at row 5."""

    def apply(self, state, event):
        if _made(event, Research) and event.move.token == "notebook":
            range(6)[row_of(event.move.space)]
        return super().apply(state, event)


class HiddenBonusesAreShown(Arnak):
    """The bonus tiles that an arrival in the Lost Temple looks through are dealt face up."""

    def awaited(self, state):
        awaited = super().awaited(state)
        if isinstance(awaited, Draw) and state.me.magnifier == LOST_TEMPLE:
            return awaited if awaited.pile.name.startswith("deck") else Draw(awaited.pile)
        return awaited


class KeptCardIsNamed(Arnak):
    """`keep` is not redacted, so the other seats read which card went into the hand."""

    def redact(self, move):
        return None if isinstance(move, Keep) else super().redact(move)


class PassedHandIsShown(Arnak):
    """The view shows the cards that a seat keeps after it has passed."""

    def view(self, state, viewer):
        view, host = super().view(state, viewer), super().view(state, Viewer(everything=True))
        players = [
            (host if player.passed else view).players[seat]
            for seat, player in enumerate(state.players)
        ]
        return view.model_copy(update={"players": tuple(players)})


class SwappedAssistantIsKept(Arnak):
    """The Decorated Horn gives a new assistant without taking the old one."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Swap):
            both = {*state.players[event.seat].assistants, *after.players[event.seat].assistants}
            return _changed(after, event.seat, assistants=tuple(sorted(both, key=str)))
        return after


class LureToACampIsRefused(Arnak):
    """The Guardian's Crown may move a guardian to a camp, and that is listed, but refused."""

    def why_illegal(self, state, seat, move):
        refusal = super().why_illegal(state, seat, move)
        if not refusal and isinstance(move, Lure):
            after = self.apply(state, Played(seat, move))
            if "guardian on a camp" in self.landmarks_reached(state, Played(seat, move), after):
                return Refusal("undiscovered", "Nobody has discovered that site.")
        return refusal


class BoonCostsTheGuardian(Arnak):
    """Using a boon discards the guardian, points and all, in place of turning it over."""

    def apply(self, state, event):
        after = super().apply(state, event)
        if _made(event, Use) and event.move.helper in state.me.boons:
            kept = tuple(name for name in state.me.guardians if name != event.move.helper)
            return _changed(after, event.seat, guardians=kept)
        return after
