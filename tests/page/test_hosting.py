"""The host starts, finds, renames and deletes games, and hands out their seats."""

from tests.page.club import HOST_TOKEN
from tests.page.tab import expect, first_move
from tests.playing import play_on

NAMES = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>']


def test_the_host_starts_a_game_against_a_bot_and_copies_the_seats_link(visit, club, store):
    host = visit(club.link())
    host.page.get_by_label("Host's token").fill(HOST_TOKEN)
    host.press("Enter")
    host.check("Tikal")
    host.page.get_by_label("Game's name").fill("friday")
    host.page.get_by_role("combobox", name="Players").select_option("3")
    host.page.get_by_label("Mode").select_option("auction")
    host.page.get_by_label("Name of player 1").fill("Ann")
    host.page.get_by_label("Name of player 2").fill("ann ")
    assert "Two players are called ann" in host.text("form .caution")
    host.page.get_by_label("Name of player 2").fill("")
    assert not host.page.locator("form .caution").is_visible()
    host.page.get_by_label("Who plays for player 2").select_option("random")
    host.button("Start the game").click()
    link = host.clipboard("Copy the link for Ann")
    assert "work only on this computer" in host.text("dialog .caution")
    game = store.game("friday")
    assert (game.players, game.position.options.mode) == (
        ("Ann", "Player 2", "Player 3"),
        "auction",
    )

    ann = visit(link)
    ann.choose(game.position, first_move(game.position, "bid 1"))
    ann.confirm()
    ann.wait_for_ply(2)
    assert [event.seat for event in game.events()][-2:] == [0, 1]


def test_a_player_named_script_stays_text(visit, club, store):
    for rules in ("rune", "tikal", "arnak", "counting"):
        game = store.create(rules, rules, NAMES, seed=1)
        game.play(game.position.legal_moves()[0])
        game.set_tag("title", NAMES[1])
        game.set_note(NAMES[0], at=1)
    host = visit(club.host_link())

    def assert_only_text(selector):
        host.wait_for(selector, "<script>")
        assert host.page.locator("img, #app script, dialog script").count() == 0

    for rules in ("rune", "tikal", "arnak", "counting"):
        assert_only_text(".games")
        host.page.locator(".games b").get_by_text(rules).click()
        assert_only_text(".recent" if rules == "counting" else "#board")
        assert host.texts(".players .name") == NAMES
        assert (host.text(".note"), host.text("h1 bdi")) == tuple(NAMES)
        host.button("Seats").click()
        assert_only_text("dialog")
        host.page.go_back()


def test_options_of_every_kind_reach_the_game(visit, club, store):
    host = visit(club.host_link())
    host.check("Rune")
    host.page.get_by_label("Grand master").check()
    host.button("Start the game").click()
    host.button("Close").click()
    host.check("counting")
    host.page.get_by_label("Goal").fill("12")
    host.button("Start the game").click()
    host.wait_for("dialog")
    rune, counting = (store.game(game.name).position.options for game in store.games())
    assert (rune.grand_master, counting.goal) == (True, 12)


def test_a_refused_file_can_be_corrected_and_loaded_again(visit, club, store, tmp_path):
    cards = tmp_path / "cards.txt"
    cards.write_text("no cards here")
    host = visit(club.host_link())
    host.check("Rune")
    chooser = host.page.get_by_label("Load a file for Cards")
    chooser.set_input_files(cards)
    host.wait_for("textarea[rows='8']")
    host.button("Start the game").click()
    host.wait_for("form .refusal", "there are no cards in it")
    cards.write_text("start: BBB/GGG\n" + "".join(f"{n}: RBB/BGG\n" for n in range(1, 17)))
    with host.page.expect_response("**/games"):
        host.button("Start the game").click()
    host.wait_for("form .refusal", "there are no cards in it")  # and nothing about permissions
    assert store.games() == []
    chooser.set_input_files(cards)
    box = host.page.get_by_role("textbox", name="Cards")
    expect(box).to_have_value(cards.read_text())
    host.button("Start the game").click()
    host.wait_for("dialog")
    assert store.game(store.games()[0].name).position.options.cards[0] == "BBB/GGG"


