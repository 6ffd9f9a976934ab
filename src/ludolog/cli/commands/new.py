"""`new`."""

from typing import Annotated, Literal

import typer

import ludolog
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import (
    Clock,
    GameName,
    GameOptions,
    Key,
    Looking,
    PlayerNames,
    Players,
    RulesName,
    Seed,
    Tags,
    parse_options,
    parse_players,
    parse_tags,
)
from ludolog.cli.output import say
from ludolog.cli.plugins import load_rules
from ludolog.cli.reporting import print_status
from ludolog.cli.wording import listed
from ludolog.projections.setup import read_players


def new(
    given: Looking,
    rules_name: RulesName,
    name: GameName = None,
    players: Players = None,
    player: PlayerNames = None,
    player_id: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Your own id for a player. Give one for each seat."),
    ] = None,
    clock: Clock = None,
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
) -> None:
    """Start a game."""
    rules = load_rules(rules_name, given.own)
    seats, options = parse_players(players, player), parse_options(rules, option)
    tags = parse_tags(tag)
    if player_id and len(player_id) != len(names := read_players(rules, seats)):
        raise WrongUsage(f"Give one --player-id for each of the {len(names)} seats.")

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
            player_ids=player_id,
            clock=clock,
        )
        return [game]

    with given.new_games(create, given.seat) as (game,):
        order = ["The order of seats is ", *listed(range(len(game.players)), game.players), "."]
        status = given.seat_in(game).status()
        print_status(given, game, status, *([order] if shuffle_seats else []))
        if not given.as_json:
            moves = given.with_rules(rules_name).command("moves", game.name)
            say((f"Started {game.name}. For its moves: {moves}", "dim"))
