"""The lines that begin with `!`: a seat forfeits, or the host ends the game."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ludolog.errors import BadRecord, quote
from ludolog.projections.endings import RESIGNED, TIMEOUT

_ABANDONED = "abandoned"
_ENDING = re.compile(r"! ?(\S+)(?: (no winners?$)| (winners?\b ?:? ?)?(.*))?", re.IGNORECASE)
_SEAT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^,])++')
_SCORE = re.compile(r"[0-9][0-9/\u2044.,]* ?[-:] ?[0-9][0-9/\u2044.,]*")
# Words which say that somebody has won or lost.
_VERDICT = re.compile(
    r"(resign|conce[ds]|forfeit|surrender|capitulat|retire|withdr[ae]w|disqualif|default|victor"
    r"|defeat|checkmate|walkover|winn|time|flag|abandonn|gagn|perd)\w*|quits?|g[ai]ves?|giveup"
    r"|wins?|won|los(e|es|er|s|t)|beats?|mated?|abandons?|left|leaves?|out|(seat)?[0-9]+"
)


class TypedEnding(NamedTuple):
    reason: str
    #: Seats or players: the one who forfeits, or the winners.
    seats: list[str]
    is_forfeit: bool


def read(line: str, players: Collection[str], *, is_format_2: bool) -> TypedEnding:
    """Format 2 wrote any reason alone when nobody won, so there it needs no 'no winners'."""
    match = _ENDING.fullmatch(line)
    if match is None:
        raise _how_to_write("An ending has a reason.")
    reason, says_nobody, says_winners = match[1].lower(), match[2], match[3]
    seats = [one.strip() for one in _SEAT.findall(match[4] or "") if one.strip()]
    is_forfeit = reason in (RESIGNED, TIMEOUT) and len(seats) == 1 and not says_winners
    if is_forfeit or reason == RESIGNED:
        is_clear = is_forfeit
    elif seats or says_winners:
        is_clear = bool(seats and says_winners)
    else:
        is_clear = bool(says_nobody) or is_format_2 or not _is_verdict(reason, players)
    if not is_clear:
        raise _how_to_write(f"{quote(line)} does not say who lost or won.")
    return TypedEnding(reason, seats, is_forfeit)


def _how_to_write(fault: str) -> BadRecord:
    return BadRecord(
        f"{fault} An ending is written '! resigned SEAT', '! timeout SEAT', "
        "'! REASON winners SEAT,SEAT' or '! REASON no winners'."
    )


def is_score(text: str) -> bool:
    """Is it a result such as `1-0` or `½-½`, once tidied?"""
    return _SCORE.fullmatch(text) is not None


def _is_verdict(reason: str, players: Collection[str]) -> bool:
    words = [reason.casefold(), *re.split("[-_]", reason.casefold())]
    return reason != _ABANDONED and (
        is_score(reason)
        or any(word in players or _VERDICT.fullmatch(word) for word in words)
        or bool(get_close_matches(reason, [RESIGNED, "resign", "concede", "forfeit"], cutoff=0.8))
    )


def write(reason: str, leaver: int | None, winners: Sequence[int]) -> str:
    if leaver is not None:
        return f"! {reason} {leaver}"
    if winners:
        return f"! {reason} winners {','.join(map(str, winners))}"
    return f"! {reason}" if reason == _ABANDONED else f"! {reason} no winners"
