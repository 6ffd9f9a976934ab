"""OpenSpiel's sequential games of perfect information, with or without chance, for ludolog.

The engine's states are mutable and cannot be taken apart. So our state is only the game and the
actions taken, and a cache holds the engine's state for it. One rule keeps that safe: a cached
state is never changed. The next one is made from a copy.
"""

import re
from collections import Counter, OrderedDict
from fractions import Fraction
from functools import cached_property, lru_cache
from importlib.metadata import version
from threading import Lock
from typing import Annotated, Literal

import pyspiel
from pydantic import Field

from ludolog.rules import (
    BadOptions,
    Dealt,
    Die,
    Draw,
    Move,
    Options,
    Refusal,
    Rules,
    Sheet,
    View,
    frozen,
    replace,
)

_CACHED_STATES = 4096
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def _fits(kind: pyspiel.GameType) -> bool:
    return (
        kind.dynamics == kind.Dynamics.SEQUENTIAL
        and kind.information == kind.Information.PERFECT_INFORMATION
        # Such a game rolls its own dice in private, so its actions would not replay it.
        and kind.chance_mode != kind.ChanceMode.SAMPLED_STOCHASTIC
    )


_KINDS = {
    kind.short_name: kind
    for kind in pyspiel.registered_games()
    if kind.default_loadable and _fits(kind)
}
GAMES = tuple(sorted(_KINDS))


class SpielOptions(Options):
    game: Literal[GAMES] = Field("tic_tac_toe", description="OpenSpiel's name for the game.")
    parameters: dict[str, bool | int | float | str] = Field(
        {}, description='The parameters of that game, such as {"board_size": 9}.'
    )


@frozen
class Action(Move):
    notation = "{action}"
    action: Annotated[str, re.compile(".+"), "OpenSpiel's name for an action"]


@frozen
class State:
    game: str
    parameters: tuple[tuple[str, bool | int | float | str], ...]
    actions: tuple[int, ...] = ()
    rolls: int = 0


class SpielView(View):
    game: str
    board: str = Field(description="The state as OpenSpiel prints it.")
    returns: tuple[float, ...] = Field(description="Each seat's reward so far. A score rounds it.")


class _Node:
    """An engine's state that nobody changes, and the answers that are costly to get from it."""

    def __init__(self, engine: pyspiel.State) -> None:
        self.engine = engine

    @cached_property
    def moves(self) -> dict[Action, int]:
        actions = self.engine.legal_actions()
        moves = [_move(self.engine.action_to_string(action)) for action in actions]
        if len(named := dict(zip(moves, actions, strict=True))) == len(actions):
            return named
        return {Action(f"{move} ({n})"): n for move, n in zip(moves, actions, strict=True)}

    @cached_property
    def chance(self) -> tuple[Die, dict[str, int]]:
        outcomes = self.engine.chance_outcomes()
        return _die(tuple((n, odds, self.engine.action_to_string(n)) for n, odds in outcomes))


@lru_cache(65_536)
def _move(name: str) -> Action:
    """An action's name, in the spacing of ludolog's moves."""
    return Action(re.sub(" ?, ?", ",", " ".join(name.split())))


@lru_cache(256)
def _die(outcomes: tuple[tuple[int, float, str], ...]) -> tuple[Die, dict[str, int]]:
    """The die for a chance node, and each face's action. A face is its outcome's name as a word."""
    words = ["-".join(re.findall("[A-Za-z0-9]+", name))[:56] for _, _, name in outcomes]
    uses = Counter(map(str.lower, words))
    actions, weights = {}, {}
    for word, (action, odds, _) in zip(words, outcomes, strict=True):
        face = word if word and uses[word.lower()] == 1 else f"{word}.{action}"
        actions[face], weights[face] = action, Fraction(odds).limit_denominator(10**9)
    return Die.of("chance", weights), actions


@lru_cache(64)
def _game(name: str, parameters: tuple[tuple[str, object], ...]) -> pyspiel.Game:
    return pyspiel.load_game(name, dict(parameters))


_nodes: OrderedDict[State, _Node] = OrderedDict()
_lock = Lock()  # the service calls the rules from several threads


