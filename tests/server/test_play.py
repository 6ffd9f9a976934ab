"""Playing, travelling and reading through the service."""

from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import jsonpatch
import jsonschema
import pytest
from pydantic import Field

import ludolog
from ludolog.rules import View
from tests.server.sites import HOST, refusal
from tests.toys import Counting


def test_a_new_game_answers_with_its_name_and_a_token_a_seat(site):
    body = {"rules": "counting", "name": "friday", "players": ["Ann", "Bo", "Cy"], "seed": 1}
    response = site.post("/games", HOST, body | {"options": {"goal": 9}})
    made = response.json()
    assert (response.status_code, set(made), made["name"]) == (
        201,
        {"name", "tokens", "players"},
        "friday",
    )
    assert [site.read("/me", token) for token in made["tokens"]] == [
        {"role": "seat", "game": "friday", "seat": seat} for seat in range(3)
    ]
    table = site.read("/games/friday/table", HOST)
    assert (table["players"], table["options"]) == (["Ann", "Bo", "Cy"], {"goal": 9})
    assert "friday" in [game["name"] for game in site.read("/games", HOST)]
    assert refusal(site.post("/games", HOST, body)) == (409, "name-taken")


@pytest.mark.parametrize("rules", ["rune", "tikal", "arnak"])
def test_each_game_is_played_by_text_and_by_json_as_through_a_seat(site, rules):
    table = site.table(rules)
    twin = site.store.create(rules, seed=7)
    for form in ["text", "move"] * 4:
        seat = twin.position.to_act[0]
        move = site.read(table.path, table.tokens[seat])["moves"][-1][form]
        expected = twin.seat(seat).play(move).model_dump(mode="json")
        assert site.play(table, seat, move).json() == expected | {"game": table.game.name}
    board = site.get(f"{table.path}/board.svg?at=3", table.tokens[1])
    assert (board.headers["content-type"], board.text) == ("image/svg+xml", twin.seat(1).svg(3))
    assert ElementTree.fromstring(board.text).tag.endswith("svg")


def test_rules_are_listed_once_each_with_the_schema_of_their_options(site):
    listed = site.read("/rules")
    by_name = {rules["name"]: rules for rules in listed}
    assert len(by_name) == len(listed) and {"arnak", "rune", "tikal", "counting"} <= set(by_name)
    assert by_name["counting"]["players"] == [1, 2, 3]
    assert by_name["counting"]["options"]["properties"]["goal"]["type"] == "integer"


def test_bad_and_illegal_moves_name_their_rule(site):
    table = site.table()
    assert refusal(site.play(table, 0, "dance")) == (422, "bad-notation")
    assert refusal(site.play(table, 0, {"type": "hide"})) == (422, "bad-notation")
    assert refusal(site.play(table, 0, "hide card-1")) == (422, "not-in-hand")
    assert refusal(site.play(table, 1, "act wait")) == (422, "not-your-turn")
    assert table.game.position.ply == 0


def test_of_many_moves_chosen_on_one_revision_only_one_is_made(site):
    table = site.table("counting", players=1)
    body = {"move": "add 1", "expect": site.read(table.path)["revision"]}
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: site.post(f"{table.path}/moves", HOST, body), range(8))
        assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    assert table.game.position.scores == (1,)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("moves", {"move": "add 3"}),
        ("undo", {"steps": 1}),
        ("redo", {"steps": 1}),
        ("branches", {"name": "side", "at": 1}),
    ],
)
def test_a_retry_acts_once_and_gets_the_first_answer(site, route, body):
    table = site.table("counting", players=1)
    for move in "add 1", "add 2":
        table.game.play(move)
    table.game.undo()
    first = site.post(f"{table.path}/{route}", HOST, body, Idempotency_Key="k").raise_for_status()
    written = site.store.game(table.game.name, first.json()["branch"])
    written.play("add 2")
    revision = written.revision
    again = site.post(f"{table.path}/{route}", HOST, body, Idempotency_Key="k")
    assert (again.status_code, again.json()) == (first.status_code, first.json())
    assert written.revision == revision
    other = site.post(f"{table.path}/moves", HOST, {"move": "add 1"}, Idempotency_Key="k")
    assert refusal(other) == (409, "key-reused")


def test_a_seat_gets_fair_undo_and_the_host_any(site):
    table = site.table()
    undo, redo = f"{table.path}/undo", f"{table.path}/redo"
    assert refusal(site.post(undo, table.tokens[0])) == (409, "nothing-to-undo")
    for move in "act draw", "act wait", "act wait":
        site.play(table, 0, move)
    assert refusal(site.post(undo, table.tokens[1])) == (403, "not-your-move")
    assert refusal(site.post(undo, table.tokens[0], {"expect": 1})) == (409, "stale-revision")
    assert site.post(undo, table.tokens[0], {"steps": 2}).json()["ply"] == 1
    assert refusal(site.post(undo, table.tokens[0])) == (403, "across-a-draw")
    assert refusal(site.post(f"{undo}?seat=0", HOST)) == (403, "across-a-draw")
    assert site.post(undo, HOST).json()["ply"] == 0
    assert refusal(site.post(redo, table.tokens[0])) == (403, "not-your-undo")
    assert site.post(redo, HOST, {"steps": 3}).json()["ply"] == 3


