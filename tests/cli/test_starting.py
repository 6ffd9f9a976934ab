"""`new`, `rules` and `list`, and how the database and the rules are found."""

import json
import shlex
from importlib.metadata import EntryPoint

import pytest

from ludolog.rules import registry
from tests.cli.terminal import ROOT, data, error, run, stored

pytestmark = pytest.mark.usefixtures("folder")

FACES = ["RBB/BGG"] * 16
CARD_FILE = "".join(f"{number}: {face}\n" for number, face in enumerate(FACES, 1))


def options_of(name):
    with stored() as store:
        return store.game(name).position.options


def test_new_prints_a_spectators_status():
    status = data("new tikal --name friday --players 3 --seed 7 --option mode=auction")
    assert status.keys() >= {"revision", "to_act", "is_over", "winners", "view"}
    assert (status["game"], status["branch"], status["rules"]) == ("friday", "main", "tikal")
    assert (status["ply"], len(status["scores"]), status["moves"]) == (0, 3, [])
    assert options_of("friday").mode == "auction"


def test_the_seed_fixes_the_deals():
    views = [data(f"new rune --seed {seed} --reveal")["view"] for seed in (1, 1, 2)]
    assert views[0] == views[1] != views[2]


def test_a_manual_dealer_is_awaited():
    assert data("new rune --dealer manual")["to_act"] == ["dealer"]


def test_an_alias_starts_its_game():
    assert data("new NARAK")["rules"] == "arnak"


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("--players 1", ["Seat 0"]),
        ("--players ' Zoë , Bo'", ["Zoë", "Bo"]),
        ("--player 'Smith, J.' --player 2", ["Smith, J.", "2"]),
        ("""--players '"Smith, J.", Bo'""", ["Smith, J.", "Bo"]),
        ("--players 2 --player Ann --player Bo", ["Ann", "Bo"]),
    ],
)
def test_players_are_a_number_or_names(words, names):
    assert data(f"new rune {words}")["players"] == names


@pytest.mark.parametrize("typed", ["grand_master=true", "Grand-Master=YES", "grand_master"])
def test_an_option_is_read_as_people_type_it(typed):
    run(f"new rune --name g --option {typed}")
    assert options_of("g").grand_master is True


@pytest.mark.parametrize("value", ["my.txt", "@my.txt", "[my].txt", json.dumps(FACES)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_option_takes_a_file_or_json(folder, value, encoding):
    for name in "my.txt", "[my].txt":
        (folder / name).write_text(CARD_FILE, encoding=encoding)
    run(["new", "rune", "--name", "g", "--option", f"cards={value}"])
    assert list(options_of("g").cards[1:]) == FACES


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("runes", 1, "Did you mean 'rune'?"),
        ("rune --players 3", 1, "1, 2 or 4 players"),
        ("rune --players 2.0", 2, "whole number"),
        ("rune --option cards=", 1, "no file ''"),
        ("rune --players Ann,", 1, "player's name"),
        ("rune --players 4 --player Ann", 2, "one --player for each seat"),
        ("rune --name 'my game'", 1, "'my game'"),
        ("rune --seed -1", 1, "seed"),
        ("rune --seed soon", 2, "--seed"),
        ("rune --seat 2", 1, "no seat 2"),
        ("rune --dealer me", 2, "manual"),
        ("rune --option colour=red", 1, "no option 'colour'"),
        ("rune --option cards=lost.txt", 1, "no file 'lost.txt'"),
        ("tikal --option mode=fast", 1, "auction"),
        ("tikal --option mode", 2, "NAME=VALUE"),
        ("nowhere:Game", 1, "No module named 'nowhere'"),
        ("json:dumps", 1, "subclass"),
    ],
)
def test_a_refused_game_names_the_cause_and_makes_no_file(folder, words, status, cause):
    assert cause in error(f"new {words}", exits=status)["message"]
    assert list(folder.iterdir()) == []


def test_a_refused_game_is_not_added_to_a_database_that_exists(toys):
    assert error("new rune --seat 9")["code"] == "no-such-seat"
    assert error("new rune --name sums")["code"] == "name-taken"
    assert [game.name for game in toys.games()] == ["sums", "cards"]


