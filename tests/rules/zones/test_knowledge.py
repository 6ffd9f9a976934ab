"""A seat never knows more than it could at a real table, and remembers what it would."""

from collections import Counter, defaultdict
from random import Random

import pytest

from ludolog.rules import Viewer
from tests.rules.zones.table import TABLE, A, B, C, resampled, seen

SPECTATOR = None
#: The model's own account of who sees what, at a table for two.
SEERS = {
    "deck": (),
    "box": (),
    "row": (0, 1, SPECTATOR),
    A: (0,),
    B: (1,),
    ("brow", 0): (1,),
}
VIEWERS = SEERS["row"]


def outcomes(step, table, zones):
    """Each way in which a step can go: the model's table, the zones, and what is shown to whom."""
    kind, source, target, audience = step
    to, face_up = audience[0] if len(audience) == 1 else None, audience == VIEWERS
    here = table[source]
    if kind == "move one":
        for piece in set(here):
            rest = list(here)
            rest.remove(piece)
            after = table | {source: rest, target: [*table[target], piece]}
            yield after, zones.move(source, target, piece, face_up=face_up), face_up and piece
    elif kind == "move all":
        after = table | {source: [], target: table[target] + here}
        yield after, zones.move(source, target, face_up=face_up), face_up and str(sorted(here))
    elif kind == "swap":
        yield table | {source: table[target], target: here}, zones.swap(source, target), None
    elif kind == "show one":
        for piece in set(here):
            yield table, zones.show(source, piece, to=to), piece
    elif kind == "show all":
        yield table, zones.show(source, to=to), str(sorted(here))
    elif 1 in here:  # "Have you a 1?" is asked aloud, and a 1 is shown
        yield table, zones.show(source, 1), "yes"
    else:
        yield table, zones.rule_out(source, [1]), "no"


#: Two equal pieces become known in different ways, so that each may be in seat 1's hand or in a
#: place of its own. Then one is played from that hand.
TANGLE = [
    *[("move one", "deck", B, VIEWERS)] * 2,
    ("move one", B, "box", (1,)),
    ("move one", "deck", B, (1,)),
    ("move one", B, "row", VIEWERS),
]


def histories(pieces, script):
    """Every way in which a script can go, after each step. It is random, but script 0 is TANGLE.

    A history is the model's table, the zones, and all that each viewer has observed.
    """
    random = Random(script)
    table = {place: [] for place in SEERS} | {"deck": list(pieces)}
    found = [(table, TABLE.lay_out(2, deck=pieces), dict.fromkeys(VIEWERS, ()))]
    kinds = ["move one"] * 8 + ["move all", "swap", "show one", "show all", "ask"]
    for number in range(10):
        source = random.choice([place for place, held in found[0][0].items() if held])
        target = random.choice([place for place in SEERS if place != source])
        kind = random.choice(kinds)
        audience = VIEWERS if kind == "ask" else random.choice([(0,), (0,), (1,), (1,), VIEWERS])
        if not script:
            if number == len(TANGLE):
                return
            kind, source, target, audience = TANGLE[number]
        found = [
            (
                after,
                zones,
                {v: (*past[v], observed(after, v), v in audience and shown) for v in past},
            )
            for table, before, past in found
            for after, zones, shown in outcomes((kind, source, target, audience), table, before)
        ]
        if len(found) > 300:
            return
        yield found


def world(zones):
    return tuple(tuple(sorted(zones[place])) for place in SEERS)


def observed(table, viewer):
    return tuple(tuple(sorted(table[place])) for place in SEERS if viewer in SEERS[place])


def alike(found, viewer):
    """The histories in groups that the viewer cannot tell apart."""
    groups = defaultdict(list)
    for table, zones, past in found:
        assert world(zones) == world(table)
        groups[past[viewer]].append(zones)
    return groups.values()


each_deck = pytest.mark.parametrize("pieces", [(1, 2, 3, 4), (1, 1, 2, 2, 3), (1, 1, 1, 2, 2)])
SCRIPTS = 25


@each_deck
def test_a_view_depends_only_on_what_was_observed_and_names_only_what_is_certain(pieces):
    for script in range(SCRIPTS):
        for found in histories(pieces, script):
            for viewer in VIEWERS:
                for first, *others in alike(found, viewer):
                    picture = first.seen_by(Viewer(viewer))
                    assert all(zones.seen_by(Viewer(viewer)) == picture for zones in others)
                    for place in SEERS:
                        named = Counter(seen(first, viewer, place)) - Counter("?" * 9)
                        assert all(named <= Counter(one[place]) for one in (first, *others))


@each_deck
def test_resampling_depends_only_on_what_was_observed_and_can_give_any_possible_table(pieces):
    for script in range(SCRIPTS):
        *_, found = histories(pieces, script)
        for seat in (0, 1):
            for first, *others in alike(found, seat):
                twin = resampled(first, seat, script)
                assert all(resampled(zones, seat, script) == twin for zones in (twin, *others))
                for viewer in (seat, SPECTATOR):
                    assert twin.seen_by(Viewer(viewer)) == first.seen_by(Viewer(viewer))
                possible = set(map(world, (first, *others)))
                for seed in range(2000):
                    possible.discard(world(resampled(first, seat, seed)))
                    if not possible:
                        break
                assert not possible


