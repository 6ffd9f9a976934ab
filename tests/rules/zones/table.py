"""A table with a zone of each kind, for tests that move the pieces themselves."""

from random import Random

from ludolog.rules import Move, Viewer, ZoneRules, Zones, frozen


@frozen
class Go(Move):
    notation = "go"


@frozen
class State:
    zones: Zones
    note: int | str | None = None


class Table(ZoneRules):
    """Its set-up and its one move do what the functions given to it do."""

    name = "table"
    state_type = State
    move_types = (Go,)
    shared_zones = {"deck": "nobody", "box": "nobody", "row": "everyone"}
    seat_zones = {"hand": "owner", "brow": "others"}

    def __init__(self, first=None, go=None):
        self.first, self.go = first, go

    def set_up(self, players, options):
        return State(self.first(self.lay_out(players, deck=(1, 2, 3, 4))))

    def to_move(self, state):
        return [0]

    def legal_moves(self, state, seat):
        return [Go()]

    def after_move(self, state, seat, move):
        return self.go(state.zones)

    def scores(self, state):
        return (0, 0)


TABLE = Table()
A, B, C = (("hand", seat) for seat in range(3))


def seen(zones, seat, where):
    name, *owner = [where] if isinstance(where, str) else where
    picture = zones.seen_by(Viewer(seat))[name]
    return picture[owner[0]] if owner else picture


def resampled(zones, seat, seed):
    return TABLE.resample(State(zones), seat, Random(seed)).zones
