"""Set-up, turns and the end of a round."""

from itertools import groupby

import pytest

import ludolog
from tests.games.arnak.scenes import ARNAK, Scene, written

ROUND_OVER = "pass; end; pass; end"


def set_up_piles(players, **options):
    position, piles = ludolog.start(ARNAK, players, options=options, dealer="manual"), []
    while position.to_act == (ludolog.DEALER,) and "rival-1" not in str(piles):
        piles.append(ARNAK.awaited(position.state).pile.name)
        position = position.play(position.legal_moves()[0])
    return [(name, len(list(run))) for name, run in groupby(piles)]


def test_set_up_deals_in_the_order_of_the_table():
    assert set_up_piles(3) == [
        *[("artifacts", 1), ("items", 5), ("idols", 12), ("camps", 3), ("bonus", 9)],
        *[("assistants", 3), ("deck-0-1", 5), ("deck-1-1", 5), ("deck-2-1", 5)],
    ]
    assert set_up_piles(1, side="snake", difficulty=2) == [
        *[("artifacts", 1), ("items", 5), ("idols", 12), ("bonus", 8), ("assistants", 4)],
        *[("red", 2), ("deck-0-1", 5), ("arrows-1", 1), ("rival-1-left", 1)],
    ]


@pytest.mark.parametrize(
    ("players", "stocks", "blocked", "fear"),
    [
        (1, "C+K", 5, 17),
        (2, "2C C+K", 5, 15),
        (3, "2C C+K 2C+K", 3, 13),
        (4, "2C C+K 2C+K C+2K", 0, 11),
    ],
)
def test_set_up(players, stocks, blocked, fear):
    view, count = ludolog.start("narak", players, seed=3).view(), max(players, 2)
    assert [written(player.resources) for player in view.players] == stocks.split()
    closed = [space.id for site in view.sites for space in site.spaces if space.blocked]
    assert [space.split()[1] for space in closed] == ["2boot"] * blocked
    assert view.fear_pile == fear
    assert [stack.left for stack in view.lost_temple.stacks] == [count] * 6
    assert view.lost_temple.hidden_bonuses == count
    assert {(p.hand_size, p.deck[0].size, p.at_home) for p in view.players} == {(5, 1, 2)}
    assert (len(view.artifacts.row), len(view.items.row), view.question.seat) == (1, 5, 0)


@pytest.mark.parametrize(
    ("side", "players", "spaces", "stacks"),
    [
        ("bird", 2, "2a 2b 4a 4b 4c 6a 6b", [4, 4, 4]),
        ("bird", 3, "2a 2b 4a 4b 4c 6a 6b 7a 7b", [4, 4, 4]),
        ("bird", 4, "2a 2b 3 4a 4b 4c 5 6a 6b 7a 7b", [4, 4, 4]),
        ("snake", 2, "2a 2c 3a 3b 6a 6b 7 7", [3, 3, 4, 2]),
        ("snake", 3, "2a 2b 2c 3a 3b 6a 6b 7 7 7", [3, 3, 3, 3]),
        ("snake", 4, "2a 2b 2c 3a 3b 5a 5b 6a 6b 7 7 7", [3, 3, 2, 4]),
    ],
)
def test_bonus_tiles_and_assistants_by_side_and_players(side, players, spaces, stacks):
    view = ludolog.start(ARNAK, players, seed=1, options={"side": side}).view()
    laid = [space.id for row in view.research for space in row.spaces for _ in space.bonuses]
    assert laid == spaces.split()
    assert [stack.height for stack in (*view.supply, view.rescue) if stack] == stacks


@pytest.mark.parametrize(
    ("players", "options"),
    [(2, {"difficulty": 1}), (1, {"difficulty": 6}), (1, {"side": "monkey"})],
)
def test_bad_options_are_refused(players, options):
    with pytest.raises(ludolog.BadOptions):
        ludolog.start(ARNAK, players, options=options)


@pytest.mark.parametrize("seed", range(8))
def test_an_opening_that_is_legal_with_any_seed(seed):
    lines = ["dig B3 boot", "pay fear", "end", "dig B1 boot", "pay fear", "end", "pass", "end"]
    with ludolog.open(":memory:") as store:
        record = f"rules: arnak\nplayers: Red, Blue\nseed: {seed}\n\n" + "\n".join(lines)
        view = store.import_record(record, name="opening").position.view()
    assert [written(player.resources) for player in view.players] == ["2C+2T", "3C+K"]
    assert view.question.seat == 1


