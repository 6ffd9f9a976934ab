"""A smoke test of the live page and the replay file in Firefox."""

import shutil

from ludolog.page import replay_html
from ludolog.rules import Viewer
from ludolog.server import create_app
from tests.page.club import HOST_TOKEN, Club
from tests.page.firefox import firefox
from tests.page.tab import first_move, spots
from tests.playing import notation
from tests.programs import require
from tests.server.serving import serving

HOME_KEY = "\ue011"


def test_firefox_plays_a_move_follows_the_rival_and_replays_the_file(store, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        require("there is no firefox on PATH")
    game = store.create("tikal", "jungle", ["Ann", "Bo"], seed=2)
    move = first_move(game.position, "lay")
    with serving(create_app(store, token=HOST_TOKEN)) as address, firefox(program, tmp_path) as tab:
        tab.send("Navigate", url=Club(address).seat_links(game)[0])
        for spot in spots(game.position, move):
            tab.click_spot(spot)
        tab.click(f'.controls:not([aria-disabled]) #confirm[data-move="{move}"]')
        tab.wait_for('#board[data-ply="1"]')
        assert notation(game)[-1] == str(move)
        game.play("end")
        tab.wait_for('#board[data-ply="2"]')
        assert "Bo" in tab.text(".turn h2")

        tab.send("SetWindowRect", width=500, height=800)
        game.undo(2)
        tab.wait_for('#board[data-ply="0"]')
        rotation = tab.wait_for(f'.hand [data-piece="{spots(game.position, move)[-1]}"]')
        assert tab.send("GetElementRect", id=rotation)["height"] >= 44
        tab.click('[aria-label="More"]')
        assert "Resign" in tab.text("dialog")

        game.redo(2)
        (tmp_path / "jungle.html").write_text(replay_html(game, Viewer()), encoding="utf-8")
        tab.send("Navigate", url=(tmp_path / "jungle.html").as_uri())
        tab.press('#board[data-ply="2"]', HOME_KEY)
        assert "Looking back at move 0 of 2" in tab.text(".turn.past h2")
