from ludolog.rules import Happening, Labels
from tests.toys import Counting


class Told(Counting, Labels):
    name = "told"

    def happenings(self, before, event, after, names):
        yield Happening("added", f"{names[event.seat]} has {after.totals[event.seat]}")
        yield Happening("whisper", "Only for seat 1", seen_by=(1,))
