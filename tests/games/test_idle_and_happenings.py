"""What `idle_move` and `happenings` promise in all three games."""

import json
from functools import cache
from random import Random

import pytest

import ludolog
from ludolog.projections.position import admit, advance

#: Each set-up, and the most moves that idle seats need by the rules. In Arnak that is a pass, an
#: `end` and a `done` a round, and 15 to finish an action. In Tikal it is a `lay` and an `end` for
#: each of 36 tiles, a `choose` and up to four passes in an auction, and four scoring rounds. In
#: Rune it is a card, a follow-up and a `decline` for each card.
SET_UPS = [
    ("arnak", 1, (("difficulty", 3),), 5 * 3 + 15),
    ("arnak", 4, (("side", "snake"),), 4 * 5 * 3 + 15),
    ("tikal", 3, (), 36 * 2 + 4 * 3),
    ("tikal", 4, (("mode", "auction"),), 36 * 7 + 4 * 4),
    ("rune", 1, (), 8 * 3),
    ("rune", 4, (("grand_master", True),), 24 * 3),
]
each_set_up = pytest.mark.parametrize(("name", "players", "options", "most"), SET_UPS)


@cache
def whole_game(name, players, options):
    """Each position of a game whose players seldom pass, with the event that came next."""
    position = ludolog.start(name, players, options=dict(options), dealer="manual")
    random, steps = Random(players), []
    while not position.is_over:
        moves = position.legal_moves()
        (move,) = random.choices(moves, [0.05 if one.kind == "pass" else 1 for one in moves])
        steps.append((position, admit(position, move, None)))
        position = advance(*steps[-1])
    return steps


@each_set_up
def test_an_idle_move_is_legal_and_chosen_from_what_the_seat_knows(name, players, options, most):
    for position, _ in whole_game(name, players, options):
        if not position.draw:
            rules, (seat,) = position.rules, position.to_act
            move = rules.idle_move(position.state, seat)
            assert move in position.legal_moves()
            assert move == rules.idle_move(position.resample(seat, 1).state, seat)


@each_set_up
def test_idle_seats_soon_end_a_game_from_any_point(name, players, options, most):
    steps, random = whole_game(name, players, options), Random(0)
    for position, _ in [steps[0], *random.choices(steps, k=12)]:
        idle, made = random.sample(range(players), random.randint(1, players)), 0
        while not position.is_over:
            if (seat := position.to_act[0]) in idle:
                position, made = (
                    position.play(position.rules.idle_move(position.state, seat)),
                    made + 1,
                )
            else:
                position = position.play(random.choice(position.legal_moves()))
            assert made <= most


@each_set_up
def test_happenings_are_public_json_and_depend_on_no_secret(name, players, options, most):
    def caused(position, event):
        after = advance(position, event)
        return position.rules.happenings(position.state, event, after.state, position.players)

    compared = 0
    for position, event in whole_game(name, players, options):
        happenings = caused(position, event)
        assert all(one.seen_by is None for one in happenings)
        assert all(json.loads(json.dumps(one.data)) == one.data for one in happenings)
        for seat in range(players):
            twin = position.resample(seat, seat)
            if str(event) in map(str, twin.legal_moves()):
                assert caused(twin, event) == happenings
                compared += len(happenings)
    assert compared
