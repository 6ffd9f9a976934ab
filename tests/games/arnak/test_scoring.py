import pytest

from tests.games.arnak.scenes import Scene


def sixty_six():
    return Scene(
        magnifier="8",
        notebook="4a",
        temple_tiles="top low-left",
        won="G1 G2",
        idols=1,
        slotted=2,
        fear_tiles=1,
        hand="aeroplane fear",
        played="parrot",
        deck="mortar fear",
    ).change("temple", arrivals=(1, 0))


def winners(scene):
    return scene.set(stack=()).position.winners


def test_the_score_and_its_parts():
    assert sixty_six().view.players[0].score.model_dump() == {
        "magnifier": 21,
        "notebook": 4,
        "temple_tiles": 13,
        "idols": 9,
        "empty_slots": 7,
        "guardians": 10,
        "cards": 6,
        "fear": -4,
        "total": 66,
    }


@pytest.mark.parametrize(("slotted", "points"), list(enumerate([10, 9, 7, 4, 0])))
def test_empty_slots_score(slotted, points):
    assert Scene(slotted=slotted).view.players[0].score.empty_slots == points


def test_resources_score_nothing():
    assert Scene(stock="9C+9K+9T+9A+9J").position.scores == (10, 10)


def test_a_tie_goes_to_the_earlier_arrival():
    scene = sixty_six().give(1, magnifier="8", idols=11)
    assert (scene.position.scores, winners(scene)) == ((66, 66), (1,))


def test_in_a_tie_arriving_beats_not_arriving_whatever_the_research():
    scene = Scene(magnifier="8", idols=1).change("temple", arrivals=(0,))
    scene.give(1, magnifier="7a", notebook="7a")
    assert (scene.position.scores, winners(scene)) == ((36, 36), (0,))


def test_a_tie_outside_the_temple_goes_to_both_tokens_research():
    scene = Scene(magnifier="4a", played="axe").give(1, magnifier="4a", notebook="3")
    assert (scene.position.scores, winners(scene)) == ((18, 18), (1,))


def test_any_other_tie_is_shared():
    assert winners(Scene(3).give(1, played="fear")) == (0, 2)