def test_the_host_deals_for_a_manual_dealer_and_a_seat_cannot(site):
    table = site.table(dealer="manual")
    moves = f"{table.path}/moves"
    assert site.read(moves, HOST)[0]["text"] == "deal card-10"
    assert site.read(moves, table.tokens[0]) == site.read(moves) == []
    assert refusal(site.play(table, 0, "deal card-10")) == (422, "deal-awaited")
    for card in "card-12", "card-13":
        site.post(moves, HOST, {"move": f"deal {card}"}).raise_for_status()
    assert site.read(table.path, table.tokens[1])["view"]["hands"] == [1, ["card-13"]]


def test_a_branch_leaves_its_source_as_it_was(site):
    table = site.table("counting")
    for seat, move in enumerate(["add 1", "add 2"]):
        site.play(table, seat, move)
    made = site.post(f"{table.path}/branches", HOST, {"name": "side", "at": 1}).json()
    assert (made["branch"], made["scores"]) == ("side", [1, 0])
    site.post(f"{table.path}/moves?branch=side", HOST, {"move": "add 3"})
    assert site.read(f"{table.path}?branch=side", HOST)["scores"] == [1, 3]
    assert site.read(table.path)["scores"] == [1, 2]
    assert site.read(f"{table.path}?at=1")["scores"] == [1, 0]
    assert [one["name"] for one in site.read(f"{table.path}/branches", HOST)] == ["main", "side"]
    assert [line["first"] for line in site.read(f"{table.path}/tree", HOST)] == ["add 1", "add 3"]
    across = site.read(f"{table.path}/diff?branch=side&before_branch=main", HOST)
    assert across["patch"] == [{"op": "replace", "path": "/totals/1", "value": 3}]
    with ludolog.open(":memory:", rules=[table.game.rules]) as elsewhere:
        elsewhere.import_record(site.get(f"{table.path}/export", HOST).text, "copy")
        assert elsewhere.game("copy", "side").position.scores == (1, 3)


@pytest.mark.parametrize(
    ("query", "before", "after"), [("", 2, 3), ("at=1", 0, 1), ("at=0", 0, 0), ("before=0", 0, 3)]
)
def test_a_diff_patches_one_view_into_the_other(site, query, before, after):
    table = site.table()
    for move in "act draw", "act end", "act draw":
        table.game.play(move)
    old, new = (site.read(f"{table.path}?at={at}", table.tokens[0]) for at in (before, after))
    diff = site.read(f"{table.path}/diff?{query}", table.tokens[0])
    assert jsonpatch.apply_patch(old["view"], diff["patch"]) == new["view"]
    assert bool(diff["sentences"]) == (before != after)


class AliasedView(View):
    all_totals: tuple[int, ...] = Field(alias="allTotals")


class Aliased(Counting):
    name = "aliased"
    view_type = AliasedView

    def view(self, state, viewer):
        return AliasedView(allTotals=state.totals)


def test_a_view_with_aliases_fits_its_schema_and_its_patch(start):
    site = start(rules=[Aliased])
    table = site.table("aliased")
    new = site.play(table, 0, "add 2").json()["view"]
    assert new == {"allTotals": [2, 0]}
    jsonschema.validate(new, site.read("/rules/aliased/schemas")["view"])
    patch = site.read(f"{table.path}/diff", table.tokens[0])["patch"]
    assert jsonpatch.apply_patch({"allTotals": [0, 0]}, patch) == new


def test_labels_and_the_score_sheet_come_only_when_asked_for(site):
    table = site.table("counting", players=["Ann", "Bo"])
    table.game.play("add 2")
    for query, label in ("", None), ("?labels=true", "Add 2"):
        status = site.read(table.path + query, table.tokens[1])
        assert status["moves"][1]["label"] == label
        assert site.read(f"{table.path}/moves{query}", HOST) == status["moves"]
        assert site.read(f"{table.path}/events{query}")[0]["label"] == label
        totals = [(column["name"], column["total"]) for column in status["score_sheet"] or ()]
        assert totals == ([("Ann", 2), ("Bo", 0)] if label else [])


def test_components_are_served_for_given_options(site):
    names = {
        piece["name"]
        for kind in site.read("/rules/arnak/components").values()
        for piece in kind.values()
    }
    assert {"Whip", "Sturdy Boots"} <= names
    assert site.read('/rules/counting/components?options={"goal": 3}') == {}
    for options in "[", "[]", '{"gaol": 3}':
        assert refusal(site.get(f"/rules/counting/components?options={options}"))[0] == 422
    for route in "schemas", "components":
        assert refusal(site.get(f"/rules/os:getpid/{route}")) == (404, "unknown-rules")
