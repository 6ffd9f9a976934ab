"""Two rules are played in step, and must agree on all that a stored game depends on."""

from typing import Literal

import pytest

from benchmarks.mutants import mutants
from ludolog import BadOptions
from ludolog.rules import Move, Options, Pile, Played, Refusal, View, frozen, replace
from ludolog.testing import RulesBroken, check_rules, fuzz
from tests.testing.games import Race, event_lines, imported
from tests.toys import Add, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


@frozen
class Step(Move):
    notation = "add {amount}"
    amount: int


class OtherView(View):
    totals: list[int]
    leader: int


class Rewritten(Race):
    """Other classes, another order of moves, other refusals and one other field in the view."""

    move_types, view_type = (Step,), OtherView

    def legal_moves(self, state, seat):
        return [Step(3), Step(2), Step(1)]

    def why_illegal(self, state, seat, move):
        return None if 1 <= move.amount <= 3 else Refusal("too-much", "Add 1, 2 or 3.")

    def view(self, state, viewer):
        return OtherView(totals=state.totals, leader=state.totals.index(max(state.totals)))


def test_a_refactoring_that_plays_the_same_passes():
    assert check_rules(Rewritten, against=Race).games == 20


class NoThreeFromFive(Race):
    def legal_moves(self, state, seat):
        return super().legal_moves(state, seat)[: 2 if state.totals[seat] == 5 else 3]


class SevenPlaysAgain(Race):
    def awaited(self, state):
        return (state.totals.index(7),) if 7 in state.totals else super().awaited(state)


class NineScoresTen(Race):
    def scores(self, state):
        return tuple(total + (total == 9) for total in state.totals)


class NobodyWins(Race):
    def winners(self, state):
        return ()


class HidesAFour(Rewritten):
    def view(self, state, viewer):
        return OtherView(totals=[total * (total != 4) for total in state.totals], leader=0)


class HasAShortDeck(Secrets):
    def start(self, players, options):
        state = super().start(players, options)
        return replace(state, deck=state.deck.without("card-49"))


class RenamesItsDeck(Secrets):
    def start(self, players, options):
        state = super().start(players, options)
        return replace(state, deck=Pile("stack", state.deck.pieces))


@frozen
class Worded(Move):
    notation = "add {amount}"
    amount: Literal["1", "2", "3"]


class StoresWords(Race):
    move_types = (Worded,)

    def legal_moves(self, state, seat):
        return [Worded(amount) for amount in "123"]

    def apply(self, state, event):
        return super().apply(state, Played(event.seat, Add(int(event.move.amount))))


@pytest.mark.parametrize(
    ("rules", "other", "words", "shortest"),
    [
        (NoThreeFromFive, Race, "may play 'add 3' only in the other rules", 2),
        (Race, NoThreeFromFive, "may play 'add 3' only here", 2),
        (SevenPlaysAgain, Race, "waiting for seat 0 here, and waiting for seat 1 in the other", 5),
        (NineScoresTen, Race, "scores are (10,) here, and (9,)", 3),
        (NobodyWins, Race, "winners are [] here, and [0]", 4),
        (HidesAFour, Race, "/totals/0 is 0 here, and 4", 2),
        (HasAShortDeck, Secrets, "card-48) for seat 0 here", 0),
        (RenamesItsDeck, Secrets, "the pile 'stack'", 0),
        (StoresWords, Race, "is stored as", 1),
    ],
)
def test_a_difference_is_named_with_its_shortest_record(rules, other, words, shortest):
    with pytest.raises(RulesBroken) as caught:
        check_rules(rules, against=other)
    failure = caught.value.failure
    assert (failure.check, failure.events) == ("differs", shortest)
    assert words in failure.message
    assert imported(rules(), failure.record).ply == shortest


def test_a_new_version_may_store_its_moves_in_another_form():
    class Second(StoresWords):
        version = 2

    assert check_rules(Second, against=Race, games=3).version == 2


def test_a_crash_of_the_other_rules_is_a_difference_and_says_whose_it_is():
    class CrashesOnThree(Race):
        def apply(self, state, event):
            return super().apply(state, event) if event.move != Add(3) else {}["three"]

    failure = fuzz(Race, against=CrashesOnThree).failure
    assert (failure.check, event_lines(failure.record)) == ("differs", ["0: add 3"])
    assert failure.message == "Only the other rules crash here. `apply` raised KeyError: 'three'"


class WithAVariant(Options):
    goal: int = 12
    sudden_death: bool = False


class Extended(Race):
    options_type, player_counts = WithAVariant, (1, 2, 3, 4)


def test_a_new_set_up_is_no_difference_but_a_lost_one_is():
    report = check_rules(Extended, against=Race, games=4)
    assert list(report.coverage["setups"].reached) == ["players=1", "players=2", "players=3"]
    assert "not played" in report.skipped["differs"]
    failure = fuzz(Race, against=Extended).failure
    assert failure.check == "differs"
    assert failure.message.startswith("Only the other rules can be set up with players=")


def test_rules_with_no_set_up_in_common_are_refused():
    with pytest.raises(BadOptions, match="cannot be set up like these: players=4"):
        fuzz(Extended, against=Race, players=4)


def test_a_copy_of_a_whole_game_differs_by_one_edited_constant(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (mutant,) = [one for one in mutants("tikal") if " ACTION_POINTS: 10 -> 11" in one.name]
    failure = fuzz(mutant.load(tmp_path), against="tikal").failure
    # A tile is drawn and laid, and then the seat has its action points.
    assert (failure.check, failure.events) == ("differs", 2), failure
    assert "/action_points is 11 here, and 10" in failure.message
