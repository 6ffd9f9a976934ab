"""What holds for the drawings of every game."""

import re
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.rules import Svg
from tests.playing import play_on


def test_a_narrow_twin_is_a_data_attribute_which_a_plain_viewer_ignores():
    page = Svg.page(800, 400, "Table", narrow=(390, 900))
    page.add("text", x=500, narrow_x=4, narrow_font_size=12)
    root = ElementTree.fromstring(str(page))
    assert (root.get("viewBox"), root.get("data-narrow-viewBox")) == ("0 0 800 400", "0 0 390 900")
    assert root[0].attrib == {"x": "500", "data-narrow-x": "4", "data-narrow-font-size": "12"}


@pytest.mark.parametrize("rules", ["arnak", "tikal", "rune"])
def test_after_an_early_ending_neither_drawing_asks_for_a_move(rules):
    with ludolog.open(":memory:") as store:
        game = play_on(store.create(rules, players=["Ann", "Bo"], seed=1), 3)
        (seat,) = game.position.to_act
        text, page = game.position.text(seat), ElementTree.fromstring(game.position.svg(seat))
        question = page.findtext(".//*[@data-question]/{*}title").split(" Then:")[0]
        assert question in " ".join(text.split())
        game.seat(seat).resign()
        ended = game.position
        assert question not in " ".join(ended.text(seat).split()) + ended.svg(seat)
        assert text.startswith(ended.text(seat)) and len(ended.text(seat)) > len(text) / 2


@pytest.mark.parametrize("rules", ["arnak", "tikal", "rune"])
def test_the_picture_and_the_labels_never_call_a_player_by_the_number_of_a_seat(rules):
    with ludolog.open(":memory:") as store:
        game = store.create(rules, players=["Ann", "Bo", "Cy", "Di"], seed=1)
        play_on(game, 120)
        told = [event.label or "" for event in game.events(labels=True)]
        drawn = ElementTree.fromstring(game.position.svg(reveal=True)).itertext()
    assert not re.search(
        r"(?i)\bseat \d|^\W*\d · (Ann|Bo|Cy|Di)$", "\n".join([*told, *drawn]), re.M
    )
