"""What a campaign plays, what it reports, and what it refuses."""

from enum import Enum
from typing import Literal

import pytest
from pydantic import Field

from ludolog import BadOptions, UnknownRules
from ludolog.rules import Options, Refusal, replace
from ludolog.testing import check_rules, fuzz
from tests.testing.games import Race
from tests.toys import Add, Secrets

pytestmark = pytest.mark.usefixtures("no_second_process")


class Pace(Enum):
    SLOW = "slow"
    FAST = "fast"


class ManyOptions(Options):
    goal: int = 4
    title: str = ""
    teams: bool = False
    side: Literal["a", "b"] = "b"
    pace: Pace = Pace.SLOW
    handicap: int | None = Field(None, gt=0, lt=3)


class Varied(Race):
    options_type = ManyOptions
    player_counts = (1, 2)

    def start(self, players, options):
        if options.teams and players == 1:
            raise BadOptions("Teams need two.")
        return super().start(players, options)


def set_ups_played(**settings):
    played = set()

    def note(position):
        played.add((len(position.players), position.options))

    check_rules(Varied, invariants=[note], **settings)
    return played


def test_every_combination_of_players_and_options_that_the_rules_accept_is_played():
    played = set_ups_played()
    assert len(played) == (1 + 2) * 2 * 2 * 3
    assert {options.handicap for _, options in played} == {None, 1, 2}


def test_given_options_are_played_alone_with_each_count_that_accepts_them():
    assert set_ups_played(options={"teams": True}) == {(2, ManyOptions(teams=True))}


def test_the_report_says_what_was_reached_and_what_never_was():
    class Shy(Secrets):
        refusal_codes = ("not-in-hand", "deck-empty", "unheard-of")

        def landmarks(self):
            return ["tenth move", "thousandth move"]

        def landmarks_reached(self, before, event, after):
            return ["tenth move"] * (before.moves == 9 and after.moves == 10)

    report = check_rules(Shy, games=3, policy=lambda position, moves, random: moves[0])
    coverage = report.coverage
    assert report.steps == 3 * (2 + 60)
    assert (coverage["moves"].reached, coverage["moves"].never) == ({"act": 180}, ["hide"])
    assert coverage["landmarks"].reached == {"tenth move": 3}
    assert coverage["refusals"].never == ["deck-empty", "unheard-of"]
    assert sum(coverage["pieces"].reached.values()) == 6
    assert len(coverage["pieces"].reached) + len(coverage["pieces"].never) == 40
    assert "landmarks: 1 of 2; never: thousandth move" in str(report)


class Lock(Race):
    """Twelve right moves in a row, of three each time: one game in half a million."""

    player_counts = (1,)
    combination = (2, 1, 3, 3, 1, 2, 2, 3, 1, 1, 3, 2)

    def apply(self, state, event):
        (done,) = state.totals
        if event.move == Add(self.combination[done]):
            return replace(state, totals=(done + 1,))
        return replace(state, goal=0)

    def evaluate(self, state, seat):
        return 0

    def landmarks_reached(self, before, event, after):
        return [f"tumbler {after.totals[0]}"] * (after.totals != before.totals)


def test_steering_opens_a_lock_that_uniform_play_does_not():
    shut = {"shut": lambda position: position.scores != (12,)}
    uniform = fuzz(Lock, games=200, invariants=shut, policy=lambda _, moves, rng: rng.choice(moves))
    assert uniform.failure is None
    assert fuzz(Lock, games=200, invariants=shut).failure.events == 12


def test_steering_needs_no_landmarks_to_go_on_from_a_rare_move():
    class Ladder(Lock):
        """On each of eleven rungs, one move of three leads on, and the others end the game."""

        landmarks_reached = Race.landmarks_reached

        def legal_moves(self, state, seat):
            return [Add(3 * state.totals[0] + step) for step in (1, 2, 3)]

        def apply(self, state, event):
            return super().apply(state, replace(event, move=Add(event.move.amount % 3 + 1)))

    shut = {"shut": lambda position: position.scores != (11,)}
    assert fuzz(Ladder, games=300, invariants=shut).failure.events == 11


def test_steering_plays_each_card_of_a_large_deck_soon():
    hidden = set()
    fuzz(Secrets, games=6, invariants=[lambda at: hidden.update(*at.state.hidden)])
    assert len(hidden) == 40


def test_looking_ahead_is_rationed_in_a_game_with_many_moves():
    class Wide(Race):
        player_counts = (1,)
        tried = 0

        def legal_moves(self, state, seat):
            return [Add(amount) for amount in range(1, 41)]

        def why_illegal(self, state, seat, move):
            return None if 1 <= move.amount <= 40 else Refusal("too-much", "Add from 1 to 40.")

        def evaluate(self, state, seat):
            self.tried += 1
            return 0

    rules = Wide()
    report = fuzz(rules, games=300, options={"goal": 400}, skip=["bad-result"])
    assert report.failure is None
    assert 0 < rules.tried < 5 * report.steps


def test_a_seed_decides_a_campaign():
    first, again, other = (fuzz(Secrets, games=9, seed=seed).coverage for seed in (1, 1, 2))
    assert first == again != other


def test_a_time_limit_ends_a_campaign_and_progress_is_told():
    told = []
    report = fuzz(Race, seconds=0.2, games=10**9, progress=told.append)
    assert 1 <= report.games < 10**9
    assert told[-1].games == report.games


def test_a_policy_must_choose_a_legal_move():
    with pytest.raises(BadOptions, match="add 7"):
        fuzz(Race, policy=lambda position, moves, random: Add(7))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"games": 0}, "number of games"),
        ({"games": True}, "number of games"),
        ({"seconds": float("nan")}, "time limit"),
        ({"skip": ["leaks"]}, "Did you mean 'leak'"),
        ({"skip": [3]}, "no check called 3"),
        ({"skip": ["crash"]}, "cannot be skipped"),
        ({"seed": -1}, "seed"),
        ({"players": 9}, "1, 2 or 3 players"),
        ({"options": {"gaol": 3}}, "Did you mean 'goal'"),
        ({"policy": "random"}, "A policy is a function"),
        ({"policy": lambda position, moves: moves[0]}, "A policy is a function"),
        ({"executor": 2}, "An executor is"),
        ({"invariants": ["text"]}, "is a function"),
        ({"invariants": [lambda before, after: True]}, "must take"),
    ],
)
def test_bad_arguments_are_refused_by_name(settings, words):
    with pytest.raises(BadOptions, match=words):
        fuzz(Race, **settings)


def test_unknown_rules_are_refused():
    with pytest.raises(UnknownRules, match="Did you mean 'rune'"):
        check_rules("runes")
