"""`new`."""

from typing import Annotated, Literal

import typer

import ludolog
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    GameName,
    GameOptions,
    Json,
    Key,
    OwnRules,
    PlayerNames,
    Players,
    Reveal,
    RulesName,
    SeatNumber,
    Seed,
    make_game,
    parse_options,
    parse_players,
)
from ludolog.cli.output import say
from ludolog.cli.plugins import load_rules
from ludolog.cli.wording import print_status


def new(
    rules_name: RulesName,
    name: GameName = None,
    players: Players = None,
    player: PlayerNames = None,
    seed: Seed = None,
    option: GameOptions = None,
    dealer: Annotated[
        Literal["auto", "manual"],
        typer.Option(help="With manual, each draw waits for a 'deal' move, as at a real table."),
    ] = "auto",
    key: Key = None,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Start a game."""
    rules = load_rules(rules_name, own)
    seats, options = parse_players(players, player), parse_options(rules, option)

    def create(store: ludolog.Store) -> ludolog.Game:
        return store.create(rules, name, seats, seed=seed, options=options, dealer=dealer, key=key)

    with make_game(db, own, create, seat) as game:
        status = game.view_as(seat, reveal=reveal).status()
    print_status(game, status, as_json=as_json)
    if not as_json:
        say((f"Started {game.name}. For its moves: ludolog moves {game.name}", "dim"))
