"""Each general check finds the fault that it is for, and accuses no sound game."""

import itertools
import time
from typing import Annotated

import pytest

from ludolog.rules import Dealt, Draw, Move, OneOf, Pile, Refusal, Svg, frozen, replace
from ludolog.testing import RulesBroken, check_rules, fuzz, watchdog
from tests.testing.games import Race, Stuck, event_lines, imported, nobody_has_eleven
from tests.toys import Act, Add, Count, Hide, Secrets

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


def failure_of(rules, **settings):
    with pytest.raises(RulesBroken) as caught:
        check_rules(rules, **settings)
    return caught.value.failure


@pytest.mark.parametrize("rules", [Race, Race(), Secrets])
def test_a_sound_game_passes(rules):
    report = check_rules(rules, games=8)
    assert (report.games, report.failure) == (8, None)


class AcceptsFour(Race):
    def why_illegal(self, state, seat, move):
        return None if move.amount == 4 else super().why_illegal(state, seat, move)


class RefusesAListedMove(Race):
    def why_illegal(self, state, seat, move):
        if move.amount == 3 and state.totals[seat] == 5:
            return Refusal("too-far", "Not from 5.")
        return super().why_illegal(state, seat, move)


class HidesARefusalCode(Race):
    refusal_codes = ("another",)


class ListsTwice(Race):
    def legal_moves(self, state, seat):
        return [Add(1), Add(2), Add(1)]


class Mutates(Race):
    def apply(self, state, event):
        after = super().apply(state, event)
        if 6 in after.totals:
            object.__setattr__(state, "turn", 9)
        return after


class MutatesLongAfter(Race):
    def start(self, players, options):
        self.first = super().start(players, options)
        return self.first

    def apply(self, state, event):
        after = super().apply(state, event)
        if max(after.totals) >= 12:
            object.__setattr__(self.first, "goal", self.first.goal + 1)
        return after


class ViewMutates(Race):
    def view(self, state, viewer):
        object.__setattr__(state, "goal", 13)
        return super().view(state, viewer)


class HoldsAList(Race):
    def start(self, players, options):
        return Count([0] * players, 0, options.goal)


@frozen
class Secretive:
    pass


class HoldsAnUnnamedClass(Race):
    def start(self, players, options):
        return Count((0,) * players, 0, (Secretive(),))

    def awaited(self, state):
        return () if max(state.totals) >= 12 else (state.turn,)


class CountsItsCalls(Race):
    calls = itertools.count()

    def apply(self, state, event):
        return replace(super().apply(state, event), goal=12 + next(self.calls) % 5)


class ShufflesItsList(Race):
    calls = itertools.count()

    def legal_moves(self, state, seat):
        first = next(self.calls) % 3
        return [Add(1 + (first + step) % 3) for step in range(3)]


@frozen
class Shout(Move):
    notation = "shout {word}"
    word: Annotated[str, OneOf(["hey you", "hey  you"])]


class HasAmbiguousNotation(Race):
    move_types = (Shout,)

    def legal_moves(self, state, seat):
        return [Shout("hey you"), Shout("hey  you")]

    def apply(self, state, event):
        return super().apply(state, replace(event, move=Add(3)))


class AwaitsAStranger(Race):
    def awaited(self, state):
        return (5,) if 4 in state.totals else super().awaited(state)


class ScoresOneSeat(Race):
    player_counts = (2,)

    def scores(self, state):
        return state.totals[:1]


class DrawsNoSpots(Race):
    def draw_svg(self, view, names):
        return Svg.page(10, 10, "race")

    def spots(self, view, move):
        return ["button"]


class RefillsItsDeck(Secrets):
    def awaited(self, state):
        return Draw(Pile.of("deck", range(5))) if state.owed else super().awaited(state)

    def apply(self, state, event):
        if isinstance(event, Dealt):
            return replace(state, owed=state.owed[1:])
        return super().apply(state, event)


class DrawsFromNothing(Secrets):
    def start(self, players, options):
        return replace(super().start(players, options), deck=Pile.of("deck", ["card-10"]))


class ShowsHiddenCards(Secrets):
    def view(self, state, viewer):
        view = super().view(state, viewer)
        return view.model_copy(update={"hands": (*view.hands, *state.hidden)})


class ShowsHandsAndCannotResample(Secrets):
    def view(self, state, viewer):
        return super().view(state, replace(viewer, everything=True))

    def resample(self, state, seat, random):
        return state


