"""Testing anyone's rules: a conformance check, a fuzzer and Hypothesis strategies."""

from ludolog.testing.campaign import check_rules, fuzz
from ludolog.testing.report import Coverage, Failure, Report, RulesBroken

__all__ = ["Coverage", "Failure", "Report", "RulesBroken", "check_rules", "fuzz"]
