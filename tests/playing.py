"""Ways to get a game going in a test."""

from random import Random

from ludolog.projections.position import admit, advance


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


def told(position, moves):
    """The happenings of moves that are separated by semicolons. Deal by hand."""
    happenings = []
    for move in moves.split(";"):
        event = admit(position, move.strip(), None)
        before, position = position, advance(position, event)
        happenings += position.rules.happenings(
            before.state, event, position.state, position.players
        )
    return happenings
