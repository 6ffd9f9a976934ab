"""Moves, deals, components and the score sheet in the players' words."""

import re
from xml.etree import ElementTree

import pytest

from ludolog.projections import labels
from tests.games.tikal.tables import RULES, expedition, manual, play, situation, whole_game

BASE, TEMPLE, JUNGLE, SITE = (0, 4), (0, 3), (1, 3), (2, 3)
GAMES = [(2, "basic"), (4, "auction")]
AUCTION = play(manual(2, "auction"), "deal A1; deal A4")


def offered(position):
    return {move.text: move.label for move in labels.legal_moves(position, labels=True)}


@pytest.mark.parametrize(
    ("position", "move", "label"),
    [
        (
            play(manual(), "deal A1"),
            "lay 2,3 r4",
            "Lay the temple of value 1 at 2,3, with 2 stones south-west and 1 north-west: "
            "a path of 3 to the jungle at 1,3",
        ),
        (
            situation(action_points=1),
            "enter leader 0,4",
            "Bring the leader into the base camp: 1 action point, which ends the turn",
        ),
        (
            situation(expedition(leader=BASE), expedition(TEMPLE, TEMPLE)),
            "move leader 0,4 0,3",
            "Move the leader from the base camp to the temple at 0,3: 2 action points; "
            "Seat 0 takes the majority at 0,3",
        ),
        (
            situation(expedition(JUNGLE, camps=[JUNGLE, SITE]), tiles={SITE: "C5 r4"}),
            "move explorer 1,3 2,3",
            "Move an explorer from the camp at 1,3 to the camp at 2,3: 4 action points. "
            "Warning: a transfer gets there for 1",
        ),
        (
            situation(expedition(TEMPLE), expedition(leader=TEMPLE)),
            "uncover 0,3",
            "Uncover the temple at 0,3, from 1 to 2: 2 action points. "
            "Warning: Seat 1 has the majority there",
        ),
        (
            situation(expedition(TEMPLE, TEMPLE, TEMPLE, leader=TEMPLE), values={TEMPLE: 7}),
            "guard 0,3",
            "Set an explorer to guard the temple at 0,3: 5 action points; it scores 7 in every "
            "scoring round. Warning: this sends 2 explorers and the leader out of the game",
        ),
        (
            situation(expedition(leader=TEMPLE)),
            "guard 0,3",
            "Set the leader to guard the temple at 0,3: 5 action points; it scores 1 in every "
            "scoring round",
        ),
        (
            situation(expedition(treasures=[0, 0, 1]), expedition(treasures=[0, 2, 2])),
            "swap 1 give 1 take 0",
            "Swap a jar for Seat 1's mask: 3 action points; Seat 0's treasures are worth 2 more",
        ),
        (
            situation(expedition(TEMPLE, treasures=[4, 4]), to_score=(0, 1), tile="B6"),
            "end",
            "End the turn, with 10 action points unspent, and score 4 points: "
            "1 for temples and 3 for treasures. Warning: unspent action points are lost",
        ),
        (AUCTION, "bid 3", "Bid 3 points, paid only if it wins"),
        (play(AUCTION, "pass"), "bid 1", "Bid 1 point, which wins the auction"),
        (play(AUCTION, "bid 3"), "pass", "Pass: Seat 0 wins the auction for 3 points"),
        (play(AUCTION, "pass"), "pass", "Pass: Seat 0 wins the auction for nothing"),
        (play(AUCTION, "pass; pass"), "choose A4", "Choose the site with 4 treasures (A4)"),
        (manual(), "deal A2", "Temple of value 2 (A2): stones clockwise 2, 0, 0, 1, 0, 0"),
    ],
)
def test_a_label_says_what_a_move_costs_and_gives(position, move, label):
    assert offered(position)[move] == label


