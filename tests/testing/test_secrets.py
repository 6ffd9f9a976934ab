"""Leaks and forgotten `reveals` are found, and games that only look like them pass."""

from itertools import count
from typing import Literal

import pytest

from ludolog.rules import Dealt, Draw, Move, Pile, Played, Rules, View, frozen, replace
from ludolog.testing import check_rules, fuzz
from tests.testing.games import event_lines
from tests.toys import Act, Hide, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")

FRUIT = ("fig", "fig", "fig", "lime", "lime", "lime", "plum", "plum", "plum")


@frozen
class Name(Move):
    notation = "name {fruit}"
    fruit: Literal["fig", "lime", "plum"]


@frozen
class Baskets:
    stock: Pile
    hands: tuple[tuple[str, ...], ...]
    #: What each seat has set aside, or been given.
    aside: tuple[tuple[str, ...], ...] = ((), ())
    moves: int = 0


class BasketsView(View):
    hand: tuple[str, ...] | None
    aside: tuple[str, ...] | None
    moves: int


def put(rows, seat, row):
    return tuple(tuple(sorted(row)) if index == seat else old for index, old in enumerate(rows))


def less(row, fruit):
    return row[: row.index(fruit)] + row[row.index(fruit) + 1 :]


class Guessing(Rules):
    """Two seats hold three fruits each, and name any fruit aloud, to no effect, four times."""

    name = "fruit"
    state_type, view_type, move_types = Baskets, BasketsView, (Name,)

    def start(self, players, options):
        return Baskets(Pile.of("stock", FRUIT), ((), ()))

    def awaited(self, state):
        if len(state.stock) > 3:
            return Draw(state.stock, seen_by=(len(state.stock) % 2,))
        return (state.moves % 2,) if state.moves < 4 else ()

    def legal_moves(self, state, seat):
        return [Name(fruit) for fruit in sorted(set(FRUIT))]

    def apply(self, state, event):
        if isinstance(event, Dealt):
            (seat,) = event.seen_by
            hands = put(state.hands, seat, (*state.hands[seat], event.piece))
            return replace(state, stock=state.stock.without(event.piece), hands=hands)
        return replace(self.effect(state, event.seat, event.move.fruit), moves=state.moves + 1)

    def effect(self, state, seat, fruit):
        return state

    def view(self, state, viewer):
        if viewer.seat is None:
            return BasketsView(hand=None, aside=None, moves=state.moves)
        hand, aside = state.hands[viewer.seat], state.aside[viewer.seat]
        return BasketsView(hand=hand, aside=aside, moves=state.moves)

    def scores(self, state):
        return 0, 0

    def resample(self, state, seat, random):
        rival = 1 - seat
        hand, aside = state.hands[rival], state.aside[rival]
        unseen = sorted(state.stock.pieces + hand + aside)
        random.shuffle(unseen)
        hands = put(state.hands, rival, [unseen.pop() for _ in hand])
        asides = put(state.aside, rival, [unseen.pop() for _ in aside])
        return replace(state, hands=hands, aside=asides, stock=Pile.of("stock", unseen))


class Asking(Guessing):
    """A seat may name only a fruit that it holds, and keeps it."""

    def legal_moves(self, state, seat):
        return [Name(fruit) for fruit in sorted(set(state.hands[seat]))]


class Spending(Asking):
    """The named fruit leaves the game in the open, and no view remembers it."""

    def effect(self, state, seat, fruit):
        return replace(state, hands=put(state.hands, seat, less(state.hands[seat], fruit)))


class Hoarding(Spending):
    """The named fruit is set aside, face down."""

    def effect(self, state, seat, fruit):
        aside = put(state.aside, seat, (*state.aside[seat], fruit))
        return replace(super().effect(state, seat, fruit), aside=aside)

    def redact(self, move):
        return "name ?"


class Passing(Hoarding):
    """The named fruit is passed face down to the rival, who looks at it."""

    def effect(self, state, seat, fruit):
        aside = put(state.aside, 1 - seat, (*state.aside[1 - seat], fruit))
        return replace(Spending.effect(self, state, seat, fruit), aside=aside)


