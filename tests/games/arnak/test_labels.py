"""Moves, deals, pieces and scores in the players' words."""

import json
import re
from functools import cache
from random import Random
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.games.arnak.rules.amounts import counts, icon_count, shortfall
from ludolog.games.arnak.rules.effects import MustDiscard
from ludolog.games.arnak.rules.payment import TravelOwed, as_held
from ludolog.games.arnak.rules.stack import QUESTIONS, answer
from ludolog.games.arnak.rules.turns import is_free
from ludolog.projections import labels
from ludolog.projections.position import admit, advance
from ludolog.rules import Played, Viewer
from tests.games.arnak.policies import Wealthy, busy
from tests.games.arnak.scenes import ARNAK, LETTERS, Scene

RESOURCES = tuple(LETTERS.values())
ICONS = ("boot", "car", "boat", "plane")


@cache
def history():
    """Each position of some games dealt by hand, rich and poor, with the event that follows."""
    found = []
    for seed in range(12):
        players, random = (1, 2, 3, 4)[seed % 4], Random(seed)
        options = {"side": ("bird", "snake")[seed // 4 % 2], "difficulty": 2 * (players == 1)}
        rules = Wealthy() if seed < 8 else ARNAK
        position = ludolog.start(rules, players, dealer="manual", options=options)
        while not position.is_over:
            event = admit(position, busy(position, position.legal_moves(), random), None)
            found.append((position, event))
            position = advance(position, event)
    return found


@cache
def offers():
    """Each position at which a seat is to move, with the label of each of its moves."""
    return [
        (position, dict(zip(position.legal_moves(), labelled(position).values(), strict=True)))
        for position, event in history()
        if isinstance(event, Played)
    ]


def labelled(position):
    return {move.text: move.label for move in labels.legal_moves(position, labels=True)}


def label(scene, move):
    return labelled(scene.position)[move]


def stated_cost(words):
    """The numbers between the first colon and the first full stop, by the word that follows."""
    price = words.split(". ")[0].partition(": ")[2]
    price = re.sub(r" or \d \w+", "", price)
    pairs = re.findall(r"(\d+) (compass|[a-z]+?)(?:es|s)?\b", price)
    return {name: int(number) for number, name in pairs}


def test_every_move_and_deal_has_a_label_that_no_other_on_offer_shares():
    deals = [labelled(position) for position, _ in history()[::3] if position.draw]
    for offered in [*deals, *(offered for _, offered in offers())]:
        assert len(set(offered.values())) == len(offered)
        for words in offered.values():
            assert words[0].isupper() and not re.search(
                r"assistant-|funding-|2boot|None| \+ ", words
            )
    kinds = {move.kind for _, offered in offers() for move in offered}
    assert len(kinds) >= len(ARNAK.move_types) - 2


def test_a_stated_cost_is_what_the_move_then_takes():
    for position, offered in offers()[::2]:
        before = position.state
        for move, words in offered.items():
            stated = stated_cost(words) if move.kind != "choose" else {}
            paid = answer(before, Played(before.turn, move))
            was, now = counts(before.me.stock), counts(paid.me.stock)
            taken = {name: was.get(name, 0) - now.get(name, 0) for name in RESOURCES}
            assert {name: n for name, n in taken.items() if n > 0} == {
                name: n for name, n in stated.items() if name in RESOURCES
            }, words
            if move.kind in ("pay", "slot", "skip", "discard", "end"):
                continue
            assert before.me.idols - paid.me.idols == stated.get("idol", 0), words
            pushed = paid.stack[: len(paid.stack) - len(before.stack) + 1]
            assert (MustDiscard() in pushed) == ("card" in stated), words
            # Travel is either still owed, or was paid from the icons left over this turn.
            owed = [step for step in pushed if isinstance(step, TravelOwed)]
            icons = icon_count(before.me.icons) - icon_count(paid.me.icons)
            icons += sum(shortfall(as_held(paid.me, one.discount), one.travel) for one in owed)
            assert icons == sum(stated.get(name, 0) for name in ICONS), words


def is_stuck(position):
    """Is a question waiting that can only be skipped?"""
    state = position.state
    question = QUESTIONS.get(type(state.stack[0])) if state.stack else None
    return question is not None and not question.moves(state, state.stack[0])


def test_a_move_is_warned_of_if_it_leads_straight_to_a_question_with_no_answer():
    warned = 0
    for position, offered in offers():
        for move, words in offered.items():
            if move.kind in (
                "play",
                "use",
                "slot",
                "accept",
                "choose",
                "bonus",
                "borrow",
                "activate",
            ):
                after = position.play(move)
                is_new = not set(map(id, after.state.stack[:1])) & set(
                    map(id, position.state.stack)
                )
                if is_new and is_stuck(after):
                    warned += 1
                    assert "Warning: " in words, words
    assert warned > 100


def test_a_card_or_helper_that_is_said_to_do_nothing_gains_nothing():
    checked = 0
    for position, offered in offers():
        for move, words in offered.items():
            if words.endswith("does nothing") and move.kind in ("play", "use", "slot"):
                after, checked = position.play(move), checked + 1
                was, now = (counts(one.state.me.stock) for one in (position, after))
                assert all(number <= was[name] for name, number in now.items()), words
                answers = {one.kind for one in after.legal_moves() if not is_free(one)}
                # A price may be paid for nothing, and some effects ask no question.
                assert answers <= {"skip", "accept", "choose", "end"} or is_free(move), words
    assert checked > 100


GUARDED = {"at": "L1", "tiles": {"L1": "I-8"}, "guardians": {"L1": "G2"}}


@pytest.mark.parametrize(
    ("given", "script", "move", "expected"),
    [
        (
            {"stock": "3K", "hand": "funding-boat"},
            "",
            "discover L3",
            "Discover L3: 3 compasses and 1 boat. Take an idol and gain 1 tablet. "
            "Then activate a new level I site and wake a guardian",
        ),
        ({"hand": "fear"}, "", "dig B3 boot", "Dig at camp B3: 1 boot. Gain 2 tablets"),
        ({"stock": "2C"}, "dig B3 boot", "pay coins", "Hire a pilot for 1 plane: 2 coins"),
        ({"hand": "ostrich"}, "dig B3 boot", "pay ostrich", "Pay with Ostrich (2 cars)"),
        (
            {"stock": "C", "assistants": "10"},
            "use assistant-10",
            "buy axe",
            "Buy Axe: 1 coin. An item worth 2 points. Its effect: exile a card; gain 1 compass",
        ),
        (
            {"stock": "C+A", "hand": "fear", **GUARDED},
            "",
            "overcome L1",
            "Overcome the guardian at L1: 1 coin, 1 arrowhead and 1 card to discard. "
            "Worth 5 points, with a boon to exile a card",
        ),
        (
            {"stock": "J"},
            "",
            "research magnifier 1b",
            "Move the magnifier to research space 1b: 1 jewel. Gain 1 coin. "
            "The row is worth 1 point",
        ),
        (
            {"assistants": "4"},
            "",
            "use assistant-4",
            "Use assistant 4 as a free action. Pay 1 coin to gain 1 arrowhead. "
            "Warning: you have no coin, so this does nothing",
        ),
        (
            {"hand": "fear"},
            "",
            "dig B5 boot",
            "Dig at camp B5: 1 boot. Discard a card to gain 1 jewel. "
            "Warning: you have no card left to discard, so this does nothing",
        ),
        (
            {"hand": "horse"},
            "",
            "play horse",
            "Play Horse. Draw a card; gain 1 coin and 1 compass. Warning: your deck is empty",
        ),
        (
            GUARDED,
            "",
            "pass",
            "Pass for the rest of the round. Warning: guardians will give you 1 Fear card",
        ),
        ({"hand": "watch"}, "pass", "play watch", "Play Watch as a free action. Gain 2 coins"),
    ],
)
def test_a_label_says_what_a_move_costs_and_gives_now(given, script, move, expected):
    assert label(Scene(**given).play(script), move) == expected


@pytest.mark.parametrize(
    ("card", "flags", "site", "cost"),
    [
        ("aeroplane", "", "L11", "4 compasses and 1 car or 1 boat"),
        ("aeroplane", "", "L10", "4 compasses and 1 boot"),
        ("sturdy-boots", "", "L10", "6 compasses and 1 plane"),
        ("sturdy-boots", "", "L9", "6 compasses and 2 cars"),
        ("sturdy-boots", "all-planes", "L9", "6 compasses"),
    ],
)
def test_a_label_takes_the_discount_off_the_travel(card, flags, site, cost):
    scene = Scene(side="snake", stock="4C+6K", hand=card, flags=flags).play(f"play {card}")
    assert label(scene, f"discover {site}").startswith(f"Discover {site}: {cost}. ")


def test_a_free_action_gets_no_discount_from_the_waiting_question():
    scene = Scene(stock="C", idols=1, assistants="10").play("use assistant-10")
    assert stated_cost(label(scene, "slot jewel")) == {"coin": 1}


def test_a_move_is_told_to_others_as_to_its_player_but_for_warnings_and_secrets():
    secrets = set()
    for position, event in history():
        if isinstance(event, Played):
            own = labels.event_label(position, event, Viewer(event.seat))
            told = labels.event_label(position, event, Viewer())
            if event.move.kind in ("keep", "top"):
                secrets.add(told)
            else:
                assert told == own.partition(". Warning: ")[0]
    assert secrets == {
        "Keep one of the cards looked at",
        "Put one of the cards back on top of the deck",
    }


def test_set_up_says_where_each_piece_goes():
    position, asked = ludolog.start(ARNAK, ["Ann", "Bo", "Cy"], dealer="manual"), []
    while position.draw:
        asked.append(labels.dealing(position, position.view()))
        position = position.play(position.legal_moves()[0])
    assert asked[:2] == [
        "Card row, artifact 1 of 1 from the moon staff",
        "Card row, item 1 of 5 from the moon staff",
    ]
    assert asked[-15:] == [
        f"{name}'s hand, card {number} of 5" for name in position.players for number in range(1, 6)
    ]
    assert {
        "Face-up idol on L12",
        "Camp whose second space is blocked, 3 of 3",
        "Bonus tile on research space 2a",
        "Top of the middle stack of assistants",
    } < set(asked)


def test_only_the_rivals_turn_is_called_so():
    for position, _ in history():
        if position.draw:
            said = labels.dealing(position, position.view())
            assert (said == "The rival's action") == position.draw.pile.name.startswith("rival-")


def test_a_deal_is_labelled_with_what_is_printed_on_the_piece():
    scene = Scene(stock="3K", hand="funding-car").play("discover L1; pay funding-car")
    assert label(scene, "deal I-2") == "Site tile I-2: Gain 1 coin and 1 arrowhead."
    scene.play("deal I-2")
    assert labels.dealing(scene.position, scene.view) == "Guardian on L1"
    assert (
        label(scene, "deal G4") == "Guardian G4: Costs 2 coins and 1 arrowhead. Boon: gain 1 car."
    )


def test_every_piece_that_can_be_dealt_has_a_picture_with_its_name():
    pieces = {
        (position.draw.pile.name.split("-")[0], piece): position
        for position, _ in history()
        if position.draw
        for piece in position.draw.pile.pieces
    }
    for (_, piece), position in pieces.items():
        where = position.options, position.draw.pile.name, piece
        picture = ElementTree.fromstring(str(ARNAK.draw_piece(*where)))
        assert picture.get("aria-label") == ARNAK.piece(*where).name


def test_the_score_sheet_adds_up_to_the_scores_and_has_the_rival():
    for position, _ in history()[::10]:
        view = position.view()
        sheet = labels.score_sheet(position, view)
        rival = [(None, view.rival.score.total)] if view.rival else []
        assert [(one.seat, one.total) for one in sheet] == [*enumerate(position.scores), *rival]


def test_the_score_sheet_has_the_lines_of_the_score_pad():
    scene = Scene(
        magnifier="3",
        notebook="2a",
        temple_tiles="top",
        idols=1,
        slotted=1,
        won="G1",
        hand="axe fear",
    )
    assert labels.score_sheet(scene.position, scene.view)[0].points == {
        "Research": 4 + 1,
        "Temple tiles": 11,
        "Idols and empty slots": 3 + 3 + 2 + 3 + 4,
        "Guardians": 5,
        "Items and artifacts": 2,
        "Fear": -1,
    }


#: The keys of a view or a move whose text names a piece.
NAMING = {
    *("id", "tile", "cards", "below", "magnifier", "notebook", "unused_boons", "arrow"),
    *("red_tiles", "turned", "to_come", "idols", "guardians", "card", "site", "space", "token"),
    *("stack", "helper", "source", "origin", "destination", "mine", "new", "assistant"),
}


def named(value, key=None):
    if isinstance(value, dict):
        return {name for inner, part in value.items() for name in named(part, inner)}
    if isinstance(value, list):
        return {name for part in value for name in named(part, key)}
    return {value} if isinstance(value, str) and key in NAMING else set()


@pytest.mark.parametrize("side", ["bird", "snake"])
def test_every_piece_that_a_view_or_a_move_names_is_a_component(side):
    kinds = ARNAK.components(ARNAK.options_type(side=side))
    json.dumps([one.model_dump() for kind in kinds.values() for one in kind.values()])
    names = set()
    for number, (position, offered) in enumerate(offers()):
        if position.options.side == side:
            names |= named([move.to_json() for move in offered])
            if number % 20 == 0:
                names |= named(position.view(reveal=True).model_dump(mode="json"))
    assert len(names) > 150
    assert names - {"coins"} <= {name for kind in kinds.values() for name in kind}


def test_a_component_has_its_printed_name_text_and_figures():
    boots = ARNAK.components(ARNAK.options_type())["card"]["sturdy-boots"]
    assert (boots.name, boots.text) == (
        "Sturdy Boots",
        "Gain 1 compass; dig or discover, 2 boots off.",
    )
    assert boots.figures == {
        "kind": "item",
        "cost": {"coin": 1},
        "points": 1,
        "travel": {"car": 2},
        "free": False,
    }


def test_changing_the_numbers_read_from_a_view_changes_no_view():
    position = ludolog.start(ARNAK, 2, seed=1)
    view = position.view(0)
    before = view.model_dump_json()
    site, card = view.sites[-1], view.items.row[0]
    for numbers in (
        view.players[0].resources,
        card.cost,
        site.discovery_cost,
        site.spaces[0].travel,
    ):
        numbers.clear()
    view.slot_options.clear()
    assert position.view(0).model_dump_json() == before
