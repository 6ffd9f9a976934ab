"""What the page sends, and how it bears a poor connection."""

from urllib.parse import parse_qs, urlsplit

from fastapi import FastAPI

from ludolog.server import create_app
from tests.page.club import HOST_TOKEN, Club
from tests.page.tab import first_move
from tests.playing import notation
from tests.server.serving import serving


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
        assert tab.copied_link() == club.link(game="sums", at=1)
        _, *calls = tab.requests
        for call in calls:
            headers = dict(call.headers)
            assert headers.pop("authorization") == f"Bearer {token_in(link)}"
            assert call.url.startswith(club.address)
            assert token_in(link) not in f"{call.url} {call.post_data} {headers}"
        assert f"{club.address}games/sums/stream" in [call.url for call in calls]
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
    revision = game.revision
    tab = visit("about:blank")
    tab.page.route("**/stream", lambda route: route.abort())
    tab.page.goto(club.seat_links(game)[0])
    tab.wait_for(".turn", "The connection is lost")
    game.play("add 1")
    tab.button("add 3").click()
    with tab.page.expect_response("**/moves") as refusal:
        tab.page.locator("#confirm").click()
    tab.wait_for("#notice", refusal.value.json()["message"])
    assert (refusal.value.status, notation(game)) == (409, ["add 1"])
    game.play("add 2")
    with tab.page.expect_response("**/stream") as resumed:
        tab.page.unroute("**/stream")
    assert resumed.value.request.headers["last-event-id"] == str(revision)
    tab.wait_for_ply(2)
    assert "connection" not in tab.text(".turn")


def test_a_hidden_tab_lets_go_of_its_stream_and_catches_up_when_shown(visit, club, store):
    game = store.create("counting", "sums")
    tab = visit(club.link(game="sums"))
    tab.wait_for_ply(0)
    hide = """hidden => {
      Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with tab.page.expect_event("requestfailed", lambda request: request.url.endswith("/stream")):
        tab.page.evaluate(hide, True)
    game.play("add 1")
    tab.page.evaluate(hide, False)
    tab.wait_for_ply(1)
    assert "connection" not in tab.text(".turn")


def test_a_revoked_link_says_so_and_offers_to_watch(visit, club, store):
    game = store.create("counting", "sums")
    tab = visit(club.seat_links(game)[0])
    tab.wait_for("#confirm")
    club.seat_links(game)
    tab.wait_for("h1", "This cannot be shown")
    assert "token" in tab.text("main [role=alert]")
    tab.page.get_by_role("link", name="Watch as a spectator").click()
    tab.wait_for(".role", "Spectator")
    assert not tab.page.locator("#confirm").is_visible()
