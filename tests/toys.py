"""Games of a few lines, for testing the core."""

from typing import Literal

from ludolog.rules import (
    Dealt,
    Draw,
    Happening,
    Labels,
    Move,
    Options,
    Pile,
    Refusal,
    Rules,
    View,
    frozen,
    replace,
)


@frozen
class Add(Move):
    notation = "add {amount}"
    amount: int


@frozen
class Count:
    totals: tuple[int, ...]
    turn: int
    goal: int


class CountOptions(Options):
    goal: int = 10**9


class CountView(View):
    totals: tuple[int, ...]
    turn: int


class Counting(Rules):
    """Seats take turns to add 1, 2 or 3 to their total. No chance and no secrets."""

    name = "counting"
    player_counts = (1, 2, 3)
    options_type = CountOptions
    state_type = Count
    move_types = (Add,)
    view_type = CountView

    def start(self, players, options):
        return Count((0,) * players, 0, options.goal)

    def awaited(self, state):
        return () if max(state.totals) >= state.goal else (state.turn,)

    def legal_moves(self, state, seat):
        return [Add(1), Add(2), Add(3)]

    def apply(self, state, event):
        totals = list(state.totals)
        totals[event.seat] += event.move.amount
        return replace(state, totals=tuple(totals), turn=(event.seat + 1) % len(totals))

    def view(self, state, viewer):
        return CountView(totals=state.totals, turn=state.turn)

    def scores(self, state):
        return state.totals

    def idle_move(self, state, seat):
        return Add(1)


@frozen
class Round:
    totals: tuple[int, ...]
    chosen: tuple[int, ...]
    number: int = 1


class SealedView(View):
    number: int
    chosen: tuple[int | None, ...]


class Sealed(Labels, Rules):
    """Everyone chooses 1, 2 or 3 at once, in secret. The last choice shows them, and they count."""

    name = "sealed"
    player_counts = (2, 3, 4, 5)
    state_type = Round
    move_types = (Add,)
    view_type = SealedView

    def start(self, players, options):
        return Round((0,) * players, (0,) * players)

    def awaited(self, state):
        return tuple(seat for seat, amount in enumerate(state.chosen) if not amount)

    def legal_moves(self, state, seat):
        return [Add(1), Add(2), Add(3)]

    def apply(self, state, event):
        chosen = list(state.chosen)
        chosen[event.seat] = event.move.amount
        if not all(chosen):
            return replace(state, chosen=tuple(chosen))
        totals = tuple(map(sum, zip(state.totals, chosen, strict=True)))
        return Round(totals, (0,) * len(chosen), state.number + 1)

    def view(self, state, viewer):
        seen = [n if viewer.sees(seat) or not n else None for seat, n in enumerate(state.chosen)]
        return SealedView(number=state.number, chosen=seen)

    def scores(self, state):
        return state.totals

    def redact(self, move):
        return "add ?"

    def reveals(self, state, event):
        return len(self.awaited(state)) == 1

    def idle_move(self, state, seat):
        return Add(1)

    def happenings(self, before, event, after, names):
        yield Happening("sealed", f"You chose {event.move.amount}.", seen_by=(event.seat,))
        if after.number > before.number:
            yield Happening("shown", f"Round {before.number} is over.", list(after.totals))


@frozen
class Act(Move):
    notation = "act {what}"
    what: Literal["wait", "draw", "peek", "end"]


@frozen
class Hide(Move):
    notation = "hide {card}"
    card: str


@frozen
class Hands:
    deck: Pile
    hands: tuple[tuple[str, ...], ...]
    hidden: tuple[tuple[str, ...], ...]
    owed: tuple[int, ...]
    turn: int = 0
    moves: int = 0


class HandsView(View):
    hands: tuple[tuple[str, ...] | int, ...]
    turn: int
    moves: int


def _with(rows, seat, row):
    return (*rows[:seat], tuple(sorted(row)), *rows[seat + 1 :])


class Secrets(Rules):
    """Two seats with private hands. A turn is any number of moves, then `act end`.

    `act draw` deals two cards, `act peek` counts as revealing, and `hide CARD` is a secret move.
    """

    name = "secrets"
    state_type = Hands
    move_types = (Act, Hide)
    view_type = HandsView

    def start(self, players, options):
        deck = Pile.of("deck", [f"card-{number}" for number in range(10, 50)])
        return Hands(deck, ((), ()), ((), ()), owed=(0, 1))

    def awaited(self, state):
        if state.owed:
            return Draw(state.deck, seen_by=state.owed[:1])
        return () if state.moves >= 60 else (state.turn,)

    def legal_moves(self, state, seat):
        moves = [Act("wait"), Act("peek"), Act("end"), *map(Hide, state.hands[seat])]
        return [*moves, Act("draw")] if len(state.deck) >= 2 else moves

    def why_illegal(self, state, seat, move):
        if move in self.legal_moves(state, seat):
            return None
        if isinstance(move, Hide):
            return Refusal("not-in-hand", "You do not hold that card.")
        return Refusal("deck-empty", "The deck is empty.")

    def apply(self, state, event):
        if isinstance(event, Dealt):
            seat = state.owed[0]
            hands = _with(state.hands, seat, (*state.hands[seat], event.piece))
            return replace(
                state, deck=state.deck.without(event.piece), hands=hands, owed=state.owed[1:]
            )
        seat, state = event.seat, replace(state, moves=state.moves + 1)
        match event.move:
            case Hide(card):
                hands = _with(state.hands, seat, set(state.hands[seat]) - {card})
                hidden = _with(state.hidden, seat, (*state.hidden[seat], card))
                return replace(state, hands=hands, hidden=hidden)
            case Act("draw"):
                return replace(state, owed=(seat, seat))
            case Act("end"):
                return replace(state, turn=1 - seat)
        return state

    def view(self, state, viewer):
        hands = [hand if viewer.sees(seat) else len(hand) for seat, hand in enumerate(state.hands)]
        return HandsView(hands=hands, turn=state.turn, moves=state.moves)

    def scores(self, state):
        return tuple(map(len, state.hidden))

    def redact(self, move):
        return "hide ?" if isinstance(move, Hide) else None

    def reveals(self, state, event):
        return event.move == Act("peek")

    def resample(self, state, seat, random):
        rival = 1 - seat
        held, hidden = len(state.hands[rival]), len(state.hidden[rival])
        unseen = sorted(state.deck.pieces + state.hands[rival] + state.hidden[rival])
        random.shuffle(unseen)
        return replace(
            state,
            deck=Pile.of("deck", unseen[held + hidden :]),
            hands=_with(state.hands, rival, unseen[:held]),
            hidden=_with(state.hidden, rival, unseen[held : held + hidden]),
        )
