"""Phrases that the drawings and the diff share."""

from collections.abc import Iterable, Sequence

from ludolog.games.rune.views import RunePlayer, RuneView

STAND_IN_NOTE = "The card faces are a stand-in, not the published ones."


def title(view: RuneView) -> str:
    return f"Rune, {view.mode}" + (" with Grand Master" if view.grand_master else "")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def listed(things: Iterable[object]) -> str:
    *most, last = map(str, things)
    return f"{', '.join(most)} and {last}" if most else last


def shortened(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 3] + "..."


def holdings(player: RunePlayer) -> str:
    facts = [count(player.hand_size, "card"), f"{count(player.masters_left, 'Master')} left"]
    if player.masters_lost:
        facts.append(f"{player.masters_lost} lost")
    if player.holds_token:
        facts.append("token")
    return ", ".join(facts)


def deck(view: RuneView) -> str:
    closed = "" if view.drawing_open else ", drawing closed"
    return f"Deck: {count(view.deck, 'card')}{closed}"


def situation(view: RuneView, names: Sequence[str]) -> str:
    """Who is to do what, or how the game ended."""
    if view.turn is None:
        return _result(view, names)
    return {
        "deal": "Dealing to {}",
        "lay": "{} to lay a card",
        "follow": "{} to draw or put a Master" if view.drawing_open else "{} to put a Master",
        "draw": "{} draws a card",
        "token": "{} to use the token or decline",
    }[view.step].format(names[view.turn])


def _result(view: RuneView, names: Sequence[str]) -> str:
    scores = [player.score for player in view.players]
    if view.mode == "solo":
        return f"Game over: {count(scores[0], 'point')}"
    if len(view.winners) == len(scores):
        return f"Game over: a draw at {scores[0]}"
    winners = listed(names[seat] for seat in view.winners)
    verb = "wins" if len(view.winners) == 1 else "win"
    return f"Game over: {winners} {verb} {max(scores)} to {min(scores)}"
