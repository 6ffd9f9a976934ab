import pytest

from ludolog.games.arnak.state import AssistantStack
from tests.games.arnak.scenes import Scene

DREW = {"hand": "fear hat", "deck": ""}
BOUGHT = {"asked": "end-turn", "deck": "hat | torch", "row": "mortar # hat - parrot axe horse"}
SIDES = [
    ("1", "", {"stock": "3C+T"}),
    ("1g", "", {"stock": "4C+T"}),
    ("2", "", {"stock": "C+2T"}),
    ("2g", "", {"stock": "2C+2T"}),
    ("3", "accept; pay fear", {"stock": "C+T+A", "hand": "", "played": "fear"}),
    ("3g", "", {"stock": "C+T+A"}),
    ("4", "accept", {"stock": "T+A"}),
    ("4g", "accept; choose arrowhead", {"stock": "T+A"}),
    ("4g", "accept; choose jewel", {"stock": "T+J"}),
    ("5", "exile fear hand", {"hand": ""}),
    ("5g", "exile fear hand", {"hand": "", "stock": "C+K+T"}),
    ("6", "draw; deal hat; discard fear", {"hand": "hat", "deck": "", "played": "fear"}),
    ("6g", "draw; deal hat", DREW),
    ("7", "choose coin", {"stock": "2C+T"}),
    ("7", "choose plane", {"icons": "plane"}),
    ("7g", "choose coin", {"stock": "3C+T"}),
    ("7g", "choose plane", {"icons": "2plane"}),
    ("8", "choose compass", {"stock": "C+K+T"}),
    ("8", "choose car", {"icons": "car"}),
    ("8g", "choose coin", {"stock": "2C+K+T"}),
    ("8g", "choose car", {"icons": "2car"}),
    ("9", "choose compass", {"stock": "C+K+T"}),
    ("9", "choose boat", {"icons": "boat"}),
    ("9g", "choose coin", {"stock": "2C+K+T"}),
    ("9g", "choose boat", {"icons": "2boat"}),
    ("10", "buy torch", {"stock": "T", **BOUGHT}),
    ("10g", "buy torch", BOUGHT),
    ("11", "upgrade tablet", {"stock": "C+A"}),
    ("11g", "upgrade tablet", {"stock": "C+K+A"}),
    ("12", "", {"stock": "C+K+T"}),
    ("12g", "", {"stock": "C+2K+T"}),
]


@pytest.mark.parametrize(("side", "script", "changes"), SIDES)
def test_assistant(side, script, changes):
    scene, use = (
        Scene(assistants=side, stock="C+T", hand="fear", deck="hat"),
        f"use assistant-{side.strip('g')}",
    )
    scene.expect(f"{use}; {script}", assistants=f"{side}x", **{"asked": "main-action", **changes})
    assert use not in scene.moves


@pytest.mark.parametrize(("side", "stock"), [("10", "2K"), ("10g", "K")])
def test_assistant_10_discounts_artifacts_too(side, stock):
    scene = Scene(assistants=side, stock=stock).play("use assistant-10; buy mortar; skip")
    assert (scene.facts()["stock"], scene.facts()["played"]) == ("", "mortar")


def test_assistant_10_needs_the_main_action():
    assert Scene(assistants="10").play("pass").refusal("use assistant-10") == "wrong-question"


def test_assistant_6_must_discard_at_once():
    scene = Scene(assistants="6", deck="hat").play("use assistant-6; draw; deal hat")
    assert scene.moves == {"discard hat"}
    assert Scene(assistants="6").play("use assistant-6; skip").moves == {"skip"}


def test_only_your_own_ready_assistants_work():
    scene = Scene(assistants="5x")
    assert scene.refusal("use assistant-5") == "used-up"
    assert scene.refusal("use assistant-1") == "not-yours"


def test_a_recruit_is_ready_and_uncovers_the_next_tile():
    scene = Scene(magnifier="1a", stock="J").play("research notebook 1b")
    assert scene.moves == {f"recruit assistant-{number}" for number in (1, 2, 3)}
    scene.expect("recruit assistant-2; deal assistant-8", assistants="2", supply="1 8 3")
    assert [stack.height for stack in scene.view.supply] == [4, 3, 4]


def test_an_empty_stack_is_not_replenished_and_cannot_be_chosen():
    scene = Scene(magnifier="1a", stock="J")
    scene.set(assistants=(AssistantStack(1, "assistant-1"), *[AssistantStack(0)] * 3))
    assert scene.play("research notebook 1b").moves == {"recruit assistant-1"}
    scene.expect("recruit assistant-1", assistants="1", supply="")


def test_a_promoted_assistant_can_be_used_again_in_the_same_turn():
    Scene(assistants="1", magnifier="3", notebook="2b", stock="2T+A").expect(
        "use assistant-1; research notebook 3; promote assistant-1; use assistant-1",
        stock="5C",
        notebook="3",
        assistants="1gx",
    )


def rescuing(players):
    scene = Scene(players, "snake", magnifier="3a", idols=1).give(1, magnifier="3a", idols=1)
    return scene.play("research magnifier 4")


def test_a_rescuer_alone_sees_the_tiles_under_the_top():
    scene = rescuing(3)
    assert (scene.draw.pile.name, scene.draw.seen_by) == ("assistants", (0,))
    scene.play("deal assistant-7; deal assistant-9")
    assert scene.moves == {f"rescue assistant-{number}" for number in (4, 7, 9)}
    assert [one.id for one in scene.position.view(0).rescue.seen] == ["assistant-7", "assistant-9"]
    assert scene.position.view(1).rescue.seen == scene.position.view().rescue.seen == ()
    scene.expect("rescue assistant-7", assistants="7x")
    assert scene.position.view(0).rescue.seen == ()


def test_the_rescue_stack_keeps_its_order():
    scene = rescuing(4).play("deal assistant-9; deal assistant-5; deal assistant-7")
    assert scene.play("rescue assistant-4").draw.seen_by is None
    assert scene.moves == {"deal assistant-9"}
    scene.play("deal assistant-9; end; research magnifier 4")
    for number in (5, 7):
        assert (scene.moves, scene.draw.seen_by) == ({f"deal assistant-{number}"}, (1,))
        scene.play(f"deal assistant-{number}")
    assert scene.moves == {f"rescue assistant-{number}" for number in (9, 5, 7)}
