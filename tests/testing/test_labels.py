"""What a game promises by opting in to Labels or Teams."""

import pytest

from ludolog.rules import Component, Labels, ScoreColumn, Teams
from ludolog.testing import fuzz
from tests.testing.games import Race
from tests.toys import Hide, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


class Worded(Race, Labels):
    def label(self, view, seat, move, names):
        return f"Count on to {view.totals[seat] + move.amount}"

    def score_sheet(self, view, names):
        seats = [
            ScoreColumn(seat=seat, name=names[seat], points={"Fives": n - n % 5, "Ones": n % 5})
            for seat, n in enumerate(view.totals)
        ]
        return [*seats, ScoreColumn(seat=None, name="Par", points={"Fives": 10})]


class WordedCards(Secrets, Labels):
    def components(self, options):
        return {"card": {f"card-{n}": Component(name=f"Card {n}") for n in range(10, 50)}}


class Partners(Race, Teams):
    player_counts = (3,)

    def sides(self, players, options):
        return [(0, 2), (1,)]

    def winners(self, state):
        return (1,) if state.totals[1] >= state.goal else (0, 2)


class HasItsOwnWords(Race):
    """It has not opted in, so these are none of ludolog's business."""

    label = sides = score_sheet = None


@pytest.mark.parametrize("rules", [Worded, WordedCards, Partners, HasItsOwnWords])
def test_a_game_that_keeps_its_promises_passes(rules):
    assert fuzz(rules, games=6).failure is None


class SharesALabel(Worded):
    def label(self, view, seat, move, names):
        return f"Count on to {min(view.totals[seat] + move.amount, 9)}"


class HasABlankLabel(Worded):
    def label(self, view, seat, move, names):
        return " " if move.amount == 2 else None


class NamesTwoCardsAlike(WordedCards):
    def piece(self, options, pile, piece):
        return Component(name=piece[:-1])


class HasAnOddComponent(WordedCards):
    def components(self, options):
        return {"token": {"crown": Component(name="Crown", figures={"art": object()})}}


class NeedsTheMoversHand(WordedCards):
    def label(self, view, seat, move, names):
        return f"{move}, holding {len(view.hands[seat])}"


class LabelsFromTheLastState(WordedCards):
    def view(self, state, viewer):
        self.last = state
        return super().view(state, viewer)

    def label(self, view, seat, move, names):
        return None if isinstance(move, Hide) else f"{move} against {self.last.hands[1 - seat]}"


class ScoresFromTheLastState(LabelsFromTheLastState):
    label = Labels.label

    def score_sheet(self, view, names):
        return [
            ScoreColumn(seat=seat, name=str(hand), points={"Hidden": len(self.last.hidden[seat])})
            for seat, hand in enumerate(self.last.hands)
        ]


class ForgetsTheOnes(Worded):
    def score_sheet(self, view, names):
        sheet = super().score_sheet(view, names)
        return [one.model_copy(update={"points": {"Fives": one.points["Fives"]}}) for one in sheet]


class LeavesASeatOffTheSheet(Worded):
    player_counts = (2,)

    def score_sheet(self, view, names):
        return super().score_sheet(view, names)[1:]


class LeavesASeatOut(Partners):
    def sides(self, players, options):
        return [(0, 2)]


class SplitsASide(Partners):
    winners = Race.winners


FAULTS = [
    (SharesALabel, "bad-label", "both on offer as 'Count on to 9'"),
    (HasABlankLabel, "bad-label", "'add 2' has no words"),
    (NamesTwoCardsAlike, "bad-label", "'deal card-10' and 'deal card-11'"),
    (HasAnOddComponent, "bad-label", "token 'crown'"),
    (NeedsTheMoversHand, "crash", "`label` raised TypeError"),
    (LabelsFromTheLastState, "leak", "label"),
    (ScoresFromTheLastState, "leak", "score sheet"),
    (ForgetsTheOnes, "bad-score-sheet", "adds up to 0 for seat 0"),
    (LeavesASeatOffTheSheet, "bad-score-sheet", "adds up to 0 for seat 1, but"),
    (LeavesASeatOut, "bad-sides", "each seat exactly once"),
    (SplitsASide, "bad-sides", "part of the side (0, 2)"),
]


@pytest.mark.parametrize(("rules", "check", "words"), FAULTS)
def test_a_broken_promise_is_found_and_named(rules, check, words):
    failure = fuzz(rules).failure
    assert failure.check == check
    assert words in failure.message


class ForgetsLabels(Race):
    label = Worded.label


class ForgetsTeams(Race):
    sides = Partners.sides


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (ForgetsLabels, "`label` is never called, since ForgetsLabels lacks the base Labels."),
        (ForgetsTeams, "Write `class ForgetsTeams(Race, Teams)`."),
    ],
)
def test_a_game_that_forgets_a_base_is_told_so(rules, words):
    failure = fuzz(rules).failure
    assert (failure.check, failure.events) == ("missing-base", 0)
    assert words in failure.message
    assert fuzz(rules, games=1, skip=["missing-base"]).failure is None


def test_a_method_that_only_may_be_meant_for_a_base_gets_a_note():
    class HasAGraph(Race):
        def components(self, graph):
            return [graph]

        def sides(self):
            return 6

    report = fuzz(HasAGraph, games=1)
    assert report.failure is None
    assert report.skipped["missing-base"].startswith("`components` is never called")
