"""Rules for a game whose pieces lie in zones. The dealing and the secrets are derived."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from types import GenericAlias
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import Field, create_model

from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.events.values import replace
from ludolog.rules import zones as table
from ludolog.rules.knowledge import Piece
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import Rules, View, Viewer
from ludolog.rules.sheet import Sheet, seat_style
from ludolog.rules.zones import SEEN_BY, UNKNOWN, Zones


class _DerivedView(View):
    pass


class ZoneRules(Rules[Any, Any]):
    """Declare the zones, and write `set_up`, `to_move`, `legal_moves`, `after_move` and `scores`.

    The state has a field `zones`, and all its other fields are public. Any derived method of
    `Rules` may be overridden.
    """

    #: Each zone in the middle of the table, and who sees its pieces: "nobody" or "everyone".
    shared_zones: Mapping[str, str] = {}
    #: Each zone of which every seat has one. These may also be seen by their "owner" or "others".
    seat_zones: Mapping[str, str] = {}
    #: The moves that carry a piece: the field that names it, and the mover's zones from and to.
    carries: Mapping[type[Move], tuple[str, str, str]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not hasattr(cls, "state_type"):
            return
        others = get_type_hints(cls.state_type)
        if others.pop("zones", None) is not Zones:
            raise TypeError(f"The state of {cls.__name__} needs the field `zones: Zones`.")
        _check_declarations(cls, others)
        if issubclass(getattr(cls, "view_type", _DerivedView), _DerivedView):
            cls.view_type = _view_type(cls, others)

    @abstractmethod
    def set_up(self, players: int, options: Any) -> Any:
        """The first state, with zones from `lay_out` and the opening deals asked for."""

    @abstractmethod
    def to_move(self, state: Any) -> Iterable[int]:
        """The seats that may move, or none once the game is over. It is not asked during deals."""

    def after_move(self, state: Any, seat: int, move: Any) -> Any:
        """The state after a legal move. If the move `carries` a piece, that has been moved."""
        return state

    def after_deals(self, state: Any) -> Any:
        """The state once all the deals that were asked for are done."""
        return state

    def lay_out(self, players: int, /, **pieces: Iterable[Piece]) -> Zones:
        """The zones, with these pieces in those that are named. Each seat's gets the same."""
        given = tuple([(name, tuple(some)) for name, some in pieces.items()])
        shared, own = tuple(self.shared_zones.items()), tuple(self.seat_zones.items())
        return table.laid_out(players, shared, own, given)

    # The rest is derived.

    def start(self, players: int, options: Any) -> Any:
        state = self.set_up(players, options)
        return self._dealing_on(state) if table.is_dealing(state.zones) else state

    def awaited(self, state: Any) -> tuple[int, ...] | Draw:
        return table.next_draw(state.zones) or tuple(self.to_move(state))

    def apply(self, state: Any, event: Played | Dealt) -> Any:
        if isinstance(event, Dealt):
            state = replace(state, zones=table.dealt(state.zones, event.piece))
            return state if table.can_deal(state.zones) else self._dealing_on(state)
        seat, move = event.seat, event.move
        if carried := self.carries.get(type(move)):
            field, source, target = carried
            zones = state.zones.move(
                (source, seat) if source in self.seat_zones else source,
                (target, seat) if target in self.seat_zones else target,
                getattr(move, field),
            )
            state = replace(state, zones=zones)
        state = self.after_move(state, seat, move)
        return self._dealing_on(state) if table.is_dealing(state.zones) else state

    def _dealing_on(self, state: Any) -> Any:
        """The state in which the next deal can be made, or else the one that follows the deals."""
        zones = table.ready_to_deal(state.zones)
        if zones is not state.zones:
            state = replace(state, zones=zones)
        if table.is_dealing(zones):
            return state
        state = self.after_deals(state)
        return self._dealing_on(state) if table.is_dealing(state.zones) else state

    def view(self, state: Any, viewer: Viewer) -> Any:
        """Each field of `view_type` is filled from the zone or the state's field of that name."""
        zones, names = state.zones.seen_by(viewer), self.view_type.model_fields
        fields = {n: zones[n] if n in zones else _in_order(getattr(state, n)) for n in names}
        return self.view_type(**fields)

    def redact(self, move: Move) -> str | None:
        """A piece is kept out of the log if it is carried between two zones that are not open."""
        if type(move) not in self.carries:
            return None
        hidden, *route = self.carries[type(move)]
        if any((self.seat_zones.get(z) or self.shared_zones[z]) == "everyone" for z in route):
            return None
        fields = form_of(type(move)).fields
        words = {name: field.write(getattr(move, name)) for name, field in fields.items()}
        return move.notation.format_map(words | {hidden: UNKNOWN})

    def reveals(self, state: Any, event: Played) -> bool:
        """A move reveals if the rules show or read a piece in a zone that its player does not see.

        To find out, it is played with those pieces covered, and a covered piece cannot be used.
        """
        covered = replace(state, zones=table.blindfolded(state.zones, event.seat))
        try:
            after = self.apply(covered, event)
            hash(replace(after, zones=None))  # one may have been copied to a public field
        except Exception:  # using a cover fails in many ways, and a real bug will fail in `apply`
            return True
        return False

    def resample(self, state: Any, seat: int, random: Random) -> Any:
        return replace(state, zones=table.resampled(state.zones, seat, random))

    def invariants(self) -> Mapping[str, Callable[[Any], bool]]:
        return {"no-piece-is-lost": lambda state: table.is_complete(state.zones)}

    def draw_text(self, view: Any, names: Sequence[str]) -> Sheet | None:
        """A line for each shared zone and public field, and one for each seat."""
        if not isinstance(view, _DerivedView):
            return None
        sheet, fields = Sheet(), view.model_dump(mode="json")
        for name, value in fields.items():
            if name not in self.seat_zones:
                text = (
                    _written(value)
                    if name in self.shared_zones
                    else json.dumps(value, ensure_ascii=False)
                )
                sheet.line((f"{name}: ", "bold"), text)
        for seat, player in enumerate(names if self.seat_zones else ()):
            zones = [f"{name} {_written(fields[name][seat])}" for name in self.seat_zones]
            sheet.line((f"{player}: ", seat_style(seat)), ", ".join(zones))
        return sheet


