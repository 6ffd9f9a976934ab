"""One person's browser tab, worked as they would work it."""

import re
from random import Random

PATIENCE = 60_000  # milliseconds

# The middle-most point at which the spot is the topmost one, or else is under the pointer at all.
POINT_ON_SPOT = """spot => {
  const node = document.querySelector(`[data-spot="${CSS.escape(spot)}"]`);
  node.scrollIntoView({block: "nearest", inline: "nearest"});
  const box = node.getBoundingClientRect();
  const shares = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92];
  const points = shares.flatMap(down => shares.map(
    across => [box.x + across * box.width, box.y + down * box.height].map(Math.round)));
  const isTop = point => document.elementFromPoint(...point)?.closest("[data-spot]") === node;
  const isUnder = point => document.elementsFromPoint(...point).some(hit => node.contains(hit));
  return points.find(isTop) ?? points.find(isUnder);
}"""


IS_INSIDE = """([inner, outer]) => {
  const box = spot => document.querySelector(`#board [data-spot="${CSS.escape(spot)}"]`)
    .getBoundingClientRect();
  const [a, b] = [box(inner), box(outer)];
  return a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
}"""

COUNT_MOVES = """
  window.movesSent = 0;
  const plainFetch = window.fetch;
  window.fetch = (request, ...rest) => {
    window.movesSent += request.method === "POST" && /\\/moves(\\?|$)/.test(request.url);
    return plainFetch(request, ...rest);
  };
"""


class Tab:
    def __init__(self, context, url, script=None):
        self.page = page = context.new_page()
        page.set_default_timeout(PATIENCE)
        #: Uncaught exceptions, and whatever the page's own security policy blocked.
        self.faults = []
        self.requests = []
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", self._hear)
        page.on("request", lambda request: self.requests.append(request))
        page.add_init_script(COUNT_MOVES + (script or ""))
        page.goto(url)

    def _hear(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def text(self, selector):
        return plain(self.page.locator(selector).text_content())

    def texts(self, selector):
        return [plain(text) for text in self.page.locator(selector).all_text_contents()]

    def wait_for(self, selector, text=None):
        pattern = text and re.compile("[\u2068\u2069]*".join(map(re.escape, text)))
        self.page.locator(selector, has_text=pattern).first.wait_for(state="attached")

    def wait_for_ply(self, ply):
        self.wait_for(f'#board[data-ply="{ply}"]')
        self.wait_until_sent()

    def wait_until_sent(self):
        """The stream may show a write before its answer comes. Until then, no other is taken."""
        self.page.locator("#confirm", has_text="Sending").wait_for(state="detached")

    def wait_for_controls(self):
        """Playwright would wait too, but each time that it tries again it scrolls differently."""
        self.wait_for(".controls:not([aria-disabled])")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def point_on(self, spot):
        point = self.page.evaluate(POINT_ON_SPOT, spot)
        assert point, f"the spot {spot} cannot be clicked"
        return point

    def click_spot(self, spot):
        self.page.mouse.click(*self.point_on(spot))

    def outlined(self, kind):
        script = "nodes => nodes.map(node => node.dataset.outline)"
        return set(self.page.locator(f"#board .{kind}").evaluate_all(script))

    def selected(self):
        return self.page.locator("#confirm").get_attribute("data-move")

    def choice(self, move):
        self.wait_for_controls()
        return self.page.locator(f'.choice[data-move="{move}"]')

    def check(self, name):
        self.page.get_by_role("radio", name=name).check()

    def confirm(self):
        self.wait_for_controls()
        self.page.locator("#confirm").click()

    def act(self, name):
        """Run an action from the menu."""
        self.button("More").click()
        self.in_dialog(name).click()

    def in_dialog(self, name):
        return self.page.locator("dialog").last.get_by_role("button", name=name, exact=True)

    def actions(self):
        self.button("More").click()
        names = self.texts(".menu button")
        self.press("Escape")
        return names

    def wait_until_gone(self, selector):
        self.page.locator(selector).wait_for(state="hidden")

    def clipboard(self, button):
        self.button(button).click()
        self.wait_for("#notice", button.replace("Copy", "Copied"))
        return self.page.evaluate("navigator.clipboard.readText()")

    def moves_sent(self):
        return self.page.evaluate("window.movesSent")

    def pick(self, text, spots):
        """Click a move's spots, or else its button, until it is selected or sent. Counts clicks."""
        clicks, before, spots = 0, self.moves_sent(), list(dict.fromkeys(spots))
        if len(spots) > 1 and self.page.evaluate(IS_INSIDE, [spots[1], spots[0]]):
            del spots[0]  # a click on a part of a piece is a click on the piece too

        def is_picked():
            return self.moves_sent() > before or self.selected() == text

        for spot in spots:
            if not is_picked():
                self.click_spot(spot)
                clicks += 1
        if not is_picked() and self.page.locator(".amount").is_visible() and text[-1].isdigit():
            self.page.locator(".amount input").fill(text.split()[1])
            clicks += 1
        if not is_picked() and not self.choice(text).count():
            self.button("List all").click()
            clicks += 1
        if not is_picked():
            self.choice(text).click()
            clicks += 1
        return clicks

    def choose(self, position, move):
        """Pick a move. One that can be undone is thereby played."""
        self.wait_for_ply(position.ply)
        self.page.locator("#confirm").wait_for()
        self.pick(str(move), spots(position, move))

    def play(self, game, move):
        """Pick a move, confirm it if the page asks, and see that the game has it."""
        position, before = game.position, self.moves_sent()
        self.choose(position, move)
        if self.moves_sent() == before:
            self.confirm()
        self.wait_until_sent()
        self.wait_for_ply(game.position.ply)
        assert game.at(position.ply + 1) == position.play(move)

    def copied_link(self, name="the link to this move"):
        self.button("Copy link").click()
        link = self.clipboard(f"Copy {name}")
        self.press("Escape")
        return link


def spots(position, move):
    return position.rules.spots(position.view(position.to_act[0]), move)


def expect(locator):
    from playwright.sync_api import expect  # without Playwright, the tests must still be collected

    expect.set_options(timeout=PATIENCE)
    return expect(locator)


def plain(text):
    """Without the marks that keep a player's name from reordering a sentence."""
    return text.replace("\u2068", "").replace("\u2069", "")


def labels(game, seat=None):
    """The labels of the moves played, as a seat or a spectator reads them."""
    events = game.view_as(seat).events(labels=True)
    return [event.label for event in events if event.seat != "dealer"]


def first_move(position, verb):
    return next(move for move in position.legal_moves() if str(move).startswith(verb))


def play_until(game, is_found, seed=0):
    """Play at random until a position gives something, and return that."""
    random = Random(seed)
    while not (found := is_found(game.position)):
        game.play(random.choice(game.position.legal_moves()))
    return found
