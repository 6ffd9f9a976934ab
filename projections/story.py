"""A custom projection: the story of a game, folded from its events by a pure reducer.

python projections/story.py                    # a game of Rune between two bots
python projections/story.py ludolog.db friday  # one of yours, of any rules
"""

import sys
from dataclasses import dataclass, replace

import ludolog
from ludolog import Event, Game, Position, bots


@dataclass(frozen=True)
class Story:
    scores: tuple[int, ...]
    leaders: tuple[int, ...] = ()
    #: Each event after which other seats led, with those seats and the scores.
    turning_points: tuple[tuple[Event, tuple[int, ...], tuple[int, ...]], ...] = ()
    #: The most points that a seat gained through one event, that seat, and the event.
    best: tuple[int, int, Event] | None = None


def tell(story: Story, event: Event, position: Position) -> Story:
    """The reducer: the story so far, an event and the position after it give the next story."""
    scores = position.scores
    gains = [now - before for now, before in zip(scores, story.scores, strict=True)]
    if max(gains) > (story.best[0] if story.best else 0):
        story = replace(story, best=(max(gains), gains.index(max(gains)), event))
    leaders = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    if leaders != story.leaders and len(leaders) < len(scores):
        points = (*story.turning_points, (event, leaders, scores))
        story = replace(story, leaders=leaders, turning_points=points)
    return replace(story, scores=scores)


def print_story(game: Game) -> None:
    story = game.fold(tell, Story(scores=game.at(0).scores))
    for event, leaders, scores in story.turning_points:
        names = " and ".join(game.players[seat] for seat in leaders)
        print(f"Move {event.ply}, {event}: the lead goes to {names}, {scores}")
    if story.best:
        gain, seat, event = story.best
        print(f"Biggest gain: {gain} for {game.players[seat]} at move {event.ply}, {event}")
    print(f"Scores: {story.scores}")


def main(arguments: list[str]) -> None:
    if len(arguments) in (2, 3):
        with ludolog.open(arguments[0], readonly=True, create=False) as store:
            print_story(store.game(*arguments[1:]))
    elif arguments:
        sys.exit("Usage: story.py [DATABASE GAME [BRANCH]]")
    else:
        with ludolog.open(":memory:") as store:
            game = store.create("rune", players=["Red", "Black"], seed=7)
            while not game.position.is_over:
                game.play(bots.choose("greedy", game.position, seed=1))
            print_story(game)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except ludolog.LudologError as error:
        sys.exit(error.message)
