"""On phones and tablets the table can be read and hit, as measured on the real page."""

from itertools import islice
from random import Random
from statistics import median

import pytest

import ludolog
from ludolog.page import replay_html
from ludolog.rules import Svg, Viewer
from tests.page.tab import expect, first_move, play_until, spots
from tests.playing import notation, play_on
from tests.toys import Counting


def touch_screen(width, height):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


PHONE, SMALL_PHONE = touch_screen(390, 844), touch_screen(360, 740)
NAMES = ["Annabel Lee-Whitmore", "Bo", "Cyrus", "Diana"]

# The drawing's text, each piece at hand, and the largest place where each spot can be hit.
MEASURE = """() => {
  const isShown = node => getComputedStyle(node).visibility === "visible"
    && node.getBoundingClientRect().width > 0 && !node.closest(".overlay");
  const textSizes = root => [...root.querySelectorAll("text")].filter(isShown).map(text => {
    const {a, b} = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  });
  const targets = {};
  for (const node of [...document.querySelectorAll("[data-spot], [data-piece]")].filter(isShown)) {
    const {width, height} = node.getBoundingClientRect();
    const spot = node.dataset.spot ?? node.dataset.piece;
    targets[spot] = Math.max(targets[spot] ?? 0, Math.min(width, height));
  }
  const hand = [...document.querySelectorAll(".hand > *")].map(node => {
    const {x, width, top, bottom} = node.getBoundingClientRect();
    const isHit = y => node.contains(document.elementFromPoint(x + width / 2, y));
    return {
      spot: node.dataset.piece ?? null,
      words: node.ariaLabel ?? node.title,
      smallest_text: Math.min(99, ...textSizes(node)),
      is_in_sight: isHit(top + 3) && isHit(bottom - 3),
    };
  });
  return {text: textSizes(document.querySelector("#board")), targets, hand};
}"""

# Text under 12 px and controls under 44 px, outside the drawing and its copies.
TOO_SMALL = """() => {
  const faults = [];
  for (const node of document.querySelectorAll("#app *, dialog *")) {
    if (node.closest("#board, .hand, title") || !node.checkVisibility()) continue;
    const scale = node.getScreenCTM?.() ?? {a: 1, b: 0};
    const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(scale.a, scale.b);
    const hasText = [...node.childNodes].some(one => one.nodeType === 3 && one.data.trim());
    if (hasText && size < 11.95) faults.push(`${node.textContent}: text of ${size}`);
    if (!node.matches("button, a, select, input, summary")) continue;
    const {width, height} = (node.closest("label") ?? node).getBoundingClientRect();
    if (Math.min(width, height) < 43.9) faults.push(`${node.outerHTML}: ${width} by ${height}`);
  }
  if (document.documentElement.scrollWidth > screen.width) faults.push("the page scrolls sideways");
  return faults;
}"""

IS_UNCOVERED = """node => {
  const {x, y, width, height} = node.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === node;
}"""


def too_small(tab):
    return tab.page.evaluate(TOO_SMALL)


def tap(tab, spot):
    if (piece := tab.page.locator(f'.hand [data-piece="{spot}"]')).count():
        piece.first.tap()
    else:
        centred = "node => node.scrollIntoView({block: 'center'})"
        tab.page.locator(f'#board [data-spot="{spot}"]').first.evaluate(centred)
        tab.page.touchscreen.tap(*tab.point_on(spot))


