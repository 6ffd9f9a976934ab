"""Short words for the parts of a view, shared by the drawings and the account of changes."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ludolog.games.arnak.view_types import ArnakView, AssistantView, EffectView, PlayerView, Who

LETTERS = {"coin": "C", "compass": "K", "tablet": "T", "arrowhead": "A", "jewel": "J"}
FLAGS = {"fearless": "no Fear from guardians", "all-planes": "all icons are planes"}
_LONGER = {"item": "free item", "artifact": "free artifact", "overcome": "free overcome"}


def name_of(who: Who, names: Sequence[str]) -> str:
    return "Rival" if who == "rival" else names[who]


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def spelled(amounts: dict[str, int]) -> list[str]:
    """One symbol for each thing in an amount."""
    return [name for name, number in amounts.items() for _ in range(number)]


def short(symbols: Iterable[str]) -> str:
    """Symbols as the rules write them: `2T+A`, `discard => J`, `C / plane`."""
    words = []
    for name, copies in groupby(symbols):
        number = len(list(copies))
        word = LETTERS.get(name) or " " * (number > 1) + _LONGER.get(name, name)
        words.append(f"{number if number > 1 else ''}{word}")
    return "+".join(words).replace("+=>+", " => ").replace("+/+", " / ").replace("+-", " -")


def side_up(assistant: AssistantView) -> EffectView:
    return assistant.gold if assistant.promoted else assistant.silver


def deck_size(player: PlayerView) -> int:
    return sum(part.size for part in player.deck)


def is_to_act(view: ArnakView, player: PlayerView) -> bool:
    return view.question is not None and view.question.seat == player.seat


def tokens_on(view: ArnakView, space: str) -> list[tuple[Who, str]]:
    """Whose research tokens are on a space, and which."""
    tokens: list[tuple[Who, str]] = [
        (player.seat, token)
        for player in view.players
        for token, where in (("magnifier", player.magnifier), ("notebook", player.notebook))
        if where == space
    ]
    if view.rival and view.rival.magnifier == space:
        tokens.append(("rival", "magnifier"))
    return tokens


def heading(view: ArnakView) -> str:
    return f"Lost Ruins of Arnak · {view.side.title()} Temple · round {view.round} of 5"


def result(view: ArnakView, names: Sequence[str]) -> str:
    """How a finished game ended."""
    if view.rival:
        mine, rivals = view.players[0].score.total, view.rival.score.total
        if view.rival.outcome == "draw":
            return f"Game over: a draw at {mine}."
        winner = names[0] if view.winners else "the rival"
        return f"Game over: {winner} wins, {max(mine, rivals)} to {min(mine, rivals)}."
    winners = " and ".join(names[seat] for seat in view.winners)
    verb = "wins" if len(view.winners) == 1 else "share the win"
    return f"Game over: {winners} {verb} with {view.players[view.winners[0]].score.total}."
