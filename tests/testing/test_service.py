"""Options, views and patches that JSON would spoil are found, and unusual sound ones pass."""

import math
from typing import Any

import pytest
from pydantic import ConfigDict, Field, computed_field, field_serializer, field_validator

from ludolog.rules import Options, View
from ludolog.testing import fuzz
from tests.testing.games import Race

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


def showing(view_type, make):
    """The race, with another view of its totals."""

    class Shown(Race):
        def view(self, state, viewer):
            return make(state.totals)

    Shown.view_type = view_type
    return Shown


class Part(View):
    total: int


class LongerPart(Part):
    lead: int = 0


class Parts(View):
    parts: tuple[Part, ...]


class Anything(View):
    value: Any


class Opaque:
    pass


class HoldsAnOpaque(View):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    value: Opaque | None = None


SPOILED = [
    (Anything, lambda totals: Anything(value=[totals[0] or math.inf]), "/value/0"),
    (Anything, lambda totals: Anything(value=b"\xff"), "cannot be sent"),
    (Anything, lambda totals: Anything(value={1: "a", "1": "b"}), "same text"),
    (Parts, lambda totals: Parts(parts=[LongerPart(total=totals[0])]), "'lead' is lost"),
    (Part, lambda totals: Part.model_construct(total="many"), "Expected `int`"),
    (HoldsAnOpaque, lambda totals: HoldsAnOpaque(), "JSON Schema"),
]


@pytest.mark.parametrize(("view_type", "make", "words"), SPOILED)
def test_a_view_that_does_not_survive_as_json_is_found(view_type, make, words):
    failure = fuzz(showing(view_type, make)).failure
    assert failure.check == "bad-view"
    assert words in failure.message


class Computed(View):
    totals: tuple[int, ...]
    private: int = Field(0, exclude=True)

    @computed_field
    @property
    def best(self) -> int:
        return max(self.totals)


class Joined(View):
    totals: tuple[int, ...]

    @field_serializer("totals")
    def join(self, totals) -> str:
        return ":".join(map(str, totals))


@pytest.mark.parametrize("view_type", [Computed, Joined])
def test_computed_fields_and_serializers_are_sound(view_type):
    assert fuzz(showing(view_type, lambda totals: view_type(totals=totals))).failure is None


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda patch: patch[1:], "does not turn"),
        (lambda patch: [one | {"path": "/gone/0"} for one in patch], "/gone/0"),
    ],
)
def test_a_patch_that_does_not_lead_to_the_next_view_is_found(spoil, words, monkeypatch):
    from ludolog import diff

    target = "ludolog.testing.checks.service.diff"
    monkeypatch.setattr(target, lambda *given, **more: spoil(diff(*given, **more)))
    failure = fuzz(Race).failure
    assert failure.check == "bad-patch"
    assert words in failure.message


class Excluded(Options):
    goal: int = Field(5, ge=5, le=6, exclude=True)


class Doubled(Options):
    goal: int = Field(5, validate_default=True)

    @field_validator("goal")
    @classmethod
    def in_half_points(cls, goal):
        return 2 * goal


@pytest.mark.parametrize("options_type", [Excluded, Doubled])
def test_options_that_do_not_come_back_from_their_json_are_found(options_type):
    rules = type("WithOptions", (Race,), {"options_type": options_type})
    failure = fuzz(rules).failure
    assert (failure.check, failure.events) == ("bad-options", 0)


class CamelView(View):
    running_totals: tuple[int, ...] = Field(alias="runningTotals")
    flags: tuple[int | bool, ...] = Field(serialization_alias="theFlags")


class CamelOptions(Options):
    goal: int = Field(5, ge=5, le=6, alias="targetScore")
    title: str = Field("", serialization_alias="gameTitle")

    @computed_field
    @property
    def half_way(self) -> int:
        return self.goal // 2


def test_aliases_and_computed_options_survive_the_service():
    def make(totals):
        flags = (1, 0) if totals[0] % 2 else (False,)
        return CamelView(runningTotals=totals, flags=flags)

    rules = showing(CamelView, make)
    rules.options_type = CamelOptions
    report = fuzz(rules)
    assert (report.failure, len(report.coverage["setups"].reached)) == (None, 3 * 2)
