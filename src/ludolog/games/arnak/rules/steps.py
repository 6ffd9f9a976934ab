"""The three ways in which a pending effect is resolved.

Each module of the rules ends with a table, `STEPS`, that gives one of them for each of its
effects. An effect has already left the stack when the function that resolves it is called.
"""

from collections.abc import Callable
from typing import Any

from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.state import State
from ludolog.rules import Draw, Move, frozen


@frozen
class Automatic:
    """It resolves by itself."""

    resolve: Callable[[State, Any], State]


@frozen
class Question:
    """It waits for one of the moves that it lists."""

    moves: Callable[[State, Any], list[Move]]
    answer: Callable[[State, Any, Any], State]
    #: `skip` is listed even when there are other answers.
    optional: bool = False
    #: Free actions may be taken before answering.
    free_actions: bool = True


@frozen
class Chance:
    """It waits for a piece from a pile."""

    draw: Callable[[State, Any], Draw]
    deal: Callable[[State, Any, str], State]


Steps = dict[type[Effect], Automatic | Question | Chance]
