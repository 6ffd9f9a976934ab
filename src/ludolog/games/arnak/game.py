"""Lost Ruins of Arnak as ludolog sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import Field

from ludolog.games.arnak import moves, views
from ludolog.games.arnak.display import reading
from ludolog.games.arnak.rules import scoring, setup, stack
from ludolog.games.arnak.state import State
from ludolog.games.arnak.views import ArnakView
from ludolog.rules import (
    BadOptions,
    Component,
    Dealt,
    Draw,
    Encoding,
    Labels,
    Move,
    Options,
    Played,
    Refusal,
    Rules,
    ScoreColumn,
    Sheet,
    Svg,
    Viewer,
)


class ArnakOptions(Options):
    side: Literal["bird", "snake"] = Field(
        default="bird", description="The side of the board: the Bird Temple or the Snake Temple."
    )
    difficulty: int = Field(
        default=0, ge=0, le=5, description="Solo only: how many of the rival's tiles are red."
    )


class Arnak(Rules[State, ArnakView], Labels[ArnakView], Encoding[ArnakView]):
    """The base game. Methods import what play does not need, which would slow every start-up."""

    name = "arnak"
    title = "Lost Ruins of Arnak"
    summary = (
        "Deck-building and worker placement over five rounds: dig, discover sites, overcome "
        "guardians and research the Lost Temple. One player faces an automatic rival."
    )
    player_counts = (1, 2, 3, 4)
    options_type = ArnakOptions
    state_type = State
    move_types = moves.MOVE_TYPES
    view_type = ArnakView
    refusal_codes = (
        *("wrong-question", "compulsory", "no-free-action", "not-on-offer"),
        *("cannot-afford", "cannot-travel", "wrong-icon", "travel-only"),
        *("not-in-hand", "not-yours", "used-up", "no-idol", "slots-full"),
        *("nobody-home", "undiscovered", "discovered", "blocked", "occupied"),
        *("no-guardian", "out-of-reach", "not-in-row", "stack-empty"),
        *("no-path", "notebook-behind", "notebook-only", "not-in-temple"),
    )

    def start(self, players: int, options: ArnakOptions) -> State:
        if options.difficulty and players > 1:
            raise BadOptions(f"difficulty is for the solo game, not for {players} players.")
        return setup.set_up(players, options.side, options.difficulty)

    def awaited(self, state: State) -> tuple[int, ...] | Draw:
        return stack.awaited(state)

    def legal_moves(self, state: State, seat: int) -> Sequence[Move]:
        return stack.legal_moves(state)

    def apply(self, state: State, event: Played | Dealt) -> State:
        return stack.apply(state, event)

    def view(self, state: State, viewer: Viewer) -> ArnakView:
        return views.view(state, viewer)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(sum(scoring.score(state, seat)) for seat in range(len(state.players)))

    def winners(self, state: State) -> tuple[int, ...]:
        return scoring.winners(state)

    def why_illegal(self, state: State, seat: int, move: Move) -> Refusal | None:
        if move in stack.legal_moves(state):
            return None
        from ludolog.games.arnak.rules.refusals import explain

        return explain(state, move)

    def redact(self, move: Move) -> str | None:
        return f"{move.kind} ?" if isinstance(move, moves.Keep | moves.Top) else None

    def resample(self, state: State, seat: int, random: Random) -> State:
        from ludolog.games.arnak.bots import resample

        return resample(state, seat, random)

    def invariants(self) -> Mapping[str, Callable[[State], bool]]:
        from ludolog.games.arnak.checks.invariants import OF_STATES

        return OF_STATES

    def transition_invariants(self) -> Mapping[str, Callable[[State, Played | Dealt, State], bool]]:
        from ludolog.games.arnak.checks.invariants import OF_TRANSITIONS

        return OF_TRANSITIONS

    def landmarks(self) -> Sequence[str]:
        from ludolog.games.arnak.checks.landmarks import NAMES

        return NAMES

    def landmarks_reached(self, before: State, event: Played | Dealt, after: State) -> list[str]:
        from ludolog.games.arnak.checks.landmarks import reached

        return list(reached(before, event, after))

    def evaluate(self, state: State, seat: int) -> float:
        from ludolog.games.arnak.bots import evaluate

        return evaluate(state, seat)

    def label(self, view: ArnakView, seat: int, move: Move, names: Sequence[str]) -> str:
        from ludolog.games.arnak.display.labels import label

        return label(view, seat, move)

    def label_secret(self, view: ArnakView, seat: int, text: str, names: Sequence[str]) -> str:
        from ludolog.games.arnak.display.labels import label_secret

        return label_secret(text)

    def label_draw(self, view: ArnakView, pile: str, names: Sequence[str]) -> str | None:
        return reading.dealing(view.question, names) if view.question else None

    def components(self, options: ArnakOptions) -> Mapping[str, Mapping[str, Component]]:
        from ludolog.games.arnak.display.printed import components

        return components(options.side)

    def piece(self, options: ArnakOptions, pile: str, piece: str) -> Component:
        from ludolog.games.arnak.display import printed

        return printed.piece(options.side, pile, piece)

    def draw_piece(self, options: ArnakOptions, pile: str, piece: str) -> Svg | None:
        from ludolog.games.arnak.display.svg import draw_piece

        return draw_piece(options.side, pile, piece)

    def score_sheet(self, view: ArnakView, names: Sequence[str]) -> Sequence[ScoreColumn]:
        from ludolog.games.arnak.display.labels import score_sheet

        return score_sheet(view, names)

    def draw_text(self, view: ArnakView, names: Sequence[str]) -> Sheet:
        from ludolog.games.arnak.display.text import draw

        return draw(view, names)

    def draw_svg(self, view: ArnakView, names: Sequence[str]) -> Svg:
        from ludolog.games.arnak.display.svg import draw

        return draw(view, names)

    def spots(self, view: ArnakView, move: Move) -> Sequence[str]:
        from ludolog.games.arnak.display.spots import spots

        return spots(view, move)

    def preview(self, view: ArnakView, move: Move) -> Svg | None:
        from ludolog.games.arnak.display.spots import preview

        return preview(view, move)

    def describe(self, before: ArnakView, after: ArnakView, names: Sequence[str]) -> Sequence[str]:
        from ludolog.games.arnak.display.changes import describe

        return describe(before, after, names)

    def action_names(self, players: int, options: ArnakOptions) -> Sequence[str]:
        from ludolog.games.arnak import encoding

        return encoding.action_names()

    def actions_of(
        self, view: ArnakView, seat: int, moves: Sequence[Move]
    ) -> Iterable[Sequence[str]]:
        from ludolog.games.arnak import encoding

        return [(encoding.action_of(move),) for move in moves]

    def observation_shapes(
        self, players: int, options: ArnakOptions
    ) -> Mapping[str, tuple[int, ...]]:
        from ludolog.games.arnak import encoding

        return encoding.shapes(players)

    def observe(self, view: ArnakView, seat: int, parts: Mapping[str, Any]) -> None:
        from ludolog.games.arnak import encoding

        encoding.observe(view, seat, parts)

    def reward(self, view: ArnakView, seat: int) -> float | None:
        return 0 if view.rival and view.rival.outcome == "draw" else None
