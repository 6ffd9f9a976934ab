"""A game as a PettingZoo AEC environment."""

from operator import index
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from ludolog.errors import BadOptions, IllegalMove, quote
from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.projections.position import Position, admit, advance, deal_out, setup_of
from ludolog.projections.setup import Setup, options_data, read_seed
from ludolog.records.writer import write_record
from ludolog.rl.encoder import Actions, Encoder
from ludolog.rules.hooks import Teams
from ludolog.rules.piles import SEED_BYTES, Dealer

#: A float32 holds every whole number up to this exactly.
_BOUND = 2**24
_RENDER_MODES = ("ansi", "human")


class Environment(AECEnv[str, dict[str, Any], Any]):  # type: ignore[misc]
    """Seat `n` is the agent `player_n`. Deals are made between steps, and no agent makes them."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise BadOptions(f"The render mode is 'ansi' or 'human', not {quote(render_mode)}.")
        self._setup = setup
        self._encoder = encoder = Encoder(setup)
        #: None until a seed is given, so that copies and forks deal different games.
        self._seeds: Random | None = None
        self._position: Position | None = None
        self._views: dict[int, Any] = {}
        #: The actions of the move that is being made, and the moves that begin with them.
        self._chosen: Actions = ()
        self._moves: dict[Actions, Move] | None = None
        self.render_mode = render_mode
        self.metadata = {
            "name": f"ludolog_{setup.rules.name}_v{setup.rules.version}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(len(setup.players))]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        #: The name of each action, by its number.
        self.action_names = encoder.names
        count = len(encoder.names)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_BOUND, _BOUND, (encoder.size,), np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }
        size = len(self._seats) * encoder.size
        self.state_space = spaces.Box(-_BOUND, _BOUND, (size,), np.float32)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        """The game after its last whole move. It knows every secret."""
        if self._position is None:
            raise BadOptions("There is no game yet: call reset() first.", code="not-reset")
        return self._position

    def record(self) -> str:
        """The game up to its last whole move, as text for `Store.import_record`."""
        rules, options = self.position.rules, options_data(self._setup.options)
        if not self._is_from_opening:
            message = "This episode began at a position, so its earlier moves are not known."
            raise BadOptions(message, code="no-record")
        players = self._setup.players
        return write_record(
            rules.name, rules.version, players, options, self._events, seed=self._seed
        )

    def actions_of(self, move: MoveLike) -> list[int]:
        """The actions that make a move of the agent to act. Raises BadNotation or IllegalMove."""
        position, seat = self.position, self._seats[self.agent_selection]
        event = admit(position, move, seat)
        assert isinstance(event, Played)
        [actions] = self._encoder.actions(self._view(seat), seat, [event.move])
        return list(actions)

    def split(self, observation: Any) -> dict[str, Any]:
        """The named parts of an observation or a batch of them, as arrays or tensors like it."""
        return self._encoder.split(observation)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. A seed gives that of `ludolog.start`, and fixes those that follow.

        With `options={"position": p}` the episode begins there, and the seed deals what follows.
        """
        start = (options or {}).get("position")
        if start is not None:
            self._check_start(start)
        if seed is not None:
            self._seed = read_seed(int(seed) if isinstance(seed, np.integer) else seed)
            self._seeds = Random(self._seed)
        else:
            self._seed = (self._seeds or Random()).getrandbits(8 * SEED_BYTES)
        self._is_from_opening = start is None
        start = start or Position(self._setup, self._setup.opening_state(), 0)
        setup = replace(self._setup, options=start.options, dealer=Dealer(self._seed, False))
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self._events: list[Played | Dealt] = []
        self._deal(Position(setup, start.state, start.ply))

    def _check_start(self, start: object) -> None:
        rules, players = self._setup.rules, len(self._seats)
        if not isinstance(start, Position):
            fault = f"is a Position, not {quote(start)}"
        elif (start.rules.name, start.rules.version) != (rules.name, rules.version):
            fault = (
                f"is of {rules.name}@{rules.version}, not {start.rules.name}@{start.rules.version}"
            )
        elif len(start.players) != players:
            fault = f"has {players} players, not {len(start.players)}"
        elif start.is_over:
            fault = "must not be over"
        elif start.options != self._setup.options and not self._encoder.suits(setup_of(start)):
            fault = f"needs the spaces of {self._setup.options!r}, not of {start.options!r}"
        else:
            return
        raise BadOptions(f"A starting position for this environment {fault}.", code="bad-position")

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self._seats[agent]
        mask = np.zeros(len(self.action_names), np.int8)
        chosen: Actions = ()
        # Another agent sees neither the moves on offer nor the start of one.
        if agent == self.agent_selection and not self._is_done():
            chosen = self._chosen
            mask[list({actions[len(chosen)] for actions in self._open_moves()})] = 1
        observation = self._encoder.observation(self._view(seat), seat, chosen)
        return {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """Every seat's observation in one vector, seat 0's first. It holds their secrets."""
        mover = self.agent_selection
        return np.concatenate(
            [
                self._encoder.observation(self._view(seat), seat, self._chosen * (agent == mover))
                for agent, seat in self._seats.items()
            ]
        )

    def step(self, action: Any) -> None:
        """Take an action. One that the mask rules out raises IllegalMove, and changes nothing."""
        position = self.position
        if self._is_done():
            if not position.is_over:  # the others cannot play on without this agent
                self.truncations.update({one: not self.terminations[one] for one in self.agents})
            self._was_dead_step(action)
            return
        number, depth = self._read(action), len(self._chosen)
        moves = {key: move for key, move in self._open_moves().items() if key[depth] == number}
        if not moves:
            message = (
                f"Action {number}, {quote(self.action_names[number])}, is not open to "
                f"{self.agent_selection} now: see the action mask."
            )
            raise IllegalMove(message, code="masked-action")
        chosen = (*self._chosen, number)
        if chosen not in moves:
            self._chosen, self._moves = chosen, moves
            return
        move = moves.pop(chosen)
        if moves:
            raise self._encoder.clash(move, moves.popitem()[1])
        event = Played(self._seats[self.agent_selection], move)
        position = advance(position, event)
        self._events.append(event)
        self._deal(position)

    def render(self) -> str | None:
        """The table as a spectator sees it: printed in the mode "human", and otherwise returned."""
        if self.render_mode != "human":
            return self.position.text()
        print(self.position.text())
        return None

    def close(self) -> None:
        """An environment holds nothing that needs closing."""

    def _is_done(self) -> bool:
        """Is the episode over for the selected agent? A wrapper may have cut it short."""
        agent = self.agent_selection
        return agent not in self.agents or self.terminations[agent] or self.truncations[agent]

    def _read(self, action: Any) -> int:
        try:
            number = index(action)
        except TypeError:
            number = -1
        if isinstance(action, bool) or not 0 <= number < len(self.action_names):
            last = len(self.action_names) - 1
            message = f"An action is a whole number from 0 to {last}, not {quote(action)}."
            raise IllegalMove(message, code="no-such-action")
        return number

    def _view(self, seat: int) -> Any:
        if seat not in self._views:
            self._views[seat] = self.position.view(seat)
        return self._views[seat]

    def _open_moves(self) -> dict[Actions, Move]:
        """The legal moves that begin with the actions chosen so far."""
        if self._moves is None:
            seat = self._seats[self.agent_selection]
            legal = self.position.legal_moves(seat)
            self._moves = self._encoder.actions(self._view(seat), seat, legal)
        return self._moves

    def _deal(self, position: Position) -> None:
        """Go on from a position to the next decision, or to the end."""
        dealt: list[Dealt] = []
        self._position = position = deal_out(position, dealt)
        self._events += dealt
        self._views, self._chosen, self._moves = {}, (), None
        if position.is_over:
            self._finish(position)
        else:
            # Seats that are awaited together take their turns in the order that the rules give.
            self.agent_selection = self.possible_agents[int(position.to_act[0])]
        if self.render_mode == "human":
            self.render()

    def _finish(self, position: Position) -> None:
        rules, players = position.rules, len(position.players)
        winners, scores = position.winners, position.scores
        sides = len(rules.sides(players, position.options)) if isinstance(rules, Teams) else players
        is_draw = sides > 1 and len(winners) in (0, players)
        for agent, seat in self._seats.items():
            reward = self._encoder.encoding.reward(self._view(seat), seat)
            if reward is None:
                reward = 0 if is_draw else 1 if seat in winners else -1
            self.rewards[agent] = float(reward)
            self.terminations[agent] = True
            self.infos[agent] = {"score": scores[seat]}
        self._accumulate_rewards()
