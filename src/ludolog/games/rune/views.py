"""What a seat or a spectator sees."""

from pydantic import Field

from ludolog.games.rune.board import Board
from ludolog.games.rune.components import (
    COLOURS,
    STAND_IN_FACES,
    Colour,
    ModeName,
    runes_at,
    side_of,
)
from ludolog.games.rune.moves import Rotation
from ludolog.games.rune.rules.zones import masters_of, points
from ludolog.games.rune.state import State, Step
from ludolog.rules import Cell, View, Viewer


class LaidCard(View):
    """A card on the table, whether or not any of it still shows."""

    card: int = Field(description="Its id; 0 is the start card.")
    rotation: Rotation = Field(description="Quarter turns clockwise.")
    at: Cell = Field(description="The row and column of its top-left rune, after turning.")


class ControlledZone(View):
    """A zone that holds a Master."""

    side: int = Field(description="The side that scores it: 0 or 1.")
    colour: Colour = Field(description="The colour of its runes.")
    cells: tuple[Cell, ...] = Field(description="Its runes, each as row and column.")
    points: int = Field(description="What it is worth now.")


class RunePlayer(View):
    """One seat's cards and pieces."""

    side: int = Field(description="0 for seats 0 and 2, 1 for seats 1 and 3.")
    score: int = Field(description="The side's score, were the game to end now.")
    hand: tuple[int, ...] | None = Field(description="Card ids, or null if hidden from the viewer.")
    hand_size: int = Field(description="How many cards the player holds.")
    masters: tuple[Cell, ...] = Field(description="Where the player's Masters stand.")
    masters_left: int = Field(description="Masters still to be put.")
    masters_lost: int = Field(description="Masters out of the game because no rune was free.")
    holds_token: bool = Field(description="Whether a Grand Master token is still to be used.")
    token: Cell | None = Field(description="Where the player's token lies, once used.")


class RuneView(View):
    """A game of Rune as one viewer sees it."""

    mode: ModeName = Field(description="Set by the number of players.")
    grand_master: bool = Field(description="Whether the tokens are in play.")
    faces: tuple[str, ...] = Field(
        description="By card id, 0 being the start card. RBB/BGG is the runes RBB above BGG."
    )
    stand_in: bool = Field(description="True when the faces are the built-in stand-in.")
    step: Step = Field(
        description="What is awaited: deal (the opening hands), lay (a card), follow (a draw or a "
        "Master), draw (the card drawn), token (its use, or not), or nothing once over."
    )
    turn: int | None = Field(description="The seat that plays or is dealt to; null once over.")
    new_master: Cell | None = Field(description="At the token step, the Master just put.")
    top: int = Field(description="The row of the first of `rows`. Rows grow downward.")
    left: int = Field(description="The column of each row's first letter.")
    rows: tuple[str, ...] = Field(description="The runes that show: B, G, R, or . for none.")
    laid: tuple[LaidCard, ...] = Field(description="The cards on the table, the lowest first.")
    zones: tuple[ControlledZone, ...] = Field(description="The zones that score.")
    players: tuple[RunePlayer, ...] = Field(description="By seat.")
    deck: int = Field(description="How many cards are left to draw.")
    removed: int = Field(description="How many cards were taken out unseen at the start.")
    drawing_open: bool = Field(description="Whether cards may still be drawn.")
    discarded: tuple[int, ...] = Field(description="Cards given up because none could be laid.")
    winners: tuple[int, ...] = Field(description="The winning seats once over; none in solo.")

    def letters(self) -> dict[Cell, str]:
        """The rune on each cell that shows one."""
        return runes_at(self.rows, (self.top, self.left))


def view_of(state: State, viewer: Viewer, winners: tuple[int, ...]) -> RuneView:
    board = state.board
    (top, left), rows = board.rows()
    zones = _zones(board)
    return RuneView(
        mode=state.mode.name,
        grand_master=state.grand_master,
        faces=state.faces,
        stand_in=state.faces == STAND_IN_FACES,
        step=state.step,
        turn=None if state.step == "over" else state.turn,
        new_master=state.new_master,
        top=top,
        left=left,
        rows=tuple(rows),
        laid=tuple(LaidCard(card=lay.card, rotation=lay.rotation, at=lay.at) for lay in state.laid),
        zones=zones,
        players=tuple(
            RunePlayer(
                side=side_of(seat),
                score=sum(zone.points for zone in zones if zone.side == side_of(seat)),
                hand=hand if viewer.sees(seat) else None,
                hand_size=len(hand),
                masters=tuple(board.cells(board.masters[seat])),
                masters_left=state.masters_left[seat],
                masters_lost=state.masters_lost[seat],
                holds_token=state.holds_token(seat),
                token=next(iter(board.cells(board.tokens[seat])), None),
            )
            for seat, hand in enumerate(state.hands)
        ),
        deck=state.deck_size,
        removed=state.mode.removed,
        drawing_open=state.drawing_is_open,
        discarded=state.discarded,
        winners=winners,
    )


def _zones(board: Board) -> tuple[ControlledZone, ...]:
    return tuple(
        ControlledZone(
            side=side, colour=colour, cells=tuple(board.cells(zone)), points=points(board, zone)
        )
        for side in (0, 1)
        for colour, runes in zip(COLOURS, board.colours, strict=True)
        for zone in board.zones_at(masters_of(board, side), runes)
    )
