"""What the rules said of the position at a branch's head, so that an edit of them is noticed.

A witness is four digests: of the code, of the scores and who is awaited, of the shape of the
state's classes, and of the state.
"""

from contextlib import suppress

from ludolog.errors import CorruptLog
from ludolog.projections import states
from ludolog.projections.position import Position
from ludolog.rules.piles import Draw
from ludolog.storage.rows import digest

REMEDIES = (
    "Put the old rules back, and give the new ones another version. Or, if the new ones allow "
    "every stored move, accept them with 'ludolog verify --accept-results'."
)
_CODE, _SAID, _SHAPE, _STATE = slice(0, 8), slice(8, 12), slice(12, 16), slice(16, 24)


class RulesChanged(CorruptLog):
    """The log is sound, and the installed rules no longer agree with it."""

    code = "rules-changed"


def of(code: bytes, position: Position) -> bytes:
    rules, state = position.rules, position.state
    awaited = rules.awaited(state)
    asked = [-1] if isinstance(awaited, Draw) else sorted(map(int, awaited))
    winners = () if asked else sorted(map(int, rules.winners(state)))
    said = digest((asked, [str(score) for score in rules.scores(state)], winners))[:4]
    with suppress(TypeError, ValueError):  # such a state can be played, and cannot be compared
        return code + said + states.shape(rules.state_type) + states.digest(state)[:8]
    return code + said


def is_by(witness: bytes | None, code: bytes) -> bool:
    """Did this very code make it?"""
    return witness is not None and witness[_CODE] == code


def difference(stored: bytes | None, now: bytes) -> str | None:
    """What the installed rules give that the stored witness contradicts."""
    if stored is None:
        return None
    if stored[_SAID] != now[_SAID]:
        return "other scores, or other seats to act"
    is_comparable = stored[_SHAPE] == now[_SHAPE]
    return "another state" if is_comparable and stored[_STATE] != now[_STATE] else None