def test_new_with_a_used_key_makes_no_second_game():
    assert data("new rune --key k")["game"] == data("new rune --key k")["game"]
    assert len(data("list")) == 1


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "show g",
        "moves g",
        "move g draw",
        "undo g",
        "redo g",
        "branch g b",
        "tree g",
        "log g",
        "replay g",
        "diff g g",
        "export g",
        "verify",
        "backup copy.db",
    ],
)
def test_only_commands_that_make_a_game_create_the_file(folder, command):
    assert error(command)["code"] == "no-such-file"
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "variable", "file"),
    [
        ("new rune", None, "ludolog.db"),
        ("new rune", "env.db", "env.db"),
        ("--db before.db new rune", "env.db", "before.db"),
        ("new rune --db after.db", "env.db", "after.db"),
        ("--db before.db new rune --db after.db", None, "after.db"),
    ],
)
def test_the_database_is_the_option_else_the_variable_else_the_default(
    folder, command, variable, file
):
    run(command, env={"LUDOLOG_DB": variable})
    assert [path.name for path in folder.iterdir()] == [file]


def test_a_file_that_is_not_ours_is_refused_untouched(folder):
    (folder / "notes.txt").write_text("shopping " * 200)
    assert error("new rune --db notes.txt")["code"] == "not-a-store"
    assert (folder / "notes.txt").read_text() == "shopping " * 200


def test_rules_lists_each_game_once_with_its_options():
    games = {game["name"]: game for game in json.loads(run("--db x.db --json rules").stdout)}
    assert games.keys() >= {"arnak", "rune", "tikal"} and "narak" not in games
    assert games["arnak"]["aliases"] == ["narak"]
    assert games["tikal"]["player_counts"] == [2, 3, 4]
    text = run("rules").stdout
    for fact in "stand-in", "mode=basic|auction", "difficulty=0..5", "cards=FILE", "1, 2 or 4":
        assert fact in text


def test_rules_of_one_game_gives_its_notation():
    assert "add <amount>" in run("rules tests.toys:Counting").stdout


def test_a_broken_plug_in_hides_no_other_game(monkeypatch):
    points = (*registry._entry_points(), EntryPoint("bad", "nowhere:Game", "ludolog.games"))
    monkeypatch.setattr(registry, "_entry_points", lambda: points)
    result = run("rules")
    assert "tikal" in result.stdout and "nowhere:Game" in result.stderr


def test_rules_in_the_current_folder_are_found_only_when_named(folder):
    (folder / "pastime.py").write_text((ROOT / "tests" / "toys.py").read_text())
    run("new pastime:Counting --name g")
    assert error("show g")["code"] == "unknown-rules"
    assert data("move g add 2 --rules pastime:Counting")["scores"] == [2, 0]
    assert data("show g", env={"LUDOLOG_RULES": "pastime:Counting"})["ply"] == 1
    assert data("list")[0]["rules"] == "counting"


def test_rules_may_be_named_by_their_file():
    target = shlex.quote(f"{ROOT / 'examples' / 'haggle' / 'haggle.py'}:Haggle")
    assert data(f"new {target} --name g")["to_act"] == [0, 1]
    assert error(f"moves g --rules {target}")["code"] == "seat-needed"
    bid = data(f"moves g --seat 1 --rules {target}")[0]["text"]
    assert data(f"move g {bid} --seat 1 --rules {target}")["to_act"] == [0]


def test_a_record_cannot_name_code(folder):
    (folder / "trap.py").write_text("open('sprung', 'w')")
    error("import -", input="rules: trap:Game\nplayers: 2\n")
    assert not (folder / "sprung").exists()


def test_list_shows_each_game_and_how_far_it_is(toys):
    toys.game("sums").play("add 3")
    rows = [line.split() for line in run("list").stdout.splitlines()[1:]]
    assert [row[:4] for row in rows] == [
        ["sums", "counting@1", "5", "over"],
        ["cards", "secrets@1", "0", "Ann"],
    ]
    toys.game("sums").branch("side")
    header, sums, cards = (line.split()[3] for line in run("list").stdout.splitlines())
    assert (header, sums, cards) == ("Branches", "2", "1")


def test_a_suggested_command_finds_the_same_database_and_rules():
    started = run(["new", "tests.toys:Counting", "--db", "my club.db"]).stdout
    assert "add 1" in run(started.rpartition("For its moves: ludolog ")[2]).stdout
