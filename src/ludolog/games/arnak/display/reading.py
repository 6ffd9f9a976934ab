"""What the drawings and the account of changes all read from a view."""

from collections.abc import Sequence

from ludolog.games.arnak.views import (
    ArnakView,
    AssistantView,
    EffectView,
    PlayerView,
    QuestionView,
    Who,
)


def name_of(who: Who, names: Sequence[str]) -> str:
    return "Rival" if who == "rival" else names[who]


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


def dealing(question: QuestionView, names: Sequence[str]) -> str:
    """What a waiting draw deals, and to whom."""
    owner = "" if question.receiver is None else f"{names[question.receiver]}'s "
    return f"{owner}{question.dealing}"


def asked(question: QuestionView, names: Sequence[str]) -> str:
    """The question as a sentence. For a draw it says where the piece goes."""
    return question.text if question.dealing is None else f"{dealing(question, names)}."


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
