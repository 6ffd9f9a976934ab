"""A quick share of the planted bugs. benchmarks/planted_bugs.py hunts them all."""

import pytest

from benchmarks.planted import BUGS
from ludolog.testing import fuzz
from tests.testing.games import imported

QUICK = {
    "haggle.PotLostOnATie": "no-coin-is-lost",
    "haggle.BidsInTheOpen": "leak",
    "haggle.BidsInTheLog": "leak",
    "haggle.HandsDealtFaceUp": "leak",
    "haggle.TellingRefusal": "leak",
    "haggle.SeenBidsCanBeUndone": "missing-reveals",
    "haggle.RoundsAreNotStored": "bad-options",
    "tikal.LeadOverNothingIsInfinite": "bad-view",
    "arnak.BalloonStaysInPlay": "every card is in one place",
    "rune.BothCopiesLeaveTheHand": "every-card-is-somewhere",
    "rune.PartnerSeesTheHand": "leak",
    "rune.MasterOnATokenIsRefused": "listed-move-refused",
    "rune.TokenIsPlacedInPlace": "mutation",
    "tikal.CheapLeaderTransfer": "actions-cost-their-price",
    "tikal.HugeRotationCrashes": "crash",
    "arnak.ExiledFearIsLost": "every card is in one place",
    "arnak.PassedHandIsShown": "leak",
}


@pytest.mark.parametrize(
    ("name", "check"),
    [
        pytest.param(name, check, marks=() if name.startswith("haggle.") else pytest.mark.slow)
        for name, check in QUICK.items()
    ],
)
def test_a_planted_bug_is_found_and_its_record_imports(name, check, monkeypatch):
    monkeypatch.setattr("ludolog.testing.shrinker._EFFORT", 2_000)
    rules = BUGS[name]()
    failure = fuzz(rules, games=200).failure
    assert failure.check == check
    position = imported(rules, failure.record)
    if holds := rules.invariants().get(check):
        assert not holds(position.state)
