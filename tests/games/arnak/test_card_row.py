"""Buying, refilling, the moon staff, exile and Fear."""

import pytest

from ludolog.rules import Pile
from tests.games.arnak.scenes import Scene

ROUND_OVER = "pass; end; pass; end"


def test_an_item_goes_under_the_deck_and_the_row_refills_after_the_turn():
    scene = Scene(stock="2C", deck="fear fear fear fear fear")
    scene.expect(
        "buy parrot",
        stock="",
        deck="fear fear fear fear fear | parrot",
        row="mortar # hat torch - axe horse",
    )
    assert scene.play("end; deal dog").facts()["row"] == "mortar # hat torch axe horse dog"
    scene.play(f"{ROUND_OVER}; deal sundial; deal war-club")
    assert scene.facts()["row"] == "war-club sundial # torch axe horse dog"
    assert scene.facts()["exiled"] == "mortar hat"
    assert scene.draw.seen_by == (0,)


def test_artifacts_slide_toward_the_staff_and_are_dealt_before_items():
    scene = Scene(
        round=3, artifacts="sundial war-club monkey-medallion", items="hat axe dog", stock="4K"
    )
    scene.play("buy monkey-medallion; accept; take hat; end; deal stone-jar; deal rope")
    assert scene.facts()["row"] == "stone-jar sundial war-club # axe dog rope"


def test_a_side_with_an_empty_deck_neither_slides_nor_refills():
    scene = Scene(stock="C").change("items", deck=Pile("items", ())).play("buy hat; end")
    assert scene.facts()["row"] == "mortar # - torch parrot axe horse"
    scene.play(f"{ROUND_OVER}; deal sundial; deal war-club")
    assert scene.facts()["exiled"] == "mortar"


def test_only_affordable_cards_of_the_row_can_be_bought():
    scene = Scene(stock="C+3K")
    assert scene.beginning("buy") == {"hat", "mortar"}
    assert (scene.refusal("buy horse"), scene.refusal("buy dog")) == ("cannot-afford", "not-in-row")


@pytest.mark.parametrize(
    ("answer", "stock", "played"),
    [("accept", "4C", "fear serpents-gold"), ("skip", "", "serpents-gold")],
)
def test_a_bought_artifact_is_resolved_whole_or_not_at_all(answer, stock, played):
    Scene(artifacts="serpents-gold", stock="3K").expect(
        f"buy serpents-gold; {answer}",
        stock=stock,
        played=played,
        row="- # hat torch parrot axe horse",
    )


def test_an_artifact_in_hand_needs_a_tablet_but_is_always_a_plane():
    scene = Scene(hand="serpents-gold", tiles={"L3": "I-2"})
    assert scene.refusal("play serpents-gold") == "cannot-afford"
    assert "dig L3" in scene.moves


def test_costs_inside_a_bought_artifacts_effect_still_apply():
    assert Scene(artifacts="star-charts", stock="4K").play("buy star-charts; accept").moves == {
        "skip"
    }


def test_a_bought_artifact_can_exile_itself():
    facts = Scene(stock="3K").play("buy mortar; accept; exile mortar played").facts()
    assert (facts["stock"], facts["played"], facts["exiled"]) == ("2C", "", "mortar")


def test_exile_reaches_the_hand_and_the_play_area_but_never_the_deck():
    scene = Scene(hand="torch fear fear", played="fear", deck="dog", fear_tiles=1).play(
        "play torch"
    )
    assert scene.beginning("exile") == {"fear hand", "fear played", "torch played", "fear-tile"}
    scene.expect("exile fear-tile", fear_tiles=0, stock="T")


@pytest.mark.parametrize(
    ("card", "exiled", "fear_pile"), [("dog", "dog", 15), ("funding-car", "", 15), ("fear", "", 16)]
)
def test_where_an_exiled_card_goes(card, exiled, fear_pile):
    scene = Scene(won="G2", played=card).play(f"use G2; exile {card} played")
    assert (scene.facts()["exiled"], scene.view.fear_pile) == (exiled, fear_pile)
    assert scene.position.scores[0] == 10 + 5


def test_a_fear_tile_stands_in_only_while_the_pile_is_empty():
    scene = Scene(icons="car", won="G2", hand="fear", tiles={"L1": "I-8", "L2": "I-9"}).set(fear=0)
    scene.expect("dig L1", at="L1", icons="", stock="T+J", fear_tiles=1)
    scene.play("use G2; exile fear hand; end").give(1, icons="car").play("dig L2")
    assert (scene.facts(1)["played"], scene.facts(1)["fear_tiles"]) == ("fear", 0)
    assert scene.view.players[0].score.fear == -2