def test_play_goes_on_from_a_resampled_table_with_true_views_for_everyone():
    for seed in range(40):
        random, zones = Random(seed), TABLE.lay_out(2, deck=(1,) * 5 + (2,) * 4 + (3,) * 3)
        for step in range(40):
            source = random.choice([place for place in SEERS if zones[place]])
            zones = zones.move(source, random.choice(list(SEERS)), random.choice(zones[source]))
            if step % 10 == 9:
                zones = resampled(zones, random.randrange(2), seed)
                for viewer in VIEWERS:
                    for place in SEERS:
                        named = Counter(seen(zones, viewer, place)) - Counter("?" * 12)
                        assert named <= Counter(zones[place])


@pytest.fixture
def peeked():
    """Seat 1 holds 1, 2 and 3, and seat 0 has seen the 1. Seat 2 holds a 4."""
    zones = TABLE.lay_out(3, deck=range(1, 9)).move("deck", C, 4)
    for piece in (1, 2, 3):
        zones = zones.move("deck", B, piece)
    return zones.show(B, 1, to=0)


def test_a_piece_that_was_seen_is_remembered_by_that_seat_alone(peeked):
    assert seen(peeked, 0, B) == (1, "?", "?")
    assert seen(peeked, 2, B) == seen(peeked, SPECTATOR, B) == ("?", "?", "?")
    assert all(1 in resampled(peeked, 0, seed)[B] for seed in range(20))


@pytest.mark.parametrize("played", [1, 2])
def test_a_known_card_may_or_may_not_be_the_one_played_face_down(peeked, played):
    zones = peeked.move(B, "box", played)
    assert (seen(zones, 0, B), seen(zones, 0, "box")) == (("?", "?"), ("?",))
    twins = [resampled(zones, 0, seed) for seed in range(600)]
    assert all(1 in twin[B] + twin["box"] for twin in twins)
    assert 160 < sum(twin["box"] == (1,) for twin in twins) < 240  # one card of three


def test_turning_up_that_card_settles_where_the_known_one_is(peeked):
    assert seen(peeked.move(B, "box", 2).show("box"), 0, B) == (1, "?")
    assert seen(peeked.move(B, "box", 1).show("box"), 0, B) == ("?", "?")


def test_a_known_card_is_followed_when_whole_hands_change_places(peeked):
    zones = peeked.swap("hand")
    assert (zones[A], zones[B], zones[C]) == ((4,), (), (1, 2, 3))
    assert (seen(zones, 0, C), seen(zones, 1, C)) == ((1, "?", "?"), (1, 2, 3))
    assert seen(zones, SPECTATOR, C) == ("?", "?", "?")


def test_a_known_card_is_no_longer_known_once_its_twin_may_have_been_played():
    zones = TABLE.lay_out(2, deck=(1, 1, 2)).move("deck", B, 1, face_up=True).move("deck", B, 1)
    assert seen(zones, 0, B) == (1, "?")
    assert seen(zones.move(B, "row", 1), 0, B) == ("?",)


def test_cards_that_were_shuffled_back_are_not_imagined_in_an_older_hand():
    zones = TABLE.lay_out(2, deck=(1, 2, 3, 4)).move("deck", B, 1).move("deck", "row", 2)
    zones = zones.move("row", "deck")
    assert {resampled(zones, 0, seed)[B] for seed in range(50)} == {(1,), (3,), (4,)}


def test_what_was_ruled_out_is_never_imagined(peeked):
    zones = peeked.rule_out(C, [5, 6, 7, 8])
    assert {resampled(zones, 0, seed)[C] for seed in range(50)} == {(2,), (3,), (4,)}


def test_resampling_never_contradicts_what_everyone_knows_of_equal_pieces():
    zones, heaps = TABLE.lay_out(3, deck=[1, 1, 1, *range(2, 8)]), ["box", C, ("brow", 0)]
    for number, heap in enumerate(heaps):
        for piece in (1, 2 + number, 5 + number):
            zones = zones.move("deck", heap, piece, face_up=True)
    for heap in heaps:
        zones = zones.move(heap, B, 1)
    zones = zones.move(B, A, 1)
    # Each heap began with one 1, and has gained nothing.
    twins = [resampled(zones, 0, seed) for seed in range(200)]
    assert max(twin[heap].count(1) for twin in twins for heap in heaps) == 1


def test_marks_are_packed_as_in_release_3_since_stored_games_are_checked_against_their_states():
    zones = TABLE.lay_out(2, deck=(1, 1, 2)).move("deck", A, 1).move("deck", B, 1)
    assert zones.move(A, "row", 1)._known == 0x110111110411041004
