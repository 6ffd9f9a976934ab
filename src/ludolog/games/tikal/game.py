"""Tikal's rules as ludolog asks for them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pydantic import Field

from ludolog.games.tikal.display import labels
from ludolog.games.tikal.rules import play, refusals, turns
from ludolog.games.tikal.state import State
from ludolog.games.tikal.views import Mode, TikalView, view_of
from ludolog.rules import (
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


class TikalOptions(Options):
    mode: Mode = Field(
        default="basic",
        description="In the auction game, seats bid points for the choice of tile and turn order.",
    )


class Tikal(Rules[State, TikalView], Labels[TikalView], Encoding[TikalView]):
    name = "tikal"
    title = "Tikal"
    summary = (
        "Explore the jungle hex by hex, and spend 10 action points a turn to uncover temples "
        "and dig for treasure. Three volcanoes and the last tile each bring a scoring round."
    )
    player_counts = (2, 3, 4)
    options_type = TikalOptions
    state_type = State
    move_types = tuple(play.RULES)
    view_type = TikalView
    refusal_codes = refusals.CODES

    def start(self, players: int, options: TikalOptions) -> State:
        return turns.set_up(players, auction=options.mode == "auction")

    def awaited(self, state: State) -> tuple[int, ...] | Draw:
        phase = state.phase
        if phase == "draw":
            return Draw(state.stack[0])
        if phase == "dig":
            return Draw(state.wafers)
        return () if phase == "over" else (state.seat,)

    def legal_moves(self, state: State, seat: int) -> Sequence[Move]:
        return play.legal_moves(state)

    def why_illegal(self, state: State, seat: int, move: Move) -> Refusal | None:
        return play.why_illegal(state, move)

    def apply(self, state: State, event: Played | Dealt) -> State:
        return play.apply(state, event)

    def view(self, state: State, viewer: Viewer) -> TikalView:
        return view_of(state)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple([expedition.score for expedition in state.expeditions])

    # Methods import what play does not need, which would slow every start-up.

    def invariants(self) -> Mapping[str, Callable[[State], bool]]:
        from ludolog.games.tikal.checks import invariants

        return invariants.OF_STATES

    def transition_invariants(self) -> Mapping[str, Callable[[State, Played | Dealt, State], bool]]:
        from ludolog.games.tikal.checks import invariants

        return invariants.OF_TRANSITIONS

    def landmarks(self) -> Sequence[str]:
        from ludolog.games.tikal.checks import landmarks

        return landmarks.NAMES

    def landmarks_reached(
        self, before: State, event: Played | Dealt, after: State
    ) -> Iterable[str]:
        from ludolog.games.tikal.checks import landmarks

        return landmarks.reached(before, event, after)

    def evaluate(self, state: State, seat: int) -> float:
        from ludolog.games.tikal import bots

        return bots.evaluate(state, seat)

    def draw_text(self, view: TikalView, names: Sequence[str]) -> Sheet:
        from ludolog.games.tikal.display import text

        return text.draw(view, names)

    def draw_svg(self, view: TikalView, names: Sequence[str]) -> Svg:
        from ludolog.games.tikal.display import svg

        return svg.draw(view, names)

    def spots(self, view: TikalView, move: Move) -> Sequence[str]:
        from ludolog.games.tikal.display import spots

        return spots.of(view, move)

    def preview(self, view: TikalView, move: Move) -> Svg | None:
        from ludolog.games.tikal.display import svg_preview

        return svg_preview.preview(view, move)

    def describe(self, before: TikalView, after: TikalView, names: Sequence[str]) -> Sequence[str]:
        from ludolog.games.tikal.display import changes

        return changes.describe(before, after, names)

    def label(self, view: TikalView, seat: int, move: Move, names: Sequence[str]) -> str | None:
        return labels.label(view, seat, move, names)

    def label_draw(self, view: TikalView, pile: str, names: Sequence[str]) -> str | None:
        return labels.label_draw(view, names)

    def components(self, options: TikalOptions) -> Mapping[str, Mapping[str, Component]]:
        return labels.components()

    def piece(self, options: TikalOptions, pile: str, piece: str) -> Component:
        return labels.treasure(int(piece)) if pile == turns.WAFERS else labels.tile(piece)

    def draw_piece(self, options: TikalOptions, pile: str, piece: str) -> Svg:
        from ludolog.games.tikal.display import svg

        return svg.draw_treasure(int(piece)) if pile == turns.WAFERS else svg.draw_tile(piece)

    def score_sheet(self, view: TikalView, names: Sequence[str]) -> Sequence[ScoreColumn]:
        return labels.score_sheet(view, names)

    def action_names(self, players: int, options: TikalOptions) -> Sequence[str]:
        from ludolog.games.tikal import encoding

        return encoding.action_names(players, options.mode == "auction")

    def actions_of(
        self, view: TikalView, seat: int, moves: Sequence[Move]
    ) -> Iterable[Sequence[str]]:
        from ludolog.games.tikal import encoding

        return [(encoding.action_of(view, seat, move),) for move in moves]

    def observation_shapes(
        self, players: int, options: TikalOptions
    ) -> Mapping[str, tuple[int, ...]]:
        from ludolog.games.tikal import encoding

        return encoding.shapes(players, options.mode == "auction")

    def observe(self, view: TikalView, seat: int, parts: Mapping[str, Any]) -> None:
        from ludolog.games.tikal import encoding

        encoding.observe(view, seat, parts)
