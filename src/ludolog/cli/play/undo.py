"""Undo and redo at the prompt, which count the people's steps and carry the bots' along."""

from collections.abc import Container
from contextlib import suppress

from ludolog import DEALER, Game, UndoRefused


def undo_fairly(game: Game, steps: int, seat: int | None) -> None:
    """Take back only what has shown the seat nothing new."""
    try:
        if seat is None:
            raise UndoRefused("The last move may not be yours.")
        game.seat(seat).undo(steps)
    except UndoRefused as error:
        if error.code == "nothing-to-undo":
            raise
        command = "undo anyway" if steps == 1 else f"undo {steps} anyway"
        advice = f"If it was a slip, '{command}' takes it back with all that followed."
        raise UndoRefused(f"{error.message} {advice}", code=error.code) from None


def undo_anyway(game: Game, steps: int, people: Container[int]) -> None:
    """Take back the last things that were typed, and all that followed from them."""
    typed = [
        index
        for index, event in enumerate(game.events())
        if (game.dealer == "manual" if event.seat == DEALER else event.seat in people)
    ]
    if len(typed) < steps:
        message = f"Only {len(typed)} can be undone." if typed else "There is nothing to undo."
        raise UndoRefused(message, code="nothing-to-undo")
    while len(game.events()) > typed[-steps]:
        game.undo()


def redo(game: Game, steps: int, bots: Container[object]) -> None:
    """Restore up to so many of the people's steps, each with the bots' replies."""
    position, done = game.redo(), 1
    with suppress(UndoRefused):
        while (replying := any(actor in bots for actor in position.to_act)) or done < steps:
            position, done = game.redo(), done + (not replying)
