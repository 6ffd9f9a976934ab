from typing import Annotated, Literal

import jsonschema
import pytest

from ludolog import BadNotation
from ludolog.events.codec import decode_event, encode_event
from ludolog.events.moves import form_of
from ludolog.events.notation import Notation
from ludolog.rules import Cell, Dealt, Move, OneOf, Played, frozen
from tests.toys import Add


@frozen
class Lay(Move):
    notation = "lay {card} r{turns} {at}"
    at: Cell
    card: int
    turns: Literal[0, 1]


@frozen
class Dig(Move):
    notation = "dig {space}"
    space: Annotated[str, OneOf(["B3", "B3 boot", "L2"])]


@frozen
class DigAnywhere(Move):
    notation = "dig anywhere"
    kind = "dig-anywhere"


NOTATION = Notation((Lay, Dig, DigAnywhere))
LAY = Lay((-1, 2), 7, 1)


@pytest.mark.parametrize(
    ("move", "text", "data"),
    [
        (LAY, "lay 7 r1 -1,2", {"type": "lay", "card": 7, "turns": 1, "at": [-1, 2]}),
        (Dig("B3 boot"), "dig B3 boot", {"type": "dig", "space": "B3 boot"}),
        (DigAnywhere(), "dig anywhere", {"type": "dig-anywhere"}),
    ],
)
def test_a_move_has_one_text_and_one_json_form(move, text, data):
    assert (str(move), move.to_json()) == (text, data)
    assert NOTATION.read(text) == NOTATION.read(data) == NOTATION.read(move) == move
    jsonschema.validate(data, form_of(type(move)).schema())


@pytest.mark.parametrize(
    "text", ["LAY 7 R1 -1,2", "  lay\t7  r1 -1 , 2 ", "lay\u00a07 r1 \u22121, 2", "lay 07 r1 –1,+2"]
)
def test_case_spacing_and_look_alikes_do_not_matter(text):
    assert NOTATION.parse(text) == LAY


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("", "Moves begin with: lay, dig, deal"),
        ("lya 7 r1 0,0", "Did you mean 'lay'"),
        ("lay 7", "lay <card> r<turns> <at>"),
        ("lay 7 r2 0,0", "<turns> is one of 0, 1"),
        ("dig b3 bot", "Did you mean 'boot'"),
        ("lay " + "9" * 30 + " r1 0,0", "Cannot read"),
        ("x" * 201, "at most 200"),
        ({"type": "lay", "card": "7", "turns": 1, "at": [0, 0]}, "card is a whole number"),
        ({"type": "lay", "card": 7.0, "turns": 1, "at": [0, 0]}, "card is a whole number"),
        ({"type": "lay", "card": 7, "turns": True, "at": [0, 0]}, "turns is one of 0, 1"),
        ({"type": "lay", "card": 7, "turns": 1, "at": [0]}, "at is two whole numbers"),
        ({"type": "dig", "space": "L2", "extra": 1}, "exactly these keys"),
        ({"space": "L2"}, "needs a 'type'"),
        ({"type": ["dig"]}, "No move of this game has the type"),
        (Lay((0, 0), True, 1), "card is a whole number"),
        (Add(1), "Add is not a move of this game"),
        (7, "A move is a Move, its text or its JSON form"),
    ],
)
def test_a_malformed_move_is_refused_with_its_cause(move, cause):
    with pytest.raises(BadNotation, match=cause):
        NOTATION.read(move)


def test_a_refusal_passes_no_control_character_on():
    with pytest.raises(BadNotation) as refusal:
        NOTATION.parse("\x1b[2J\ud800")
    assert refusal.value.message.isprintable()


def test_payloads_are_the_type_name_and_the_fields_in_written_order():
    payload = b"\x94\xa3lay\x07\x01\x92\xff\x02"
    assert encode_event(Played(0, LAY)) == payload
    assert decode_event(NOTATION, 0, payload) == Played(0, LAY)
    deal = b"\x94\xa4deal\xa4deck\xa17\x91\x01"
    assert encode_event(Dealt("deck", "7", (1,))) == deal
    assert decode_event(NOTATION, None, deal) == Dealt("deck", "7", (1,))


def test_an_author_is_told_of_reserved_words_clashing_kinds_and_unwritten_fields():
    def move(text):
        return frozen(type("Odd", (Move,), {"notation": text, "__annotations__": {"n": int}}))

    with pytest.raises(TypeError, match="may not begin with 'branch'"):
        Notation((move("branch {n}"),))
    with pytest.raises(TypeError, match="Two moves are of kind 'dig'"):
        Notation((Dig, move("dig deep {n}")))
    with pytest.raises(TypeError, match="must name each of its fields"):
        form_of(move("odd"))
    with pytest.raises(TypeError, match="notation of Odd is blank"):
        move(" ")
    with pytest.raises(TypeError, match="Bare needs the decorator @frozen, and a `notation`"):
        Notation((type("Bare", (Move,), {"notation": "bare"}),))
    with pytest.raises(TypeError, match="Mute needs the decorator @frozen, and a `notation`"):
        Notation((frozen(type("Mute", (Move,), {})),))


@pytest.mark.parametrize(
    "template", ["go {x}, {y}", "go  {x} {y}", "{x} , {y}", "go, {x} {y}", "go {x}\u2013{y}"]
)
def test_a_move_is_read_back_however_its_notation_is_spaced_and_dashed(template):
    go = frozen(
        type("Go", (Move,), {"notation": template, "__annotations__": {"x": int, "y": int}})
    )
    assert Notation((go,)).parse(template.format(x=1, y=2)) == go(1, 2)
