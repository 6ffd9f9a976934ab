import json
from functools import partial

import jsonpatch
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ludolog
from ludolog.projections.position import Position, setup_of
from ludolog.rules import View
from tests.toys import Counting, Secrets


class Anything(View):
    data: object


class ShowsItsState(Counting):
    def view(self, state, viewer):
        return Anything(data=state)


DATA = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | st.sampled_from("ab"),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", "~0", "/", ""]), inner)
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(DATA, DATA)
@example([0], [1, False])
@example([2, [{"a": True}]], [[{"a": 1}]])
def test_the_patch_takes_one_view_to_the_other(old, new):
    setup = setup_of(ludolog.start(ShowsItsState()))
    patch = ludolog.diff(Position(setup, old, 0), Position(setup, new, 0))
    # As text, since Python takes False for 0.
    text = partial(json.dumps, sort_keys=True)
    assert text(jsonpatch.apply_patch({"data": old}, list(patch))) == text({"data": new})
    assert bool(patch) == (text(old) != text(new))


def test_a_diff_is_a_patch_and_reads_as_words():
    start = ludolog.start(Counting())
    changes = ludolog.diff(start, start.play("add 2"))
    assert changes == [
        {"op": "replace", "path": "/totals/0", "value": 2},
        {"op": "replace", "path": "/turn", "value": 1},
    ]
    assert str(changes) == "totals 0: 0 -> 2\nturn: 0 -> 1"


def test_different_games_cannot_be_compared():
    with pytest.raises(ludolog.BadOptions, match="counting 1 with one of secrets 1"):
        ludolog.diff(ludolog.start(Counting()), ludolog.start(Secrets()))