@pytest.mark.parametrize(("players", "mode"), GAMES)
def test_every_move_and_deal_has_its_own_label(players, mode):
    for position in whole_game(players, mode)[:-1]:
        found = offered(position)
        assert len(set(found.values())) == len(position.legal_moves())
        assert all(label.lower() != text for text, label in found.items())


@pytest.mark.parametrize(("players", "mode"), GAMES)
def test_a_move_takes_what_its_label_states(players, mode):
    for position in whole_game(players, mode)[:-1:3]:
        before, seat = position.state, position.state.seat
        for move, label in offered(position).items():
            after = position.play(move).state
            cost = re.search(r": (\d+) action point", label)
            if before.phase == "act" and move != "end":
                is_turn_over = after.turns_played > before.turns_played
                left = 0 if is_turn_over else after.action_points
                assert int(cost[1]) == before.action_points - left
                assert ("ends the turn" in label) == (left == 0)
            if move.startswith("guard"):
                was, now = before.expeditions[seat], after.expeditions[seat]
                figures = len(was.explorers) - len(now.explorers) + (was.leader != now.leader)
                assert ("out of the game" in label) == (figures > 1)
            if before.phase == "bid":
                assert ("wins the auction" in label) == (after.phase == "choose")
            if "wins the auction" in label:
                paid = before.expeditions[after.seat].score - after.expeditions[after.seat].score
                assert (
                    paid == int(price[1])
                    if (price := re.search(r"(\d+) point", label))
                    else not paid
                )


@pytest.mark.parametrize(("players", "mode"), GAMES)
def test_the_score_sheet_adds_up_and_every_named_piece_is_a_component(players, mode):
    game = whole_game(players, mode)
    components = RULES.components(game[0].options)
    for position in game:
        view = position.view()
        sheet = RULES.score_sheet(view, position.players)
        assert tuple(column.total for column in sheet) == position.scores
        loose = [view.tile, *(view.auction.display if view.auction else ())]
        named = {
            "tile": [*view.tiles_left, *(place.tile for place in view.hexes)],
            "treasure": [kind for own in view.expeditions for kind in own.treasures],
            "level": list(view.stock),
            "figure": [move.figure for move in position.legal_moves() if hasattr(move, "figure")],
        }
        named["tile"] += [tile.name for tile in loose if tile]
        for kind, ids in named.items():
            assert set(map(str, ids)) <= set(components[kind])


def test_the_score_sheet_keeps_bids_temples_and_treasures_apart():
    won = play(AUCTION, "bid 3; pass")
    assert RULES.score_sheet(won.view(), won.players)[0].points == {
        "Start": 20,
        "Winning bids": -3,
        "Temples": 0,
        "Treasures": 0,
    }
    own = expedition(TEMPLE, treasures=[4, 4])
    scored = play(situation(own, values={TEMPLE: 7}, to_score=(0, 1), tile="B6"), "end")
    points = RULES.score_sheet(scored.view(), scored.players)[0].points
    assert points == {"Temples": 7, "Treasures": 3}


@pytest.mark.parametrize(
    ("position", "dealing", "piece", "name"),
    [
        (manual(), "Seat 0's tile, letter A", "A6", "Jungle tile (A6)"),
        (
            play(manual(3, "auction"), "deal A1"),
            "Tile 2 of 3 for the auction, letter A",
            "A4",
            "Site with 4 treasures (A4)",
        ),
        (
            play(situation(expedition(SITE), tiles={SITE: "A4 r4"}), "dig 2,3"),
            "The treasure that Seat 0 digs up",
            "5",
            "Treasure 5",
        ),
    ],
)
def test_a_waiting_draw_says_what_it_deals_and_shows_each_piece(position, dealing, piece, name):
    pile = position.draw.pile.name
    assert labels.dealing(position, position.view()) == dealing
    assert RULES.piece(position.options, pile, piece).name == name
    picture = ElementTree.fromstring(str(RULES.draw_piece(position.options, pile, piece)))
    assert name.lower() in picture.get("aria-label").lower()
