"""The main things that players do, in Firefox and in WebKit."""

import pytest

from ludolog.page import replay_html
from ludolog.rules import Viewer
from ludolog.server import create_app
from tests.page.club import HOST_TOKEN, Club
from tests.page.firefox import firefox
from tests.page.tab import first_move, spots
from tests.page.webkit import webkit
from tests.playing import notation, play_on
from tests.server.serving import serving

pytestmark = pytest.mark.slow

HOME_KEY = "\ue011"
READY = ".controls:not([aria-disabled])"
IDLE = '#confirm:not([data-move*=" "])'


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def club(store, tab):
    tab.send("SetWindowRect", width=1280, height=860)
    with serving(create_app(store, token=HOST_TOKEN)) as address:
        yield Club(address)
        tab.send("Navigate", url="about:blank")


def test_a_turn_is_played_by_clicks_and_the_rival_is_followed(tab, club, store):
    game = store.create("tikal", "jungle", ["Ann", "Bo"], seed=2)
    move = first_move(game.position, "lay")
    tab.send("Navigate", url=club.seat_links(game)[0])
    for spot in spots(game.position, move):
        tab.click_spot(spot)
    tab.wait_for(f'main:has(#board[data-ply="1"]) {IDLE}')
    assert notation(game)[-1] == str(move)
    tab.click_spot("reserve-leader")
    tab.wait_for('[data-badge="hex-0-3"]')
    tab.click_spot("hex-7-0")
    assert "No path" in tab.text(".why:not(:empty)")
    tab.click_spot("hex-0-3")
    tab.wait_for(f'main:has(#board[data-ply="3"]) {IDLE}')
    tab.click(f'{READY} .choice[data-move="end"]')
    tab.click(f'{READY} #confirm[data-move="end"]')
    tab.wait_for('#board[data-ply="4"]')
    play_on(game, 1)
    tab.wait_for('#board[data-ply="5"]')
    assert "Bo" in tab.text(".turn h2")


def test_a_clock_a_correction_and_a_deletion_are_told(tab, club, store):
    game = store.create("counting", "sums", ["Ann", "Bo"], clock="3d/turn")
    game.play("add 1")
    tab.send("Navigate", url=club.seat_links(game)[0])
    tab.wait_for('.clocks .running [title="Bo"]')
    game.amend(["add 2"], ply=1)
    assert "The host corrected move 1" in tab.text(".news p")
    store.delete("sums")
    assert tab.text(".card.plain h1") == "This game was deleted"


def test_the_lobby_starts_a_game_and_lists_it(tab, club, store):
    tab.send("Navigate", url=club.host_link())
    tab.click(".lobby form > .primary")
    tab.wait_for("dialog .seats")
    store.create("counting", "later")
    tab.wait_for(".games li + li")
    assert len(store.games()) == 2


def test_a_narrow_window_has_the_hand_and_the_menu(tab, club, store):
    game = store.create("tikal", "jungle", ["Ann", "Bo"], seed=2)
    tab.send("SetWindowRect", width=500, height=800)
    tab.send("Navigate", url=club.seat_links(game)[0])
    rotation = tab.wait_for('.hand [data-piece="rotation-0"]')
    assert tab.send("GetElementRect", id=rotation)["height"] >= 44
    tab.click('[aria-label="More"]')
    assert "Resign" in tab.text("dialog")


def test_the_replay_file_goes_back_in_time(tab, store, tmp_path):
    game = play_on(store.create("tikal", "jungle", 2, seed=2), 2)
    (tmp_path / "jungle.html").write_text(replay_html(game, Viewer()), encoding="utf-8")
    tab.send("Navigate", url=(tmp_path / "jungle.html").as_uri())
    tab.press('#board[data-ply="2"]', HOME_KEY)
    assert "Looking back at move 0 of 2" in tab.text(".turn.past h2")
