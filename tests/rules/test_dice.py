from collections import Counter
from fractions import Fraction
from hashlib import blake2b

import pytest

import ludolog
from ludolog import bots
from ludolog.events.moves import Deal
from ludolog.projections.states import state_codec
from ludolog.rules import Dealt, Die, Draw, Move, Pile, Rules, View, frozen, replace
from ludolog.rules.piles import Dealer
from ludolog.testing import check_rules


@frozen
class Roll(Move):
    notation = "roll {die}"
    die: int


@frozen
class Race:
    dice: tuple[Die, ...]
    totals: tuple[int, ...] = (0, 0)
    turn: int = 0
    rolling: int | None = None


class RaceView(View):
    totals: tuple[int, ...]


class Racing(Rules):
    """Seats take turns to roll die 0, which is fair, or die 1, which mostly gives nothing."""

    name = "racing"
    state_type = Race
    move_types = (Roll,)
    view_type = RaceView

    def start(self, players, options):
        return Race((Die.of("fair", range(1, 7)), Die.of("loaded", {0: 99, 8: 1})))

    def awaited(self, state):
        if state.rolling is not None:
            return Draw(state.dice[state.rolling])
        return () if max(state.totals) >= 60 else (state.turn,)

    def legal_moves(self, state, seat):
        return [Roll(0), Roll(1)]

    def apply(self, state, event):
        if not isinstance(event, Dealt):
            return replace(state, rolling=event.move.die)
        totals, dice = list(state.totals), list(state.dice)
        totals[state.turn] += int(event.piece)
        dice[state.rolling] = self.next_die(dice[state.rolling])
        return Race(tuple(dice), tuple(totals), 1 - state.turn)

    def next_die(self, die):
        return die.rolled()

    def view(self, state, viewer):
        return RaceView(totals=state.totals)

    def scores(self, state):
        return state.totals


class OneRoll(Racing):
    def awaited(self, state):
        return () if state.turn else super().awaited(state)


class ForgetsToRoll(Racing):
    def next_die(self, die):
        return die


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Racing()]) as store:
        yield store


def rolls(game, die="fair"):
    return [int(event.move["piece"]) for event in game.events() if event.pile == die]


def rolled(game, times=8):
    for _ in range(times):
        game.play("roll 0")
    return rolls(game)


def faces(die, seed, count):
    return [Dealer(seed).pick(replace(die, rolls=number)) for number in range(count)]


@pytest.mark.parametrize("seed", [0, 7, 2**128 - 1])
def test_a_roll_follows_the_formula_with_faces_sorted_as_text(seed):
    def by_the_formula(number):
        message = b"\x93\xa3die\xa1d" + bytes([number])
        digest = blake2b(message, key=seed.to_bytes(16, "big"), digest_size=16).digest()
        return ["10", "10", "9", "9", "9"][int.from_bytes(digest, "big") * 5 // 2**128]

    assert faces(Die.of("d", {9: 6, 10: 4}), seed, 40) == [by_the_formula(n) for n in range(40)]


@pytest.mark.parametrize("more", [0, Fraction(1, 10**60)], ids=["small", "past 128 bits"])
def test_faces_come_up_as_often_as_their_weights_say(more):
    counts = Counter(faces(Die.of("d", {"a": 1 + more, "b": 3, "c": 6}), 1, 5000))
    # Four standard deviations are at most 142.
    assert all(abs(counts[face] - n) < 142 for face, n in (("a", 500), ("b", 1500), ("c", 3000)))


def test_dice_with_the_same_odds_are_equal_however_they_are_given():
    die = Die.of("d", ["b", "a", "b"])
    assert die == Die.of("d", {"a": 5, "b": 10, "c": 0})
    assert die == Die.of("d", {"b": Fraction(1, 2), "a": Fraction(1, 4)}) != die.rolled()
    assert die.chances() == {"a": Fraction(1, 3), "b": Fraction(2, 3)}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "needs a face"),
        ({"a": 0}, "needs a face"),
        ({"a": 0.5}, "face a of the die 'd' has 0.5"),
        ({"a": -1, "b": 2}, "from 0 up"),
        ({"a": True}, "whole number"),
        (["two words"], "one word"),
        (["a", "A"], "more than letter case"),
    ],
)
def test_a_die_that_cannot_be_rolled_or_written_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        Die.of("d", given)


