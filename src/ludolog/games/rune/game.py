"""Rune for ludolog. Methods import what play does not need, which would slow every start-up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ludolog.games.rune.components import MODES, STAND_IN_FACES, side_of
from ludolog.games.rune.display import labels
from ludolog.games.rune.moves import Decline, Discard, DrawCard, Lay, PutMaster, UseToken
from ludolog.games.rune.rules import refusals, turns, zones
from ludolog.games.rune.state import State, set_up
from ludolog.games.rune.views import RuneView, view_of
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
    Teams,
    Viewer,
)


def _read_cards(given: object) -> tuple[str, ...] | None:
    if given is None:
        return None
    from ludolog.games.rune.card_file import read_faces

    return read_faces(given)


class RuneOptions(Options):
    """The options of Rune. The number of players picks the mode: 1 solo, 2 duel, 4 teams."""

    grand_master: bool = Field(
        default=False, description="Give each player a token that recolours one rune."
    )
    cards: Annotated[
        tuple[str, ...] | None,
        BeforeValidator(
            _read_cards, json_schema_input_type=list[str] | dict[str, str] | str | None
        ),
    ] = Field(
        default=None,
        description="Your own card faces, in place of the stand-in: a text file with lines such "
        "as 'start: BGB/RBG' and '1: RBB/BGG'.",
        json_schema_extra={"from_file": True},
    )


def _faces(options: RuneOptions) -> tuple[str, ...]:
    return options.cards or STAND_IN_FACES


class Rune(Rules[State, RuneView], Labels[RuneView], Teams, Encoding[RuneView]):
    name = "rune"
    title = "Rune"
    summary = (
        "Overlap cards to grow zones of one colour, and claim them with Masters: solo, duel, or "
        "teams of two. The built-in card faces are a stand-in, not the published ones; the cards "
        "option takes those of your own copy."
    )
    player_counts = tuple(MODES)
    options_type = RuneOptions
    state_type = State
    move_types = (Lay, Discard, DrawCard, PutMaster, UseToken, Decline)
    view_type = RuneView
    refusal_codes = refusals.CODES

    def start(self, players: int, options: RuneOptions) -> State:
        return set_up(players, _faces(options), options.grand_master)

    def awaited(self, state: State) -> tuple[int, ...] | Draw:
        if state.step in ("deal", "draw"):
            return Draw(state.undealt, (state.turn,))
        return () if state.step == "over" else (state.turn,)

    def legal_moves(self, state: State, seat: int) -> Sequence[Move]:
        return turns.legal_moves(state)

    def why_illegal(self, state: State, seat: int, move: Move) -> Refusal | None:
        return refusals.why_illegal(state, move)

    def apply(self, state: State, event: Played | Dealt) -> State:
        return turns.apply(state, event)

    def view(self, state: State, viewer: Viewer) -> RuneView:
        return view_of(state, viewer, self.winners(state) if state.step == "over" else ())

    def scores(self, state: State) -> tuple[int, ...]:
        by_side = zones.score(state.board, 0), zones.score(state.board, 1)
        return tuple(by_side[side_of(seat)] for seat in range(len(state.hands)))

    def winners(self, state: State) -> tuple[int, ...]:
        return () if state.mode.name == "solo" else super().winners(state)

    def sides(self, players: int, options: RuneOptions) -> Sequence[Sequence[int]]:
        return [tuple(range(side, players, 2)) for side in range(min(players, 2))]

    def resample(self, state: State, seat: int, random: Random) -> State:
        from ludolog.games.rune import bots

        return bots.resample(state, seat, random)

    def invariants(self) -> Mapping[str, Callable[[State], bool]]:
        from ludolog.games.rune.checks import invariants

        return dict(invariants.OF_STATES)

    def transition_invariants(self) -> Mapping[str, Callable[[State, Played | Dealt, State], bool]]:
        from ludolog.games.rune.checks import invariants

        return dict(invariants.OF_TRANSITIONS)

    def landmarks(self) -> Sequence[str]:
        from ludolog.games.rune.checks import landmarks

        return landmarks.NAMES

    def landmarks_reached(
        self, before: State, event: Played | Dealt, after: State
    ) -> Iterable[str]:
        from ludolog.games.rune.checks import landmarks

        return list(landmarks.reached(before, event, after))

    def evaluate(self, state: State, seat: int) -> float:
        from ludolog.games.rune import bots

        return bots.evaluate(state, seat)

    def draw_text(self, view: RuneView, names: Sequence[str]) -> Sheet:
        from ludolog.games.rune.display import text

        return text.draw(view, names)

    def draw_svg(self, view: RuneView, names: Sequence[str]) -> Svg:
        from ludolog.games.rune.display import svg

        return svg.draw(view, names)

    def spots(self, view: RuneView, move: Move) -> Sequence[str]:
        from ludolog.games.rune.display import spots

        return spots.of(move)

    def preview(self, view: RuneView, move: Move) -> Svg | None:
        from ludolog.games.rune.display import svg_table

        return svg_table.preview(view, move)

    def describe(self, before: RuneView, after: RuneView, names: Sequence[str]) -> Sequence[str]:
        from ludolog.games.rune.display import changes

        return changes.describe(before, after, names)

    def label(self, view: RuneView, seat: int, move: Move, names: Sequence[str]) -> str | None:
        return labels.label(view, seat, move, names)

    def label_draw(self, view: RuneView, pile: str, names: Sequence[str]) -> str | None:
        return labels.label_draw(view, names)

    def components(self, options: RuneOptions) -> Mapping[str, Mapping[str, Component]]:
        return labels.components(_faces(options), options.grand_master)

    def piece(self, options: RuneOptions, pile: str, piece: str) -> Component:
        return labels.card(int(piece), _faces(options)[int(piece)])

    def draw_piece(self, options: RuneOptions, pile: str, piece: str) -> Svg:
        from ludolog.games.rune.display import svg

        return svg.draw_card(_faces(options)[int(piece)], f"Card {piece}")

    def score_sheet(self, view: RuneView, names: Sequence[str]) -> Sequence[ScoreColumn]:
        return labels.score_sheet(view, names)

    def action_names(self, players: int, options: RuneOptions) -> Sequence[str]:
        from ludolog.games.rune import encoding

        return encoding.action_names(players)

    def actions_of(
        self, view: RuneView, seat: int, moves: Sequence[Move]
    ) -> Iterable[Sequence[str]]:
        from ludolog.games.rune import encoding

        return [encoding.actions_of(view, move) for move in moves]

    def observation_shapes(
        self, players: int, options: RuneOptions
    ) -> Mapping[str, tuple[int, ...]]:
        from ludolog.games.rune import encoding

        return encoding.shapes(players)

    def observe(self, view: RuneView, seat: int, parts: Mapping[str, Any]) -> None:
        from ludolog.games.rune import encoding

        encoding.observe(view, seat, parts)

    def reward(self, view: RuneView, seat: int) -> float | None:
        return view.players[seat].score if view.mode == "solo" else None