def _in_order(value: Any) -> Any:
    """A set is shown as a sorted tuple, since its own order differs from process to process."""
    if not isinstance(value, frozenset):
        return value
    return tuple(sorted(value, key=lambda one: (one, "") if type(one) is int else (0, repr(one))))


def _written(pieces: list[Piece]) -> str:
    words = [str(piece) for piece in pieces if piece != UNKNOWN]
    unknown = len(pieces) - len(words)
    return " ".join(words + ([f"?×{unknown}"] if unknown > 3 else [UNKNOWN] * unknown)) or "-"


def _check_declarations(rules: type[ZoneRules], fields: Mapping[str, Any]) -> None:
    for zones, choices in ((rules.shared_zones, SEEN_BY[:2]), (rules.seat_zones, SEEN_BY)):
        for name, seen_by in zones.items():
            if seen_by not in choices:
                raise TypeError(f"The zone {name!r} is seen by {seen_by!r}: say one of {choices}.")
            if not name.isidentifier():
                raise TypeError(f"A zone's name is like a variable's, and {name!r} is not.")
    names = [*rules.shared_zones, *rules.seat_zones, *fields]
    if twice := [name for name in names if names.count(name) > 1]:
        raise TypeError(f"{twice[0]!r} names two of the zones and the state's fields.")
    zones = {**rules.shared_zones, **rules.seat_zones}
    for move, (field, source, target) in rules.carries.items():
        if field not in form_of(move).fields or source not in zones or target not in zones:
            raise TypeError(
                f"`carries` must give a field of {move.__name__} and two of the zones "
                f"{', '.join(zones)}, not {(field, source, target)}."
            )


def _view_type(rules: type[ZoneRules], others: Mapping[str, Any]) -> type[View]:
    pieces = tuple[Piece, ...]
    shared = pieces, Field(description=f"Its pieces. One that is unknown is '{UNKNOWN}'.")
    own = tuple[pieces, ...], Field(description=f"By seat. An unknown piece is '{UNKNOWN}'.")
    fields: dict[str, Any] = {
        **dict.fromkeys(rules.shared_zones, shared),
        **dict.fromkeys(rules.seat_zones, own),
    }
    for name, hint in others.items():
        is_set = get_origin(hint) is frozenset
        fields[name] = GenericAlias(tuple, (*get_args(hint), ...)) if is_set else hint, ...
    view: type[View] = create_model(
        f"{rules.__name__}View", __base__=_DerivedView, __module__=rules.__module__, **fields
    )
    view.__qualname__ = f"{rules.__qualname__}.view_type"  # where pickle finds it
    return view