def test_a_pile_still_takes_only_the_keys_of_a_mapping():
    assert Pile.of("p", {"a": 3, "b": 0}).pieces == ("a", "b")


def test_the_nth_roll_is_the_same_after_an_undo_and_on_a_branch_unless_reshuffled(store):
    game = store.create("racing", seed=1)
    first = rolled(game)
    assert len(set(first)) > 1
    other = game.branch("other", at=0)
    other.play("roll 1")  # another die's rolls do not disturb this one's
    assert rolled(other) == first
    assert rolled(game.branch("anew", at=0, reshuffle=True), 8) != first  # but for 1 in 6**8
    game.undo(8)
    assert rolled(game) == first


def test_a_person_may_roll_any_face_again_and_again_and_no_other(store):
    game = store.create("racing", dealer="manual")
    for _ in range(3):
        waiting = game.play("roll 1")
        assert waiting.chances() == {Deal("0"): Fraction(99, 100), Deal("8"): Fraction(1, 100)}
        assert game.view_as().status(labels=True).dealing == "Roll of loaded"
        for wrong in ("deal 3", Deal("3")):
            with pytest.raises(ludolog.IllegalMove, match=r"on the die 'loaded'\. It has: 0, 8"):
                game.play(wrong)
        game.play("deal 8")
    assert game.position.scores == (16, 8)


def test_imported_rolls_come_again_after_an_undo_and_survive_export(store):
    typed = [6, 6, 1, 6, 2, 2, 6, 1]
    record = "rules: racing\nplayers: 2\n" + "".join(f"roll 0\ndeal {n}\n" for n in typed)
    game = store.import_record(record)
    game.undo(8)
    assert rolled(game) == typed
    assert store.import_record(game.export()).position == game.position


def test_a_record_needs_its_rolls_or_its_seed(store):
    record = "rules: racing\nplayers: 2\n{}\n" + "roll 0\n" * 8
    seeded = store.import_record(record.format("seed: 1"))
    assert rolls(seeded) == rolled(store.create("racing", seed=1))
    with pytest.raises(ludolog.BadRecord, match="from the die 'fair' is missing"):
        store.import_record(record.format(""))


def test_amending_keeps_the_later_rolls(store):
    game = store.create("racing", seed=1)
    first = rolled(game)
    game.amend(["roll 1", "deal 8"], ply=2)
    assert (rolls(game), rolls(game, "loaded")) == ([first[0], *first[2:]], [8])


def test_a_snapshot_keeps_the_weights_and_the_count():
    state, codec = Race((Die.of("d", {1: 10**30, 2: 1}).rolled(),)), state_codec(Race)
    assert codec.decode(codec.encode(state)) == state


def test_a_resampled_position_does_not_know_the_next_roll():
    position = ludolog.start(Racing(), seed=1)
    assert len({position.resample(0, seed).play("roll 0").scores for seed in range(60)}) == 6


@pytest.mark.parametrize("seed", range(3))
def test_a_bot_weighs_the_faces(seed):
    # With even faces the loaded die would be worth 4, and the fair one 3.5.
    (best, points), (_, fewer) = bots.rank(ludolog.start(OneRoll(), seed=seed), 0, seed=seed)
    assert best == Roll(0) and points > fewer + 2


def test_the_fuzzer_passes_dice_and_finds_one_that_is_never_rolled_on():
    check_rules(Racing, games=3, skip=["hash-seed"])
    with pytest.raises(AssertionError, match=r"die\.rolled\(\)"):
        check_rules(ForgetsToRoll, games=3, skip=["hash-seed"])


def test_a_number_of_faces_is_not_taken_for_the_faces():
    with pytest.raises(ValueError, match=r"range\(1, 7\)"):
        Die.of("d6", 6)
