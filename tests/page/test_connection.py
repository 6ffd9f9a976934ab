"""What the page sends, and how it bears a poor connection."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi import FastAPI

import ludolog
from ludolog.server import Limits, create_app
from tests.page.club import HOST_TOKEN, Club
from tests.page.tab import expect, first_move
from tests.playing import notation, play_on
from tests.server.serving import serving
from tests.toys import Counting

pytestmark = pytest.mark.slow


def token_in(link):
    return parse_qs(urlsplit(link).fragment)["token"][0]


def test_under_a_prefix_the_token_goes_out_only_as_a_header(visit, store):
    game = store.create("counting", "sums")
    site = FastAPI()
    site.mount("/club", create_app(store, token=HOST_TOKEN))
    with serving(site) as address:
        club = Club(address.rstrip("/") + "/club")
        link = club.seat_links(game)[0]
        tab = visit(link)
        tab.play(game, first_move(game.position, "add 2"))
        assert tab.copied_link() == club.watch_link(game="sums", event=game.events()[-1].id)
        _, *calls = tab.requests
        for call in calls:
            headers = dict(call.headers)
            assert headers.pop("authorization") == f"Bearer {token_in(link)}"
            assert call.url.startswith(club.address)
            assert token_in(link) not in f"{call.url} {call.post_data} {headers}"
        assert any("/stream?" in call.url for call in calls)
        tab.page.close()


def test_a_move_whose_answer_is_lost_is_sent_again_and_played_once(visit, club, store):
    game = store.create("counting", "sums", 1)
    revision, sent = game.revision, []

    def lose_the_first_answer(route):
        sent.append((route.request.headers["idempotency-key"], route.request.post_data_json))
        answer = route.fetch()
        route.abort() if len(sent) == 1 else route.fulfill(response=answer)

    tab = visit(club.seat_links(game)[0])
    tab.page.route("**/moves", lose_the_first_answer)
    with tab.page.expect_response("**/moves") as second:
        tab.play(game, first_move(game.position, "add 2"))
    assert second.value.ok
    assert sent == [(sent[0][0], {"move": "add 2", "expect": revision})] * 2
    assert notation(game) == ["add 2"]


def test_a_stale_move_is_refused_and_the_stream_resumes_where_it_broke(visit, club, store):
    game = store.create("counting", "sums", 1)
    tab = visit("about:blank")
    tab.page.route("**/stream?*", lambda route: route.abort())
    tab.page.goto(club.seat_links(game)[0])
    tab.wait_for("#warning", "The connection is lost")
    game.play("add 1")
    with tab.page.expect_response("**/moves") as refusal:
        tab.choice("add 3").click()
    tab.wait_for("#notice", "The game moved on before this arrived")
    assert (refusal.value.status, notation(game)) == (409, ["add 1"])
    revision = game.revision
    game.play("add 2")
    with tab.page.expect_response("**/stream?*") as resumed:
        tab.page.unroute("**/stream?*")
    assert resumed.value.request.url.endswith(f"since={revision}")
    tab.wait_for_ply(2)
    tab.wait_until_gone("#warning")


def test_a_hidden_tab_lets_go_of_its_stream_and_catches_up_when_shown(visit, club, store):
    game = store.create("counting", "sums")
    tab = visit(club.watch_link(game="sums"))
    tab.wait_for_ply(0)
    hide = """hidden => {
      Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with tab.page.expect_event("requestfailed", lambda request: "/stream" in request.url):
        tab.page.evaluate(hide, True)
    game.play("add 1")
    tab.page.evaluate(hide, False)
    tab.wait_for_ply(1)
    tab.wait_until_gone("#warning")


def fail_until_told(tab, pattern, answer=lambda route: route.abort()):
    """Make these requests fail. Gives a function that lets them through again."""
    tab.page.route(pattern, answer)
    return lambda: tab.page.unroute(pattern)


@pytest.mark.parametrize(
    ("read", "answer"),
    [
        ("frame", lambda route: route.abort()),
        ("timeline", lambda route: route.fulfill(status=502, body="Bad gateway")),
        ("table", lambda route: route.fulfill(status=200, body='{"name": "su')),
    ],
)
def test_a_read_that_fails_is_warned_of_and_tried_until_the_page_is_current(
    visit, club, store, read, answer
):
    game = store.create("counting", "sums")
    tab = visit(club.seat_links(game)[1])
    tab.wait_for_ply(0)
    mend = fail_until_told(tab, f"**/{read}*", answer)
    game.play("add 1")
    tab.wait_for("#warning", "This is not the latest move")
    mend()
    tab.wait_for(".turn h2", "Your move")
    tab.wait_until_gone("#warning")


def test_going_offline_while_the_rival_moves_is_warned_of_and_made_up(visit, club, store):
    game = store.create("counting", "sums")
    tab = visit(club.seat_links(game)[1], offline=False)
    tab.wait_for_ply(0)
    tab.page.context.set_offline(True)
    tab.wait_for("#warning", "The connection is lost")
    game.play("add 1")
    tab.page.context.set_offline(False)
    tab.wait_for(".turn h2", "Your move")
    tab.wait_until_gone("#warning")


def test_a_seek_while_the_server_is_down_never_numbers_the_wrong_table(
    visit, restartable_club, store
):
    game = play_on(store.create("counting", "sums", 1), 4)
    tab = visit(restartable_club.seat_links(game)[0])
    tab.wait_for_ply(4)
    restartable_club.stop()
    tab.page.get_by_label("Timeline").fill("1")
    tab.wait_for("#warning", "Trying again")
    tab.wait_for('#board.loading[data-ply="4"]')
    assert tab.text(".count") == "4 / 4"
    assert not tab.page.locator("#confirm").is_visible()
    restartable_club.start()
    tab.wait_for_ply(1)
    assert tab.text(".count") == "1 / 4"
    tab.wait_until_gone("#warning")


def test_a_move_played_while_the_server_is_down_waits_for_it(visit, restartable_club, store):
    game = store.create("counting", "sums", 1)
    tab = visit(restartable_club.seat_links(game)[0])
    tab.choice("add 2").wait_for()
    restartable_club.stop()
    tab.choice("add 2").click()
    tab.wait_for("#confirm:disabled", "Sending")
    assert tab.button("Clear").is_disabled()  # it could not call the move back
    tab.choice("add 3").click()
    assert tab.text("#chosen") == "Add 2"
    restartable_club.start()
    tab.wait_for_ply(1)
    assert notation(game) == ["add 2"]


def test_a_link_followed_while_the_server_is_down_opens_once_it_is_back(
    visit, restartable_club, store
):
    store.create("counting", "sums")
    tab = visit(restartable_club.host_link())
    tab.wait_for(".games a")
    restartable_club.stop()
    tab.page.locator(".games a").click()
    tab.wait_for("#warning", "The server cannot be reached")
    restartable_club.start()
    tab.wait_for_ply(0)


def test_a_tab_that_was_away_during_a_restore_shows_what_the_store_now_holds(
    visit, restartable_club, store
):
    with ludolog.open(":memory:", rules=[Counting]) as restored:
        for one, move in ((store, "add 1"), (restored, "add 3")):
            game = one.create("counting", "sums")
            for _ in range(3):
                game.play(move)
        tab = visit(restartable_club.host_link(game="sums"))
        tab.wait_for_ply(3)
        restartable_club.stop()
        tab.wait_for("#warning", "Trying again")
        restartable_club.start(restored)
        expect(tab.page.locator(".moves .label")).to_have_text(["Start", *["Add 3"] * 3])


# The first stream passes on its opening heartbeat and then nothing, as a dead connection does.
# The next waits for `reconnect()`, so that the warning stays however slow the test is.
SILENCE_THE_FIRST_STREAM = """
  const original = window.fetch;
  let streams = 0;
  const allowed = new Promise(allow => { window.reconnect = allow; });
  window.fetch = async (request, ...rest) => {
    if (!request.url.includes("/stream")) return original(request, ...rest);
    if (streams++) return allowed.then(() => original(request, ...rest));
    const answer = await original(request, ...rest);
    let chunks = 0;
    const first = new TransformStream({transform: (chunk, out) => chunks++ || out.enqueue(chunk)});
    window.isSilenced = true;
    return new Response(answer.body.pipeThrough(first), answer);
  };
"""


def test_missed_heartbeats_are_noticed(visit, store):
    game = store.create("counting", "sums")
    limits = Limits(heartbeat_seconds=0.2)
    with serving(create_app(store, token=HOST_TOKEN, limits=limits)) as address:
        tab = visit(Club(address).watch_link(game="sums"), script=SILENCE_THE_FIRST_STREAM)
        tab.wait_for_ply(0)
        tab.wait_for("#warning", "The connection is lost")
        assert tab.page.evaluate("window.isSilenced")
        game.play("add 1")
        tab.page.evaluate("reconnect()")
        tab.wait_for_ply(1)
        tab.wait_until_gone("#warning")
        tab.page.close()


def test_a_game_whose_answers_are_lost_is_started_once_with_its_bots_and_links(visit, club, store):
    lost = set()

    def lose_each_first_answer(route):
        if route.request.method == "GET" or route.request.url in lost:
            return route.continue_()
        lost.add(route.request.url)
        route.fetch()
        return route.abort()

    host = visit(club.host_link())
    host.page.route(re.compile(r"/games(/.*/bots/1)?$"), lose_each_first_answer)
    host.check("counting")
    host.page.get_by_label("Who plays for player 2").select_option("random")
    host.button("Start the game").dblclick()
    link = host.clipboard("Copy the link for Player 1")
    (game,) = store.games()
    assert len(lost) == 2
    assert club.as_host("GET", f"games/{game.name}/table")["bots"] == [None, "random"]
    visit(link).wait_for(".turn h2", "Your move")
