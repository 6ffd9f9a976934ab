import pytest
from fastapi.testclient import TestClient

import ludolog
from ludolog.server import create_app
from tests.toys import Counting, CountOptions


class ShortOptions(CountOptions):
    short: bool = True


class Second(Counting):
    version = 2
    options_type = ShortOptions


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Counting(), Second()]) as store:
        yield store


@pytest.mark.parametrize(
    ("name", "version"), [("counting", 2), ("Counting@1", 1), ("counting@2", 2)]
)
def test_a_name_may_pick_a_version_for_a_new_game_and_in_a_record(store, name, version):
    assert store.create(name).position.rules.version == version
    assert store.import_record(f"rules: {name}\nplayers: 2").position.rules.version == version


def test_an_installed_game_and_its_alias_take_a_version():
    assert ludolog.start("narak@1").rules.name == "arnak"
    with pytest.raises(ludolog.UnknownRules, match=r"Version 9 of rune .* \(installed: 1\)"):
        ludolog.start("rune@9")


@pytest.mark.parametrize("name", ["counting@", "counting@x", "counting@-1", "counting@1 2"])
def test_a_version_is_one_whole_number(store, name):
    with pytest.raises(ludolog.UnknownRules, match="NAME@VERSION"):
        store.import_record(f"rules: {name}\nplayers: 2")


def test_another_version_is_no_retry(store):
    assert store.create("counting@1", key="k").id == store.create("counting@1", key="k").id
    with pytest.raises(ludolog.Conflict):
        store.create("counting@2", key="k")


def test_the_service_describes_the_version_that_is_named(store):
    with TestClient(
        create_app(store, token="host"), headers={"Authorization": "Bearer host"}
    ) as web:
        old, new = (web.get(f"/rules/counting@{n}/schemas").json()["options"] for n in (1, 2))
    assert (list(old["properties"]), list(new["properties"])) == (["goal"], ["goal", "short"])
