"""The promises of the opt-in bases `Labels` and `Teams`, and that neither is forgotten."""

import inspect
from collections.abc import Iterator
from random import Random

from ludolog.events.moves import DEALER, Played
from ludolog.projections import labels
from ludolog.projections.position import Position
from ludolog.records.writer import event_line
from ludolog.rules.encoding import Encoding
from ludolog.rules.hooks import Labels, ScoreColumn, Spellings, Teams
from ludolog.rules.protocol import AnyRules, Viewer
from ludolog.testing.checks.leaks import resampled
from ludolog.testing.trace import CheckFailed, Trace, viewers, who


def ignored_methods(rules: AnyRules) -> Iterator[tuple[str, bool]]:
    """For each method that looks like one of a base that the rules lack, a sentence that says so.

    With it comes whether the parameters have the base's names too, which leaves no doubt. A game
    may have a `sides` or `components` of its own.
    """
    for base in (Labels, Teams, Spellings, Encoding):
        for name, hook in () if isinstance(rules, base) else vars(base).items():
            own = inspect.getattr_static(rules, name, None)
            if inspect.isfunction(hook) and inspect.isfunction(own) and name[0] != "_":
                given, wanted = (list(inspect.signature(one).parameters) for one in (own, hook))
                if len(given) == len(wanted):
                    game, parent = type(rules).__name__, type(rules).__bases__[0].__name__
                    message = (
                        f"`{name}` is never called, since {game} lacks the base {base.__name__}. "
                        f"Write `class {game}({parent}, {base.__name__})`."
                    )
                    yield message, [word.lstrip("_") for word in given] == wanted


def no_base_is_forgotten(trace: Trace) -> None:
    for message, is_certain in ignored_methods(trace.rules):
        if is_certain:
            raise CheckFailed("missing-base", message)


def choices_have_distinct_labels(trace: Trace, random: Random) -> None:
    position = trace.position
    if position.is_over:
        return
    actor = random.choice(position.to_act)
    if actor == DEALER:
        _require_words(labels.dealing(position, position.view()), "The waiting draw")
    first_with: dict[str | None, str] = {}
    for move in labels.legal_moves(position, actor, labels=True):
        _require_words(move.label, f"'{move}'")
        if (other := first_with.setdefault(move.label, move.text)) != move.text:
            message = f"'{other}' and '{move}' are both on offer as '{move.label}'."
            raise CheckFailed("bad-label", message)


def last_event_has_a_label(trace: Trace, random: Random) -> None:
    """A move is also labelled from views that lack its player's secrets."""
    for event in trace.events[-1:]:
        for viewer in random.sample(viewers(trace), 2):
            label = labels.event_label(trace.positions[-2], event, viewer)
            _require_words(label, f"'{event_line(event)}', as told to {who(viewer.seat)},")


def _require_words(label: object, what: str) -> None:
    if not isinstance(label, str) or not label.strip():
        raise CheckFailed("bad-label", f"{what} has no words for a label, but {label!r}.")


def score_sheet_adds_up(trace: Trace, random: Random) -> None:
    position, viewer = trace.position, random.choice(viewers(trace))
    sheet = labels.score_sheet(position, position.view(viewer.seat, reveal=viewer.everything))
    if not all(isinstance(column, ScoreColumn) for column in sheet):
        raise CheckFailed("bad-score-sheet", "`score_sheet` must give a list of ScoreColumn.")
    totals = sorted((column.seat, column.total) for column in sheet if column.seat is not None)
    if totals != list(enumerate(position.scores)):
        told = ", ".join(f"{total} for seat {seat}" for seat, total in totals) or "no seat's score"
        message = f"The score sheet adds up to {told}, but the scores are {position.scores}."
        raise CheckFailed("bad-score-sheet", message)


def labels_keep_secrets(trace: Trace, random: Random) -> None:
    seat, twin = resampled(trace, random)
    position = trace.position
    if position.is_over or twin == position or position.view(seat) != twin.view(seat):
        return
    # A move of another seat that can be made whatever the secrets are.
    mover = random.choice(trace.seats) if trace.seats else seat
    in_twin = set(twin.legal_moves(mover))
    moves = [move for move in position.legal_moves(mover) if move in in_twin]
    event = Played(mover, random.choice(moves)) if moves else None
    real, other = _words_for(position, seat, event), _words_for(twin, seat, event)
    for what in real:
        if real[what] != other[what]:
            raise CheckFailed("leak", f"For seat {seat}, {what} depends on more than its view.")


def _words_for(position: Position, seat: int, event: Played | None) -> dict[str, object]:
    view = position.view(seat)
    return {
        "the label of a move": labels.legal_moves(position, seat, labels=True, view=view),
        "the label of an event": event and labels.event_label(position, event, Viewer(seat)),
        "the label of the draw": labels.dealing(position, view),
        "the score sheet": labels.score_sheet(position, view),
    }


def components_can_be_sent(trace: Trace) -> None:
    for kind, pieces in labels.components(trace.rules, trace.setup.options).items():
        for name, component in pieces.items():
            try:
                component.model_dump_json()
            except (AttributeError, ValueError) as error:
                message = f"The {kind} '{name}' is not a Component of plain JSON data: {error}"
                raise CheckFailed("bad-label", message) from None


def sides_win_together(trace: Trace) -> None:
    position = trace.position
    sides, winners = labels.sides(position), set(position.winners)
    seats = sorted(seat for side in sides for seat in side)
    if seats != list(range(len(position.players))) or not all(sides):
        raise CheckFailed("bad-sides", f"The sides {sides} do not hold each seat exactly once.")
    for side in sides:
        if 0 < len(winners.intersection(side)) < len(side):
            message = f"The winners {position.winners} hold only a part of the side {side}."
            raise CheckFailed("bad-sides", message)
