"""Small games with one fault each, and helpers for looking at what the fuzzer makes of them."""

import ludolog
from ludolog.rules import Options, Rules
from tests.toys import Counting


class ToTwelve(Options):
    goal: int = 12


class Race(Counting):
    """Sound: the first seat to count to 12 wins."""

    options_type = ToTwelve
    idle_move = Rules.idle_move


class Stuck(Race):
    """A seat on exactly 7 has no move."""

    def legal_moves(self, state, seat):
        return [] if state.totals[seat] == 7 else super().legal_moves(state, seat)


def nobody_has_eleven(position):
    assert 11 not in position.scores, "somebody has eleven"


def imported(rules, record):
    """The last position of a record."""
    with ludolog.open(":memory:", rules=[rules]) as store:
        return store.import_record(record, name="found").position


def event_lines(record):
    body = record.partition("\n\n")[2].splitlines()
    return [line.partition("#")[0].strip() for line in body if not line.startswith("#")]
