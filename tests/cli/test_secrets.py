"""Output is a spectator's unless --seat or --reveal is given."""

import re

import pytest

from tests.cli.terminal import run
from tests.page.test_replay_file import unpacked

READERS = [
    "show cards",
    "show cards --svg -",
    "log cards",
    "log cards --changes",
    "diff cards@e1 cards",
    "replay cards",
    "replay cards --html -",
    "branch cards other",
    "move cards act wait",
    "undo cards",
    "redo cards",
]


@pytest.fixture
def hands(toys):
    """Each seat's cards, once seat 0 has drawn, and has a move to undo and one to redo."""
    game = toys.game("cards")
    for move in "act draw", "act wait", "act wait":
        game.play(move)
    game.seat(0).undo()
    return [set(hand) for hand in game.position.state.hands]


@pytest.mark.parametrize(
    "command", READERS + [f"{one} --json" for one in READERS if not one.endswith("-")]
)
@pytest.mark.parametrize(("reader", "seats"), [("", []), ("--seat 0", [0]), ("--reveal", [0, 1])])
def test_a_reader_sees_exactly_the_hands_that_are_theirs(hands, command, reader, seats):
    output = run(f"{command} {reader}").output
    if "--html" in command:
        output += str(unpacked(output))
    assert set(re.findall(r"card-[0-9]+", output)) == set().union(*(hands[seat] for seat in seats))
    assert "987654321" not in output


def test_a_secret_move_is_redacted_wherever_it_is_told(hands):
    card = min(hands[0])
    for command in f"move cards hide {card}", "undo cards", "tree cards", "redo cards", "log cards":
        output = run(command).output
        assert "hide ?" in output and card not in output


def test_a_refusal_offers_no_other_seats_moves(hands):
    for words in "hide card-1", "hdie card-1":
        output = run(f"move cards {words} --seat 1", exits=1).output
        assert not hands[0] & set(re.findall(r"card-[0-9]+", output))