class ListsByTheRivalsHand(Secrets):
    def legal_moves(self, state, seat):
        lucky = any(card[-1] in "02468" for card in state.hands[1 - seat])
        return [move for move in super().legal_moves(state, seat) if lucky or move != Act("peek")]


class ScoresTheHand(Secrets):
    def scores(self, state):
        return tuple(sum(int(card[-2:]) for card in hand) for hand in state.hands)


class NamesAPileAfterASecret(Secrets):
    def awaited(self, state):
        if state.owed and state.hands[0]:
            return Draw(replace(state.deck, name=f"deck-{state.hands[0][0]}"), state.owed[:1])
        return super().awaited(state)


class DrawingRemembers(Secrets):
    def view(self, state, viewer):
        self.last = state
        return super().view(state, viewer)

    def draw_svg(self, view, names):
        return Svg("svg", str(self.last.hands))


class LogsHiddenCards(Secrets):
    def redact(self, move):
        return f"hide {move.card} face down" if isinstance(move, Hide) else None

    def view(self, state, viewer):
        held = tuple(hand + hidden for hand, hidden in zip(state.hands, state.hidden, strict=True))
        return super().view(replace(state, hands=held), viewer)


class ResamplesByPeeking(Secrets):
    def resample(self, state, seat, random):
        random.seed(str(state.hands))
        return super().resample(state, seat, random)


FAULTS = [
    (Stuck, "dead-end", "no legal move"),
    (DrawsFromNothing, "dead-end", "empty pile"),
    (AcceptsFour, "unlisted-move-accepted", "add 4"),
    (RefusesAListedMove, "listed-move-refused", "Not from 5"),
    (HidesARefusalCode, "undeclared-refusal", "illegal-move"),
    (ListsTwice, "duplicate-move", "add 1"),
    (Mutates, "mutation", "in place"),
    (MutatesLongAfter, "mutation", "later changed"),
    (ViewMutates, "mutation", "only reads"),
    (HoldsAList, "mutable-state", "list"),
    (HoldsAnUnnamedClass, "snapshot", "Secretive"),
    (CountsItsCalls, "nondeterminism", "second time"),
    (ShufflesItsList, "nondeterminism", "lists"),
    (HasAmbiguousNotation, "round-trip", "notation"),
    (AwaitsAStranger, "bad-seats", "(5,)"),
    (ScoresOneSeat, "bad-result", "each seat"),
    (DrawsNoSpots, "missing-spot", "button"),
    (RefillsItsDeck, "pile-grew", "use a `Die`"),
    (ShowsHiddenCards, "leak", "view"),
    (ShowsHandsAndCannotResample, "leak", "/hands"),
    (ListsByTheRivalsHand, "leak", "legal moves"),
    (ScoresTheHand, "leak", "scores"),
    (NamesAPileAfterASecret, "leak", "awaited"),
    (DrawingRemembers, "leak", "drawing"),
    (LogsHiddenCards, "leak", "redact"),
    (ResamplesByPeeking, "bad-resample", "depends on secrets"),
]


@pytest.mark.parametrize(("rules", "check", "words"), FAULTS)
def test_a_fault_is_found_and_named(rules, check, words):
    failure = failure_of(rules)
    assert failure.check == check
    assert words in failure.message


@pytest.mark.parametrize(
    ("rules", "checks"),
    [
        (AcceptsFour, ["unlisted-move-accepted"]),
        (RefillsItsDeck, ["pile-grew", "leak", "bad-resample"]),
        (ScoresTheHand, ["leak"]),
        (HoldsAList, ["mutable-state", "snapshot", "stored-replay"]),
    ],
)
def test_a_skipped_check_does_not_fail_and_the_report_names_it(rules, checks):
    report = check_rules(rules, games=3, skip=checks)
    assert list(report.skipped) == sorted(checks)
    assert f"skipped {checks[0]}" in str(report)


def test_skipping_one_check_leaves_the_others():
    assert failure_of(ListsTwice, skip=["unlisted-move-accepted"]).check == "duplicate-move"


def test_an_invariant_can_be_skipped_by_its_name():
    class NeverTrue(Secrets):
        def invariants(self):
            return {"never": lambda state: False}

    assert "never" in check_rules(NeverTrue, games=2, skip="never").skipped


def test_a_state_that_the_stored_game_does_not_reach_is_found():
    class TellsListedMovesApart(Race):
        moves = (Add(1), Add(2), Add(3))

        def legal_moves(self, state, seat):
            return self.moves

        def apply(self, state, event):
            listed = any(event.move is move for move in self.moves)
            return super().apply(state, event if listed else replace(event, move=Add(0)))

    assert failure_of(TellsListedMovesApart).check == "stored-replay"


