"""Ways to play that get further than uniform choice, which passes early."""

from random import Random

import ludolog
from ludolog.games.arnak import Arnak
from ludolog.games.arnak.components import row_of
from ludolog.games.arnak.rules.amounts import A, C, J, K, T
from ludolog.rules import replace

_RELUCTANCE = {
    "pass": 0.01,
    "skip": 0.1,
    "done": 2,
    "play": 3,
    "slot": 0.03,
    "research": 4,
    "dig": 0.5,
}


class Wealthy(Arnak):
    """Everyone starts rich, so that any game buys most of the cards and fills the temple."""

    name = "wealthy-arnak"

    def start(self, players, options):
        state = super().start(players, options)
        rich = [replace(one, stock=18 * (C + K + T + A + J)) for one in state.players]
        return replace(state, players=tuple(rich))


def busy(position, moves, random):
    """Anything but passing or declining, as a rule."""
    return random.choices(moves, [_RELUCTANCE.get(move.kind, 1) for move in moves])[0]


def _best(position, moves, random, bonus):
    if len(moves) == 1:
        return moves[0]
    seat = position.to_act[0]
    guess = position.resample(seat, random.getrandbits(32))

    def worth(move):
        state = guess.play(move).state
        return position.rules.evaluate(state, seat) + bonus(state.players[seat])

    return max(moves, key=worth)


def greedy(position, moves, random):
    return _best(position, moves, random, lambda player: 0)


def climber(position, moves, random):
    """Greedy, but bent on the Lost Temple."""

    def bonus(player):
        return 4 * row_of(player.magnifier) - 2.5 * max(0, row_of(player.notebook) - 2)

    return _best(position, moves, random, bonus)


def uniform(position, moves, random):
    return random.choice(moves)


def playthrough(rules, players, policy, seed, **options):
    """Each position at which a seat is to move, with its move. The last has None."""
    position, random = ludolog.start(rules, players, seed=seed, options=options), Random(seed)
    while not position.is_over:
        move = policy(position, position.legal_moves(), random)
        yield position, move
        position = position.play(move)
    yield position, None
