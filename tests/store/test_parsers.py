"""Whatever goes into a parser, only a result or a LudologError comes out."""

from contextlib import suppress

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from ludolog.events.codec import decode_event, encode_event
from ludolog.events.notation import notation_for
from ludolog.rules.registry import find_rules
from tests.records.test_records import TYPED
from tests.store.files import open_store

QUICK = settings(derandomize=True, deadline=None, max_examples=200)
WORDS = "lay deal dig move buy bid r1 7 -1,2 0,4 B3 boot leader fear type card at piece"
WORD = st.sampled_from(WORDS.split()) | st.text(st.characters(), max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | WORD,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(WORD, inner, max_size=4),
    max_leaves=8,
)
GAMES = pytest.mark.parametrize("rules", ["rune", "tikal", "arnak"])


@GAMES
@QUICK
@given(st.lists(WORD, max_size=5).map(" ".join) | VALUES)
def test_moves(rules, move):
    notation = notation_for(find_rules(rules).move_types)
    with suppress(ludolog.BadNotation):
        read = notation.read(move)
        assert notation.parse(str(read)) == read


@GAMES
@QUICK
@given(st.sampled_from([None, 0]), st.binary() | st.lists(VALUES, max_size=5))
def test_payloads(rules, seat, payload):
    notation = notation_for(find_rules(rules).move_types)
    if not isinstance(payload, bytes):
        payload = msgpack.packb(payload, unicode_errors="surrogatepass")
    with suppress(ludolog.CorruptLog):
        event = decode_event(notation, seat, payload)
        assert decode_event(notation, seat, encode_event(event)) == event


BITS = ['"', "#", ":", ",", "\n", "@", "+", "[", "\\", "9" * 30, "seed: 1\n", "option cards: ", "²"]
EDITS = st.lists(
    st.tuples(st.integers(0, len(TYPED)), st.integers(0, 12), st.sampled_from(BITS) | WORD),
    max_size=3,
)


@settings(QUICK, max_examples=400)
@given(EDITS, st.sampled_from([None, "utf-8", "utf-16"]))
def test_records(edits, encoding):
    text = TYPED
    for at, cut, inserted in edits:
        text = text[:at] + inserted + text[at + cut :]
    with open_store(":memory:") as store:
        try:
            game = store.import_record(text.encode(encoding, "surrogatepass") if encoding else text)
        except ludolog.LudologError as error:
            assert error.message.isprintable() and store.games() == []
        else:
            assert store.import_record(game.export()).export() == game.export()