def test_a_secret_move_may_leave_another_card_face_up():
    class DiscardsTheRest(ShowsHiddenCards):
        """`hidden` is the face-up discards here: hiding a card keeps it and gives up the others."""

        def apply(self, state, event):
            if isinstance(event, Dealt) or not isinstance(event.move, Hide):
                return super().apply(state, event)
            hands, hidden = list(state.hands), list(state.hidden)
            hidden[event.seat] += tuple(
                card for card in hands[event.seat] if card != event.move.card
            )
            hands[event.seat] = (event.move.card,)
            return replace(state, hands=tuple(hands), hidden=tuple(hidden), moves=state.moves + 1)

        def resample(self, state, seat, random):
            return state

    assert check_rules(DiscardsTheRest, games=6).coverage["moves"].reached["hide"] > 10


def test_a_games_own_invariants_hold_between_deals_too():
    class EqualHands(Secrets):
        def invariants(self):
            return {"equal-hands": lambda state: len(state.hands[0]) == len(state.hands[1])}

    failure = failure_of(EqualHands)
    assert (failure.check, failure.events) == ("equal-hands", 1)


def test_a_games_own_transition_invariants_are_checked():
    class SmallSteps(Race):
        def transition_invariants(self):
            return {"small": lambda before, _, after: sum(after.totals) - sum(before.totals) < 3}

    assert event_lines(failure_of(SmallSteps).record) == ["0: add 3"]


def test_a_users_invariant_is_broken_in_the_last_position_of_the_record():
    failure = failure_of(Race, invariants=[nobody_has_eleven])
    assert failure.check == "nobody_has_eleven"
    assert "somebody has eleven" in failure.message
    assert 11 in imported(Race(), failure.record).scores


def test_a_users_invariant_is_never_shown_a_position_in_mid_deal():
    shown = set()
    check_rules(Secrets, games=2, invariants=[lambda position: shown.update(position.to_act)])
    assert shown == {0, 1}


def test_a_users_invariant_may_take_a_transition_and_return_false():
    def no_three(before, event, after):
        assert after.ply == before.ply + 1
        return event.move != Add(3)

    failure = failure_of(Race, invariants={"no threes": no_three})
    assert (failure.check, event_lines(failure.record)) == ("no threes", ["0: add 3"])


class CrashesOnFive(Race):
    def apply(self, state, event):
        after = super().apply(state, event)
        return {}["five"] if 5 in after.totals else after


def test_the_record_of_a_crash_stops_before_the_event_that_crashes():
    failure = failure_of(CrashesOnFive)
    assert (failure.check, failure.message) == ("crash", "`apply` raised KeyError: 'five'")
    assert "test_checks.py" in failure.traceback
    position = imported(CrashesOnFive(), failure.record)
    with pytest.raises(KeyError):
        position.play(failure.next_event.removeprefix("0: "))


def test_a_crash_in_an_aid_to_steering_is_shrunk_like_any_other():
    class BadLandmarks(Race):
        def landmarks_reached(self, before, event, after):
            return [str(1 // (after.totals[0] - 6))]

    assert event_lines(failure_of(BadLandmarks).record) == ["0: add 3", "0: add 3"]


@pytest.mark.parametrize("wait", [lambda: None, lambda: time.sleep(0.01)], ids=["busy", "asleep"])
@pytest.mark.slow
def test_a_call_that_never_returns_is_a_hang(wait, monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)

    class Spins(Race):
        def apply(self, state, event):
            while event.move == Add(2):
                try:  # noqa: SIM105
                    wait()
                except Exception:
                    pass
            return super().apply(state, event)

    failure = failure_of(Spins, players=1)
    assert (failure.check, failure.next_event) == ("hang", "0: add 2")


def test_a_slow_policy_is_no_hang(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)

    def ponder(position, moves, random):
        until = time.process_time() + 0.6 * (position.ply == 1)
        while time.process_time() < until:
            pass
        return moves[-1]

    assert fuzz(Race, games=1, players=1, policy=ponder).failure is None


def test_an_endless_game_is_cut_at_its_point_of_no_return(monkeypatch):
    for module in ("checks.protocol", "explorer"):
        monkeypatch.setattr(f"ludolog.testing.{module}.MAX_EVENTS", 200)

    class TrapAtEleven(Race):
        def apply(self, state, event):
            return state if 11 in state.totals else super().apply(state, event)

    failure = failure_of(TrapAtEleven, players=1)
    assert (failure.check, failure.events_before_shrinking) == ("endless", 200)
    assert failure.events <= 11
