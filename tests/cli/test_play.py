"""`ludolog play`, with its lines read from a pipe."""

import os
import re
from pathlib import Path

import pytest

from ludolog.cli.play.menu import Menu
from ludolog.projections.models import legal_move
from tests.cli.terminal import printed
from tests.playing import notation
from tests.toys import Add

pytestmark = pytest.mark.usefixtures("folder")

COUNT = "play tests.toys:Counting --name g --option goal=30"
RESUME = "play g --rules tests.toys:Counting"
SECRETS = "play tests.toys:Secrets --name g --seed 1"
RUNE = "play rune --name g --seed 1 --iterations 3"


def test_by_default_one_person_meets_search(store):
    assert "To resume: ludolog play g\n" in printed(RUNE)
    assert store.game("g").players == ("Seat 0", "search")


def test_a_move_is_typed_or_picked_by_number_and_the_reply_is_told(store):
    shown = printed(f"{COUNT} --bot greedy", "ADD  1", "2")
    assert notation(store.game("g")) == ["add 1", "add 3", "add 2", "add 3"]
    assert "Since your last move:\n   4  greedy: add 3\n" in shown


def test_a_resumed_game_remembers_its_bots_and_can_be_reseated(store):
    printed(f"{COUNT} --players Ann,greedy,greedy", "1")
    printed(RESUME, "2")
    printed(f"{RESUME} --bot 1=human", "1", "1")
    assert [move[-1] for move in notation(store.game("g"))] == list("133233113")


def test_bots_alone_play_to_the_end(store):
    shown = printed(f"{COUNT} --players greedy,greedy")
    assert "  19  greedy 0: add 3" in shown
    assert "Game over: greedy 0 wins, 30-27." in shown
    assert "To resume" not in shown and "back: ludolog undo " in shown


def test_a_bot_with_no_seat_named_takes_the_only_one(store):
    assert "Game over: greedy wins" in printed(f"{COUNT} --players 1 --bot greedy")


def test_only_the_command_line_can_load_a_bot(store):
    Path("timid_bot.py").write_text("def timid(position, seat, random): return 'add 1'")
    assert "--bot timid_bot:timid" in printed(f"{COUNT} --bot timid_bot:timid", "3")
    assert "never loads code" in printed(RESUME, "3", status=2)
    assert notation(store.game("g")) == ["add 3", "add 1"]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("ad 1", "Did you mean 'add'"),
        ("udno", "Did you mean 'undo'"),
        ("add 7", "'add 1'"),
        ("add x", "Write 'add <amount>'"),
        ("0", "numbered from 1 to 3"),
        ("9" * 5000, "numbered from 1 to 3"),
        ("\x1b[2J", "neither a move nor a command"),
        ("undo", "nothing to undo"),
        ("undo anyway", "nothing to undo"),
        ("undo all", "Write 'undo [N] [anyway]'"),
        ("redo", "nothing to redo"),
        ("hint 1", "from 0 to 0"),
        ("note", "Write 'note [@PLY] TEXT'"),
        ("note @0", "Write 'note [@PLY] TEXT'"),
        ("2-1", "numbered from 1 to 3"),
        ("2-3", "3 add 3"),
        ("log all", "Write 'log' alone"),
        ("branch a/b", "A branch's name"),
        ("branch b 99", "99"),
        ("moves take", "No legal move begins"),
        ("", "or 'help'"),
        ("help", "branch [NAME [PLY]]"),
        ("hint", "Hint: add 3 (number 3)"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_line_that_is_no_move_is_answered_and_the_game_goes_on(store, line, answer):
    shown = printed(f"{COUNT} --players Ann,Ben", line, "add 2")
    assert answer in shown.split("Ann> ")[1].partition("\n")[2]
    assert "\x1b" not in shown
    assert notation(store.game("g")) == ["add 2"]


def test_quit_leaves_at_once(store):
    printed(COUNT, "quit", "add 1")
    assert store.game("g").position.ply == 0


def test_a_long_list_is_folded_and_first_words_open_it(store):
    opening, narrowed, _ = printed(RUNE, "lay 4 r0").split("Seat 0> ")
    assert re.search(r"1-5 Lay card 4 .* \[lay 4 r0 \.\.\.\]", opening)
    fifth = re.search(r"^5 Lay .*\[lay (.*)\]", narrowed, re.MULTILINE)[1].split()
    printed("play g", "5")
    assert notation(store.game("g"))[-1].split()[1:] == fifth


def test_the_menu_counts_upward_and_offers_each_next_word_once():
    menu = Menu([legal_move(Add(amount)) for amount in (10, -1, 9, -2)])
    assert menu.following([]) == ["add"]
    assert menu.following(["add"]) == ["-2", "-1", "9", "10"]
    assert menu.following(["add", "9"]) == []


def test_undo_is_fair_until_told_otherwise(store):
    shown = printed(
        f"{SECRETS} --bot 1=human", "act wait", "act wait", "undo 2", "act draw", "undo"
    )
    assert "once a piece has been dealt. If it was a slip, 'undo anyway'" in shown
    drawn = notation(store.game("g"))
    assert drawn[2] == "act draw"
    printed("play g --rules tests.toys:Secrets", "undo anyway")
    assert store.game("g").position.ply == 0
    printed("play g --rules tests.toys:Secrets", "act draw")
    assert notation(store.game("g")) == drawn


def test_undo_anyway_and_redo_carry_the_bots_replies(store):
    shown = printed(f"{COUNT} --players Ann,greedy,greedy", "1", "2", "3", "undo", "undo 2 anyway")
    assert "another player's move" in shown
    assert store.game("g").position.scores == (1, 3, 3)
    printed(RESUME, "redo")
    assert store.game("g").position.scores == (3, 6, 6)
    printed(RESUME, "undo anyway", "redo 2")
    assert store.game("g").position.scores == (6, 9, 9)


def test_branch_starts_lists_and_switches(store):
    shown = printed(f"{COUNT} --bot greedy", "1", "branch bold 0", "3", "branch")
    assert "  main at ply 2\n* bold at ply 2" in shown
    assert "ludolog play g:bold" in shown
    printed("play g:bold --rules tests.toys:Counting", "branch main", "2")
    assert store.game("g").position.scores == (3, 6)
    assert store.game("g", "bold").position.scores == (3, 3)


def test_no_card_of_a_bot_is_ever_shown(store):
    shown = printed(f"{SECRETS} --bot greedy", "act end", "log", "show")
    state = store.game("g").position.state
    assert state.hands[0][0] in shown
    assert "greedy: hide ?" in shown
    assert state.hidden[1]
    assert not any(card in shown for card in state.hands[1] + state.hidden[1])


def test_simultaneous_bids_are_asked_of_each_person_once(store):
    printed("play tests.bots.puzzles:Haggle --name g --players Ann,search,Ben", *"111111")
    assert store.game("g").position.is_over


def test_the_manual_dealer_is_a_person_who_may_correct_a_deal(store):
    shown = printed(f"{RUNE} --dealer manual", "99", "moves", "2", "undo", "deal 3", *"45678", "1")
    assert "To deal: Seat 0's hand, card 1 of 3" in shown
    assert "'99' is not in the pile" in shown
    *deals, move = notation(store.game("g"))
    assert deals == [f"deal {card}" for card in range(3, 9)]
    assert move.startswith("lay 3")


def test_a_slash_reaches_a_command_that_a_move_hides(store):
    cells = (f"hint {cell}" for cell in (0, 3, 1, 4))
    shown = printed("play tests.bots.puzzles:Noughts --name g --players A,B", *cells, "/hint")
    assert "Hint: hint 2" in shown


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("runes", 1, "Did you mean 'rune'"),
        ("rune --bot serch", 1, "Did you mean 'search'"),
        ("rune --bot 2=greedy", 2, "a seat from 0 to 1"),
        ("rune --players 1 --bot 1=greedy", 2, "a seat from 0 to 0"),
        ("rune --name a/b", 1, "A game's name"),
        ("rune --iterations 0", 1, "Iterations are"),
    ],
)
def test_a_bad_start_leaves_no_file(command, status, cause):
    assert cause in printed(f"play {command}", status=status)
    assert not os.listdir()


