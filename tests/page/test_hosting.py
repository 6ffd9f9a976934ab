"""The host starts games, hands out seats and deals by hand."""

from tests.page.club import HOST_TOKEN
from tests.page.tab import first_move
from tests.playing import notation

NAMES = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>']


def test_the_host_starts_a_game_against_a_bot_and_copies_the_seats_link(visit, club, store):
    host = visit(club.link())
    host.page.get_by_label("Host's token").fill(HOST_TOKEN)
    host.press("Enter")
    host.page.get_by_label("Tikal").check()
    host.page.get_by_label("Game's name").fill("friday")
    host.page.get_by_label("Players").select_option("3")
    host.page.get_by_label("Mode").select_option("auction")
    host.page.get_by_label("Name of seat 0").fill("Ann")
    host.page.get_by_label("Who plays seat 1").select_option("random")
    host.button("Start the game").click()
    host.button("Copy the link for Ann").click()
    host.wait_for("#notice", "Copied")
    game = store.game("friday")
    assert (game.players, game.position.options.mode) == (("Ann", "Seat 1", "Seat 2"), "auction")

    ann = visit(host.page.evaluate("navigator.clipboard.readText()"))
    ann.choose(game.position, first_move(game.position, "bid 1"))
    ann.page.locator("#confirm").click()
    ann.wait_for_ply(2)
    assert [event.seat for event in game.events()][-2:] == [0, 1]


def test_options_of_every_kind_reach_the_game_and_a_refusal_keeps_the_form(visit, club, store):
    host = visit(club.host_link())
    host.page.get_by_label("Rune").check()
    host.page.get_by_label("Grand master").check()
    cards = {"name": "cards.txt", "mimeType": "text/plain", "buffer": b"no cards here"}
    host.page.get_by_label("Cards").set_input_files(cards)
    host.button("Start the game").click()
    host.wait_for("form .refusal", "there are no cards in it")
    assert store.games() == []
    host.page.get_by_label("Cards").set_input_files([])
    host.button("Start the game").click()
    host.button("Close").click()
    host.page.get_by_label("counting").check()
    host.page.get_by_label("Goal").fill("12")
    host.button("Start the game").click()
    host.wait_for("dialog")
    rune, counting = (store.game(game.name).position.options for game in store.games())
    assert (rune.grand_master, counting.goal) == (True, 12)


def test_the_host_deals_by_hand_and_a_seat_only_waits(visit, club, store):
    game = store.create("secrets", "toy", dealer="manual")
    host, seat = visit(club.host_link(game="toy")), visit(club.seat_links(game)[1])
    seat.wait_for(".turn h2", "A deal is due from deck")
    assert "card-" not in seat.text("main")
    host.button("deal card-12").click()
    host.page.locator("#confirm").click()
    host.wait_for(".turn .hint", "39 legal moves")
    host.page.get_by_label("Find a move").fill("47")
    host.press("Enter")
    seat.wait_for("#board", "card-47")
    assert notation(game) == ["deal card-12", "deal card-47"]
    assert "card-12" not in seat.text("main")


def test_a_player_named_script_stays_text(visit, club, store):
    for rules in ("rune", "tikal", "arnak", "counting"):
        game = store.create(rules, rules, NAMES, seed=1)
        game.play(game.position.legal_moves()[0])
    host = visit(club.host_link())

    def assert_only_text(selector):
        host.wait_for(selector, "<script>")
        assert host.page.locator("img, #app script, dialog script").count() == 0

    for rules in ("rune", "tikal", "arnak", "counting"):
        assert_only_text(".games")
        host.page.locator(".games b").get_by_text(rules).click()
        assert_only_text(".last-move" if rules == "counting" else "#board")
        assert host.texts(".players .name") == NAMES
        host.button("Seats").click()
        assert_only_text("dialog")
        host.page.go_back()
