"""Happenings are made from states, and must tell nobody a secret."""

import pytest

from examples.haggle.by_hand import Haggle
from ludolog.rules import Dealt, Happening, Labels, Played
from ludolog.testing import fuzz
from tests.toys import Act, Hide, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


def telling(happenings):
    class Tells(Secrets, Labels):
        def happenings(self, before, event, after, names):
            return filter(None, [happenings(event, after)])

    return Tells


def the_deal(seen_by):
    return lambda event, _: (
        isinstance(event, Dealt) and Happening("draw", "A card.", event.piece, seen_by(event))
    )


def the_hidden_card(event, _):
    is_hidden = isinstance(event, Played) and isinstance(event.move, Hide)
    return is_hidden and Happening("hide", f"Away goes {event.move.card.upper()}.")


def a_hand(move, whose, seen_by):
    def happening(event, after):
        if event == Played(0, move):
            return Happening("hand", f"It holds {after.hands[whose]}.", seen_by=seen_by)
        return None

    return happening


class TurnsBidsUp(Haggle, Labels):
    """Who bid what is told, although no view shows it either before or after."""

    def happenings(self, before, event, after, names):
        if isinstance(event, Played) and before.bids.count(None) == 1:
            bids = [bid or event.move.card for bid in before.bids]
            yield Happening("bids", f"The bids are {bids}.", bids)


@pytest.mark.parametrize(
    "rules",
    [
        telling(the_deal(lambda event: event.seen_by)),
        telling(a_hand(Act("wait"), 0, (0,))),
        telling(a_hand(Act("peek"), 1, (0,))),
        TurnsBidsUp,
    ],
    ids=["own card", "own hand", "a peek that reveals", "bids turned up"],
)
def test_a_happening_may_tell_what_its_readers_may_know(rules):
    assert fuzz(rules, games=10).failure is None


@pytest.mark.parametrize(
    "happening",
    [
        the_deal(lambda event: None),
        the_deal(lambda event: (0,)),
        the_hidden_card,
        a_hand(Act("wait"), 0, None),
        a_hand(Act("wait"), 1, (0,)),
        a_hand(Act("peek"), 1, None),
    ],
    ids=["to all", "to a rival", "a secret move", "own hand", "rival's hand", "a public peek"],
)
def test_a_happening_that_tells_a_secret_is_a_leak(happening):
    failure = fuzz(telling(happening)).failure
    assert failure.check == "leak"
    assert failure.message.startswith("The happenings of")


@pytest.mark.parametrize(
    ("happening", "words"),
    [
        ("A card.", "not a Happening"),
        (Happening("draw", " "), "needs words"),
        (Happening("draw", "A card.", {1, 2}), "not plain JSON"),
        (Happening("draw", "A card.", seen_by=(2,)), "`seen_by`"),
    ],
)
def test_a_malformed_happening_is_named(happening, words):
    failure = fuzz(telling(lambda *_: happening)).failure
    assert (failure.check, failure.events) == ("bad-happening", 1)
    assert words in failure.message
