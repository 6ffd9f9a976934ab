from fractions import Fraction
from hashlib import blake2b

import pytest

import ludolog
from ludolog.rules import Pile
from ludolog.rules.piles import Dealer
from tests.toys import Secrets


def by_the_formula(seed, name, pieces):
    """The dealing formula, with its msgpack written out by hand."""
    pieces = sorted(map(str, pieces))
    while pieces:
        message = b"\x92" + bytes([0xA0 + len(name)]) + name.encode() + bytes([len(pieces)])
        digest = blake2b(message, key=seed.to_bytes(16, "big"), digest_size=16).digest()
        yield pieces.pop(int.from_bytes(digest, "big") % len(pieces))


@pytest.mark.parametrize("seed", [0, 7, 2**64, 2**128 - 1])
def test_the_dealer_follows_the_formula_with_pieces_sorted_as_text(seed):
    pieces = [*range(1, 17), 3, 3]
    pile, dealt = Pile.of("deck", pieces), []
    while pile:
        dealt.append(Dealer(seed).pick(pile))
        pile = pile.without(dealt[-1])
    assert dealt == list(by_the_formula(seed, "deck", pieces))


def test_a_game_is_dealt_by_the_formula():
    cards = by_the_formula(7, "deck", [f"card-{n}" for n in range(10, 50)])
    assert ludolog.start(Secrets(), seed=7).state.hands == ((next(cards),), (next(cards),))


def test_without_a_seed_games_differ():
    assert len({ludolog.start(Secrets()).digest for _ in range(20)}) > 10


def test_the_manual_dealer_is_awaited_and_offered_each_distinct_piece():
    position = ludolog.start("rune", players=4, dealer="manual").play("deal 7")
    assert position.to_act == (ludolog.DEALER,) == ("dealer",)
    odds = {str(deal): chance for deal, chance in position.chances().items()}
    assert odds == {f"deal {n}": Fraction(1 if n == 7 else 2, 31) for n in range(1, 17)}
    assert position.legal_moves() == list(position.chances())
    assert (position.ply, position.legal_moves(0)) == (0, [])


@pytest.mark.parametrize(
    ("move", "seat", "code"),
    [
        ("deal card-10", None, "not-in-pile"),
        ("act wait", None, "deal-awaited"),
        ("deal card-11", 0, "deal-awaited"),
    ],
)
def test_only_the_dealer_deals_and_only_what_is_in_the_pile(move, seat, code):
    position = ludolog.start(Secrets(), dealer="manual").play("DEAL CARD-10")
    with pytest.raises(ludolog.IllegalMove) as refusal:
        position.play(move, seat)
    assert refusal.value.code == code


@pytest.mark.parametrize("pieces", [["k", "K"], ["10♥"], ["two words"]])
def test_a_pile_refuses_pieces_that_a_deal_could_not_name(pieces):
    with pytest.raises(ValueError, match="A piece is one word"):
        Pile.of("deck", pieces)


def test_taking_a_piece_that_a_pile_lacks_names_both():
    with pytest.raises(ValueError, match="'3' is not in the pile 'deck'"):
        Pile.of("deck", [1, 2]).without("3")
    with pytest.raises(ValueError, match="A piece is text"):
        Pile.of("deck", [1, 2]).without(1)
