"""What a reader may play now, how each move is clicked, and why another click does nothing."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeGuard

from pydantic import BaseModel, Field

from ludolog import DEALER, Position
from ludolog.page.reader import Reader
from ludolog.rules import Clicks, Labels, Move, Played, Rules, Shortcut, Svg


class Choice(BaseModel):
    """A legal move, or a shortcut for several, and how to pick it on the drawing."""

    text: str = Field(description="The notation. A shortcut's moves are joined by `; `.")
    moves: list[str] = Field(description="The moves to send, in order.")
    label: str = Field(description="In the players' words, with what it costs and gives.")
    is_final: bool = Field(default=True, description="Whether it may be too late to undo it.")
    spots: list[str] = Field(default=[], description="The `data-spot`s to click, in order.")
    badge: str = Field(default="", description="To show on the last spot, such as the cost.")
    preview: str | None = Field(default=None, description="An SVG group to lay over the drawing.")
    picture: str | None = Field(default=None, description="For a deal, the piece as SVG.")


class WhyNot(BaseModel):
    """Why a click picks no legal move."""

    message: str


def choices(reader: Reader, position: Position, view: Any) -> list[Choice]:
    """The moves of the reader's seat, or the deals if a draw waits for the host."""
    seat, rules = reader.seat.number, position.rules
    if position.draw and reader.is_host:
        return _deals(position, position.draw.pile.name)
    if seat is None or seat not in position.to_act:
        return []
    offers = list(rules.shortcuts(view, seat, position.players) if _has_clicks(rules) else ())
    taken_moves, taken_spots = {one.moves for one in offers}, {one.spots for one in offers}
    for move, listed in zip(position.legal_moves(seat), position.labelled_moves(seat), strict=True):
        if (move,) not in taken_moves:
            label, spots = listed.label or listed.text, tuple(rules.spots(view, move))
            own_spots = () if spots in taken_spots else spots
            offers.append(Shortcut((move,), label, own_spots, preview=rules.preview(view, move)))
    state = _imagined(position, seat) if position.to_act == (seat,) else None
    return [
        Choice(
            text="; ".join(map(str, offer.moves)),
            moves=[str(move) for move in offer.moves],
            label=offer.label,
            is_final=state is None or _is_final(rules, state, seat, offer.moves),
            spots=list(offer.spots),
            badge=offer.badge,
            preview=_text(offer.preview),
        )
        for offer in offers
    ]


def why_not(reader: Reader, spots: Sequence[str]) -> WhyNot:
    seat, position = reader.seat.number, reader.position(event=reader.seat.status().event)
    if seat is None or seat not in position.to_act:
        return WhyNot(message="It is not your move.")
    rules, state = position.rules, _imagined(position, seat)
    reason = state is not None and _has_clicks(rules) and rules.why_not(state, seat, spots)
    return WhyNot(message=reason or "You cannot use that now.")


def _has_clicks(rules: object) -> TypeGuard[Clicks[Any, Any]]:
    return isinstance(rules, Clicks)


def _imagined(position: Position, seat: int) -> Any:
    """A state that depends only on what the seat knows, or None if the rules cannot make one."""
    rules = position.rules
    can_resample = type(rules).resample is not Rules.resample
    if can_resample or position.view(seat) == position.view(seat, reveal=True):
        return rules.resample(position.state, seat, Random(0))
    return None


def _is_final(rules: Rules[Any, Any], state: Any, seat: int, moves: Sequence[Move]) -> bool:
    """Do the moves reveal a secret, or lead to a draw, to another seat's turn or to the end?"""
    for move in moves:
        event = Played(seat, move)
        if rules.reveals(state, event):
            return True
        state = rules.apply(state, event)
    return rules.awaited(state) != (seat,)


def _deals(position: Position, pile: str) -> list[Choice]:
    hooks = position.rules if isinstance(position.rules, Labels) else Labels[Any]()
    return [
        Choice(
            text=deal.text,
            moves=[deal.text],
            label=deal.label or deal.text,
            picture=_text(hooks.draw_piece(position.options, pile, deal.move["piece"])),
        )
        for deal in position.labelled_moves(DEALER)
    ]


def _text(svg: Svg | None) -> str | None:
    return None if svg is None else str(svg)
