"""`amend`, `promote`, `note`, `hint`, `analyse`, and records of one line or of several games."""

import pytest

from tests.cli.terminal import data, error, run
from tests.playing import notation

pytestmark = pytest.mark.usefixtures("toys")


@pytest.mark.parametrize(
    ("words", "amounts"),
    [
        ("sums@2 add 1", "1131"),
        ("sums@e3 'add 1'", "1131"),
        ("sums@2 add 1 --count 1 --expect 5", "1131"),
        ("sums@2 'add 1' 'add 1' --count 2", "1111"),
        ("sums@2 'add 1' 'add 1' --insert", "111231"),
        ("sums@2 --remove --count 2", "11"),
    ],
)
def test_amend_replaces_inserts_or_removes_and_plays_the_rest_again(toys, words, amounts):
    assert "The old line ends at sums@e5." in run(f"amend {words}").stdout
    assert notation(toys.game("sums")) == [f"add {amount}" for amount in amounts]
    assert data("show sums@e5")["scores"] == [4, 3]


def test_amend_takes_negative_numbers_and_names_the_move_that_no_longer_fits(toys):
    game = toys.create("rune", "g", seed=1)
    game.play("lay 4 r1 0,2")
    run("amend g@1 lay 4 r1 -1,-1")
    assert notation(game)[-1] == "lay 4 r1 -1,-1"
    assert "add 1" in error("amend sums@1 add 3")["message"]  # the goal comes a move sooner


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("amend sums add 1", 2),
        ("amend sums@2", 2),
        ("amend sums@2 add 1 --remove", 2),
        ("amend sums@2 add 1 --insert --count 2", 2),
        ("amend sums@2 add 1 --isnert", 2),
        ("amend sums@2 add 9", 1),
        ("amend sums@9 add 1", 1),
        ("amend sums@2 add 1 --seat 2", 1),
        ("amend sums@2 add 1 --expect 4", 1),
        ("promote sums", 2),
        ("promote sums:main", 1),
        ("note sums@9 text", 1),
        ("note sums@1 text --remove", 2),
        ("note sums@1 text --expect 4", 1),
        ("note sums@1 -", 2),
        ("hint sums --seat 1", 1),
        ("hint sums --iterations 0", 1),
        ("analyse sums --seat 2 --save", 1),
        ("analyse sums@2", 2),
        ("export sums@e3", 2),
    ],
)
def test_a_refusal_writes_nothing(toys, command, status):
    error(command, exits=status)
    assert toys.game("sums").revision == 5


def test_a_promoted_branch_trades_lines_with_main():
    run("branch sums@1 b")
    run("move sums:b add 3")
    assert data("promote sums:b --key k")["scores"] == [1, 3]
    assert "used before" in run("promote sums:b --key k").stdout
    assert [data(f"show {point}")["scores"] for point in ("sums", "sums:b")] == [[1, 3], [4, 3]]


def test_a_note_is_written_replaced_listed_and_erased():
    run("note sums@0 A quiet start")
    run("note sums@2 Wrong")
    run("note sums@2 -", input="Too slow.\nThree was right.\n")
    assert data("note sums Last") == [{"event": 5, "ply": 4, "text": "Last"}]
    assert data("note sums@4 --remove") == []
    assert run("note sums").stdout.splitlines() == [
        "sums@0  The opening",
        "  # A quiet start",
        "sums@2  Bo: add 2",
        "  # Too slow.",
        "  # Three was right.",
    ]
    assert [one["ply"] for one in data("note sums@2")] == [2]


def test_a_plys_note_is_on_its_move_and_not_on_its_deals(toys):
    run("move cards act draw")
    (note,) = data("note cards@1 Greedy")
    assert [str(e) for e in toys.game("cards").events() if e.id == note["event"]] == ["act draw"]


