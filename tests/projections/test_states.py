import dataclasses
from enum import Enum, IntEnum
from typing import NamedTuple

import pytest

from ludolog.projections.states import StateCodec, digest
from ludolog.rules import Options, frozen, replace


class Phase(IntEnum):
    DAY = 1


class Suit(Enum):
    CUPS = "cups"


class Point(NamedTuple):
    x: int
    suit: Suit


class Step:
    __slots__ = ()


@frozen
class Gain(Step):
    coins: int


class Settings(Options):
    fast: bool = False


@dataclasses.dataclass(frozen=True)
class Everything:
    phase: Phase
    points: frozenset[Point]
    steps: tuple[Step, ...]
    settings: Settings
    board: int
    other: object = None


STATE = Everything(
    Phase.DAY,
    frozenset(Point(x, Suit.CUPS) for x in (0, 8, 16)),
    (replace(Gain(1), coins=2),),
    Settings(fast=True),
    -(2**200),
)


def test_every_kind_of_frozen_value_comes_back_with_its_type():
    codec = StateCodec(Everything)
    back = codec.decode(codec.encode(STATE))
    assert back == STATE and back.phase is Phase.DAY
    assert {type(point) for point in back.points} == {Point}


def test_the_digest_ignores_the_order_in_which_a_set_was_built():
    assert list(frozenset([0, 8])) != list(frozenset([8, 0]))
    assert digest(frozenset([0, 8])) == digest(frozenset([8, 0])) != digest((0, 8))


def test_only_classes_that_the_annotations_name_are_ever_built():
    @frozen
    class Stranger:
        n: int

    codec = StateCodec(Everything)
    with pytest.raises(TypeError, match="No annotation of Everything names"):
        codec.decode(codec.encode(replace(STATE, other=Stranger(1))))


def test_a_frozen_value_compares_hashes_and_prints_as_a_dataclass_does():
    @frozen
    class Loss(Step):
        coins: int
        secret: int = dataclasses.field(default=0, compare=False, repr=False)

    assert Loss(1, secret=5) == Loss(1) != Gain(1) != Gain(2)
    assert len({Loss(1, secret=5), Loss(1), Gain(1), Gain(1)}) == 2
    assert repr(Loss(1, secret=5)).endswith(".Loss(coins=1)")
    with pytest.raises(dataclasses.FrozenInstanceError):
        Gain(1).coins = 2


def test_replace_refuses_a_field_that_the_value_does_not_have():
    with pytest.raises(TypeError, match="Gain has no field 'gems'"):
        replace(Gain(1), gems=2)


def test_a_frozen_class_is_built_like_any_dataclass():
    @frozen
    class Plain:
        a: int
        b: str = "x"

    @frozen
    class Child(Plain):
        c: tuple = dataclasses.field(default_factory=tuple)

    assert dataclasses.astuple(Plain(1)) == dataclasses.astuple(Plain(b="x", a=1)) == (1, "x")
    assert dataclasses.astuple(dataclasses.replace(Child(1), b="y")) == (1, "y", ())
    with pytest.raises(TypeError, match=r"Plain.__init__\(\) missing"):
        Plain()
    with pytest.raises(dataclasses.FrozenInstanceError):
        Plain(1).a = 2
