"""The page can be used by keyboard, and with a screen reader."""

from pathlib import Path

import pytest

from tests.page.tab import expect
from tests.playing import play_on
from tests.programs import require

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"


def test_the_arrow_keys_scroll_a_zoomed_table_and_else_travel(visit, club, store):
    game = play_on(store.create("tikal", "jungle", 2, seed=2), 2)
    tab = visit(club.watch_link(game=game.name))
    tab.wait_for_ply(2)
    tab.button("Zoom").focus()
    tab.press("Enter")
    board = tab.page.locator("#board")
    for key, side in (("ArrowLeft", "scrollLeft"), ("ArrowUp", "scrollTop")):
        board.evaluate("node => node.scrollTo(30, 30)")
        tab.press(key)
        expect(board).to_have_js_property(side, 0)
    assert tab.text(".count") == "2 / 2"
    tab.press("Tab", "ArrowLeft")
    tab.wait_for_ply(1)


def test_every_pieces_words_can_be_reached_by_keyboard(visit, club, store):
    store.create("arnak", "island", 2, seed=5)
    tab = visit(club.watch_link(game="island"))
    tab.button("More").focus()
    tab.press("Enter", "Tab", "Enter")
    assert set(tab.texts("dialog li")) == set(tab.texts("#board title")) != set()


@pytest.fixture(scope="module")
def axe():
    if not AXE.exists():
        require("axe-core is not installed: run `npm install --prefix tests/page`")
    return AXE.read_text(encoding="utf-8")


def serious_faults(tab):
    """What axe-core finds in the light colours and in the dark ones."""
    faults = []
    for scheme, only in (("light", None), ("dark", ["color-contrast", "link-in-text-block"])):
        tab.page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
        script = "async options => (await axe.run(document, options)).violations"
        for fault in tab.page.evaluate(script, options):
            if fault["impact"] in ("serious", "critical"):
                faults += [(scheme, fault["id"], node["html"][:200]) for node in fault["nodes"]]
    return faults


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "settings"), [("rune", {}), ("tikal", {}), ("arnak", PHONE)])
def test_axe_finds_no_serious_fault_at_the_table(axe, visit, club, store, rules, settings):
    game = play_on(store.create(rules, "table", 2, seed=5), 4)
    tab = visit(club.seat_links(game)[game.position.to_act[0]], script=axe, **settings)
    tab.wait_for_controls()
    tab.press("ArrowDown")
    assert serious_faults(tab) == []


@pytest.mark.slow
def test_axe_finds_no_serious_fault_in_the_hosts_screens_and_dialogs(axe, visit, club, store):
    game = store.create("counting", "sums", 3, clock="3d/turn")
    game.seat(2).resign()
    play_on(game, 4)
    game.branch("idea", at=1).play("add 1")
    game.set_note("A note", at=2)
    game.seat(0).request_takeback()
    tab = visit(club.link(), script=axe)
    tab.wait_for("form")
    assert serious_faults(tab) == []
    tab.page.goto(club.host_link())
    tab.wait_for(".games a")
    tab.check("Rune")
    assert serious_faults(tab) == []
    tab.page.goto(club.host_link(game="sums", at=2, **{"as": 1}))
    tab.button("Compare with idea").click()
    tab.wait_for(".compared")
    assert serious_faults(tab) == []
    for opener in (
        tab.button("Seats").click,
        tab.button("Side by side").click,
        lambda: tab.act("Correct this move"),
        lambda: tab.act("Add time"),
    ):
        opener()
        tab.wait_for("dialog :is(.seats, table, [type=radio], .pair [value='86400'])")
        assert serious_faults(tab) == []
        tab.press("Escape")
