"""Moves, draws, components and the score sheet in the players' words."""

from collections.abc import Sequence

from ludolog.games.rune.board import Board, size
from ludolog.games.rune.components import (
    COLOUR_OF,
    COLOURS,
    HAND_SIZE,
    LONGEST_SOLO_LINE,
    POINTS,
    side_of,
)
from ludolog.games.rune.display import words
from ludolog.games.rune.display.outcomes import board_after, score_changes
from ludolog.games.rune.display.words import counted, place
from ludolog.games.rune.moves import (
    TOKEN_COLOURS,
    Decline,
    Discard,
    DrawCard,
    Lay,
    PutMaster,
    UseToken,
)
from ludolog.games.rune.rules.zones import zone_of
from ludolog.games.rune.views import RuneView
from ludolog.rules import Component, Move, ScoreColumn


def label(view: RuneView, seat: int, move: Move, names: Sequence[str]) -> str | None:
    match move:
        case Lay(card, rotation, at):
            points = _points(view, seat, board_after(view, seat, move), names)
            return f"Lay {words.turned_card(card, rotation)}, top left on {place(at)}{points}"
        case Discard(card):
            return f"Discard card {card}, as no card in hand can be laid"
        case DrawCard() if view.deck == 1:
            return "Draw the last card of the deck"
        case DrawCard():
            return f"Draw a card, leaving {view.deck - 1} in the deck"
        case PutMaster():
            return _master(view, seat, move, names)
        case UseToken(at, colour):
            points = _points(view, seat, board_after(view, seat, move), names)
            was = COLOUR_OF[view.letters()[at]]
            return f"Use the token on {place(at)}, turning {was} to {colour}{points}"
        case Decline() if view.players[seat].masters_left:
            return "Keep the token for a later Master"
        case Decline():
            return "Keep the token. Warning: that was the last Master, so it can never be used"
    return None


def _points(view: RuneView, seat: int, after: Board, names: Sequence[str]) -> str:
    """The end of a label: how the scores change, those of the mover's side first."""
    changes, own = score_changes(view, after), side_of(seat)
    told = [
        words.side_does(
            names, side, "gain" if change > 0 else "lose", counted(abs(change), "point")
        )
        for side in (own, 1 - own)[: len(changes)]
        if (change := changes[side])
    ]
    return f": {'; '.join(told)}" if told else ""


def _master(view: RuneView, seat: int, move: PutMaster, names: Sequence[str]) -> str:
    after = board_after(view, seat, move)
    zone = zone_of(after, after.set_of(move.at))
    runes = counted(size(zone), f"{COLOURS[after.colour_of(zone)]} rune")
    points = _points(view, seat, after, names)
    warnings = [] if points else ["that zone is already claimed, and scores only once"]
    side = view.players[side_of(seat) :: 2]
    if view.drawing_open and sum(player.masters_left for player in side) == 1:
        whose = "it is the team's" if view.mode == "teams" else f"it is {names[seat]}'s"
        closes = "the game ends" if view.mode == "solo" else "drawing closes for everyone"
        warnings.append(f"{whose} last Master, so {closes}")
    warning = f". Warning: {'; '.join(warnings)}" if warnings else ""
    return f"Put a Master on {place(move.at)}, in a zone of {runes}{points}{warning}"


def label_draw(view: RuneView, names: Sequence[str]) -> str | None:
    if view.turn is None:
        return None
    if view.step == "draw":
        return f"{names[view.turn]}'s new card"
    number = view.players[view.turn].hand_size + 1
    return f"{names[view.turn]}'s hand, card {number} of {HAND_SIZE}"


def components(faces: Sequence[str], grand_master: bool) -> dict[str, dict[str, Component]]:
    found: dict[str, dict[str, Component]] = {
        "card": {str(number): card(number, face) for number, face in enumerate(faces)},
        "rune": {
            colour: Component(
                name=f"{colour.title()} rune",
                text=f"{counted(points, 'point')} in a Master's zone",
                figures={"points": points, "longest_solo_line": longest},
            )
            for colour, points, longest in zip(COLOURS, POINTS, LONGEST_SOLO_LINE, strict=True)
        },
    }
    if grand_master:
        found["token"] = {
            colour: Component(
                name=f"Grand Master token, {colour} side",
                text=f"Turns one of the eight runes round a new Master {colour}",
            )
            for colour in TOKEN_COLOURS
        }
    return found


def card(number: int, face: str) -> Component:
    runes: dict[str, int] = {colour: face.count(letter) for letter, colour in COLOUR_OF.items()}
    return Component(
        name=f"Card {number}" if number else "Start card",
        text=words.face(face.split("/")),
        figures={"face": face, **runes},
    )


def score_sheet(view: RuneView, names: Sequence[str]) -> list[ScoreColumn]:
    """Partners share their zones, so each has the side's whole score."""
    return [
        ScoreColumn(
            seat=seat,
            name=name,
            points={
                f"{colour.title()} runes": sum(
                    zone.points
                    for zone in view.zones
                    if (zone.side, zone.colour) == (side_of(seat), colour)
                )
                for colour in COLOURS
            },
        )
        for seat, name in enumerate(names)
    ]
