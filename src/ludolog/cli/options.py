"""The arguments and options that several commands share, and how each is read."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Any, Self, TypedDict

import typer

import ludolog
from ludolog import Game, Seat, Store
from ludolog.cli.failures import WrongUsage
from ludolog.cli.files import read_bytes
from ludolog.cli.output import for_shell
from ludolog.cli.plugins import own_rules
from ludolog.cli.points import GamePoint
from ludolog.cli.urls import is_url, shown
from ludolog.errors import BadOptions, NotFound, UnknownRules, quote, suggest
from ludolog.events.text import decode, tidy
from ludolog.projections.setup import typed_option
from ludolog.rules import Rules

DEFAULT_DB = "ludolog.db"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

OwnRules = Annotated[
    list[str] | None,
    typer.Option(
        "--rules",
        envvar="LUDOLOG_RULES",
        metavar="MODULE:OBJECT",
        help="Rules that are not installed, also looked for in the current folder. Repeatable.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Labelled = Annotated[
    bool,
    typer.Option("--labels", help="With --json, fill in the labels and the score sheet."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="NAME=VALUE", help="A tag, such as league=winter. Repeatable."),
]
Workers = Annotated[int, typer.Option(metavar="N", help="Processes that work at once.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers.")
]
Key = Annotated[
    str | None,
    typer.Option("--key", metavar="TEXT", help="A retry with the same key takes effect only once."),
]
GameName = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="The game's name. By default, one like rune-3."),
]
RulesName = Annotated[
    str,
    typer.Argument(
        metavar="RULES",
        help="An installed game's name, or module:object. @2 after it picks a version.",
    ),
]
Players = Annotated[
    str | None,
    typer.Option("--players", metavar="N|NAMES", help="A number, or names with commas between."),
]
PlayerNames = Annotated[
    list[str] | None,
    typer.Option(
        "--player", metavar="NAME", help="One player's name, exactly as given. Repeatable."
    ),
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=VALUE", help="An option that 'ludolog rules' lists. Repeatable."
    ),
]
Clock = Annotated[
    str | None,
    typer.Option(
        "--clock",
        metavar="TIME",
        help="Each seat's time: 10m, 10m+5s for 5 more a turn, '7d+1d max 7d' or 3d/turn.",
    ),
]
Reopen = Annotated[
    bool,
    typer.Option("--reopen", help="Go on although a player has seen the finished game's secrets."),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="Fixes all chance. By default, a secret random one."),
]


@dataclass(kw_only=True)
class Database:
    """The options that say where the games are.

    A command gets these, or those of a class below, by taking a parameter called `given`.
    """

    own: OwnRules = None
    db: Annotated[
        str,
        typer.Option(
            "--db",
            envvar="LUDOLOG_DB",
            metavar="FILE|URL",
            help="A SQLite file, or a postgresql:// URL.",
        ),
    ] = DEFAULT_DB

    @property
    def location(self) -> str:
        """`--db`, as `ludolog.open` takes it. To print it, use `urls.shown`."""
        return self.db if is_url(self.db) else os.path.expanduser(self.db)

    def with_rules(self, name: str) -> Self:
        """The same, but able to read games of the rules that a RULES argument names."""
        return replace(self, own=[*(self.own or ()), name]) if ":" in name else self

    def command(self, *words: object) -> str:
        """A command to suggest, with the options that it needs to find these games."""
        typed = ["ludolog", *words]
        for target in self.own or ():
            if target not in os.environ.get("LUDOLOG_RULES", "").split():
                typed += ["--rules", target]
        if self.db != (os.environ.get("LUDOLOG_DB") or DEFAULT_DB):
            typed += ["--db", shown(self.db)]
        return for_shell(*typed)

    def open(self, *, create: bool = False, **settings: Any) -> Store:
        try:
            return ludolog.open(self.location, rules=own_rules(self.own), create=create, **settings)
        except NotFound as error:
            hint = "Start a game with 'ludolog new', or name another database with --db."
            raise NotFound(f"{error.message} {hint}", code=error.code) from None

    @contextmanager
    def game(self, point: GamePoint, key: str | None = None) -> Iterator[Game]:
        """The game at a point. A retry with a `key` gets the game that the first try got."""
        with self.open() as store:
            try:
                yield store.game(point.game, point.branch, key=key)
            except UnknownRules as error:
                hint = "Name any other rules with --rules MODULE:OBJECT."
                raise UnknownRules(f"{error.message} {hint}", code=error.code) from None

    @contextmanager
    def new_games(
        self, make: Callable[[Store], list[Game]], seat: int | None = None
    ) -> Iterator[list[Game]]:
        """The games that `make` puts in the database, to be shown to `seat`.

        They are made in memory first if a refusal could otherwise leave a new file or game behind.
        """
        if seat is not None or not (is_url(self.db) or os.path.exists(self.location)):
            with replace(self, db=":memory:").open(create=True) as trial:
                for game in make(trial):
                    game.view_as(seat)
        with self.open(create=True) as store:
            yield make(store)


@dataclass(kw_only=True)
class Printing(Database):
    as_json: Json = False


@dataclass(kw_only=True)
class Looking(Printing):
    reveal: Annotated[bool, typer.Option("--reveal", help="Show every seat's secrets.")] = False
    seat: Annotated[
        int | None, typer.Option("--seat", metavar="N", help="Show what this seat sees, from 0.")
    ] = None

    def seat_in(self, game: Game) -> Seat:
        return game.view_as(self.seat, reveal=self.reveal)


class WriteTerms(TypedDict):
    expect: int | None
    key: str | None


@dataclass(kw_only=True)
class Writing(Printing):
    key: Key = None
    expect: Annotated[
        int | None,
        typer.Option(
            "--expect", metavar="REVISION", help="Refuse unless the branch is at this revision."
        ),
    ] = None

    @property
    def terms(self) -> WriteTerms:
        return {"expect": self.expect, "key": self.key}


@dataclass(kw_only=True)
class Playing(Looking, Writing):
    """For a write that ends by showing the table."""


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """A command as Typer must see it, with the fields of `given` in place of that parameter.

    To explain one of them in its own words, a command takes a parameter of that name too.
    """
    own = dict(inspect.signature(command).parameters)
    if "given" not in own:
        return command
    group = own.pop("given").annotation
    shared = inspect.signature(group).parameters

    def run(**values: Any) -> None:
        given = group(**{name: values[name] for name in shared})
        command(given=given, **{name: values[name] for name in own})

    # Reversed, so that the help lists the options that every command has last.
    listed = [*own.values(), *(one for one in [*shared.values()][::-1] if one.name not in own)]
    vars(run)["__signature__"] = inspect.Signature(listed)
    run.__doc__ = command.__doc__
    return run


def parse_players(
    players: str | None, names: Sequence[str] | None = None
) -> int | list[str] | None:
    """`--players` and `--player`, as `Store.create` takes them."""
    if names:
        if players is not None and parse_players(players) != len(names):
            raise WrongUsage("Give either --players, or one --player for each seat.")
        return list(names)
    if players is None:
        return None
    with suppress(ValueError):
        return int(players)
    if '"' in players:
        from ludolog.records.reader import read_players_line  # slow to import

        return read_players_line(players.strip())
    # A mistyped number must not start a solo game for a player called 2.0.
    if not any(char.isalpha() or char == "," for char in players):
        raise WrongUsage(f"--players is a whole number or names, not {quote(players)}.")
    return [name.strip() for name in players.split(",")]


def parse_tags(pairs: Iterable[str] | None) -> dict[str, str]:
    """Each `NAME=VALUE`. The last of a name counts."""
    tags = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise WrongUsage(f"Write a tag as NAME=VALUE, not {quote(pair)}.")
        tags[name] = value
    return tags


def parse_duration(text: str, bare: str = "") -> timedelta | None:
    """`90m`, `12h` or `1d12h`, or None for any other text. `bare` is the unit of a mere number."""
    plain = "".join(tidy(text).lower().split())
    plain += bare if plain[-1:].isdigit() and not re.search("[a-z]", plain) else ""
    part = r"([0-9]{1,7}(?:\.[0-9]+)?)([smhdw])"
    if not re.fullmatch(f"(?:{part}){{1,5}}", plain):
        return None
    return timedelta(seconds=sum(float(n) * _SECONDS[unit] for n, unit in re.findall(part, plain)))


def refuse_options_among(ctx: typer.Context, words: Iterable[str]) -> None:
    """A move's words may begin with a minus, so mistyped options end up among them."""
    for word in words:
        if re.fullmatch(r"--[^\s-]\S*", word):
            options = [name for parameter in ctx.command.params for name in parameter.opts]
            raise WrongUsage(f"No such option: {quote(word)}.{suggest(word, options)}")


