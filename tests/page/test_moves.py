"""A click plays what can be undone, asks first for what cannot, and says why it does nothing."""

from ludolog import page
from tests.page.tab import first_move, play_until
from tests.playing import notation, play_on
from tests.toys import Add, Counting


def awaited_tab(visit, club, game, **settings):
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **settings)
    tab.wait_for_controls()
    return tab


def test_a_move_that_can_be_undone_is_played_at_once_and_the_others_wait(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    tab = awaited_tab(visit, club, game)
    for final in ("act draw", "act peek", "act end"):
        tab.choice(final).click()
        assert (tab.selected(), tab.moves_sent()) == (final, 0)
    tab.choice("act wait").click()
    tab.wait_for_ply(1)
    assert game.seat(0).status().can_undo


class Echo(Counting):
    """After a 3, the next two moves are forced."""

    name = "echo"

    def legal_moves(self, state, seat):
        return [Add(1)] if state.totals[0] in (3, 4) else super().legal_moves(state, seat)


def test_steps_with_one_answer_take_themselves_and_are_undone_with_their_move(visit, club, store):
    game = store.create(Echo(), "sums", 1)
    tab = awaited_tab(visit, club, game)
    tab.choice("add 3").click()
    tab.wait_for_ply(3)
    assert tab.text(".done") == "Played for you, as the only answer: Add 1. Add 1"
    tab.press("u")
    tab.wait_for_ply(0)
    tab.press("U")
    tab.wait_for_ply(3)
    game.undo()
    tab.wait_for_ply(2)
    tab.wait_for_controls()
    assert (tab.selected(), notation(game)) == ("add 1", ["add 3", "add 1"])


def test_a_dig_in_arnak_is_a_click_on_the_space_one_on_the_card_and_one_to_end(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    tab = awaited_tab(visit, club, game)
    for ply, spot in enumerate(("space-B1-boot", "hand-fear"), 1):
        tab.click_spot(spot)
        tab.wait_for_ply(ply)
    assert tab.text("#confirm") == "End the turn"
    tab.confirm()
    tab.wait_for_ply(3)
    assert notation(game)[-3:] == ["dig B1 boot", "pay fear", "end"]


def test_a_card_that_is_too_dear_says_so_and_leaves_no_move_selected(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)  # the first player has 2 coins
    tab = awaited_tab(visit, club, game)
    tab.press("ArrowDown")
    assert tab.selected()
    tab.click_spot("card-tent")
    tab.wait_for(".why", "Tent costs 4 coins, and you lack 2 coins.")
    tab.press("Enter")
    assert (tab.selected(), tab.moves_sent()) == ("", 0)


def tikal_with_a_tile_laid(store):
    """From the base camp at 0,4, the temples at 0,3 and 1,4 are a path of 2 away."""
    return play_on(store.create("tikal", "jungle", ["Ann", "Bo"], seed=2), 1)


def test_a_figure_walks_to_any_hex_in_reach_whose_cost_is_shown_first(visit, club, store):
    game = tikal_with_a_tile_laid(store)
    tab = awaited_tab(visit, club, game)
    tab.click_spot("reserve-leader")
    assert [tab.text(f'[data-badge="hex-0-{row}"]') for row in (4, 3)] == ["1 AP", "3 AP"]
    tab.click_spot("hex-7-0")
    tab.wait_for(".why", "No path leads this leader to 7,0.")
    tab.click_spot("hex-0-3")
    tab.wait_for_ply(3)
    assert notation(game)[-2:] == ["enter leader 0,4", "move leader 0,4 0,3"]
    tab.press("u")
    tab.wait_for_ply(1)


def test_a_hex_alone_plays_the_cheapest_walk_only_if_the_pointer_has_shown_it(visit, club, store):
    game = tikal_with_a_tile_laid(store)
    tab = awaited_tab(visit, club, game, has_touch=True)
    tab.page.touchscreen.tap(*tab.point_on("hex-0-3"))
    assert "3 action points" in tab.text("#chosen")
    assert tab.moves_sent() == 0
    tab.press("Escape")
    tab.click_spot("hex-1-4")
    tab.wait_for_ply(3)
    assert notation(game)[-2:] == ["enter explorer 0,4", "move explorer 0,4 1,4"]


def test_a_click_on_a_temple_uncovers_it_unless_a_figure_was_picked(visit, club, store):
    game = tikal_with_a_tile_laid(store)
    tab = awaited_tab(visit, club, game)
    tab.click_spot("site-0-3")  # nobody is there yet
    tab.wait_for_ply(3)
    tab.click_spot("reserve-leader")
    tab.click_spot("site-0-3")
    tab.wait_for_ply(5)
    tab.click_spot("site-0-3")
    tab.wait_for_ply(6)
    assert notation(game)[-5:] == [
        *("enter explorer 0,4", "move explorer 0,4 0,3"),
        *("enter leader 0,4", "move leader 0,4 0,3", "uncover 0,3"),
    ]


def test_a_step_that_a_cheaper_walk_outdoes_is_offered_only_in_the_full_list(visit, club, store):
    def outdone_step(position):
        reader = page.Reader(game, game.seat(position.to_act[0]), reveal=False, is_host=False)
        offered = page.frame(reader).choices
        return next((one.text for one in offered if not one.spots and "move" in one.text), None)

    game = store.create("tikal", "jungle", 2, seed=2)
    step = play_until(game, outdone_step)
    tab = awaited_tab(visit, club, game)
    assert tab.texts(".listed .choice") == []
    tab.button("List all").click()
    assert tab.choice(step).count() == 1


def test_a_host_who_follows_the_turn_gets_the_next_seat_though_it_moves_on_meanwhile(
    visit, club, store
):
    def move_on(route):
        game.play("add 1")
        route.continue_()

    game = store.create("counting", "sums", ["Ann", "Bo", "Cy"])
    tab = visit(club.host_link(game="sums", **{"as": "turn"}))
    tab.wait_for(".turn h2", "Your move, Ann")
    tab.page.route(lambda url: "/frame" in url and "seat=1" in url, move_on, times=1)
    game.play("add 1")
    tab.wait_for(".turn h2", "Your move, Cy")
    tab.play(game, first_move(game.position, "add 2"))


def test_a_double_click_on_the_table_plays_one_move(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    play_until(game, lambda position: "pay fear" in map(str, position.legal_moves()))
    tab = awaited_tab(visit, club, game)
    tab.page.mouse.move(*tab.point_on("hand-fear"))
    tab.page.mouse.down(click_count=2)
    tab.page.mouse.up(click_count=2)
    assert tab.moves_sent() == 0


def test_a_bid_is_a_number(visit, club, store):
    game = store.create("tikal", "jungle", 2, seed=2, options={"mode": "auction"})
    tab = awaited_tab(visit, club, game)
    assert len(tab.texts(".choice")) == 1  # to pass
    box = tab.page.get_by_label("Bid", exact=True)
    box.fill("99")
    assert tab.selected() == ""
    box.fill("12")
    tab.button("One more").click()
    assert (box.input_value(), tab.selected()) == ("13", "bid 13")
    tab.confirm()
    tab.wait_for_ply(1)
    assert first_move(game.position, "bid").amount == 14