def scenes(game):
    """Play at random. Stop where a new kind of move is on offer, and at each quarter's end."""
    random, position, line = Random(1), game.position, []
    while not position.is_over:
        moves = position.legal_moves()
        busy = [move for move in moves if move.kind not in ("pass", "end")] or moves
        kind = random.choice(sorted({move.kind for move in busy}))
        move = random.choice([move for move in busy if move.kind == kind])
        line.append((move, {move.kind for move in moves}))
        position = position.play(move)
    seen, quarters = set(), {(len(line) - 1) * quarter // 4 for quarter in range(5)}
    for ply, (move, kinds) in enumerate(line):
        if kinds - seen or ply in quarters:
            seen |= kinds
            yield game.position
        game.play(move)


def needed(position, seat):
    """By the rules, what a seat decides with: spots, and words of pieces that cannot be picked."""
    view = position.view(seat)
    if position.rules.name == "arnak":
        resources = ("coin", "compass", "tablet", "arrowhead", "jewel")
        cards = [f"hand-{card.id}" for card in view.players[seat].hand]
        return [*cards, *(f"stock-{seat}-{one}" for one in resources), "at home", "idol"]
    if position.rules.name == "rune":
        return [f"card-{card}-r{turn}" for card in view.players[seat].hand for turn in range(4)]
    if view.phase == "bid":
        return [*(f"tile-{tile.name}" for tile in view.auction.display), "Bidding", "to bid with"]
    return ["reserve-explorer", f"{view.action_points} action point"] * (view.phase == "act")


def measure(tab, position):
    """In pixels: the drawing's median text, the least text at hand, and the least target."""
    (seat,), where = position.to_act, f"at move {position.ply}"
    tab.wait_for_ply(position.ply)
    tab.wait_for(".turn.awaited")
    tab.page.evaluate("scrollTo(0, 0)")
    found = tab.page.evaluate(MEASURE)
    for wanted in needed(position, seat):
        pieces = [one for one in found["hand"] if wanted == one["spot"] or wanted in one["words"]]
        assert any(one["is_in_sight"] for one in pieces), (wanted, where)
    assert too_small(tab) == [], where
    usable = {spot for move in position.legal_moves() for spot in spots(position, move)}
    # A card of Rune is picked by any of its rotations.
    sizes = {one: found["targets"].get(one, found["targets"].get(f"{one}-r0", 0)) for one in usable}
    assert {spot: size for spot, size in sizes.items() if size < 23.99} == {}, where
    text = median(found["text"])
    at_hand = min((one["smallest_text"] for one in found["hand"]), default=99)
    assert text >= 10 and at_hand >= 11.99, where
    return text, at_hand, min(sizes.values(), default=99)


TABLES = [
    ("arnak", 4, {}),
    ("tikal", 4, {"mode": "auction"}),
    ("rune", 4, {"grand_master": True}),
    ("arnak", 2, {}),
    ("arnak", 1, {"side": "snake"}),
    ("tikal", 2, {}),
    ("rune", 2, {}),
]


@pytest.mark.parametrize(
    ("rules", "players", "options", "stops"),
    [(*table, 2) for table in TABLES[:3]]
    + [pytest.param(*table, None, marks=pytest.mark.slow) for table in TABLES],
)
def test_on_a_phone_text_can_be_read_targets_can_be_hit_and_the_hand_is_in_sight(
    visit, club, store, rules, players, options, stops
):
    game = store.create(rules, "table", NAMES[:players], seed=5, options=options)
    tab = visit(club.host_link(game="table", **{"as": "turn"}), **PHONE)
    figures = [measure(tab, position) for position in islice(scenes(game), stops)]
    least = [f"{min(column):.1f}" for column in zip(*figures, strict=True)]
    print(f"{rules} for {players}, least of {len(figures)} positions:", *least)


@pytest.mark.parametrize(("rules", "verb"), [("rune", "lay"), ("tikal", "lay"), ("arnak", "play")])
def test_on_a_small_phone_a_move_is_played_by_taps(visit, club, store, rules, verb):
    game = store.create(rules, "table", ["A" * 64, "Bo"], seed=5)
    position = game.position
    move = first_move(position, verb)
    tab = visit(club.seat_links(game)[position.to_act[0]], **SMALL_PHONE)
    tab.wait_for(".hand .usable")
    expect(tab.page.locator(".question")).to_be_in_viewport(ratio=1)
    for spot in spots(position, move)[rules == "rune" :]:
        tap(tab, spot)
    tab.wait_for_ply(1)
    assert str(move) in notation(game)
    tab.button("More").tap()
    assert too_small(tab) == []


def test_on_a_phone_a_preview_lies_on_the_spot_of_its_move(visit, club, store):
    for rules, verb in (("arnak", "dig"), ("tikal", "lay"), ("rune", "lay")):
        game = store.create(rules, rules, 2, seed=5)
        position = game.position
        tab = visit(club.seat_links(game)[position.to_act[0]], **PHONE)
        tab.wait_for(".hand .usable")
        while not tab.selected().startswith(verb):
            tab.press("ArrowDown")
        move = next(one for one in position.legal_moves() if str(one) == tab.selected())
        spot = spots(position, move)[0 if rules == "tikal" else -1]
        target = tab.page.locator(f'#board [data-spot="{spot}"]').first
        expect(target).to_be_in_viewport(ratio=1)
        # Both are measured at once, since the page may still be scrolling to them.
        assert target.evaluate("""node => {
          const {x, y, width, height} = node.getBoundingClientRect();
          const preview = document.querySelector(".preview");
          const {left, right, top, bottom} = preview.getBoundingClientRect();
          const isOver = left < x + width / 2 && x + width / 2 < right
            && top < y + height / 2 && y + height / 2 < bottom;
          return isOver && right - left < 5 * width;
        }"""), rules


def test_on_a_phone_the_page_scrolls_to_a_move_that_is_chosen_from_the_list(visit, club, store):
    game = store.create("arnak", "island", 2, seed=2)
    move = play_until(
        game, lambda position: [one for one in position.legal_moves() if one.kind == "research"]
    )[0]
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **PHONE)
    space = tab.page.locator(f'#board [data-spot="{spots(game.position, move)[-1]}"]')
    tab.wait_for(".hand button")
    expect(space).not_to_be_in_viewport()
    while tab.selected() != str(move):
        tab.press("ArrowDown")
    expect(space).to_be_in_viewport(ratio=1)
    assert space.locator("rect").evaluate(IS_UNCOVERED)


