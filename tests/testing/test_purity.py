"""An answer may depend on nothing but its arguments, in this process or in another."""

import itertools
import random
import subprocess
import sys
from typing import ClassVar

import pytest

from ludolog.rules import Draw, View, replace
from ludolog.testing import fuzz
from tests.cli.terminal import ROOT
from tests.testing.games import Race, imported
from tests.toys import Add, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking")

NUMBERS = {"one": 1, "two": 2, "three": 3}


class NamesEachPileAnew(Secrets):
    names = itertools.count()

    def awaited(self, state):
        awaited = super().awaited(state)
        if isinstance(awaited, Draw):
            return replace(awaited, pile=replace(awaited.pile, name=f"deck-{next(self.names)}"))
        return awaited


class ResamplesWithItsOwnDice(Secrets):
    def resample(self, state, seat, _):
        return super().resample(state, seat, random.Random())


class StampsItsViews(Secrets):
    stamps = itertools.count()

    def view(self, state, viewer):
        return super().view(state, viewer).model_copy(update={"moves": next(self.stamps)})


@pytest.mark.parametrize(
    ("rules", "method"),
    [
        (NamesEachPileAnew, "`awaited`"),
        (ResamplesWithItsOwnDice, "`resample`"),
        (StampsItsViews, "`view`"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_impure_rules_are_called_impure_and_not_leaky(rules, method, seed):
    failure = fuzz(rules, seed=seed).failure
    assert failure.check == "nondeterminism"
    assert failure.message.startswith(method)


class ListsASet(Race):
    def legal_moves(self, state, seat):
        return [Add(int(text)) for text in set("12345678")]


class PicksFromASet(Race):
    """When a seat moves on from 7, the goal becomes whichever comes first in a set."""

    def apply(self, state, event):
        if state.totals[event.seat] == 7:
            state = replace(state, goal=int(next(iter(set(map(str, range(12, 60)))))))
        return super().apply(state, event)


class CachesWithoutTheSeat(Race):
    """A seat on an odd total may not add 3, but the key holds only the sum of the totals."""

    player_counts = (2,)
    cache: ClassVar = {}

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)[: 3 - state.totals[seat] % 2]
        return self.cache.setdefault(sum(state.totals), moves)


def test_a_list_in_a_sets_order_depends_on_the_hash_seed():
    failure = fuzz(ListsASet, games=4).failure
    assert (failure.check, failure.events) == ("hash-seed", 0)
    assert failure.message.startswith("`legal_moves`")


def test_a_state_that_depends_on_the_hash_seed_is_reported_where_it_first_does():
    failure = fuzz(PicksFromASet, players=1).failure
    assert (failure.check, failure.message[:7]) == ("hash-seed", "`apply`")
    without_the_last = "\n".join(failure.record.splitlines()[:-2])
    assert imported(Race(), without_the_last).scores == (7,)


def test_an_answer_that_depends_on_earlier_calls_is_found():
    failure = fuzz(CachesWithoutTheSeat).failure
    assert failure.check == "nondeterminism"
    assert "`legal_moves` answers here depends on what it was asked before" in failure.message


class Badges(View):
    badges: frozenset[str]


class CachesSoundly(Race):
    view_type = Badges

    def __init__(self):
        self.cache = {}

    def legal_moves(self, state, seat):
        return self.cache.setdefault(state, super().legal_moves(state, seat))

    def view(self, state, viewer):
        return Badges(badges=frozenset(NUMBERS))


def test_a_sound_cache_and_a_set_that_is_shown_as_a_set_pass():
    report = fuzz(CachesSoundly)
    assert (report.failure, report.skipped) == (None, {})


def test_rules_that_a_test_has_patched_are_not_accused(monkeypatch):
    monkeypatch.setattr("ludolog.testing.second_process._HASH_SEEDS_TRIED", 1)
    monkeypatch.setattr(Race, "legal_moves", lambda self, state, seat: [Add(2), Add(1)])
    report = fuzz(Race, games=2)
    assert report.failure is None
    assert "patched" in report.skipped["hash-seed"]


def test_the_report_says_when_no_second_process_can_load_the_rules():
    class Local(Race):
        pass

    assert "skipped hash-seed: A second process cannot import" in str(fuzz(Local, games=1))


def test_a_script_with_no_main_guard_is_run_only_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path.append({str(ROOT)!r})\n"
        "from ludolog.testing import check_rules\n"
        "from tests.testing.games import Race\n"
        "class Mine(Race): pass\n"
        "print('started', list(check_rules(Mine, games=1).skipped))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("started ['hash-seed']\n", "")
