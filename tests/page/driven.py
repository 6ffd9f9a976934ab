"""A browser that takes WebDriver's commands, which are named here as Marionette names them."""

from tests.page.tab import POINT_ON_SPOT

PATIENCE = 60  # seconds


class Driven:
    def send(self, command, **parameters):
        raise NotImplementedError

    def wait_for(self, selector):
        (element,) = self.send("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.send("ElementClick", id=self.wait_for(selector))

    def click_spot(self, spot):
        self.wait_for(f'[data-spot="{spot}"]')
        script = f"return ({POINT_ON_SPOT})(arguments[0])"
        x, y = self.send("ExecuteScript", script=script, args=[spot])
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, selector, keys):
        self.send("ElementSendKeys", id=self.wait_for(selector), text=keys)

    def text(self, selector):
        return self.send("GetElementText", id=self.wait_for(selector))
