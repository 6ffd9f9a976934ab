"""The page can be used on a phone, by keyboard, and with a screen reader."""

from pathlib import Path

import pytest

from tests.page.tab import expect, first_move, play_until, spots
from tests.playing import notation, play_on
from tests.programs import require

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"

# Text under 12 px and controls under 44 px, anywhere but in the drawing of the whole table.
TOO_SMALL = """() => {
  const faults = [];
  for (const node of document.querySelectorAll("#app *, dialog *")) {
    if (node.closest("#board") || !node.checkVisibility() || node.tagName === "title") continue;
    const scale = node.getScreenCTM?.() ?? {a: 1, b: 0};
    const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(scale.a, scale.b);
    const hasText = [...node.childNodes].some(one => one.nodeType === 3 && one.data.trim());
    if (hasText && size < 11.95) faults.push(`${node.textContent}: text of ${size}`);
    if (!node.matches("button, a, select, input, summary")) continue;
    const {width, height} = (node.closest("label") ?? node).getBoundingClientRect();
    if (Math.min(width, height) < 43.9) faults.push(`${node.outerHTML}: ${width} by ${height}`);
  }
  if (document.documentElement.scrollWidth > 360) faults.push("the page scrolls sideways");
  return faults;
}"""

IS_UNCOVERED = """node => {
  const {x, y, width, height} = node.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === node;
}"""


def too_small(tab):
    return tab.page.evaluate(TOO_SMALL)


@pytest.mark.parametrize(("rules", "verb"), [("rune", "lay"), ("tikal", "lay"), ("arnak", "play")])
def test_on_a_phone_the_question_the_hand_and_a_tapped_piece_can_be_read_and_hit(
    visit, club, store, rules, verb
):
    game = store.create(rules, "table", ["A" * 64, "Bo"], seed=5)
    position = game.position
    move = first_move(position, verb)
    tab = visit(club.seat_links(game)[position.to_act[0]], **PHONE)
    tab.wait_for(".hand button")
    assert tab.page.locator(".question").is_visible()
    assert tab.page.locator(".hand .usable").count() > 0
    for spot in spots(position, move):
        if (piece := tab.page.locator(f'.hand [data-piece="{spot}"]')).count():
            piece.first.tap()
        elif spot == spots(position, move)[-1] or rules == "tikal":
            tab.page.touchscreen.tap(*tab.point_on(spot))
    tab.wait_for_ply(1)
    assert too_small(tab) == []
    assert tab.page.get_by_label("Timeline").bounding_box()["width"] > 240
    assert str(move) in notation(game)
    tab.button("More").tap()
    assert too_small(tab) == []


def test_on_a_phone_tikals_hexes_can_be_hit_without_zooming(visit, club, store):
    game = store.create("tikal", "jungle", 2, seed=5)
    tab = visit(club.seat_links(game)[0], **PHONE)
    tab.wait_for(".tapped", "Swipe")
    hexes = tab.page.locator('#board [data-spot^="hex-"]').evaluate_all(
        "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
    )
    assert min(min(box["width"], box["height"]) for box in hexes) >= 44
    assert max(box["right"] for box in hexes) <= PHONE["viewport"]["width"]


def test_on_a_phone_the_table_scrolls_to_a_move_that_is_chosen_from_the_list(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    move = play_until(
        game, lambda position: [one for one in position.legal_moves() if one.kind == "research"]
    )[0]
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **PHONE)
    space = tab.page.locator(f'#board [data-spot="{spots(game.position, move)[-1]}"]').first
    expect(space).not_to_be_in_viewport(ratio=0.5)
    tab.wait_for("#confirm")
    tab.press(*["ArrowDown"] * (game.position.legal_moves().index(move) + 1))
    assert tab.selected() == str(move)
    expect(space).to_be_in_viewport(ratio=0.5)


def test_on_a_phone_runes_draw_needs_no_swipe_to_the_deck(visit, club, store):
    game = play_on(store.create("rune", "duel", 2, seed=5), 1)
    tab = visit(club.seat_links(game)[0], **PHONE)
    tab.choice("draw").tap()
    tab.wait_for('#confirm[data-move="draw"]')
    assert tab.page.locator("#board").evaluate("node => node.scrollLeft") == 0


def test_on_a_phone_the_slider_is_in_sight_with_the_table_that_it_moves(visit, club, store):
    play_on(store.create("arnak", "island", 2, seed=5), 8)
    tab = visit(club.link(game="island", at=3), **PHONE)
    tab.wait_for_ply(3)
    assert tab.page.get_by_label("Timeline").evaluate(IS_UNCOVERED)
    expect(tab.page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_a_request_for_a_take_back_comes_into_sight(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    game.play(first_move(game.position, "dig"))
    tab = visit(club.seat_links(game)[1], **PHONE)
    tab.wait_for_ply(1)
    tab.page.locator(".chart").scroll_into_view_if_needed()
    game.seat(0).request_takeback()
    assert tab.button("Accept").evaluate(IS_UNCOVERED)


def test_on_a_phone_a_game_opens_at_its_top_from_the_foot_of_the_lobby(visit, club, store):
    store.create("tikal", "jungle", 2)
    tab = visit(club.host_link(), **PHONE)
    tab.page.locator(".games a").tap()
    tab.wait_for_ply(0)
    expect(tab.button("More")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_tap_reads_out_a_card_that_cannot_be_bought(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    tab = visit(club.link(game="island"), **PHONE)
    tab.wait_for_ply(game.position.ply)
    card = tab.page.locator('#board [data-spot^="card-"]').first
    tab.page.touchscreen.tap(*tab.point_on(card.get_attribute("data-spot")))
    assert tab.text(".tapped span") == card.locator("> title").text_content()
    assert too_small(tab) == []


def test_the_lobby_and_the_seats_fit_a_phone(visit, club, store):
    store.create("tikal", "x" * 40, ["A" * 64, "Bo"])
    tab = visit(club.host_link(), **PHONE)
    tab.wait_for(".games a")
    tab.check("Rune")
    tab.button("Start the game").tap()
    tab.wait_for("dialog .link")
    assert too_small(tab) == []


def test_the_arrow_keys_scroll_a_zoomed_table_and_else_travel(visit, club, store):
    game = play_on(store.create("tikal", "jungle", 2, seed=2), 2)
    tab = visit(club.link(game=game.name))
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
    tab = visit(club.link(game="island"))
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


@pytest.mark.parametrize(("rules", "settings"), [("rune", {}), ("tikal", {}), ("arnak", PHONE)])
def test_axe_finds_no_serious_fault_at_the_table(axe, visit, club, store, rules, settings):
    game = play_on(store.create(rules, "table", 2, seed=5), 4)
    tab = visit(club.seat_links(game)[game.position.to_act[0]], script=axe, **settings)
    tab.wait_for_controls()
    tab.press("ArrowDown")
    assert serious_faults(tab) == []


def test_axe_finds_no_serious_fault_in_the_hosts_screens_and_dialogs(axe, visit, club, store):
    game = play_on(store.create("counting", "sums", 2), 4)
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
    ):
        opener()
        tab.wait_for("dialog :is(.seats, table, [type=radio])")
        assert serious_faults(tab) == []
        tab.press("Escape")