def test_in_random_seating_a_bot_keeps_to_its_name(visit, club, store):
    def seat_in_reverse(route):
        body = route.request.post_data_json
        assert body["shuffle_seats"]
        route.continue_(post_data=body | {"players": body["players"][::-1], "shuffle_seats": False})

    host = visit(club.host_link())
    host.page.route("**/games", seat_in_reverse)
    host.check("counting")
    host.page.get_by_label("Name of player 1").fill("Robot")
    host.page.get_by_label("Name of player 2").fill("Ann")
    host.page.get_by_label("Who plays for player 1").select_option("random")
    host.page.get_by_label("Seat the players in random order").check()
    host.button("Start the game").click()
    link = host.clipboard("Copy the link for Ann")
    table = club.as_host("GET", f"games/{store.games()[0].name}/table")
    assert (table["players"], table["bots"]) == (["Ann", "Robot"], [None, "random"])
    visit(link).wait_for(".turn h2", "Your move, Ann")


def test_a_new_link_or_player_shuts_the_old_link_out_and_no_other(visit, club, store):
    old_ann, bo = club.seat_links(game := store.create("counting", "sums", ["Ann", "Bo"]))
    tab, host = visit(old_ann), visit(club.host_link(game="sums"))
    host.button("Seats").click()
    for name in ("Ann", "Cy"):
        tab.wait_for(".turn h2", "Your move, Ann")
        host.button("New link or player for Ann").click()
        host.page.get_by_label("Player", exact=True).fill(name)
        host.button("Make the link").click()
        tab.wait_for("h1", "This link was replaced")
        tab.page.goto(host.clipboard(f"Copy the link for {name}"))
    tab.wait_for(".turn h2", "Your move, Cy")
    tab.page.goto(old_ann)
    tab.wait_for("h1", "This link no longer works")
    tab.page.goto(bo)
    tab.wait_for(".role", "Bo")
    club.seat_links(game)
    host.wait_for("dialog", "no longer works")
    assert not host.button("Copy the link for Cy").is_visible()


def test_a_bot_is_seated_only_on_apply_and_the_players_are_told(visit, club, store):
    game = store.create("counting", "sums", ["Ann", "Bo"])
    host, bo = visit(club.host_link(game="sums")), visit(club.seat_links(game)[1])
    bo.wait_for_ply(0)
    host.button("Seats").click()
    host.page.get_by_label("Who plays for Bo").focus()
    host.press("ArrowDown")
    bot = host.page.get_by_label("Who plays for Bo").input_value()
    assert bot and all(request.method == "GET" for request in host.requests)
    host.button("Apply to Bo").click()
    bo.wait_for(".news", f"The {bot} bot now plays your seat")
    assert bo.texts(".players small") == [f"{bot} bot"]


def test_the_lobby_filters_its_games_and_keeps_its_filter_and_page(visit, club, store):
    for number in range(23):
        names = ["Ann", "Bo"] if number % 2 else ["Cy", "Ann"]
        game = store.create("counting", f"g{number}", names, options={"goal": 3})
        if number < 3:
            play_on(game)
    store.create("secrets", "toy", ["Di", "Ed"])
    host = visit(club.host_link())
    names = host.page.locator(".games b")
    expect(names).to_have_text(["toy", *(f"g{n}" for n in range(22, 13, -1))])
    host.button("Older").click()
    expect(names).to_have_text([f"g{n}" for n in range(13, 3, -1)])
    host.button("Older").click()
    expect(names).to_have_text(["g3", "g2", "g1", "g0"])
    assert host.button("Older").is_disabled()
    host.page.get_by_label("Name of the game").fill("G1")
    expect(names.first).to_have_text("g19")
    host.button("Older").click()
    expect(names).to_have_text(["g1"])
    names.first.click()
    host.page.get_by_role("link", name="ludolog").click()
    expect(names).to_have_text(["g1"])
    host.page.reload()
    expect(names).to_have_text(["g1"])
    host.page.get_by_label("Name of the game").fill("")
    host.page.get_by_label("Waiting for").fill("Ann")
    expect(names).to_have_text([f"g{n}" for n in range(21, 2, -2)])
    host.page.get_by_label("Waiting for").fill("")
    host.page.get_by_label("State").select_option("Finished")
    host.page.get_by_label("Played by").fill("Cy")
    expect(names).to_have_text(["g2", "g0"])
    names.first.click()
    host.wait_for("#board")
    host.page.go_back()
    expect(names).to_have_text(["g2", "g0"])


