"""How much the service takes on."""

from dataclasses import dataclass, fields
from math import inf

from ludolog.errors import BadOptions, quote


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Give `create_app` one of these to change any of them."""

    #: A larger request body is a 413.
    body_bytes: int = 65_536
    #: Streams open at once, or fewer if the limit on open files is low. One more is a 429.
    streams: int = 512
    #: How many of those spectators may have, so that they cannot crowd out the players.
    spectator_streams: int = 256
    #: How many of those one seat may have.
    seat_streams: int = 8
    #: A quiet stream gets a comment this often, so that proxies keep it open.
    heartbeat_seconds: float = 15.0
    #: How often to look for writes that did not come through this server.
    poll_seconds: float = 0.05
    #: A seat cannot add a branch to a game that has this many.
    branches: int = 100
    #: How many bots think at once. The others wait their turn.
    bot_workers: int = 2
    #: A bot that takes this long is stopped, and a random move is made for it.
    bot_seconds: float = 15.0
    #: How long bots wait after an undo, so that a person can undo further, or redo.
    bot_pause_seconds: float = 3.0
    #: Bots leave a branch alone from this ply on, in case its game never ends.
    bot_plies: int = 10_000
    #: How many hints and analyses are worked out at once. One more is a 429.
    analyses: int = 2
    #: The most moves that one analysis may cover.
    analysis_plies: int = 1_000
    #: The most `iterations` that a hint or an analysis may ask for.
    analysis_iterations: int = 1_000
    #: A hint or an analysis that takes this long is stopped.
    analysis_seconds: float = 120.0
    #: The largest record that may be imported.
    record_bytes: int = 4_194_304

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) not in (int, field.type) or not 0 < value < inf:
                kind = "whole number" if field.type is int else "number"
                raise BadOptions(f"The limit {field.name} is a {kind} above 0, not {quote(value)}.")
