"""Ways to get a game going in a test."""

from random import Random


def play_on(game, moves=10_000, seed=0):
    """Play seeded random moves on a stored game, until it is over at the latest."""
    random = Random(seed)
    for _ in range(moves):
        position = game.position
        if position.is_over:
            break
        actor = position.to_act[0]
        game.play(random.choice(position.legal_moves(actor)), actor)
    return game


def notation(game, *args, **kwargs):
    return [str(event) for event in game.events(*args, **kwargs)]