def test_the_lobby_follows_the_games_with_their_deadlines_take_backs_and_winners(
    visit, club, store
):
    host = visit(club.host_link())
    host.wait_for(".lobby", "No games yet")
    game = store.create("counting", "sums", ["Ann", "Bo"], options={"goal": 4}, clock="3d/turn")
    host.wait_for(".games .state", "Move 0, waiting for Ann · due ")
    game.play("add 3")
    game.seat(0).request_takeback()
    host.wait_for(".games .asks", "Ann asks Bo for a take-back")
    game.play("add 1")
    game.play("add 1")
    host.wait_for(".games .state", "Won by Ann at move 3")
    assert host.texts(".games .asks") == []
    store.create("counting", "one", ["Ann", "Bo"]).seat(1).resign()
    host.wait_for(".games .state", "Won by Ann at move 0: Bo resigned")
    store.create("counting", "two").end(reason="abandoned")
    host.wait_for(".games .state", "Ended at move 0: abandoned")


def test_a_hosts_tab_keeps_to_its_game_when_another_takes_the_name(visit, club, store):
    play_on(store.create("counting", "sums"), 2)
    host = visit(club.host_link(game="sums"))
    host.page.wait_for_url("**game=%7E*")
    address = host.page.url
    host.page.goto("about:blank")
    store.rename("sums", "final")
    store.create("counting", "sums")
    host.page.goto(address)
    host.wait_for("h1", "final")
    host.wait_for_ply(2)
    store.delete("final")
    host.wait_for("h1", "This game was deleted")


def test_everyone_at_the_table_and_every_link_follows_a_rename(visit, club, store):
    game = store.create("counting", "sums", ["Ann", "Bo"])
    link = club.seat_links(game)[0]
    host, ann = visit(club.host_link(game="sums")), visit(link)
    copied = [host.copied_link("the live link"), host.copied_link()]
    ann.wait_for_ply(0)
    host.act("Rename the game or a player")
    host.page.get_by_label("Game's name").fill("финал")
    host.page.get_by_label("Title").fill("League final")
    host.page.get_by_label("Name for Bo").fill("Cy")
    host.button("Save").click()
    for tab in (host, ann):
        tab.wait_for("h1", "League final финал")
        assert tab.texts(".players .name") == ["Ann", "Cy"]
    ann.page.goto(link)
    ann.play(game, first_move(game.position, "add 2"))
    for tab, link in zip((host, ann), copied, strict=True):
        tab.page.goto(link)
        tab.wait_for(".role", "Spectator")
        assert "финал" in tab.text("h1")


def test_a_game_is_deleted_only_once_that_is_confirmed(visit, club, store):
    game = store.create("counting", "sums")
    host, seat = visit(club.host_link()), visit(club.seat_links(game)[0])
    seat.wait_for_ply(0)
    for _ in range(2):
        host.press("Enter")  # on the dialog's Close, the second time
        host.button("Manage sums").click()
        host.in_dialog("Delete the game").click()
    assert len(store.games()) == 1
    host.button("Delete for good").click()
    host.wait_for(".lobby", "No games yet")
    seat.wait_for("h1", "This game was deleted")
    assert "token" not in seat.text("main")
    assert store.games() == []