def test_a_turn_has_exactly_one_main_action():
    scene = Scene(hand="funding-car fear fear torch").play("play funding-car")
    assert scene.refusal("end") == "wrong-question"
    assert scene.play("dig B1 boot; pay fear").moves == {"end"}


def test_fear_cannot_be_played_and_other_cards_must_be_held():
    scene = Scene(hand="fear")
    assert (scene.refusal("play fear"), scene.refusal("play hat")) == ("travel-only", "not-in-hand")


def test_free_actions_fit_inside_a_main_action_and_the_question_comes_back():
    scene = Scene(hand="sea-turtle", deck="gold-pan", tiles={"L1": "I-2"})
    assert "dig L1" not in scene.play("play sea-turtle; draw; deal gold-pan").moves
    assert "dig L1" in scene.play("play gold-pan").moves


def test_no_free_action_fits_inside_another():
    scene = Scene(hand="hat", won="G2").play("use G2")
    assert scene.moves == {"exile hat hand", "skip"}
    assert scene.refusal("play hat") == "no-free-action"


def test_free_actions_follow_a_pass():
    assert Scene(hand="hat").play("pass").moves == {"end", "play hat"}


def test_turns_go_clockwise_and_skip_those_who_have_passed():
    scene, order = Scene(3).give(2, stock="4C"), []
    for script in ("pass", "pass", "dig B1 boot; pay coins", "dig B2 boot; pay coins"):
        order += scene.position.to_act
        scene.play(f"{script}; end")
    assert order == [0, 1, 2, 2]


def test_guardians_give_fear_and_the_play_area_goes_under_the_deck():
    scene = Scene(
        stock="C",
        deck="dog",
        played="axe rope tent whip flask",
        at="L1, L2",
        tiles={"L1": "I-2", "L2": "I-3"},
        guardians={"L1": "G1", "L2": "G2"},
    )
    scene.play(f"buy hat; end; deal brush; {ROUND_OVER}; deal sundial; deal war-club")
    assert scene.facts()["deck"] == "dog | hat | axe fear fear flask rope tent whip"
    assert scene.play("deal dog; deal hat").deal_out() == ["deck-0-2"] * 3
    facts = scene.facts()
    assert (len(facts["hand"].split()), len(facts["deck"].split()), facts["at"]) == (5, 4, "")


def test_seats_with_cards_keep_or_discard_clockwise_from_the_marker():
    scene = Scene(3, hand="hat fear").give(2, hand="dog").set(first=1).play("pass; end; " * 3)
    assert (scene.position.to_act, scene.moves) == ((2,), {"discard dog", "done"})
    assert scene.play("discard dog").moves == {"done"}
    assert scene.play("done").moves == {"discard fear", "discard hat", "done"}
    scene.play("discard fear; done")
    assert (scene.facts()["hand"], scene.facts()["deck"]) == ("hat", "fear")


def test_a_new_hand_is_filled_to_five_and_never_cut():
    scene = Scene(hand="hat dog", deck="fear " * 5).give(1, hand="fear " * 6, deck="axe")
    scene.play(f"{ROUND_OVER}; done; done").deal_out()
    assert [player.hand_size for player in scene.view.players] == [5, 6]


def test_a_new_round_readies_assistants_moves_the_marker_and_deals_seat_0_first():
    scene = Scene(assistants="8x 9gx", played="hat", stock="2J").give(1, played="dog")
    assert scene.play(ROUND_OVER).deal_out() == ["artifacts", "artifacts", "deck-0-2", "deck-1-2"]
    assert (scene.view.round, scene.view.first_player, scene.position.to_act) == (2, 1, (1,))
    assert (scene.facts()["assistants"], scene.facts()["stock"]) == ("8 9g", "2J")


def test_the_last_fear_card_goes_to_the_first_player_and_a_tile_is_never_shuffled_in():
    scene = Scene(at="B1 boot", guardians={"B1": "G1", "B2": "G2"}).give(1, at="B2 boot")
    scene.set(fear=1, first=1).play(ROUND_OVER)
    assert [(scene.facts(s)["deck"], scene.facts(s)["fear_tiles"]) for s in (0, 1)] == [
        ("", 1),
        ("fear", 0),
    ]


def test_round_five_ends_with_fear_and_nothing_else():
    scene = Scene(round=5, hand="hat", at="B1 boot", guardians={"B1": "G1"}).play(ROUND_OVER)
    assert scene.position.is_over
    assert (scene.position.scores, scene.facts()["exiled"]) == ((10 + 1 - 1, 10), "")
