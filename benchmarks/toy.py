"""The same toy game twice: as ludolog rules, and as an `eventsourcing` aggregate."""

from eventsourcing.domain import Aggregate, event

from ludolog.rules import Move, Refusal, Rules, View, frozen


@frozen
class Add(Move):
    notation = "add {amount}"
    amount: int


@frozen
class Tally:
    total: int
    turn: int


class TallyView(View):
    total: int


#: A real game has many different moves, which cannot all be decoded once and remembered.
DISTINCT = 5_000
MOVES = tuple(Add(1 + n) for n in range(DISTINCT))


class Toy(Rules):
    """Two seats take turns to add to a total, for ever."""

    name = "toy"
    state_type = Tally
    move_types = (Add,)
    view_type = TallyView

    def start(self, players, options):
        return Tally(0, 0)

    def awaited(self, state):
        return (state.turn,)

    def legal_moves(self, state, seat):
        return MOVES

    def why_illegal(self, state, seat, move):
        return None if 1 <= move.amount <= DISTINCT else Refusal("amount", "Add from 1 to 5,000.")

    def apply(self, state, event):
        return Tally(state.total + event.move.amount, 1 - state.turn)

    def view(self, state, viewer):
        return TallyView(total=state.total)

    def scores(self, state):
        return (state.total, state.total)


class ToyAggregate(Aggregate):
    def __init__(self):
        self.total = 0
        self.turn = 0

    @event("Added")
    def add(self, amount):
        self.total += amount
        self.turn = 1 - self.turn


def amount(number):
    """Each seat goes through all the moves."""
    return 1 + (number + number // DISTINCT) % DISTINCT


def record(moves, nested_branches=0):
    """A game of so many moves, then a chain of branches that each add one to the one before."""
    lines = ["rules: toy", "players: 2", *(f"add {amount(n)}" for n in range(moves))]
    for n in range(1, nested_branches + 1):
        lines += [f"branch b{n} from {f'b{n - 1}' if n > 1 else 'main'}", "add 1"]
    return "\n".join(lines)
