"""One person's browser tab, worked as they would work it."""

PATIENCE = 20_000  # milliseconds

# The middle-most point at which the spot is the topmost one, or else is under the pointer at all.
_POINT_ON_SPOT = """spot => {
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
        if script:
            page.add_init_script(script)
        page.goto(url)

    def _hear(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def wait_for(self, selector, text=None):
        self.page.locator(selector, has_text=text).first.wait_for(state="attached")

    def wait_for_ply(self, ply):
        self.wait_for(f'#board[data-ply="{ply}"]')

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def point_on(self, spot):
        point = self.page.evaluate(_POINT_ON_SPOT, spot)
        assert point, f"the spot {spot} cannot be clicked"
        return point

    def click_spot(self, spot):
        self.page.mouse.click(*self.point_on(spot))

    def outlined(self, kind):
        script = "nodes => nodes.map(node => node.dataset.outline)"
        return set(self.page.locator(f"#board .{kind}").evaluate_all(script))

    def selected(self):
        return "".join(self.texts("#confirm code"))

    def choose(self, position, move):
        """Click a move's spots, and then its button if they have not singled it out."""
        self.wait_for_ply(position.ply)
        self.page.locator("#confirm").wait_for()
        for spot in dict.fromkeys(spots(position, move)):
            if self.selected() != str(move):
                self.click_spot(spot)
        if self.selected() != str(move):
            self.button(str(move)).click()

    def play(self, game, move):
        """Choose a move and confirm it, and see that the game has it."""
        position = game.position
        self.choose(position, move)
        self.page.locator("#confirm").click()
        self.wait_for_ply(position.ply + 1)
        assert game.at(position.ply + 1) == position.play(move)

    def copied_link(self):
        self.button("Copy link").click()
        self.wait_for("#notice", "Copied")
        return self.page.evaluate("navigator.clipboard.readText()")


def spots(position, move):
    return position.rules.spots(position.view(position.to_act[0]), move)


def first_move(position, verb):
    return next(move for move in position.legal_moves() if str(move).startswith(verb))
