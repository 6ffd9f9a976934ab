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
    Tags,
    command_line,
    make_games,
    parse_options,
    parse_players,
    parse_tags,
)
from ludolog.cli.output import say
from ludolog.cli.plugins import load_rules, with_own_rules
from ludolog.cli.wording import listed, print_status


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
    shuffle_seats: Annotated[
        bool, typer.Option("--shuffle-seats", help="Seat the players in random order.")
    ] = False,
    tag: Tags = None,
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
    tags = parse_tags(tag)

    def create(store: ludolog.Store) -> list[ludolog.Game]:
        game = store.create(
            rules,
            name,
            seats,
            seed=seed,
            options=options,
            dealer=dealer,
            key=key,
            tags=tags,
            shuffle_seats=shuffle_seats,
        )
        return [game]

    with make_games(db, own, create, seat) as (game,):
        order = ["The order of seats is ", *listed(range(len(game.players)), game.players), "."]
        status = game.view_as(seat, reveal=reveal).status()
        print_status(game, status, as_json=as_json, news=[order] if shuffle_seats else [])
        if not as_json:
            moves = command_line("moves", game.name, db=db, own=with_own_rules(own, rules_name))
            say((f"Started {game.name}. For its moves: {moves}", "dim"))
