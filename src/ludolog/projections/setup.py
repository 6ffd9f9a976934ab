"""What is settled before a game begins, checked as it comes in from outside."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any, Literal, get_args

from pydantic import ValidationError

from ludolog.errors import BadOptions, NotFound, quote, suggest
from ludolog.events.notation import Notation, notation_for
from ludolog.events.text import tidy
from ludolog.events.values import frozen, remembered, unaliased
from ludolog.names import MAX_NAME_LENGTH, composed
from ludolog.projections.models import Forfeit
from ludolog.rules.piles import SEED_BYTES, Dealer, Pile
from ludolog.rules.protocol import AnyRules, Options

MAX_OPTIONS_LENGTH = 8_000  # so that any option fits on a line of a record

MAX_ID_LENGTH = 200

DealerName = Literal["auto", "manual"]
Players = int | Sequence[str] | None

# Control characters but tab and line feed, what would reorder the text that follows, and what
# XML or UTF-8 cannot hold.
UNSAFE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@frozen
class Setup:
    """The rules, who plays, with which options, who deals, and who has left."""

    rules: AnyRules
    players: tuple[str, ...]
    options: Options
    dealer: Dealer
    #: The seats that have left while the game went on.
    forfeits: tuple[Forfeit, ...] = ()

    @property
    def notation(self) -> Notation:
        return notation_for(self.rules.move_types)

    def opening_state(self) -> Any:
        return self.rules.start(len(self.players), self.options)

    def check_seat(self, seat: object) -> int:
        return check_seat(seat, len(self.players))


def plain_int(value: Any) -> Any:
    """NumPy's integers and their like as `int`. All else, `True` included, stays as it is."""
    is_like = type(value) not in (int, bool) and isinstance(value, Integral)
    return int(value) if is_like else value


def check_seat(seat: object, seats: int) -> int:
    if type(seat := plain_int(seat)) is not int or not 0 <= seat < seats:
        known = f"the seats are 0 to {seats - 1}" if seats > 1 else "the only seat is 0"
        raise NotFound(f"There is no seat {quote(seat)}: {known}.", code="no-such-seat")
    return seat


def read_setup(
    rules: AnyRules,
    players: Players = None,
    seed: int | None = None,
    options: Mapping[str, Any] | Options | None = None,
    dealer: str = "auto",
) -> Setup:
    """A set-up from a caller's arguments. Raises BadOptions."""
    return Setup(
        rules,
        read_players(rules, players),
        read_options(rules, options),
        Dealer(read_seed(seed), is_manual(dealer)),
    )


def shuffled_seats(setup: Setup) -> list[int]:
    """The same seed gives the same order."""
    seats, order = Pile.of("seats", range(len(setup.players))), []
    while seats:
        order.append(seat := setup.dealer.pick(seats))
        seats = seats.without(seat)
    return list(map(int, order))


def read_players(rules: AnyRules, players: object) -> tuple[str, ...]:
    counts = rules.player_counts
    if players is None:
        players = 2 if 2 in counts else counts[0]
    if type(players := plain_int(players)) is not int and not isinstance(players, list | tuple):
        message = f"Players are a number or a list of names, not {quote(players)}."
        raise BadOptions(message, code="bad-players")
    count = players if isinstance(players, int) else len(players)
    if count not in counts:
        allowed = " or ".join(filter(None, [", ".join(map(str, counts[:-1])), str(counts[-1])]))
        message = f"{rules.name} is for {allowed} players, not {quote(count)}."
        raise BadOptions(message, code="bad-players")
    if isinstance(players, int):
        return tuple(f"Seat {seat}" for seat in range(count))
    return tuple(map(player_name, players))


def player_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        message = (
            f"A player's name is text of 1 to {MAX_NAME_LENGTH} characters, not {quote(name)}."
        )
        raise BadOptions(message, code="bad-players")
    if UNSAFE.search(name) or "\t" in name or "\n" in name:
        message = f"The player's name {quote(name)} holds a control character."
        raise BadOptions(message, code="bad-players")
    return name


def read_player_ids(ids: object, seats: int) -> tuple[str | None, ...]:
    """The host's own ids, by seat. None is for a seat that has none."""
    if ids is None:
        return (None,) * seats
    if not isinstance(ids, list | tuple) or len(ids) != seats:
        message = f"player_ids is a list with an id or None for each of the {seats} seats."
        raise BadOptions(message, code="bad-players")
    seen = set()
    for one in (one for one in ids if one is not None):
        if not (isinstance(one, str) and 0 < len(one) <= MAX_ID_LENGTH and one.isprintable()):
            message = f"A player's id is text of 1 to {MAX_ID_LENGTH} characters, not {quote(one)}."
            raise BadOptions(message, code="bad-players")
        if composed(one) in seen:
            raise BadOptions(f"Two seats have the id {quote(one)}.", code="bad-players")
        seen.add(composed(one))
    return tuple(ids)


