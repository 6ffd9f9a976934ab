"""Moves, deals and scores in the players' words: the game's own, or else plain defaults."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ludolog.events.moves import DEALER, Actor, Deal, Dealt, Move, Played, verb_of
from ludolog.projections.models import LegalMove, legal_move
from ludolog.rules.hooks import Component, Happening, Labels, ScoreColumn, Teams
from ludolog.rules.piles import Die
from ludolog.rules.protocol import AnyRules, Options, Viewer

if TYPE_CHECKING:
    from ludolog.projections.position import Position

_NO_LABELS: Labels[Any] = Labels()


def _hooks(rules: AnyRules) -> Labels[Any]:
    return rules if isinstance(rules, Labels) else _NO_LABELS


def _plain(text: str) -> str:
    """Notation with a capital, if it begins with a word: `e4` must stay as it is."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def components(rules: AnyRules, options: Options) -> Mapping[str, Mapping[str, Component]]:
    return _hooks(rules).components(options)


def sides(position: Position) -> list[tuple[int, ...]]:
    """The seats that win and lose together."""
    rules, players = position.rules, len(position.players)
    if isinstance(rules, Teams):
        return [tuple(side) for side in rules.sides(players, position.options)]
    return [(seat,) for seat in range(players)]


def piece_name(position: Position, pile: str, piece: str) -> str:
    printed = _hooks(position.rules).piece(position.options, pile, piece)
    return piece if printed is None else printed.name


def piece_picture(position: Position, pile: str, piece: str) -> str | None:
    drawn = _hooks(position.rules).draw_piece(position.options, pile, piece)
    return None if drawn is None else str(drawn)


def _deal_label(position: Position, pile: str, piece: str) -> str:
    printed = _hooks(position.rules).piece(position.options, pile, piece)
    return piece if printed is None else ": ".join(filter(None, [printed.name, printed.text]))


def move_label(position: Position, view: Any, seat: int, move: Move) -> str:
    label = _hooks(position.rules).label(view, seat, move, position.players)
    return label or (_plain(str(move)) if verb_of(type(move)) else str(move))


def legal_moves(
    position: Position, actor: Actor | None = None, *, labels: bool = False, view: Any = None
) -> list[LegalMove]:
    """A seat's or the dealer's moves. `view` is that seat's, if the caller has it already."""
    moves = position.legal_moves(actor)
    if not (labels and moves):
        return [legal_move(move) for move in moves]
    seat = position.to_act[0] if actor is None else actor
    if seat == DEALER:
        assert position.draw is not None
        pile = position.draw.pile.name
        deals = [move for move in moves if isinstance(move, Deal)]
        return [legal_move(deal, _deal_label(position, pile, deal.piece)) for deal in deals]
    view = position.view(seat) if view is None else view
    return [legal_move(move, move_label(position, view, seat, move)) for move in moves]


def dealing(position: Position, view: Any) -> str | None:
    """What the waiting draw deals, and to whom. None if no draw waits."""
    draw, names = position.draw, position.players
    if draw is None:
        return None
    if label := _hooks(position.rules).label_draw(view, draw.pile.name, names):
        return label
    receivers = " and ".join(names[seat] for seat in draw.seen_by or ())
    source = "Roll of" if isinstance(draw.pile, Die) else "From"
    return f"{source} {draw.pile.name}" + (f", for {receivers}" if receivers else "")


def event_label(before: Position, event: Played | Dealt, viewer: Viewer) -> str:
    """An event as a viewer may know it, given the position before it."""
    view = before.view(viewer.seat, reveal=viewer.everything)
    if isinstance(event, Dealt):
        seen = is_seen(event, viewer)
        piece = piece_name(before, event.pile, event.piece) if seen else "face down"
        return f"{dealing(before, view)}: {piece}"
    secret = None if viewer.sees(event.seat) else before.rules.redact(event.move)
    if secret is None:
        return move_label(before, view, event.seat, event.move)
    label = _hooks(before.rules).label_secret(view, event.seat, secret, before.players)
    return label or _plain(secret)


def happenings(
    before: Position, event: Played | Dealt, after: Position, viewer: Viewer
) -> list[Happening]:
    """Those that the viewer may know of."""
    told = _hooks(before.rules).happenings(before.state, event, after.state, before.players)
    return [Happening(one.kind, one.text, one.data) for one in told if is_seen(one, viewer)]


def is_seen(what: Dealt | Happening, viewer: Viewer) -> bool:
    return what.seen_by is None or viewer.everything or viewer.seat in what.seen_by


def score_sheet(position: Position, view: Any) -> list[ScoreColumn]:
    names = position.players
    return list(
        _hooks(position.rules).score_sheet(view, names)
        or [
            ScoreColumn(seat=seat, name=names[seat], points={"Points": score})
            for seat, score in enumerate(position.scores)
        ]
    )