@pytest.mark.parametrize("rules", [Guessing, Asking, Spending, Hoarding, Passing])
def test_naming_a_piece_that_one_holds_is_not_in_itself_a_leak(rules):
    assert check_rules(rules, games=40).coverage["moves"].reached["name"] > 100


class HoardsAloud(Hoarding):
    redact = Rules.redact


class HoardsInSight(Hoarding):
    """A spectator sees what is set aside, and `resample` takes it to be known."""

    def view(self, state, viewer):
        return super().view(state, viewer).model_copy(update={"aside": sum(state.aside, ())})

    def resample(self, state, seat, random):
        made_up = super().resample(replace(state, aside=((), ())), seat, random)
        return replace(made_up, aside=state.aside)


@pytest.mark.parametrize(
    ("rules", "words"), [(HoardsAloud, "Check `redact`"), (HoardsInSight, "spectator")]
)
def test_a_piece_that_is_put_face_down_must_not_be_shown(rules, words):
    failure = fuzz(rules).failure
    assert (failure.check, failure.events) == ("leak", 6 + 1)
    assert words in failure.message


class Spying(Guessing):
    """Naming a plum shows its player the rival's hand from then on."""

    def effect(self, state, seat, fruit):
        if fruit != "plum":
            return state
        return replace(state, aside=put(state.aside, seat, state.hands[1 - seat]))

    def resample(self, state, seat, random):
        if state.aside[seat]:
            return state
        return replace(
            super().resample(replace(state, aside=((), ())), seat, random), aside=state.aside
        )


class SpyingForGood(Spying):
    def reveals(self, state, event):
        return event.move == Name("plum")


class SpyingBeforeADeal(Spying):
    """Each move is followed by a public deal, which no seat can undo."""

    def awaited(self, state):
        if state.moves % 2:
            return Draw(Pile.of(f"coin-{state.moves}", ["heads"]))
        return (0,) if 0 < state.moves < 4 else super().awaited(state)

    def apply(self, state, event):
        if isinstance(event, Played) or event.pile == "stock":
            return super().apply(state, event)
        return replace(state, moves=state.moves + 1)


def test_a_move_that_shows_a_secret_and_can_be_undone_is_found():
    failure = fuzz(Spying).failure
    assert failure.check == "missing-reveals"
    assert event_lines(failure.record)[6:] == ["0: name plum"]


@pytest.mark.parametrize("rules", [SpyingForGood, SpyingBeforeADeal])
def test_a_move_that_no_seat_can_undo_may_show_a_secret(rules):
    assert check_rules(rules).failure is None


@pytest.mark.parametrize("seed", range(5))
def test_the_only_move_of_a_rare_kind_is_checked_for_leaks(seed):
    class OwnCards(View):
        hand: tuple[str, ...] = ()
        hidden: tuple[str, ...] = ()

    class NamesWhatItHides(Secrets):
        view_type = OwnCards

        def view(self, state, viewer):
            if viewer.seat is None:
                return OwnCards()
            return OwnCards(hand=state.hands[viewer.seat], hidden=state.hidden[viewer.seat])

        def redact(self, move):
            return None

    def hides_once_in_ten_games(position, moves, random):
        hides = [move for move in moves if isinstance(move, Hide)]
        return hides[0] if position.ply == 50 and next(games) % 10 == 0 else Act("wait")

    games = count(1)
    failure = fuzz(NamesWhatItHides, games=10, seed=seed, policy=hides_once_in_ten_games).failure
    assert (failure.check, failure.game) == ("leak", 10)


@pytest.mark.parametrize("seed", range(5))
def test_a_deal_that_seldom_follows_a_common_move_is_checked_for_leaks(seed):
    class ShowsTheRivalItsDraws(Secrets):
        def awaited(self, state):
            if state.owed and state.moves:
                return Draw(state.deck, seen_by=(0, 1))
            return super().awaited(state)

    def draws_once_in_ten_games(position, moves, random):
        return Act("draw" if position.ply == 50 and next(games) % 10 == 0 else "wait")

    games = count(1)
    report = fuzz(ShowsTheRivalItsDraws, games=10, seed=seed, policy=draws_once_in_ten_games)
    assert (report.failure.check, report.failure.game) == ("leak", 10)
