"""Labels, score sheets, components and schemas: a player never has to read notation."""

import re

import jsonschema
import pytest

from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("toys")


@pytest.fixture
def rune(toys):
    """Ann holds the cards 4, 9 and 16, and would draw 11."""
    return toys.create("rune", "g", ["Ann", "Bo"], seed=1)


def test_every_move_is_listed_with_its_label_on_request(rune):
    moves = rune.seat(0).status(labels=True).moves
    assert data("moves g --labels") == [move.model_dump(mode="json") for move in moves]
    assert {move["label"] for move in data("moves g")} == {None}
    shown = " ".join(run("moves g --labels").stdout.split())
    assert all(f"{move.text} {move.label}" in shown for move in moves)


def test_moves_are_found_by_the_words_of_their_labels():
    run("new arnak --name g --dealer manual")
    assert run(["moves", "g", "--flat", "guardian’s", "OCAR"]).stdout == "deal guardians-ocarina\n"


@pytest.mark.parametrize("command", ["move g draw", "log g", "replay g --from 2"])
@pytest.mark.parametrize(("reader", "card"), [("", "face down"), ("--seat 0", "Card 11")])
def test_what_was_played_is_told_in_words_as_the_reader_may_know_it(rune, command, reader, card):
    rune.play("lay 4 r1 0,2")
    if not command.startswith("move"):
        rune.play("draw")
    shown = run(f"{command} {reader}").stdout
    assert "Draw a card" in shown and f"Ann's new card: {card}" in shown


def test_a_waiting_draw_says_what_is_dealt_and_to_whom():
    run("new rune --name g --players Ann,Bo --dealer manual")
    assert "To deal: Bo's hand, card 1 of 3\n" in run("move g deal 1 2 3").stdout
    assert "(Bo's hand, card 1 of 3):" in run("moves g").stdout
    assert data("show g --labels")["dealing"] == "Bo's hand, card 1 of 3"


def test_a_finished_game_has_a_score_sheet_that_adds_up(rune):
    while not rune.position.is_over:
        rune.play(rune.position.legal_moves()[-1])
    sheet = run("show g").stdout.partition("\nPoints ")[2].partition("\n\n")[0]
    *rows, totals = (tuple(map(int, row)) for row in re.findall(r"(\d+) +(\d+)$", sheet, re.M))
    assert len(rows) == 3 and any(totals)  # one for each colour of rune
    assert tuple(map(sum, zip(*rows, strict=True))) == totals == rune.position.scores


def test_the_score_sheet_of_a_game_in_progress_is_shown_on_request(rune):
    assert "Total" not in run("show g").stdout and "Total" in run("show g --labels").stdout


def test_components_are_listed_by_kind_and_id():
    assert data("rules arnak --components")["card"]["sturdy-boots"]["name"] == "Sturdy Boots"
    assert re.search(r"sturdy-boots +Sturdy Boots: ", run("rules arnak --components").stdout)
    assert data("rules counting --components") == {}


def test_the_schemas_of_any_game_describe_what_it_prints():
    schemas = data("rules counting --schemas")
    assert list(schemas) == ["options", "move", "event", "view"]
    jsonschema.validate(data("show sums")["view"], schemas["view"])
    jsonschema.validate(data("log sums")[0], schemas["event"])
    assert not jsonschema.Draft202012Validator(schemas["move"]).is_valid({"type": "jump"})


@pytest.mark.parametrize(
    "words", ["--schemas", "--components", "rune --schemas --components", "rune --option a=b"]
)
def test_components_and_schemas_need_one_game(words):
    error(f"rules {words}", exits=2)
