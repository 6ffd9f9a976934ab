"""Phrases that the drawings, the labels and the diff share."""

from collections.abc import Iterable, Sequence

from ludolog.games.rune.components import COLOUR_OF
from ludolog.games.rune.views import RunePlayer, RuneView
from ludolog.rules import Cell

STAND_IN_NOTE = "The card faces are a stand-in, not the published ones."
#: By rotation.
TURNS = ("unturned", "turned right", "upside down", "turned left")


def title(view: RuneView) -> str:
    return f"Rune, {view.mode}" + (" with Grand Master" if view.grand_master else "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def joined(things: Iterable[object]) -> str:
    *most, last = map(str, things)
    return f"{', '.join(most)} and {last}" if most else last


def shortened(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 3] + "..."


def place(cell: Cell) -> str:
    return f"row {cell[0]}, column {cell[1]}"


def turned_card(card: int, rotation: int) -> str:
    return f"card {card} {TURNS[rotation]}"


def face(rows: Iterable[str]) -> str:
    return " over ".join(" ".join(COLOUR_OF[letter] for letter in row) for row in rows)


def side_does(names: Sequence[str], side: int, verb: str, rest: str) -> str:
    """A sentence about one player or two partners: "Ann gains 3", "Ann and Cy gain 3"."""
    team = names[side::2]
    ending = "" if len(team) > 1 else "es" if verb == "go" else "s"
    return f"{joined(team)} {verb}{ending} {rest}"


def team(view: RuneView, seat: int, names: Sequence[str]) -> str:
    """Who a seat's partner is, or nothing if it has none."""
    return f"partner of {names[(seat + 2) % 4]}" if view.mode == "teams" else ""


def holdings(player: RunePlayer) -> str:
    facts = [counted(player.hand_size, "card"), f"{counted(player.masters_left, 'Master')} left"]
    if player.masters_lost:
        facts.append(f"{player.masters_lost} lost")
    if player.holds_token:
        facts.append("token")
    return ", ".join(facts)


def deck(view: RuneView) -> str:
    closed = "" if view.drawing_open else ", drawing closed"
    return f"Deck: {counted(view.deck, 'card')}{closed}"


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
        return f"Game over: {counted(scores[0], 'point')}"
    if len(view.winners) == len(scores):
        return f"Game over: a draw at {scores[0]}"
    margin = f"{max(scores)} to {min(scores)}"
    return f"Game over: {side_does(names, view.winners[0], 'win', margin)}"
