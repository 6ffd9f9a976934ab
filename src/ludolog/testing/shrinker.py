"""Makes a failing game short."""

from ludolog.testing.referee import Finding, Referee


def shrink(finding: Finding, referee: Referee) -> Finding:
    return finding