def _node(state: State) -> _Node:
    """The cache only saves time: a state from a snapshot or another process is played again."""
    with _lock:
        if (node := _nodes.get(state)) is not None:
            return node
    engine = _game(state.game, state.parameters).new_initial_state()
    for action in state.actions:
        engine.apply_action(action)
    return _remember(state, engine)


def _remember(state: State, engine: pyspiel.State) -> _Node:
    with _lock:
        node = _nodes.setdefault(state, _Node(engine))
        if len(_nodes) > _CACHED_STATES:
            _nodes.popitem(last=False)
    return node


def _parameters(options: SpielOptions, players: int) -> dict[str, object]:
    """Checked here, since the engine prints its own refusals and takes some to be fatal."""
    kind, given = _KINDS[options.game], dict(options.parameters)
    defaults = kind.parameter_specification
    if not kind.min_num_players <= players <= kind.max_num_players:
        counts = " to ".join(map(str, sorted({kind.min_num_players, kind.max_num_players})))
        raise BadOptions(f"The number of players in {options.game} is {counts}, not {players}.")
    for name, value in given.items():
        if name not in defaults or name == "players":
            known = ", ".join(sorted(set(defaults) - {"players"})) or "none"
            raise BadOptions(f"{options.game} has no parameter {name!r}. It has: {known}.")
        wanted = type(defaults[name])
        if type(value) is not wanted and (type(value), wanted) != (int, float):
            raise BadOptions(f"The parameter {name} takes a value like {defaults[name]!r}.")
        given[name] = wanted(value)
    return given | ({"players": players} if "players" in defaults else {})


class OpenSpiel(Rules):
    name = "openspiel"
    title = "OpenSpiel"
    summary = "Any of OpenSpiel's sequential games of perfect information."
    player_counts = tuple(range(1, 11))
    options_type = SpielOptions
    state_type = State
    move_types = (Action,)
    view_type = SpielView
    refusal_codes = ("illegal-move",)

    def __init__(self):
        # Snapshots hold the engine's action numbers. They are set aside when an attribute changes.
        self.engine_version = version("open_spiel")

    def start(self, players, options):
        state = State(options.game, tuple(sorted(_parameters(options, players).items())))
        try:
            game = _node(state).engine.get_game()
        except (pyspiel.SpielError, ValueError, TypeError) as error:
            raise BadOptions(f"OpenSpiel refuses this set-up: {str(error)!r}") from None
        if not _fits(game.get_type()) or game.num_players() != players:
            raise BadOptions(f"With these parameters, {options.game} cannot be played here.")
        return state

    def awaited(self, state):
        node = _node(state)
        if node.engine.is_terminal():
            return ()
        if node.engine.is_chance_node():
            return Draw(replace(node.chance[0], rolls=state.rolls))
        return (node.engine.current_player(),)

    def legal_moves(self, state, seat):
        return list(_node(state).moves)

    def why_illegal(self, state, seat, move):
        if move in _node(state).moves:
            return None
        return Refusal("illegal-move", f"'{move}' is not a legal action here.")

    def apply(self, state, event):
        node, is_roll = _node(state), isinstance(event, Dealt)
        action = node.chance[1][event.piece] if is_roll else node.moves[event.move]
        after = replace(state, actions=(*state.actions, action), rolls=state.rolls + is_roll)
        _remember(after, node.engine.child(action))  # `child` works on a copy
        return after

    def view(self, state, viewer):
        engine = _node(state).engine
        board = _COLOUR_CODES.sub("", str(engine))
        return SpielView(game=state.game, board=board, returns=engine.returns())

    def scores(self, state):
        return tuple(map(round, _node(state).engine.returns()))

    def winners(self, state):
        """The highest rewards win. A player alone needs a reward above 0."""
        returns = _node(state).engine.returns()
        best = [seat for seat, reward in enumerate(returns) if reward == max(returns)]
        return tuple(best) if len(returns) > 1 or returns[0] > 0 else ()

    def describe(self, before, after, names):
        """The default would quote both boards whole."""
        rewards = zip(names, before.returns, after.returns, strict=True)
        sentences = [f"{name}: {old:g} -> {new:g}" for name, old, new in rewards if old != new]
        return ["The board changes"] * (before.board != after.board) + sentences

    def draw_text(self, view, names):
        sheet = Sheet()
        for line in view.board.expandtabs().rstrip().split("\n"):
            sheet.line(line)
        return sheet
