"""Aliases of types, and pydantic's aliases of fields."""

import json
import sys
from types import SimpleNamespace
from typing import Annotated, Literal, TypeVar

import jsonpatch
import jsonschema
import pytest
from pydantic import AliasChoices, BaseModel, Field, computed_field
from typing_extensions import TypeAliasType

import ludolog
from ludolog.events.notation import Notation
from ludolog.projections.schemas import schemas
from ludolog.projections.setup import typed_option
from ludolog.projections.states import StateCodec
from ludolog.rules import Move, OneOf, Options, View, frozen
from ludolog.testing import check_rules
from tests.toys import Counting

TYPE_STATEMENTS = """
type Number = int
type Both[T] = tuple[T, T]
type Major = Literal["king"]
type Rank = Literal[Major, "pawn"]
type Site = Annotated[str, OneOf(["B3"])]
type Same[T] = T
type Tree = Leaf | tuple[Tree, ...]
"""


def by_statements(names):
    if sys.version_info < (3, 12):
        pytest.skip("`type` statements need Python 3.12")
    exec(TYPE_STATEMENTS, names := {**globals(), **names})
    return names


def by_calls(names):
    t, major = TypeVar("t"), TypeAliasType("Major", Literal["king"])
    return {
        "Number": TypeAliasType("Number", int),
        "Both": TypeAliasType("Both", tuple[t, t], type_params=(t,)),
        "Rank": TypeAliasType("Rank", Literal[major, "pawn"]),
        "Site": TypeAliasType("Site", Annotated[str, OneOf(["B3"])]),
        "Same": TypeAliasType("Same", t, type_params=(t,)),
        "Tree": TypeAliasType("Tree", names["Leaf"] | tuple[names["Leaf"], ...]),
    }


@frozen
class Leaf:
    value: int


@frozen
class Coin:
    worth: int


@pytest.fixture(params=[by_statements, by_calls])
def aliases(request):
    return SimpleNamespace(**request.param({"Leaf": Leaf}))


def test_a_moves_fields_may_be_type_aliases(aliases):
    @frozen
    class Put(Move):
        notation = "put {rank} {at} {site} {count}"
        rank: aliases.Rank
        at: aliases.Both[aliases.Number]
        site: aliases.Site
        count: aliases.Same[int]

    assert Notation((Put,)).parse("put King 1,-2 b3 4") == Put("king", (1, -2), "B3", 4)
    with pytest.raises(ludolog.BadNotation, match="is one of king, pawn"):
        Notation((Put,)).read(Put("queen", (1, -2), "B3", 4))


def test_a_snapshot_finds_the_classes_behind_type_aliases(aliases):
    @frozen
    class State:
        tree: aliases.Tree
        coins: aliases.Both[Coin]

    state, codec = State((Leaf(1), Leaf(2)), (Coin(3), Coin(4))), StateCodec(State)
    assert codec.decode(codec.encode(state)) == state


def test_an_option_whose_type_is_an_alias_is_typed_in_any_letter_case(aliases):
    class Ranked(Options):
        rank: aliases.Same[Literal["King"]] = "King"

    rules = type("Rules", (Counting,), {"options_type": Ranked})()
    assert typed_option(rules, "rank", "KING") == ("rank", "King")


class Limits(BaseModel, frozen=True):
    most_moves: int = Field(9, alias="mostMoves")


class CamelOptions(Options):
    goal: int = Field(7, alias="targetScore", ge=5, le=7)
    house_rule: bool = Field(False, validation_alias=AliasChoices("house", "house-rule"))
    limits: Limits = Limits()

    @computed_field(alias="halfWay")
    @property
    def half(self) -> int:
        return self.goal // 2


class CamelView(View):
    all_totals: tuple[int, ...] = Field(serialization_alias="allTotals")


class Camel(Counting):
    name = "camel"
    player_counts = (2,)
    options_type = CamelOptions
    view_type = CamelView

    def view(self, state, viewer):
        return CamelView(all_totals=state.totals)


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Camel()]) as store:
        yield store


@pytest.mark.parametrize(("by_alias", "key"), [(None, "all_totals"), (True, "allTotals")])
def test_a_patch_applies_to_a_status_that_is_dumped_in_the_same_way(store, by_alias, key):
    seat = store.create("camel").seat(0)
    old, new = (
        json.loads(status.model_dump_json(by_alias=by_alias))["view"]
        for status in (seat.status(), seat.play("add 2"))
    )
    assert jsonpatch.apply_patch(old, list(seat.diff(0, by_alias=by_alias))) == new == {key: [2, 0]}


CHOSEN = CamelOptions(targetScore=5, house=True, limits=Limits(mostMoves=3))


@pytest.mark.parametrize(
    "options",
    [
        CHOSEN,
        {"targetScore": 5, "house": True, "limits": {"mostMoves": 3}},
        {"goal": 5, "house_rule": True, "limits": {"most_moves": 3}},
        CHOSEN.model_dump(),
        CHOSEN.model_dump(by_alias=True),
    ],
    ids=["object", "aliases", "names", "dumped", "dumped by alias"],
)
def test_aliased_and_computed_options_survive_the_store_and_a_record(tmp_path, options):
    with ludolog.open(tmp_path / "g.db", rules=[Camel()]) as store:
        store.create("camel", "g", options=options)
    with ludolog.open(tmp_path / "g.db", rules=[Camel()]) as store:
        game = store.game("g")
        assert game.options == store.import_record(game.export()).options == CHOSEN
        assert "half" not in game.export()


def test_what_the_schema_of_options_allows_starts_a_game_and_may_be_typed(store):
    jsonschema.validate({"targetScore": 5, "house": True}, schemas(Camel())["options"])
    record = "rules: camel\nplayers: 2\noption targetScore: 5\noption house-rule: yes\n"
    assert store.import_record(record).options == CamelOptions(targetScore=5, house=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"goal": 5, "targetScore": 6}, "two names"), ({"half": 1}, "'half' is computed")],
)
def test_options_that_contradict_each_other_are_refused(options, cause):
    with pytest.raises(ludolog.BadOptions, match=cause):
        ludolog.start(Camel(), options=options)


def test_the_fuzzer_passes_a_game_with_aliases():
    check_rules(Camel, games=6, skip=["hash-seed"])