def test_a_stored_game_is_never_started_again_or_changed_in_the_past(store):
    printed(RUNE)
    assert "Resume it: ludolog play g" in printed(RUNE, status=1)
    assert "has begun" in printed("play g --players 4", status=2)
    assert "branch first" in printed("play g@0", status=2)
    assert len(store.games()) == 1


def test_a_person_resigns_and_is_told_how_to_play_on(store):
    shown = printed(f"{COUNT} --players Ann,greedy", "3", "resign", "3")
    assert "Game over, Ann resigned: greedy wins, 3-3." in shown
    assert "To take the ending back: ludolog undo g" in shown
    assert store.game("g").position.ply == 2


def test_notes_are_added_to_any_ply_as_typed_and_never_shown_to_a_seat(store):
    printed(f"{COUNT} --players Ann,greedy", "1")
    store.game("g").set_note("The host's secret", at=1)
    shown = printed(RESUME, "note @1 Too timid, x² “really”", "note Ouch", "log", "2")
    assert "secret" not in shown and shown.count("Ann to move.") == 2
    assert [(note.ply, note.text) for note in store.game("g").notes()] == [
        (1, "The host's secret\nToo timid, x² “really”"),
        (2, "Ouch"),
    ]
    assert store.game("g").position.ply == 4


def test_a_hint_at_a_past_ply_is_only_for_ones_own_decisions(store):
    shown = printed(f"{SECRETS} --bot greedy --iterations 2", "act end", "hint 1", "hint @0")
    assert "It was not your move at ply 1. Your latest were at: 0." in shown
    assert "At ply 0 you played 'act end'." in shown
    state = store.game("g").position.state
    assert not any(card in shown for card in state.hands[1] + state.hidden[1])


def test_words_of_a_label_find_a_move_without_playing_it(store):
    _, found, _ = printed(RUNE, "upside down card 4").split("Seat 0> ")
    listed = re.findall(r"\[(.*)\]", found)
    legal = map(str, store.game("g").position.legal_moves())
    assert sorted(listed) == sorted(text for text in legal if text.startswith("lay 4 r2 "))


def test_the_dealer_types_printed_names_or_several_pieces(store):
    printed("play arnak --name g --dealer manual", "Guardian's Ocarina", "whip hat rope")
    assert notation(store.game("g")) == [
        f"deal {piece}" for piece in ("guardians-ocarina", "whip", "hat", "rope")
    ]