def read_seed(seed: object) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(SEED_BYTES), "big")
    if type(seed := plain_int(seed)) is not int or not 0 <= seed < 256**SEED_BYTES:
        message = f"A seed is a whole number from 0 to 2**128 - 1, not {quote(seed)}."
        raise BadOptions(message, code="bad-seed")
    return seed


def is_manual(dealer: object) -> bool:
    if dealer not in ("auto", "automatic", "manual"):
        message = f"The dealer is 'auto' or 'manual', not {quote(dealer)}."
        raise BadOptions(message, code="bad-dealer")
    return dealer == "manual"


@remembered
def _option_names(model: type[Options]) -> dict[str, str]:
    """Each option's own name, by that name and then by its aliases."""
    names = {name: name for name in model.model_fields}
    for name, field in model.model_fields.items():
        read = field.validation_alias
        for alias in (*getattr(read, "choices", [read]), field.serialization_alias):
            if isinstance(alias, str):
                names.setdefault(alias, name)
    return names


def options_data(options: Options, *, exclude_defaults: bool = False) -> dict[str, Any]:
    """Options as they are stored: by their own names, and without those that are computed."""
    return options.model_dump(
        mode="json", by_alias=False, round_trip=True, exclude_defaults=exclude_defaults
    )


def typed_option(rules: AnyRules, name: str, text: str) -> tuple[str, Any]:
    """An option as a person types it, in any letter case: JSON, or else a bare word."""
    fields = rules.options_type.model_fields
    names = _option_names(rules.options_type)
    folded = {known.lower().replace("-", "_"): field for known, field in reversed(names.items())}
    name = names.get(name) or folded.get(name.lower().replace("-", "_"), name)
    text = tidy(text)
    annotation = unaliased(fields[name].annotation) if name in fields else None
    words: dict[str, Any] = {one.lower(): one for one in get_args(annotation) if type(one) is str}
    if annotation is bool:
        words |= {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
    if (word := text.strip("\"'").lower()) in words:
        return name, words[word]
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        if text.startswith(("[", "{", '"')):
            raise BadOptions(f"The value of option {quote(name)} is not valid JSON.") from None
        return name, text
    return name, text if annotation is str and not isinstance(value, str) else value


@lru_cache(maxsize=64)  # checking them anew is a fiftieth of a short random game
def _fixed_defaults(model: type[Options]) -> Options | None:
    """The default options, if they are valid plain values that every game can share."""
    plain = (bool, int, str, type(None))
    if not all(isinstance(field.default, plain) for field in model.model_fields.values()):
        return None
    try:
        return model.model_validate_json("{}")
    except ValidationError:
        return None


def read_options(rules: AnyRules, options: object) -> Options:
    if options is None and (defaults := _fixed_defaults(rules.options_type)):
        return defaults
    model = rules.options_type
    if isinstance(options, model):
        options = options_data(options)
    if options is None:
        options = {}
    if not isinstance(options, Mapping):
        raise BadOptions(f"Options are a mapping from names to values, not {quote(options)}.")
    names, given = _option_names(model), {}
    for name, value in options.items():
        if name in names:
            if names[name] in given:
                raise BadOptions(f"The option {names[name]} is given under two names.")
            given[names[name]] = value
        elif not any(name in (own, one.alias) for own, one in model.model_computed_fields.items()):
            known = ", ".join(model.model_fields) or "none"
            hint = suggest(name, model.model_fields) or f" Its options are: {known}."
            raise BadOptions(f"{rules.name} has no option {quote(name)}.{hint}")
    try:
        # Going through JSON gives the same options now as when they are read back from the log.
        checked = model.model_validate_json(json.dumps(given, allow_nan=False), by_name=True)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        where = f"option {first['loc'][0]}" if first["loc"] else "options"
        raise BadOptions(f"Bad {where} for {rules.name}: {reason}.") from None
    except (TypeError, ValueError, RecursionError):
        raise BadOptions("Option values must be plain JSON data.") from None
    for name in [name for name in options if name not in names]:
        # A client may send back the options that it was shown, but cannot choose a computed one.
        shown = checked.model_dump(mode="json") | checked.model_dump(mode="json", by_alias=True)
        if options[name] != shown.get(name):
            raise BadOptions(f"The option {quote(name)} is computed from others, and is not set.")
    if len(json.dumps(options_data(checked))) > MAX_OPTIONS_LENGTH:
        message = f"The options are over the limit of {MAX_OPTIONS_LENGTH:,} characters of JSON."
        raise BadOptions(message, code="limit")
    return checked
