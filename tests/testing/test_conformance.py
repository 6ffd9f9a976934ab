"""Faults that lie outside ordinary play: in set-ups, in optional methods, in the invariants."""

import pytest
from pydantic import Field

from ludolog import UnknownRules
from ludolog.rules import Options, Rules
from ludolog.testing import check_rules, fuzz, watchdog
from tests.testing.games import Race
from tests.toys import Secrets

pytestmark = pytest.mark.usefixtures("no_second_process")


class PrivateDeals(Secrets):
    resample = Rules.resample


class SecretMoves(Race):
    def redact(self, move):
        return "add ?"

    def reveals(self, state, event):
        return True


@pytest.mark.parametrize("rules", [PrivateDeals, SecretMoves])
def test_a_game_with_secrets_must_resample_them(rules):
    failure = fuzz(rules).failure
    assert (failure.check, failure.events) == ("missing-resample", 1)


def test_a_lone_player_has_no_secrets_to_resample():
    assert fuzz(SecretMoves, players=1, games=2).failure is None


def test_an_invariant_that_only_asserts_holds_in_resampled_states_too():
    def two_hands(state):
        assert len(state.hands) == 2

    class Asserts(Secrets):
        def invariants(self):
            return {"two-hands": two_hands}

    assert fuzz(Asserts, games=2).failure is None


@pytest.mark.parametrize("seed", range(10))
def test_a_view_that_crashes_in_one_common_state_is_always_found(seed, monkeypatch):
    monkeypatch.setattr("ludolog.testing.shrinker._EFFORT", 0)

    class BadAtSeven(Race):
        def view(self, state, viewer):
            return super().view(state, viewer) if state.totals != (7,) else {}["seven"]

    assert fuzz(BadAtSeven, players=1, seed=seed).failure.check == "crash"


def test_a_start_that_crashes_for_one_set_up_is_a_failure_that_names_it():
    class NotForThree(Race):
        def start(self, players, options):
            return super().start(players, options) if players < 3 else {}["three"]

    failure = fuzz(NotForThree).failure
    assert failure.message == "`start` raised KeyError: 'three'"
    assert "Seat 2" in failure.record


def test_a_start_that_never_returns_is_a_hang(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)

    class Spins(Race):
        def start(self, players, options):
            while True:
                pass

    assert fuzz(Spins).failure.check == "hang"


def test_a_wide_range_is_tried_at_its_default_and_its_bounds():
    class Wide(Options):
        goal: int = Field(9, gt=1, le=30)

    class Ranged(Race):
        options_type = Wide

    goals = set()
    check_rules(Ranged, players=1, games=3, invariants=[lambda at: goals.add(at.options.goal)])
    assert goals == {2, 9, 30}


def test_invariants_without_names_are_refused_with_the_reason():
    class Unnamed(Race):
        def invariants(self):
            return [lambda state: True]

    with pytest.raises(UnknownRules, match="`invariants` must give a dict from names"):
        fuzz(Unnamed)
