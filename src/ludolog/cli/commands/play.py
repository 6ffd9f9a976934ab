"""`play`: finding or starting the game, and seating its bots."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import ludolog
from ludolog.cli.bots import Iterations, Seconds, bot_name, load_bot
from ludolog.cli.failures import INTERRUPTED, WrongUsage
from ludolog.cli.options import (
    Clock,
    Database,
    GameName,
    GameOptions,
    PlayerNames,
    Players,
    Seed,
    parse_options,
    parse_players,
)
from ludolog.cli.output import say
from ludolog.cli.plugins import load_rules
from ludolog.cli.points import GamePoint, parse_head
from ludolog.errors import quote, suggest
from ludolog.projections.setup import read_players, read_seed
from ludolog.rules import Rules

if TYPE_CHECKING:
    from ludolog.bots import Bot, Search

_HUMAN = "human"
_GAMES_SUGGESTED = 1000


def play(
    given: Database,
    target: Annotated[
        str,
        typer.Argument(
            metavar="RULES|GAME", help="Rules to start a game of, or a GAME[:BRANCH] to resume."
        ),
    ],
    name: GameName = None,
    players: Players = None,
    player: PlayerNames = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SEAT=]BOT",
            help="random, greedy, search, module:object or human. Without a seat, it plays every "
            "seat but 0, or the only one. Repeatable.",
        ),
    ] = None,
    seed: Seed = None,
    option: GameOptions = None,
    dealer: Annotated[
        Literal["auto", "manual"] | None,
        typer.Option(help="With manual, you type each piece that is drawn."),
    ] = None,
    clock: Clock = None,
    iterations: Iterations = None,
    seconds: Seconds = None,
) -> None:
    """Play at a prompt, with any mix of people and bots.

    'ludolog play rune' seats you against the search bot. A player who is named after a bot is
    played by it: --players Ann,Ben,greedy. Every move is saved at once.
    """
    from ludolog.bots import Search
    from ludolog.cli.play.session import Session

    search, bot_seed = Search(iterations=iterations, seconds=seconds), read_seed(seed)
    starts_game = any(one is not None for one in (name, players, player, option, dealer, clock))
    flags = bot or []
    if not starts_game and _is_stored(_game_in(target), given):
        point = parse_head(target)
    else:
        rules = _rules(target, given)
        if name is not None and _is_stored(name, given):
            resume = given.command("play", name)
            message = f"There is already a game called {quote(name)}. Resume it: {resume}"
            raise ludolog.Conflict(message, code="name-taken")
        names = _names(rules, parse_players(players, player), flags)
        options = parse_options(rules, option)
        _seat_bots(names, flags, search)  # a bad bot must leave no game behind

        def create(store: ludolog.Store) -> list[ludolog.Game]:
            return [
                store.create(
                    rules,
                    name,
                    names,
                    seed=seed,
                    options=options,
                    dealer=dealer or "auto",
                    clock=clock,
                )
            ]

        with given.new_games(create) as (made,):
            point = GamePoint(made.name)
        given = given.with_rules(target)

    with given.open() as store:
        game = store.game(point.game, point.branch)
        session = Session(
            store, game, _seat_bots(game.players, flags, search), iterations, bot_seed
        )
        try:
            session.run()
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        finally:
            here = GamePoint(session.game.name, session.game.branch_name)
            bot_flags = [word for flag in flags for word in ("--bot", flag)]
            again = given.command("play", here, *bot_flags)
            if session.game.position.is_over:
                undo = given.command("undo", here)
                last = "ending" if session.game.position.ending else "last move"
                analyse = given.command("analyse", here)
                say(("To see where it was won and lost: ", "dim"), analyse)
                say((f"To take the {last} back: ", "dim"), undo)
                say(("And then to play on: ", "dim"), again)
            else:
                say("Every move is saved. To resume: ", (again, "bold"))


def _is_stored(name: str, given: Database) -> bool:
    try:
        with given.open() as store:
            store.game(name)
    except (ludolog.NotFound, ludolog.BadOptions):
        return False
    return True


def _some_games(given: Database) -> list[str]:
    with suppress(ludolog.NotFound), given.open() as store:
        return [game.name for game in store.games(limit=_GAMES_SUGGESTED)]
    return []


def _game_in(target: str) -> str:
    return re.split("[:@]", target.strip())[0]


def _rules(target: str, given: Database) -> Rules[Any, Any]:
    try:
        return load_rules(target, given.own)
    except ludolog.UnknownRules as error:
        if _is_stored(_game_in(target), given):
            message = f"{quote(target)} has begun: its players, options, dealer and clock are set."
            raise WrongUsage(message) from None
        hint = suggest(_game_in(target), _some_games(given))
        message = f"{error.message} No stored game has that name either.{hint}"
        raise ludolog.UnknownRules(message, code=error.code) from None


def _asked(flags: Sequence[str], seats: int) -> dict[int, str]:
    """By seat, the bot that `--bot` names. One that names its seat overrides one that does not."""
    asked: dict[int, str] = {}
    for flag in sorted(flags, key=lambda flag: "=" in flag):
        seat, _, bot = (part.strip() for part in flag.rpartition("="))
        if seat and seat not in map(str, range(seats)):
            message = f"Write --bot SEAT=BOT, with a seat from 0 to {seats - 1}, not {quote(flag)}."
            raise WrongUsage(message)
        asked |= dict.fromkeys([int(seat)] if seat else range(1, seats) or [0], bot)
    return asked


def _names(
    rules: Rules[Any, Any], seats: int | list[str] | None, flags: Sequence[str]
) -> list[str]:
    """The new game's players. A bot sits under its own name, so that the log remembers it."""
    from ludolog.bots import NAMES

    names = list(read_players(rules, seats))
    if not isinstance(seats, list):
        asked = (
            _asked(flags, len(names)) if flags else dict.fromkeys(range(1, len(names)), "search")
        )
        for seat, bot in asked.items():
            if bot_name(bot) != _HUMAN:
                names[seat] = bot_name(bot)
    return [
        f"{name} {seat}" if name in NAMES and names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def _seat_bots(names: Sequence[str], flags: Sequence[str], search: "Search") -> dict[int, "Bot"]:
    from ludolog.bots import NAMES

    asked = _asked(flags, len(names))
    for seat, name in enumerate(names):
        if (plain := name.removesuffix(f" {seat}")) in NAMES:
            asked.setdefault(seat, plain)
        elif seat not in asked and re.fullmatch(r"\S+:[^\W\d][\w.]*", name):
            raise WrongUsage(
                f"A player's name never loads code. Say who plays {quote(name, 100)}: "
                f"--bot {seat}=MODULE:OBJECT, or --bot {seat}={_HUMAN}."
            )
    return {seat: load_bot(bot, search) for seat, bot in asked.items() if bot_name(bot) != _HUMAN}
