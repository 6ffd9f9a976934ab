"""`undo`, `redo`, `branch`, `tree`, `log` and `diff`."""

import jsonpatch
import pytest

from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("toys")


def test_undo_and_redo_say_which_moves_they_crossed():
    assert "Undone  Bo: add 2; Ann: add 3; Bo: add 1\nsums@1 " in run("undo sums --steps 3").stdout
    assert "Redone  Bo: add 2\nsums@2 " in run("redo sums").stdout
    assert data("redo sums --steps 2")["scores"] == [4, 3]


def test_undo_with_a_seat_is_fair_play():
    error("undo sums --seat 0")
    assert data("undo sums --seat 1")["moves"][0]["text"] == "add 1"
    error("redo sums --seat 0")
    assert data("redo sums --seat 1")["ply"] == 4


def test_an_undo_retried_with_its_key_takes_back_one_move():
    run("undo sums --key k")
    assert "used before" in run("undo sums --key k").stdout
    assert data("show sums")["ply"] == 3


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("undo sums --steps 5", 1),
        ("undo sums --steps 0", 1),
        ("undo sums --seat 2", 1),
        ("undo sums --expect 1", 1),
        ("undo sums@2", 2),
        ("redo sums@2", 2),
        ("redo sums", 1),
        ("branch sums main", 1),
        ("branch sums 'a b'", 1),
        ("branch sums@9 b", 1),
        ("branch sums b --seat 2", 1),
        ("branch sums b --expect 1", 1),
    ],
)
def test_refused_travel_writes_nothing(toys, command, status):
    error(command, exits=status)
    assert [(one.name, one.revision) for one in toys.game("sums").branches()] == [("main", 5)]


def test_a_branch_is_played_apart_from_its_source():
    status = data("branch sums@1 what-if")
    assert (status["branch"], status["ply"]) == ("what-if", 1)
    assert data("move sums:what-if add 3")["scores"] == [1, 3]
    assert data("show sums")["scores"] == [4, 3]


def test_an_abandoned_line_can_be_branched_from():
    run("undo sums")
    run("move sums add 2")
    assert data("branch sums@e5 back")["scores"] == [4, 3]


def test_a_branch_draws_the_same_pieces_unless_reshuffled_or_dealt_by_hand():
    def drawn(name, options=""):
        run(f"branch cards {name} {options}")
        for _ in range(4):
            run(f"move cards:{name} act draw")
        return [event["text"] for event in data(f"log cards:{name} --reveal")]

    assert drawn("one") == drawn("two") != drawn("three", "--reshuffle")
    run("branch cards table --dealer manual")
    assert data("move cards:table act draw")["to_act"] == ["dealer"]


def test_the_tree_hangs_each_line_under_the_one_it_leaves(toys):
    main = toys.game("sums")
    early = main.branch("early", at=1)  # event 6
    early.play("add 3")
    early.play("add 3")  # event 8
    early.branch("twig", at=2).play("add 1")
    early.undo()
    main.undo()
    main.play("add 3")
    assert run("tree sums").stdout.splitlines() == [
        "Line        From     First  Ply  Now",
        "main                          4  Ann to move.",
        "├─ early    main@1   add 3    2  Ann to move.",
        "│  ├─ twig  early@2  add 1    3  Bo to move.",
        "│  └─ @e8   early@2  add 3    3  undone",
        "└─ @e5      main@3   add 1    4  abandoned",
    ]
    assert len(data("tree sums")) == 5


def test_a_tree_of_2000_nested_branches_stays_narrow(toys):
    record = ["rules: counting", "players: 1", "add 1"]
    for number in range(1, 2001):
        record += [f"branch b{number} from {f'b{number - 1}' if number > 1 else 'main'}@{number}"]
        record += ["add 1"]
    toys.import_record("\n".join(record), "deep")
    lines = run("tree deep").stdout.splitlines()
    assert len(lines) == 2002 and max(map(len, lines)) <= 100
    assert lines[-1].split()[:3] == ["+1992", "b2000", "b1999@2000"]


def test_log_lists_the_events_that_lead_to_a_point():
    assert run("log sums@2").stdout.splitlines() == [
        "Event  Ply  Who  Move",
        "   e2    1  Ann  add 1",
        "   e3    2  Bo   add 2",
    ]
    assert [event["id"] for event in data("log sums --last 2")] == [4, 5]
    assert data("log sums@0") == []


def test_the_log_of_changes_has_the_undos():
    run("undo sums")
    assert [change["kind"] for change in data("log sums --changes --last 2")] == ["move", "undo"]
    assert "undo" in run("log sums --changes").stdout.splitlines()[-1]


@pytest.mark.parametrize("command", ["log sums", "tree sums", "diff sums sums", "replay sums"])
def test_a_seat_that_does_not_exist_is_refused(command):
    assert error(f"{command} --seat 2")["code"] == "no-such-seat"


def test_diff_is_sentences_or_a_json_patch():
    assert run("diff sums@1 sums@3").stdout == "- totals 0: 1 -> 4\n- totals 1: 0 -> 2\n"
    patched = jsonpatch.apply_patch({"totals": [4, 3], "turn": 0}, data("diff sums sums@1"))
    assert patched == {"totals": [1, 0], "turn": 1}
    assert data("diff sums sums@4") == []


def test_games_of_different_rules_cannot_be_compared():
    assert error("diff sums cards")["code"] == "different-rules"