@pytest.mark.parametrize("command", ["log", "replay"])
def test_notes_are_shown_but_not_to_a_seat_until_the_game_is_over(command):
    run("note sums@0 first-note")
    run("note sums@2 '[bold]second-note {0}'")

    def notes(flags):
        lines = run(f"{command} sums {flags}").stdout.splitlines()
        return [line.strip() for line in lines if "-note" in line]

    both = ["# first-note", "# [bold]second-note {0}"]
    assert (notes(""), notes("--seat 0")) == (both, [])
    run("resign sums --seat 0")
    assert notes("--seat 0") == both


def test_hint_ranks_every_move_at_a_past_ply():
    ranked = data("hint sums@2 --iterations 5")  # Ann has 1 and Bo 2, and 6 wins
    assert sorted(one["text"] for one in ranked) == ["add 1", "add 2", "add 3"]
    assert [one["points"] for one in ranked] == sorted(
        (one["points"] for one in ranked), reverse=True
    )
    heading, best, estimates = run("hint sums@2 --top 1 --iterations 5").stdout.splitlines()
    assert (heading, best.split()[1:]) == ("The best of 3 moves for Ann:", ["add", "3"])
    assert "estimates" in estimates


@pytest.fixture
def race(toys):
    """Adding 3 is always best, and Bo's move 4 adds 1."""
    game = toys.create("counting", "race", ["Ann", "Bo"], options={"goal": 30})
    while not game.position.is_over:
        game.play("add 1" if game.position.ply == 3 else "add 3")
    return game


def test_analyse_names_the_costliest_decision_and_the_better_move(race):
    shown = run("analyse race --top 1 --iterations 6").stdout
    assert "Move 4: Bo lost about " in shown and "estimates" in shown
    assert "Played  add 1\n  Better  add 3\n" in shown
    assert "nothing better in 10 decisions" in run("analyse race --seat 0 --iterations 6").stdout
    assert race.notes() == []


def test_workers_give_the_same_analysis(race):
    assert data("analyse race --iterations 6 --workers 2") == data("analyse race --iterations 6")


def test_a_saved_analysis_keeps_a_persons_note_and_replaces_its_own(race):
    run("note race@4 My hand slipped.")
    for _ in range(2):
        run("analyse race --save --iterations 6")
    (note,) = race.notes()
    mine, saved = note.text.splitlines()
    assert mine == "My hand slipped." and "'add 3'" in saved


@pytest.mark.parametrize(
    ("point", "scores", "branches"),
    [
        ("sums", [4, 3], 2),
        ("sums:main", [4, 3], 2),
        ("sums --no-branches", [4, 3], 1),
        ("sums@2", [1, 2], 1),
        ("sums:b", [1, 3], 1),
        ("sums:b@1", [1, 0], 1),
    ],
)
def test_export_takes_the_whole_game_or_one_line(toys, point, scores, branches):
    toys.game("sums").branch("b", at=1).play("add 3")
    assert data("import - --name copy", input=run(f"export {point}").stdout)["scores"] == scores
    assert len(toys.game("copy").branches()) == branches


def test_a_file_of_several_records_imports_all_or_none(toys):
    both = run("export sums").stdout + "\n" + run("export sums@1").stdout
    assert "line" in error("import -", input=both + "add 9\n")["message"]
    error("import - --name one", input=both)
    assert len(toys.games()) == 2
    assert [status["ply"] for status in data("import - --key k", input=both)] == [4, 1]
    assert "Imported 2 games." in run("import - --key k", input=both).stdout
    assert len(toys.games()) == 4


@pytest.mark.parametrize("words", [["-5", "points"], ["- then this"], ["a", "--", "--", "b"]])
def test_a_note_may_begin_with_a_minus(toys, words):
    run(["note", "sums@1", *words])
    assert toys.game("sums").notes()[0].text == " ".join(words).replace("-- --", "--")
    assert error("note sums@1 --remvoe", exits=2)["message"].endswith("Did you mean '--remove'?")
    assert run("note -h").stdout.startswith("Usage:")


def test_the_notes_of_an_abandoned_line_are_still_shown():
    run("note sums@4 Left behind")
    run("undo sums")
    assert data("note sums") == []
    for command in "note", "log", "replay":
        assert "# Left behind" in run(f"{command} sums@e5").stdout
