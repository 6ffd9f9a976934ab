"""The page as one file: what it holds, and that it works offline."""

import base64
import cProfile
import gzip
import json
import re
import subprocess
import sys

import pytest

import ludolog
from ludolog.page import replay_html
from ludolog.rules import Viewer
from tests.page.test_hosting import NAMES
from tests.playing import play_on


def unpacked(html):
    (packed,) = re.findall(r'<script id="game"[^>]*>([^<]*)</script>', html)
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def cards_in(html):
    return set(re.findall(r"card-\d+", html + json.dumps(unpacked(html))))


def moves_in(html):
    steps = [moment["step"] for moment in unpacked(html)["moments"].values()]
    return [event["text"] for step in steps for event in step["events"]]


@pytest.mark.parametrize("viewer", [Viewer(), Viewer(0), Viewer(1), Viewer(everything=True)])
def test_a_file_names_exactly_the_cards_that_its_viewer_has_seen(store, viewer):
    game = play_on(store.create("secrets", seed=1), 40)
    state = game.position.state
    held = [{*state.hands[seat], *state.hidden[seat]} for seat in (0, 1)]
    assert all(len(cards) > 2 for cards in held)
    known = {card for seat in (0, 1) if viewer.sees(seat) for card in held[seat]}
    assert cards_in(replay_html(game, viewer)) == known


def test_other_lines_are_left_out_until_the_main_branch_is_over(store):
    game = store.create("counting", players=1, options={"goal": 4})
    game.play("add 1")
    game.undo()
    game.play("add 2")
    finished = game.branch("what-if")
    finished.play("add 3")
    assert moves_in(replay_html(game, Viewer(0))) == ["add 2"]
    assert moves_in(replay_html(finished, Viewer(0))) == ["add 2", "add 3"]
    assert "what-if" not in json.dumps(unpacked(replay_html(game, Viewer(0))))
    assert moves_in(replay_html(game, Viewer(everything=True))) == ["add 2", "add 3", "add 1"]
    game.play("add 2")
    assert moves_in(replay_html(game, Viewer(0))) == ["add 2", "add 2", "add 3", "add 1"]


def test_a_file_ends_at_the_point_that_it_is_given(store):
    game = store.create("secrets", seed=1)
    for move in ("act wait", "act draw", "act end"):
        game.play(move)
    events, everything = game.events(), Viewer(everything=True)
    texts = [event.text for event in events]
    assert moves_in(replay_html(game, everything, at=1)) == texts[:3]
    assert moves_in(replay_html(game, everything, event=events[4].id)) == texts[:5]
    with pytest.raises(ludolog.NotFound):
        replay_html(game, everything, at=4)


def test_every_drawing_comes_back_whole_from_a_small_file(store):
    game = play_on(store.create("arnak", players=4, seed=1), 30)
    html = replay_html(game, Viewer(2))
    reel = unpacked(html)
    drawings = [
        "<".join(reel["fragments"][number] for number in moment["frame"]["svg"])
        for moment in reel["moments"].values()
    ]
    assert len(drawings) == 31
    assert drawings[::10] == [game.at(ply).svg(2) for ply in range(0, 31, 10)]
    assert len(html) < sum(map(len, drawings)) / 10


@pytest.mark.slow
def test_the_work_of_writing_a_file_is_linear_in_its_undone_lines_and_their_notes(store):
    def calls(lines):
        game = store.create("counting", players=1)
        for _ in range(lines):
            game.play("add 1")
            game.play("add 2")
            game.set_note("Too bold")
            game.undo()
        with cProfile.Profile() as profile:
            replay_html(game, Viewer(everything=True))
        return sum(function.callcount for function in profile.getstats())

    calls(1)  # the first file also joins the page's scripts
    assert calls(360) < 3.5 * calls(120)


def test_the_exported_file_works_offline(visit, tmp_path):
    with ludolog.open(tmp_path / "ludolog.db") as store:
        game = play_on(store.create("rune", "duel", NAMES, seed=5))
        play_on(game.branch("what-if", at=2), 3, seed=9)
        last, third = game.position.ply, game.at(3)
        changes = list(ludolog.diff(game.at(2), third, 1).sentences)
    command = ["replay", "duel", "--seat", "1", "--html", "duel.html"]
    subprocess.run([sys.executable, "-m", "ludolog", *command], cwd=tmp_path, check=True)
    address = (tmp_path / "duel.html").as_uri()

    tab = visit(address, offline=True, permissions=["clipboard-read", "clipboard-write"])
    tab.wait_for_ply(last)
    assert tab.texts(".players .name") == NAMES
    assert tab.text(".role") == f"As {NAMES[1]} saw it"
    assert tab.page.locator("img, #app script").count() == 0
    tab.press("Home", "ArrowRight", "ArrowRight", "ArrowRight")
    tab.wait_for_ply(3)
    assert tab.texts(".recent li") == changes
    assert tab.texts(".score") == [str(score) for score in third.scores]
    assert tab.copied_link() == f"{address}#at=3"

    tab.page.get_by_label("Moves a second").select_option("15")
    tab.button("Autoplay").click()
    tab.wait_for_ply(last)
    tab.button("Autoplay").wait_for()
    tab.button("Compare with what-if").click()
    tab.wait_for(".chart .compared")
    tab.page.get_by_role("link", name="what-if").click()
    tab.wait_for_ply(5)
    assert [request.url for request in tab.requests] == [address]


def test_a_long_games_list_follows_the_slider(visit, store, tmp_path):
    game = play_on(store.create("counting"), 1300)
    (tmp_path / "long.html").write_text(replay_html(game, Viewer()), encoding="utf-8")
    tab = visit((tmp_path / "long.html").as_uri() + "#at=5")
    tab.wait_for('.moves [data-ply="5"][aria-current]')
    assert tab.page.locator(".moves li").count() < 1300
    tab.page.get_by_label("Timeline").fill("1250")
    tab.wait_for_ply(1250)
    assert tab.text(".moves [aria-current] .label") == game.events()[1249].text.capitalize()


def test_a_file_shows_a_resignation_at_its_end_and_not_before(visit, store, tmp_path):
    game = play_on(store.create("counting", players=["Ann", "Bo"]), 3)
    game.set_note("A slow start", at=2)
    game.seat(0).resign()
    (tmp_path / "short.html").write_text(replay_html(game, Viewer()), encoding="utf-8")
    tab = visit((tmp_path / "short.html").as_uri())
    tab.wait_for(".turn h2", "Bo wins")
    assert tab.text(".turn .detail") == "Ann resigned."
    tab.press("ArrowLeft")
    tab.wait_for(".turn .detail", "Ann to move")
    assert tab.text(".note") == "A slow start"
