"""Testing anyone's rules: a conformance check, a fuzzer and Hypothesis strategies."""

from ludolog.testing.campaign import check_rules, fuzz
from ludolog.testing.report import Coverage, Failure, Report, RulesBroken
from ludolog.testing.strategies import Playthrough, playthroughs, positions

__all__ = [
    "Coverage",
    "Failure",
    "Playthrough",
    "Report",
    "RulesBroken",
    "check_rules",
    "fuzz",
    "playthroughs",
    "positions",
]
