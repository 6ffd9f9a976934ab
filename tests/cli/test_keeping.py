"""`export`, `import`, `verify`, `backup`, `restore` and `salvage`."""

import io
import json
import sqlite3
from contextlib import closing

import pytest

from ludolog import BadRecord
from ludolog.cli.files import read_bytes
from ludolog.events.text import MAX_FILE_BYTES
from tests.cli.terminal import ROOT, data, error, on_a_terminal, run, screen
from tests.toys import Counting

RECORD = 'rules: rune\nplayers: Zoë, "Bo, Jr."\nseed: 1\n\nlay 4 r1 -1,-1\ndraw\n'


def tamper(*statements):
    with closing(sqlite3.connect("ludolog.db", isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)


def drop_triggers():
    with closing(sqlite3.connect("ludolog.db")) as db:
        triggers = db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall()
    return [f"DROP TRIGGER {name}" for (name,) in triggers]


def damage_move_3():
    tamper(*drop_triggers(), "UPDATE events SET time = 1 WHERE game = 1 AND id = 4")


def test_an_exported_game_comes_back_with_its_branches(toys):
    toys.game("sums").branch("what-if", at=1).play("add 3")
    record = run("export sums").stdout
    assert data("import - --name copy", input=record)["scores"] == [4, 3]
    assert data("show copy:what-if")["scores"] == [1, 3]


def test_export_gives_the_same_record_printed_as_json_or_in_a_file(toys, folder):
    record = toys.game("sums").export()
    assert run("export sums").stdout == record
    assert data("export sums --out sums.txt") == {"game": "sums", "record": record}
    assert (folder / "sums.txt").read_bytes() == record.encode()


def test_seeds_are_exported_only_on_request(toys):
    assert "987654321" not in run("export cards").stdout
    assert "seed: 987654321" in run("export cards --seeds").stdout


@pytest.mark.parametrize("command", ["export sums --out", "show sums --svg", "replay sums --html"])
@pytest.mark.parametrize("file", ["ludolog.db", "ludolog.db-wal", "no/such/folder", "."])
def test_a_file_that_cannot_be_written_is_refused_and_no_game_is_lost(toys, command, file):
    assert repr(file) in error(f"{command} {file}")["message"]
    assert data("verify")["games"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("source", ["game.txt", "-"])
def test_import_reads_a_file_or_a_pipe_in_any_common_encoding(folder, encoding, source):
    (folder / "game.txt").write_bytes(RECORD.encode(encoding))
    status = data(f"import {source} --name g", input=RECORD.encode(encoding))
    assert (status["game"], status["players"], status["ply"]) == ("g", ["Zoë", "Bo, Jr."], 2)


@pytest.mark.parametrize(
    ("words", "record", "cause"),
    [
        ("-", RECORD + "draw\n", "line 7"),
        ("-", "", "rules"),
        ("- --seat 2", RECORD, "no seat 2"),
        ("lost.txt", "", "no file 'lost.txt'"),
        (".", "", "Cannot read '.'"),
    ],
)
def test_a_refused_import_names_the_cause_and_makes_no_file(folder, words, record, cause):
    assert cause in error(f"import {words}", input=record)["message"]
    assert list(folder.iterdir()) == []


def test_an_oversized_record_is_refused_unread(folder, monkeypatch):
    stream = io.BytesIO(b"#" * (MAX_FILE_BYTES + 1000))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    with pytest.raises(BadRecord, match="limit of 16 MiB"):
        read_bytes("-")
    assert stream.tell() == MAX_FILE_BYTES + 1


def test_verify_counts_what_it_checked_and_names_sqlites_version(toys):
    result = run("verify")
    summary = f"Checked 2 games and 8 events with SQLite {sqlite3.sqlite_version}: no problems.\n"
    assert (result.stdout, result.stderr) == (summary, "")


@on_a_terminal
def test_verify_shows_progress_on_a_terminal(toys):
    printed = screen("verify").read()
    assert "Verifying" in printed and "8/8" in printed and "no problems" in printed


def test_verify_fails_and_names_a_damaged_event(toys):
    damage_move_3()
    assert "Problem in sums, event 4: " in run("verify", exits=1).stdout
    report = json.loads(run("verify --json", exits=1).stdout)
    assert not report["ok"]
    assert [one["event"] for one in report["problems"] if one["game"]] == [4]
    assert error("log sums")["code"] == "corrupt-log"
    assert data("show cards")["ply"] == 0


def test_rebuild_repairs_a_cache(toys):
    toys.game("sums").play("add 3")
    tamper("UPDATE results SET score = 99")
    assert "--rebuild" in run("verify", exits=1).stdout
    assert "rebuilt" in run("verify --rebuild").stdout
    assert data("verify")["problems"] == []


def test_a_backup_holds_every_game_and_replaces_no_file(toys, folder):
    assert data("backup copy.db") == {
        "file": "copy.db",
        "bytes": (folder / "copy.db").stat().st_size,
    }
    assert data("show sums --db copy.db")["scores"] == [4, 3]
    assert error("backup copy.db")["code"] == "file-exists"


def test_a_damaged_game_is_exported_up_to_its_damage(toys):
    toys.close()
    damage_move_3()
    advice = error("export sums")["message"].partition("up to the damage: ludolog ")[2]
    assert advice.startswith("export sums@")
    assert data("import - --db new.db", input=run(advice).stdout)["scores"] == [1, 2]


def test_salvage_lists_its_losses_and_says_how_to_use_what_it_saved(toys):
    toys.close()
    damage_move_3()
    shown = run("salvage saved.db").stdout
    assert shown.startswith("Lost in sums") and "Saved 2 games" in shown
    assert error("salvage saved.db")["code"] == "file-exists"
    run(shown.partition("damaged one: ludolog ")[2])
    assert data("verify")["ok"] and data("show sums")["scores"] == [1, 2]


def test_restore_replaces_games_only_when_told_to_and_keeps_them(toys):
    run("backup safe.db")
    run("move sums add 1")
    assert error("restore safe.db --replace")["code"] == "in-use"
    toys.close()
    assert "--replace" in error("restore safe.db")["message"]
    kept = data("restore safe.db --replace")["kept"]
    assert (data("show sums")["ply"], data(f"show sums --db '{kept}'")["ply"]) == (4, 5)
    assert run("restore safe.db --db new.db").stdout.startswith("Restored 2 games")


def test_a_backup_leaves_a_file_of_the_first_format_as_it_is(folder):
    old = next((ROOT / "fixtures" / "format-1").glob("*.db")).read_bytes()
    (folder / "ludolog.db").write_bytes(old)
    run("backup safe.db")
    assert (folder / "ludolog.db").read_bytes() == old
    assert data("list --db safe.db") == data("list") != []


def test_changed_results_are_recorded_only_on_request(toys, monkeypatch):
    def winner():
        return [one["name"] for one in data("stats")[0]["by_player"] if one["wins"]]

    toys.game("sums").play("add 3")
    monkeypatch.setattr(Counting, "scores", lambda _, state: state.totals[::-1])
    assert "[rules-changed]" in run("verify --rebuild", exits=1).stdout
    assert winner() == ["Ann"]
    run("verify --accept-results")
    assert winner() == ["Bo"]


def test_verify_reports_a_file_that_cannot_be_opened(toys, folder):
    toys.close()
    whole = (folder / "ludolog.db").read_bytes()
    (folder / "ludolog.db").write_bytes(whole[:100] + bytes(900) + whole[1000:])
    report = json.loads(run("verify --json", exits=1).stdout)
    assert not report["ok"] and report["problems"][0]["code"] == "corrupt-file"


@pytest.mark.parametrize("command", ["log", "replay", "show", "export"])
def test_what_comes_before_the_damage_can_be_read(toys, command):
    toys.close()
    tamper(*drop_triggers(), "UPDATE events SET time = 1 WHERE game = 1 AND id = 5")
    assert run(f"{command} sums@2").stdout
