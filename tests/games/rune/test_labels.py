"""Moves, deals, components and the score sheet in the players' words."""

import re
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.projections import labels
from ludolog.rules import Pile
from tests.games.rune.tables import RUNE, SET_UPS, dealt, parse, playout, random_faces, seen, table

NAMES = ("Ada", "Bo", "Cy", "Di")


def games(players, grand_master):
    """Two games with their deals: one with the stand-in, and one with symmetric faces."""
    for cards in (None, random_faces(2)):
        yield list(playout(5, players, dealer="manual", grand_master=grand_master, cards=cards))


@pytest.mark.parametrize(
    ("state", "move", "label"),
    [
        (table(hand=[2]), "lay 2 r0 0,2", "Lay card 2 unturned, top left on row 0, column 2"),
        (
            table("BBBB/GRGR", [[], [(0, 0)]], hand=[12]),
            "lay 12 r0 0,1",
            "Lay card 12 unturned, top left on row 0, column 1: Bo loses 2 points",
        ),
        (
            table("BBGBB/GRGRG", [[(0, 0)], [], [(0, 4)]], players=4, hand=[16]),
            "lay 16 r2 0,1",
            "Lay card 16 upside down, top left on row 0, column 1: Ada and Cy gain 1 point",
        ),
        (
            table("RRGB/BRGB", step="follow"),
            "master 0,0",
            "Put a Master on row 0, column 0, in a zone of 3 red runes: Ada gains 9 points",
        ),
        (
            table("RR", [[(0, 0)]], step="follow", masters_left=(1, 3)),
            "master 0,1",
            "Put a Master on row 0, column 1, in a zone of 2 red runes. Warning: that zone is "
            "already claimed, and scores only once; it is Ada's last Master, so drawing closes "
            "for everyone",
        ),
        (
            table("GRRR", [[(0, 0)], [(0, 3)]], step="token", new_master=(0, 0)),
            "token 0,1 green",
            "Use the token on row 0, column 1, turning red to green: "
            "Ada gains 2 points; Bo loses 3 points",
        ),
        (table(step="token"), "decline", "Keep the token for a later Master"),
        (
            table(step="token", masters_left=(0, 3)),
            "decline",
            "Keep the token. Warning: that was the last Master, so it can never be used",
        ),
        (
            table(step="follow", undealt=Pile.of("deck", [7])),
            "draw",
            "Draw the last card of the deck",
        ),
        (table(), "discard 1", "Discard card 1, as no card in hand can be laid"),
    ],
)
def test_a_label_says_what_a_move_does_to_the_scores(state, move, label):
    assert RUNE.label(seen(state), 0, parse(move), NAMES[: len(state.hands)]) == label


def stated_changes(label, players):
    changes = [0] * players
    for who, verb, points in re.findall(r"[:;] (Seat .*?) (gain|lose)s? (\d+) point", label):
        for seat in re.findall(r"\d", who):
            changes[int(seat)] = int(points) if verb == "gain" else -int(points)
    return changes


@pytest.mark.parametrize(("players", "grand_master"), SET_UPS)
def test_every_move_has_its_own_label_which_states_the_points_that_it_gives(players, grand_master):
    for game in games(players, grand_master):
        for position in game[:-1]:
            offered, moves = labels.legal_moves(position, labels=True), position.legal_moves()
            assert len({move.label for move in offered}) == len(moves)
            assert all(move.label.lower() != move.text for move in offered)
            for move, told in list(zip(moves, offered, strict=True))[::5]:
                pairs = zip(position.scores, position.play(move).scores, strict=True)
                assert stated_changes(told.label, players) == [now - was for was, now in pairs]
                if position.draw is None:  # a spectator reads the same
                    seat, names = position.to_act[0], position.players
                    assert RUNE.label(position.view(), seat, move, names) == told.label


def test_a_waiting_draw_says_whose_card_it_is_and_a_deal_shows_the_face():
    def dealing(position):
        return labels.dealing(position, position.view())

    assert dealing(dealt(1, 2, 3, 4)) == "Seat 1's hand, card 2 of 3"
    drawing = dealt(1, 2, 3, 4, 5, 6).play("lay 2 r0 0,2").play("draw")
    assert dealing(drawing) == "Seat 0's new card"
    offered = {move.text: move.label for move in labels.legal_moves(drawing, labels=True)}
    assert offered["deal 10"] == "Card 10: green green red over blue blue blue"
    picture = ElementTree.fromstring(str(RUNE.draw_piece(drawing.options, "deck", "10")))
    assert picture.get("aria-label") == "Card 10"


@pytest.mark.parametrize(("players", "grand_master"), SET_UPS)
def test_the_score_sheet_adds_up_and_every_named_piece_is_a_component(players, grand_master):
    for game in games(players, grand_master):
        components = RUNE.components(game[0].options)
        for position in game:
            view, moves = position.view(reveal=True), position.legal_moves()
            sheet = RUNE.score_sheet(view, position.players)
            assert tuple(column.total for column in sheet) == position.scores
            cards = [lay.card for lay in view.laid] + [*view.discarded]
            cards += [card for player in view.players for card in player.hand]
            cards += [move.piece for move in moves if move.kind == "deal"]
            assert all(
                components["card"][str(c)].figures["face"] == view.faces[int(c)] for c in cards
            )
            assert all(zone.colour in components["rune"] for zone in view.zones)
            assert all(move.colour in components["token"] for move in moves if move.kind == "token")


def test_the_score_sheet_counts_each_colour():
    state = table("RRGB/BRGB/BBRG", [[(0, 0), (0, 2)], [(2, 0), (2, 2)]])
    assert [column.points for column in RUNE.score_sheet(seen(state), NAMES[:2])] == [
        {"Blue runes": 0, "Green runes": 4, "Red runes": 9},
        {"Blue runes": 3, "Green runes": 0, "Red runes": 3},
    ]


@pytest.mark.parametrize(
    ("players", "sides"), [(1, [(0,)]), (2, [(0,), (1,)]), (4, [(0, 2), (1, 3)])]
)
def test_partners_sit_opposite_each_other(players, sides):
    assert labels.sides(ludolog.start(RUNE, players)) == sides
