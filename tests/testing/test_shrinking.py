"""A failure arrives as a short record that imports."""

import pytest

from ludolog.testing import RulesBroken, check_rules, fuzz
from tests.testing.games import Race, Stuck, event_lines, imported, nobody_has_eleven
from tests.toys import Secrets


def test_check_rules_raises_an_assertion_error_that_shows_the_record():
    with pytest.raises(AssertionError) as caught:
        check_rules(Stuck)
    assert isinstance(caught.value, RulesBroken)
    assert caught.value.record in str(caught.value)
    assert imported(Stuck(), caught.value.record).legal_moves() == []


@pytest.mark.parametrize("seed", range(3))
def test_a_record_shrinks_to_the_fewest_players_and_moves(seed):
    failure = fuzz(Race, seed=seed, invariants=[nobody_has_eleven]).failure
    # Eleven takes four steps of at most 3.
    assert failure.events == len(event_lines(failure.record)) == 4
    assert imported(Race(), failure.record).scores == (11,)


def test_shrinking_keeps_to_the_players_and_options_that_were_asked_for():
    failure = fuzz(Race, players=3, options={"goal": 20}, invariants=[nobody_has_eleven]).failure
    position = imported(Race(), failure.record)
    assert (len(position.players), position.options.goal) == (3, 20)
    assert failure.events == 3 * 3 + 1


def test_shrinking_chooses_the_deals_that_the_failure_needs():
    def card_40_stays_in_the_open(position):
        assert not any("card-40" in hidden for hidden in position.state.hidden)

    failure = fuzz(Secrets, invariants=[card_40_stays_in_the_open]).failure
    first, _, last = event_lines(failure.record)
    assert (first, last) == ("deal card-40", "0: hide card-40")
    assert "deal card-40  # deck, for seat 0" in failure.record


def test_a_fault_met_late_by_a_sampled_check_is_cut_back_to_its_first_sign():
    class BadViewFromFive(Race):
        def view(self, state, viewer):
            return super().view(state, viewer) if max(state.totals) < 5 else state

    assert fuzz(BadViewFromFive, options={"goal": 200}).failure.events == 2


def test_shrinking_does_not_slip_to_another_failure():
    class TwoFaults(Race):
        def apply(self, state, event):
            after = super().apply(state, event)
            return after if len(after.totals) > 1 else 1 // 0

    rules = TwoFaults()
    rules.player_counts = (2, 1)
    failure = fuzz(rules, invariants={"under-nine": lambda at: max(at.scores) < 9}).failure
    assert (failure.check, failure.events) == ("under-nine", 5)


def test_a_message_of_several_lines_stays_a_comment_in_the_record():
    def wordy(position):
        assert position.ply < 1, "one\n0: add 1\u2028branch two"

    assert imported(Race(), fuzz(Race, invariants=[wordy]).failure.record).ply == 1
