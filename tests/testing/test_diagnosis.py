"""A failure shows the table, and names the author's method and none of ours."""

import pytest

from examples.haggle.haggle import Haggle
from ludolog.testing import fuzz
from tests.testing.games import Race, nobody_has_eleven
from tests.toys import Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


def test_a_failure_shows_the_table_with_its_secrets_and_what_the_last_event_changed():
    def seat_1_never_holds_card_17(position):
        assert "card-17" not in position.state.hands[1]

    failure = fuzz(Secrets, invariants=[seat_1_never_holds_card_17]).failure
    table, _, changes = failure.table.partition("\n\n")
    assert table.splitlines()[0].endswith(', ["card-17"]]')
    assert changes == (
        "The last event, 'deal card-17', changed this:\n  hands 1 0: nothing -> \"card-17\""
    )
    assert failure.table in str(failure)


def test_rules_that_cannot_draw_the_table_show_their_state():
    class CannotDrawEleven(Race):
        def draw_text(self, view, names):
            return {}["eleven"] if 11 in view.totals else None

    assert "totals=(11,)" in fuzz(CannotDrawEleven, invariants=[nobody_has_eleven]).failure.table


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("start", None),
        ("apply", None),
        ("legal_moves", None),
        ("legal_moves", ["add 1"]),
        ("why_illegal", "No."),
        ("scores", 3),
        ("winners", 0),
        ("view", {"turn": 0}),
        ("resample", None),
        ("redact", 3),
        ("evaluate", None),
        ("draw_svg", "<svg"),
        ("landmarks_reached", None),
    ],
)
def test_a_method_that_gives_the_wrong_type_is_named(method, answer):
    rules = type("Wrong", (Race,), {method: lambda *_: answer})
    assert fuzz(rules, games=3).failure.message.startswith(f"`{method}` gave ")


def test_a_method_with_the_wrong_parameters_is_named():
    class NoViewer(Race):
        def view(self, state):
            pass

    assert "NoViewer.view() takes 2" in fuzz(NoViewer).failure.message


def test_a_crash_behind_a_method_of_ours_names_the_authors():
    class Crashes(Haggle):
        def after_move(self, *arguments):
            return {}["bid"]

    failure = fuzz(Crashes).failure
    assert failure.message == "`after_move` raised KeyError: 'bid'"
    assert failure.traceback.count("File ") == 1
