"""The terminal table, the SVG picture, and the account of changes."""

import re
from functools import cache
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.games.arnak.components import CARDS
from ludolog.games.arnak.moves import MOVE_TYPES, ExileFearTile
from ludolog.games.arnak.rules.turns import is_free
from tests.games.arnak.policies import Wealthy, busy, playthrough
from tests.games.arnak.scenes import ARNAK, Scene

NAMES = ("Ada", "Bruno")


@cache
def samples():
    """A position for each kind of move, and for each question, from games that see nearly all."""
    found = {}
    for seed in range(14):
        players, side = (4, 1, 3)[seed % 3], ("bird", "snake")[seed % 2]
        for position, _ in playthrough(Wealthy(), players, busy, seed, side=side):
            for move in position.legal_moves():
                found.setdefault((type(move), type(position.state.stack[0])), (position, move))
        found[players] = position, None
    exiling = Scene(hand="axe", fear_tiles=1).play("play axe").position
    return [*found.values(), (exiling, ExileFearTile())]


def midgame():
    scene = Scene(
        hand="ostrich mortar",
        stock="3C+2T",
        assistants="7g",
        won="G2",
        idols=1,
        tiles={"L2": "I-8"},
        guardians={"L2": "G3"},
        bonuses={"2b": "exile"},
    )
    return scene.give(1, at="L2", hand="whip", magnifier="2a", played="dog")


def test_the_terminal_table_holds_all_that_a_player_needs():
    lines = [
        " ".join(line.split())
        for line in midgame().play("dig B3 boot").position.text(0).split("\n")
    ]
    for expected in (
        "horse 4C 1pt 2 car Draw a card; gain 1 coin + 1 compass.",
        "hat C 1pt boat * Gain 1 coin + 1 compass.",
        "L2 fear+T+J",
        "car: Seat 1",
        "G3 C+A+boot",
        "boon car",
        "L9 ? 6K + 2 car",
        "2a 1a J 2pt K 1pt recruit M1",
        "2b 1a 1b T+A [exile]",
        "top 11pt C+K+2T+A+J ×2",
        "assistant-1* silver 2C (gold 3C)",
        "3C 0K 2T 0A 0J",
        "ready assistant-7* gold 2C / 2 plane",
        "G2 boon exile",
        "jewel (C => J)",
        "play area dog",
        "mortar T => 1pt plane Exile a card; gain 2 coins.",
        "Seat 0: Pay 1 boot for travel (1 icon still owed).",
        "then gain 2 tablets",
    ):
        assert any(expected in line for line in lines), expected
    assert not any("whip" in line for line in lines)


def test_the_terminal_table_fits_a_hundred_columns_with_any_names_and_cards():
    views = [position.view(reveal=True) for position, _ in samples()]
    for view in [*views, Scene(hand=" ".join(CARDS)).view]:
        sheet = ARNAK.draw_text(view, ["W" * 64] * 4)
        assert max(map(len, str(sheet).split("\n"))) <= 100


@pytest.mark.slow
def test_every_spot_of_every_kind_of_move_is_in_the_picture_and_has_a_preview():
    kinds, spotless = set(), set()
    for position, move in samples():
        seat = position.to_act[0] if move else None
        view, page = position.view(seat), ElementTree.fromstring(position.svg(seat))
        drawn = {element.get("data-spot") for element in page.iter()}
        assert not any(
            element.get("id") or element.tag.endswith("style") for element in page.iter()
        )
        if move:
            kinds.add(type(move))
            spots = ARNAK.spots(view, move)
            assert set(spots) <= drawn, move
            if not spots and not is_free(move):
                spotless.add(move.kind)
            elif spots and move.kind != "accept":
                assert ARNAK.preview(view, move) is not None
    assert kinds == set(MOVE_TYPES)
    assert spotless == {"pass", "end", "done", "accept", "skip", "choose", "reward", "look"}


def test_clicks_tell_apart_the_main_actions():
    position = midgame().give(0, stock="9C+9K+9T+9A+9J", magnifier="1a").position
    clicks = [frozenset(ARNAK.spots(position.view(0), move)) for move in position.legal_moves()]
    assert len(set(clicks)) == len(clicks) > 30


def clicking(scene, spot):
    """The moves that a click on one spot can mean."""
    view = scene.position.view(0)
    return [str(move) for move in scene.position.legal_moves() if spot in ARNAK.spots(view, move)]