def parse_options(rules: Rules[Any, Any], pairs: Iterable[str] | None) -> dict[str, Any]:
    """Each `--option NAME=VALUE`, as `Store.create` takes them. The last of a name counts."""
    options = {}
    for pair in pairs or ():
        typed, equals, text = pair.partition("=")
        name, _ = typed_option(rules, typed.strip(), "")
        field = rules.options_type.model_fields.get(name)
        if not equals:
            if field is None or field.annotation is not bool:
                raise WrongUsage(f"Write --option NAME=VALUE, not {quote(pair)}.")
            text = "true"
        extra = field and field.json_schema_extra
        if isinstance(extra, dict) and extra.get("from_file") and not _is_inline(text):
            options[name] = _file_text(name, text.strip().removeprefix("@"))
        else:
            options[name] = typed_option(rules, name, text)[1]
    return options


def _is_inline(text: str) -> bool:
    looks_like_json = tidy(text).startswith(("[", "{", '"')) or tidy(text).lower() == "null"
    return looks_like_json and not os.path.isfile(text)


def _file_text(option: str, path: str) -> str:
    try:
        return decode(read_bytes(path))
    except ludolog.LudologError as error:
        message = f"The option {option} takes a text file's name, or JSON. {error.message}"
        raise BadOptions(message) from error
