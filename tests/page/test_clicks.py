"""A click never lands on a control that has just replaced another."""

import pytest

from tests.page.tab import first_move
from tests.playing import notation
from tests.toys import Add, Counting

pytestmark = pytest.mark.slow


class Forced(Counting):
    """No move can be undone. All but the first are forced, and so selected as soon as offered."""

    name = "forced"

    def reveals(self, state, event):
        return True

    def legal_moves(self, state, seat):
        return [Add(1)] if any(state.totals) else super().legal_moves(state, seat)


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(tab, point, count):
    """One click, which the system counts as the first, or the second of a double click."""
    tab.page.mouse.move(*point)
    tab.page.mouse.down(click_count=count)
    tab.page.mouse.up(click_count=count)


def writes(tab):
    return [request.post_data_json for request in tab.requests if request.method == "POST"]


def test_the_second_click_of_a_double_click_does_not_confirm_a_forced_move(visit, club, store):
    game = store.create(Forced(), "sums", 1)
    tab = visit(club.seat_links(game)[0])
    tab.choice("add 3").click()
    point = middle(tab.page.locator("#confirm"))
    click(tab, point, 1)
    tab.wait_for('#confirm:enabled[data-move="add 1"]')
    tab.wait_for_controls()  # a slow double click
    click(tab, point, 2)
    assert tab.text("#confirm") == "Confirm"
    click(tab, point, 1)
    tab.wait_for_ply(2)
    assert [write["move"] for write in writes(tab)] == ["add 3", "add 1"]


@pytest.mark.parametrize("how", ["click", "tap", "key"])
def test_a_forced_move_cannot_be_confirmed_in_the_moment_that_it_appears(visit, club, store, how):
    game = store.create(Forced(), "sums", 1)
    tab = visit(club.seat_links(game)[0], has_touch=True)
    tab.choice("add 3").click()
    point = middle(tab.page.locator("#confirm"))
    confirm = {
        "click": lambda: click(tab, point, 1),
        "tap": lambda: tab.page.touchscreen.tap(*point),
        "key": lambda: (tab.page.locator("#board").focus(), tab.press("Enter")),
    }[how]
    tab.page.evaluate("window.setTimeout = () => 0")  # time stands still, however slow the test
    confirm()
    tab.wait_for('#confirm:enabled[data-move="add 1"]')
    confirm()
    assert tab.text("#confirm") == "Confirm"
    assert (len(writes(tab)), notation(game)) == (1, ["add 3"])


def test_a_hosts_double_click_on_confirm_does_not_show_the_next_hand(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], seed=1)
    tab = visit(club.host_link(game="toy", **{"as": 0}))
    tab.choose(game.position, first_move(game.position, "act end"))
    click(tab, middle(tab.page.locator("#confirm")), 1)
    tab.button("Play as Bo").wait_for()
    tab.wait_for_controls()
    click(tab, middle(tab.button("Play as Bo")), 2)
    assert tab.page.evaluate("location.hash").endswith("as=0")
    tab.button("Play as Bo").click()
    tab.wait_for("#board", game.position.state.hands[1][0])


def test_a_click_counts_though_the_game_is_read_again_while_it_is_pressed(visit, club, store):
    game = store.create("counting", "sums")
    tab = visit(club.seat_links(game)[0])
    tab.choice("add 2").hover()
    tab.page.mouse.down()
    club.as_host("PUT", "games/sums/bots/1", {"bot": "random"})
    tab.wait_for(".players small", "random bot")
    tab.page.mouse.up()
    assert tab.selected() == "add 2"


def test_a_double_click_on_a_menu_item_does_not_confirm_the_dialog_that_it_opens(
    visit, club, store
):
    game = store.create("counting", "sums")
    tab = visit(club.seat_links(game)[0])
    tab.act("Resign")
    click(tab, middle(tab.in_dialog("Resign")), 2)
    assert tab.in_dialog("Resign").is_enabled()
    assert (writes(tab), game.position.is_over) == ([], False)
