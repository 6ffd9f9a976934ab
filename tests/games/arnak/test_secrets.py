"""What a seat may know, and what `resample` keeps and forgets."""

import pytest

import ludolog
from tests.games.arnak.scenes import ARNAK, Scene

SEEDS = range(30)


def seen_by(scene, seat):
    position = scene.position
    moves = position.legal_moves(seat) if seat is not None else []
    drawings = position.text(seat), position.svg(seat)
    return position.view(seat), position.to_act, position.scores, moves, drawings


def guesses(scene, seat, owner=0):
    """The owner's hand and deck in each of many resamplings."""
    views = [scene.position.resample(seat, seed).view(owner).players[owner] for seed in SEEDS]
    return {
        (tuple(c.id for c in view.hand), tuple(part.cards for part in view.deck)) for view in views
    }


def sifting(script):
    scene = Scene(hand="crystal-earring", stock="T", deck="hat axe dog rope | whip")
    return scene.play(f"play crystal-earring; look 3; {script}")


@pytest.mark.parametrize("viewer", [1, None])
@pytest.mark.parametrize(
    "scripts",
    [
        ("deal hat; deal axe; deal dog", "deal rope; deal axe; deal dog"),
        ("deal hat; deal axe; deal dog; keep hat", "deal hat; deal axe; deal dog; keep dog"),
        (
            "deal hat; deal axe; deal dog; keep hat; top axe",
            "deal rope; deal hat; deal dog; keep rope; top hat",
        ),
    ],
)
def test_an_earrings_choices_are_its_owners_secret(scripts, viewer):
    one, other = map(sifting, scripts)
    assert seen_by(one, viewer) == seen_by(other, viewer)
    assert seen_by(one, 0) != seen_by(other, 0)
    assert one.position.resample(1, 7) == other.position.resample(1, 7)


def test_the_pile_of_a_card_put_back_does_not_name_it():
    piles = [
        sifting(f"deal hat; deal axe; deal dog; keep {a}; top {b}").state.players[0].deck[0]
        for a, b in (("hat", "axe"), ("axe", "hat"))
    ]
    assert piles[0].name == piles[1].name
    assert (piles[0].pieces, piles[1].pieces) == (("axe",), ("hat",))


def test_only_keep_and_top_are_redacted():
    scene = sifting("deal hat; deal axe; deal dog")
    assert {ARNAK.redact(move) for move in scene.position.legal_moves()} == {"keep ?"}
    assert {ARNAK.redact(move) for move in scene.play("keep hat").position.legal_moves()} == {
        "top ?",
        None,
    }


def test_another_seat_is_shown_neither_hands_nor_their_deals():
    with ludolog.open(":memory:") as store:
        game = store.create("arnak", name="dig", players=2, seed=4)
        mine, theirs = game.seat(0).status().view.players
        deals = [str(event) for event in game.seat(0).events()][-10:]
    assert (len(mine.hand), theirs.hand, theirs.hand_size, theirs.deck[0].cards) == (
        5,
        None,
        5,
        None,
    )
    assert sorted(deals[:5]) == [f"deal {card.id}" for card in mine.hand]
    assert deals[5:] == ["deal ?"] * 5


def test_who_is_asked_never_depends_on_what_a_hand_holds():
    for hand in ("fear", "gold-pan"):
        scene = Scene(hand=hand, icons="boot").play("dig B5 boot")
        assert (scene.asked, scene.position.to_act) == ("trade", (0,))
        assert scene.play("skip").asked == "end-turn"


def test_resampling_mixes_a_hand_only_with_the_shuffle_that_it_came_from():
    scene = Scene(hand="pack-donkey", stock="C", deck="axe dog rope | whip flask")
    scene.play("buy hat; end; deal tent; pass; end; play pack-donkey; draw; deal axe; skip")
    later = ("flask", "whip"), ("hat",)
    assert guesses(scene, 1) == {
        (("axe",), (("dog", "rope"), *later)),
        (("dog",), (("axe", "rope"), *later)),
        (("rope",), (("axe", "dog"), *later)),
    }
    assert guesses(scene, 0) == {(("axe",), (("dog", "rope"), *later))}


def test_resampling_keeps_a_card_that_everyone_saw_coming_in_the_hand():
    scene = Scene(hand="flask", deck="axe | hat | dog rope")
    scene.play("play flask; draw; deal axe; draw; deal hat; draw; deal dog")
    assert {hand for hand, _ in guesses(scene, 1)} == {
        ("axe", "dog", "hat"),
        ("axe", "hat", "rope"),
    }


def test_resampling_keeps_an_airdropped_item_in_the_hand():
    scene = Scene(hand="airdrop", assistants="6g", deck="dog rope")
    scene.play("use assistant-6; draw; deal dog; play airdrop; take horse")
    assert {hand for hand, _ in guesses(scene, 1)} == {("dog", "horse"), ("horse", "rope")}


def test_a_hand_kept_from_a_spent_deck_stays_known_after_the_next_shuffle():
    scene = Scene(hand="pack-donkey", deck="axe dog", played="hat rope whip flask")
    scene.play("play pack-donkey; draw; deal axe; draw; deal dog; end; pass; end; pass; end; done")
    scene.deal_out()
    hands = {hand for hand, _ in guesses(scene, 1)}
    assert len(hands) > 1
    assert all({"axe", "dog"} < set(hand) for hand in hands)


@pytest.mark.parametrize(
    ("given", "move", "looks", "choice"),
    [
        ({"magnifier": "7a", "stock": "C+K+J"}, "8", ("coin", "draw", "exile"), "bonus coin"),
        (
            {"side": "snake", "magnifier": "3a", "idols": 1},
            "4",
            ("assistant-7", "assistant-8", "assistant-9"),
            "rescue assistant-7",
        ),
    ],
)
def test_a_stack_looked_through_stays_secret(given, move, looks, choice):
    first, *others = looks
    one, other = (
        Scene(3, **given).play(f"research magnifier {move}; deal {first}; deal {tile}")
        for tile in others
    )
    for scene in (one, other):
        if scene.asked == "deal":
            scene.play("deal tablet")
    assert one.position.resample(0, 1).legal_moves() == one.position.legal_moves()
    for script in ("", choice):
        assert seen_by(one.play(script), 1) == seen_by(other.play(script), 1)
        assert one.position.resample(1, 7) == other.position.resample(1, 7)
    assert one.state != other.state