def test_on_a_phone_a_hand_that_was_scrolled_starts_at_its_top_again(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **touch_screen(280, 520))
    tab.wait_for(".hand button")
    hand = tab.page.locator(".hand")
    assert hand.evaluate("node => (node.scrollTop = 999, node.scrollTop)") > 0
    game.play(first_move(game.position, "dig"))
    tab.wait_for_ply(1)
    expect(hand).to_have_js_property("scrollTop", 0)


def test_on_a_phone_a_figure_is_hit_from_anywhere_in_its_half_of_the_hex(visit, club, store):
    game = store.create("tikal", "jungle", 2, seed=5)
    game.play(first_move(game.position, "lay"))
    game.play("enter explorer 0,4")
    tab = visit(club.seat_links(game)[0], **PHONE)
    tab.wait_for(".hand .usable")
    base = tab.page.locator('#board [data-spot="hex-0-4"]').bounding_box()
    corner = base["x"] + 0.75 * base["width"], base["y"] + 0.6 * base["height"]
    tab.page.touchscreen.tap(*corner)
    tab.wait_for('.picked[data-outline="explorer-0-4"]')


@pytest.mark.parametrize(
    "screen",
    [PHONE, touch_screen(820, 1180), touch_screen(1180, 820)],
    ids=["phone", "tablet", "tablet on its side"],
)
def test_a_tap_reads_a_piece_that_cannot_be_picked(visit, club, store, screen):
    store.create("arnak", "island", 2, seed=5)
    tab = visit(club.watch_link(game="island"), **screen)
    tab.wait_for_ply(0)
    card = tab.page.locator('#board [data-spot^="card-"]').first
    card.tap()
    expect(tab.page.locator(".tapped")).to_have_text(card.locator("> title").text_content())
    expect(tab.page.locator(".tapped")).to_be_in_viewport(ratio=1)
    tab.page.locator("h1").tap()
    tab.wait_until_gone(".tapped")


def test_a_long_press_reads_a_card_and_does_not_play_it(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    (spot,) = spots(game.position, first_move(game.position, "play"))
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **PHONE)
    card = tab.page.locator(f'.hand [data-piece="{spot}"]').first
    box, screen = card.bounding_box(), tab.page.context.new_cdp_session(tab.page)
    finger = {"x": box["x"] + 20, "y": box["y"] + 20}
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    tab.wait_for(".tapped", card.get_attribute("title"))
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    card.dispatch_event("click")  # as a browser sends that does not take the press for a long one
    assert (tab.moves_sent(), tab.selected()) == (0, "")