@pytest.mark.parametrize(
    ("given", "script", "spot", "meant"),
    [
        ({"hand": "fear hat"}, "dig B5 boot; pay fear", "hand-hat", "accept"),
        ({"hand": "hat parrot"}, "play parrot", "hand-hat", "accept"),
        ({"hand": "hat", "assistants": "3"}, "use assistant-3", "hand-hat", "accept"),
        ({"hand": "hat axe"}, "play axe", "hand-hat", "exile hat hand"),
        ({"hand": "hat trowel"}, "play trowel", "hand-hat", "play hat"),
        (
            {"stock": "2T+A", "assistants": "9", "magnifier": "3", "notebook": "2a"},
            "research notebook 3",
            "assistant-9",
            "promote assistant-9",
        ),
    ],
)
def test_a_click_answers_the_question_before_it_takes_a_free_action(given, script, spot, meant):
    assert clicking(Scene(**given).play(script), spot) == [meant]


def test_a_preview_puts_nothing_over_the_travel_icons():
    position = Scene(stock="6K", hand="ostrich").position
    move = next(move for move in position.legal_moves() if str(move) == "discover L9")
    frame, figure = ElementTree.fromstring(str(ARNAK.preview(position.view(0), move)))
    foot = float(frame.get("y")) + float(frame.get("height"))
    _, middle, scale = map(float, re.findall(r"[\d.]+", figure.get("transform")))
    # A figure is 20 units high, and the frame lies 2 outside the space.
    assert middle - 10 * scale >= foot - 2
    assert float(frame.get("fill-opacity")) < 0.2


def test_the_picture_marks_the_question_and_the_hand_and_names_every_spot():
    for position, move in {type(move): (position, move) for position, move in samples()}.values():
        seat = position.to_act[0] if move else 0
        elements = list(ElementTree.fromstring(position.svg(seat)).iter())
        (question,) = [one for one in elements if "data-question" in one.attrib]
        assert not move or question[0].text.startswith(f"{position.players[seat]}: ")
        held = [one.get("data-spot", "") for one in elements if "data-hand" in one.attrib]
        hand = [f"hand-{card.id}" for card in position.view(seat).players[seat].hand]
        assert [spot for spot in held if spot.startswith("hand-")] == hand
        for one in elements:
            if one.get("data-spot"):
                assert one[0].tag.endswith("title") and " " in one[0].text, one.get("data-spot")


def test_a_research_space_is_one_click_since_only_one_token_can_reach_it():
    scene = Scene(stock="9C+9K+9T+9A+9J", magnifier="1a")
    assert clicking(scene, "track-1b") == ["research notebook 1b"]
    assert clicking(scene, "track-2a") == ["research magnifier 2a"]
    for position, move in samples():
        legal = position.legal_moves() if move else ()
        spaces = [one.space for one in legal if one.kind == "research"]
        assert len(set(spaces)) == len(spaces)


def test_the_gold_side_of_assistant_4_charges_its_coin_for_either_gain():
    (assistant,) = Scene(assistants="4g").view.players[0].assistants
    assert assistant.gold.text == "Pay 1 coin to gain either 1 arrowhead or 1 jewel."


def test_a_name_stays_text_in_the_picture():
    position = ludolog.start(ARNAK, ["<script>", "A & B"], seed=1)
    text = "".join(ElementTree.fromstring(position.svg(0)).itertext())
    assert "<script>" in text
    assert "A & B" in text


@pytest.mark.parametrize("players", [1, 3])
def test_the_table_can_be_drawn_before_anything_is_dealt(players):
    position = ludolog.start(ARNAK, players, dealer="manual")
    assert "Dealer: Card row, artifact 1 of 1 from the moon staff." in position.text()
    assert "To be dealt: Card row, artifact 1 of 1" in position.svg(0)


def test_changes_are_told_in_either_direction():
    scene = Scene(stock="3K", hand="funding-car")
    before = scene.position.view(0)
    after = scene.play("discover L1; pay funding-car; deal I-10; deal G4").position.view(0)
    assert ARNAK.describe(before, after, NAMES) == [
        "Ada: +1 coin, -3 compasses, +1 jewel, +1 idol.",
        "Ada: hand loses Funding.",
        "Ada: play area gains Funding.",
        "Ada: score 10 → 13.",
        "Ada stands on L1.",
        "L1 has tile I-10: Gain 1 jewel.",
        "L1 is guarded by guardian G4.",
        "Ada is to move. Take any last free actions, and end the turn.",
    ]
    assert {"Ada has left L1.", "L1 is undiscovered.", "L1 has no guardian."} < set(
        ARNAK.describe(after, before, NAMES)
    )
