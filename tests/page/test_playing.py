"""Seats play by clicking, in a real browser."""

import re
from random import Random

import pytest

from ludolog.rules import Svg
from tests.page.tab import first_move, spots
from tests.playing import notation
from tests.toys import Counting

# Keeps every byte that the page is sent, those of the stream included.
OVERHEAR = """
  window.overheard = "";
  const original = window.fetch;
  window.fetch = async (...request) => {
    const answer = await original(...request);
    const record = new WritableStream({write: text => { window.overheard += text; }});
    answer.clone().body.pipeThrough(new TextDecoderStream()).pipeTo(record).catch(() => {});
    return answer;
  };
"""


def overheard(tab):
    return tab.page.evaluate("window.overheard") + tab.page.content()


def seated(visit, club, game, **settings):
    return [visit(link, **settings) for link in club.seat_links(game)]


def rune_cards_in(text):
    """The cards that a text names as a spot, a deal or a move."""
    return {int(card) for card in re.findall(r'(?:card-|deal |lay |"card":|"piece":")(\d+)', text)}


@pytest.mark.slow
def test_two_seats_play_rune_to_the_end_and_neither_is_sent_the_others_hand(visit, club, store):
    game = store.create("rune", "duel", ["Ann", "Bo"], seed=5)
    tabs = seated(visit, club, game, script=OVERHEAR)
    random, secrets_kept = Random(1), 0
    while not (position := game.position).is_over:
        for seat, tab in enumerate(tabs):
            tab.wait_for_ply(position.ply)
            own, other = (set(position.view(one).players[one].hand) for one in (seat, 1 - seat))
            heard = rune_cards_in(overheard(tab))
            assert own <= heard
            assert not other & heard
            secrets_kept += len(other)
        tabs[position.to_act[0]].play(game, random.choice(position.legal_moves()))
    assert secrets_kept > 20
    for tab in tabs:
        tab.wait_for(".turn h2", "win")
        assert tab.texts(".score") == [str(score) for score in game.position.scores]


def test_a_game_with_no_drawing_is_played_from_buttons_and_keeps_its_secrets(visit, club, store):
    game = store.create("secrets", "toy", seed=1)
    ann, bo = seated(visit, club, game, script=OVERHEAR)
    for move in ("act draw", "hide", "act end"):
        ann.play(game, first_move(game.position, move))
    bo.play(game, first_move(game.position, "act wait"))
    assert bo.texts(".moves .label") == ["Start", "Act draw", "Hide ?", "Act end", "Act wait"]
    state = game.position.state
    for seat, tab in enumerate((ann, bo)):
        tab.wait_for_ply(4)
        known = {*state.hands[seat], *state.hidden[seat]}
        assert set(re.findall(r"card-\d+", overheard(tab))) == known
    assert state.hands[1][0] in bo.text("#board")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "options", "moves", "verbs"),
    [
        ("tikal", {}, 16, {"lay", "enter", "move", "end"}),
        ("tikal", {"mode": "auction"}, 7, {"bid", "pass", "choose", "lay"}),
        ("arnak", {}, 16, {"play", "dig"}),
    ],
)
def test_turns_are_played_by_clicking(visit, club, store, rules, options, moves, verbs):
    game = store.create(rules, "turns", 2, seed=2, options=options)
    tab = visit(club.host_link(game="turns", **{"as": "turn"}))
    played = []
    for _ in range(moves):
        position = game.position
        move = min(position.legal_moves(), key=lambda move: played.count(move.kind))
        tab.play(game, move)
        played.append(move.kind)
    assert verbs <= {text.split()[0] for text in notation(game)}
    assert {0, 1} <= {event.seat for event in game.events()}


def test_clicks_narrow_the_moves_and_a_card_is_previewed_before_it_is_laid(visit, club, store):
    game = store.create("rune", "duel", 2, seed=5)
    position = game.position
    move = first_move(position, "lay")
    _, turned, cell = spots(position, move)
    alike = [one for one in position.legal_moves() if turned in spots(position, one)]
    tab = visit(club.seat_links(game)[0])
    tab.wait_for("#confirm:disabled")
    tab.click_spot(turned)
    assert f"{len(alike)} of {len(position.legal_moves())} moves" in tab.text(".turn .summary")
    assert {spots(position, one)[2] for one in alike} <= tab.outlined("next") | tab.outlined(
        "picked"
    )
    tab.page.mouse.move(*tab.point_on(spots(position, alike[-1])[2]))
    hovered = tab.page.locator(".preview > g").bounding_box()
    x, y = tab.point_on(cell)
    tab.page.mouse.move(x, y)
    shown = tab.page.locator(".preview > g").bounding_box()
    assert shown != hovered
    assert 0 < x - shown["x"] < shown["width"] and 0 < y - shown["y"] < shown["height"]
    tab.press("Escape")
    assert (tab.selected(), tab.page.locator(".preview > g").count()) == ("", 0)
    assert game.position.ply == 0


def test_a_tile_is_laid_with_the_keyboard_alone(visit, club, store):
    game = store.create("tikal", "jungle", 2, seed=2)
    position = game.position
    tab = visit(club.seat_links(game)[0])
    tab.wait_for("#confirm")
    tab.press("Tab", "Enter")
    space = tab.page.evaluate("document.activeElement.dataset.spot")
    assert tab.outlined("focused") == {space}
    turns = [str(move) for move in position.legal_moves() if space in spots(position, move)]
    seen = []
    for _ in turns:
        seen.append(tab.selected())
        tab.press("r")
    assert seen == turns and len(turns) > 1
    tab.press("ArrowUp", "Enter")
    tab.wait_for_ply(1)
    assert turns[-1] in notation(game)


class Signposts(Counting):
    name = "signposts"

    def draw_svg(self, view, names):
        page = Svg.page(300, 100, "Signposts")
        row = page.add("g", transform="translate(20 30)")
        for amount in (1, 2):
            row.add("rect", x=100 * amount, width=40, height=40, spot=f"post-{amount}")
        row.add("circle", cx=100, r=9, data_front="")
        return page

    def spots(self, view, move):
        return [f"post-{move.amount}"] if move.amount < 3 else []


def test_a_plug_ins_spots_are_outlined_in_place_and_under_what_it_keeps_in_front(
    visit, club, store
):
    game = store.create(Signposts(), "signs")
    tab = visit(club.seat_links(game)[0])
    tab.wait_for("#confirm")
    assert tab.outlined("next") == {"post-1", "post-2"}
    shapes = tab.page.locator("#board :is(rect, circle)").evaluate_all(
        "shapes => shapes.map(shape => [shape.tagName, shape.getBoundingClientRect().toJSON()])"
    )
    assert shapes[3:] == shapes[:3]  # two outlines, and then the circle again
    tab.play(game, first_move(game.position, "add 2"))