def test_a_phone_on_its_side_has_the_hand_beside_the_table(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    tab = visit(club.seat_links(game)[game.position.to_act[0]], **touch_screen(844, 390))
    tab.wait_for(".hand .usable")
    found = tab.page.evaluate(MEASURE)
    assert median(found["text"]) >= 10 and all(one["is_in_sight"] for one in found["hand"])


def test_turning_a_tablet_changes_the_layout(visit, club, store):
    store.create("arnak", "island", 2, seed=5)
    tab = visit(club.watch_link(game="island"), **touch_screen(820, 1180))
    tab.wait_for("#board > .narrow")
    tab.page.set_viewport_size({"width": 1180, "height": 820})
    tab.wait_for("#board > svg:not(.narrow)")
    expect(tab.page.locator("#board > svg")).to_be_in_viewport(ratio=0.99)


def test_a_replay_file_has_the_narrow_layout_too(visit, store, tmp_path):
    game = play_on(store.create("arnak", "island", 2, seed=5), 3)
    (file := tmp_path / "island.html").write_text(replay_html(game, Viewer(0)), encoding="utf-8")
    tab = visit(file.as_uri(), **PHONE)
    tab.wait_for_ply(3)
    assert median(tab.page.evaluate(MEASURE)["text"]) >= 10


class OnlyWide(Counting):
    def draw_svg(self, view, names):
        page = Svg.page(1200, 600, "Sums")
        card = page.add("g", spot="card", data_hand="")
        card.add("rect", width=40, height=20, fill="white")
        card.add("text", "add", y=15, font_size=9)
        return page

    def spots(self, view, move):
        return ["card"] * (str(move) == "add 1")


class TestADrawingWithNoNarrowLayout:
    @pytest.fixture
    def store(self):
        with ludolog.open(":memory:", rules=[OnlyWide]) as store:
            yield store

    def test_has_its_hand_enlarged_and_can_be_zoomed(self, visit, club, store):
        game = store.create("counting", "sums", 2)
        tab = visit(club.seat_links(game)[0], **PHONE)
        tab.wait_for(".hand .usable")
        (card,) = tab.page.evaluate(MEASURE)["hand"]
        assert card["smallest_text"] >= 12 and card["is_in_sight"]
        assert tab.button("Zoom").is_visible()
        tap(tab, "card")
        tab.wait_for('#confirm[data-move="add 1"]')


def test_on_a_phone_the_slider_is_in_sight_with_the_table_that_it_moves(visit, club, store):
    play_on(store.create("arnak", "island", 2, seed=5), 8)
    tab = visit(club.watch_link(game="island", at=3), **SMALL_PHONE)
    tab.wait_for_ply(3)
    assert tab.page.get_by_label("Timeline").evaluate(IS_UNCOVERED)
    expect(tab.page.locator('#board [data-spot="site-L9"]')).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_request_for_a_take_back_comes_into_sight(visit, club, store):
    game = store.create("arnak", "island", 2, seed=5)
    game.play(first_move(game.position, "dig"))
    tab = visit(club.seat_links(game)[1], **SMALL_PHONE)
    tab.wait_for_ply(1)
    tab.page.locator(".chart").scroll_into_view_if_needed()
    game.seat(0).request_takeback()
    assert tab.button("Accept").evaluate(IS_UNCOVERED)


def test_on_a_phone_a_game_opens_at_its_top_from_the_foot_of_the_lobby(visit, club, store):
    store.create("tikal", "jungle", 2)
    tab = visit(club.host_link(), **SMALL_PHONE)
    tab.page.locator(".games a").tap()
    tab.wait_for_ply(0)
    expect(tab.button("More")).to_be_in_viewport(ratio=1)


def test_the_lobby_and_the_seats_fit_a_phone(visit, club, store):
    store.create("tikal", "x" * 40, ["A" * 64, "Bo"])
    tab = visit(club.host_link(), **SMALL_PHONE)
    tab.wait_for(".games a")
    tab.check("Rune")
    tab.button("Start the game").tap()
    tab.wait_for("dialog .link")
    assert too_small(tab) == []
