"""Records as editors and spreadsheets save them, typed endings, and the limits."""

import csv
import io
from itertools import count

import pytest

import ludolog
from ludolog.records import reader

HEADER = "rules: counting\nplayers: Ann, Bo\n"
RECORD = """\
Friday, late

rules: rune
players: René, "Li, Jr."
dealer: manual
place: Café; upstairs

deal 2 5 11
deal 1 7 16
lay 2 r0 0,2  # a "safe" start
draw
deal 9
"""


def as_column(text, **dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows([line] for line in text.splitlines())
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        *(
            RECORD.encode(f"utf-{form}")
            for form in ("8-sig", "16", "16-le", "16-be", "32", "32-be")
        ),
        RECORD.replace("\n", "\r\n").encode("cp1252"),
        as_column(RECORD).encode("cp1252"),
        as_column(RECORD, delimiter=";").encode("utf-8-sig"),
        as_column(RECORD, quoting=csv.QUOTE_ALL),
        RECORD.replace('René, "Li, Jr."', "« René », « Li, Jr. »"),
        RECORD.replace('René, "Li, Jr."', "«\u00a0René\u00a0», «Li, Jr.»").encode("cp1252"),
        RECORD.replace('René, "Li, Jr."', "»René«, »Li, Jr.«"),
    ],
    ids=count(),
)
def test_a_record_saved_again_gives_the_clean_game(store, saved):
    game = store.import_record(saved)
    assert game.players == ("René", "Li, Jr.")
    assert game.tags == {"title": "Friday, late", "place": "Café; upstairs"}
    assert [note.text for note in game.notes()] == ['a "safe" start']
    assert game.export() == store.import_record(RECORD).export()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["René", "Łukasz", "李", "Ann’s"])
def test_a_file_in_two_encodings_is_refused_at_the_stray_line(store, encoding, name):
    text = f"rules: counting\nplayers: {name}\n".encode(encoding) + "# café\n".encode("cp1252")
    with pytest.raises(ludolog.BadRecord, match="line 3: The file is UTF-8, but this line is not"):
        store.import_record(text)


@pytest.mark.parametrize(
    ("written", "title"),
    [('"players: A, B"', "players: A, B"), ('"A, B"', '"A, B"'), ("---", "---")],
)
def test_a_title_written_by_release_2_is_kept(store, written, title):
    game = store.import_record(f"{written}\n\nformat: 1\nrules: counting 1\nplayers: Ann\n")
    assert game.tags == {"title": title}


def test_a_hint_makes_a_move_of_the_line(store):
    for typed, hint in [("(0,2)", "Did you mean '0,2'"), ("0;2", r"<rotation> is one of[^?]*$")]:
        with pytest.raises(ludolog.BadNotation, match=hint):
            store.import_record(RECORD.replace("0,2", typed))


VERDICTS = ["resign", "resigns", "resgined", "concede", "1-0", "timeout", "bo", "ann-wins", "1"]


@pytest.mark.parametrize(
    "typed", [*VERDICTS, "½-½", "0\u20131", "resign Bo", "Bo resigns", "rain winners", ""]
)
def test_an_ending_that_hints_at_a_loser_must_name_one(store, typed):
    with pytest.raises(ludolog.BadRecord, match=r"line 3: .*'! resigned SEAT'"):
        store.import_record(f"{HEADER}! {typed}")


@pytest.mark.parametrize("reason", [*VERDICTS, "abandoned", "rain", "winners"])
@pytest.mark.parametrize("winners", [(), (1,)])
def test_any_reason_that_a_host_gave_survives(store, reason, winners):
    game = store.create("counting", players=["Ann", "Bo"])
    game.end(winners, reason)
    by_release_2 = f"format: 2\n{HEADER}\n! {reason}{' winners 1' * len(winners)}\n"
    for record in (game.export(), by_release_2):
        copy = store.import_record(record).position
        assert (copy.ending.reason, copy.ending.seat, copy.winners) == (reason, None, winners)


@pytest.mark.parametrize("reason", ["abandoned", "rain", "unfinished"])
def test_a_reason_that_blames_nobody_may_stand_alone(store, reason):
    assert store.import_record(f"{HEADER}! {reason}").position.ending.reason == reason


HALF = "x" * 4_000
TAGS = "".join(f"t{n}: x\n" for n in range(64))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (lambda: HEADER + f"# {HALF}\n" * 2, "8,000"),
        (lambda: f"{HEADER}add 1 # {HALF}\nbranch b from main\n# {HALF}", "8,000"),
        (lambda: f"{HALF}\n{HEADER}title: {HALF}", "8,000"),
        (lambda: "Cup\n" * 100 + HEADER + "title: Final", "100 lines"),
        (lambda: f"Cup\n{HEADER}{TAGS}", "64 tags"),
        (lambda: HEADER + "\n" * 999_998 + "add 1", "1,000,000 lines"),
        (lambda: ("#" + "é" * 5_000 + "\n") * 1_700, "16 MiB"),
        (lambda: HEADER * 10_001, "10,000 records"),
    ],
)
def test_an_import_stores_nothing_past_a_limit(store, text, limit):
    with pytest.raises(ludolog.LudologError, match=limit) as refusal:
        store.import_records(text())
    assert refusal.value.code == "limit" and store.games() == []


def test_a_record_at_the_limits_is_imported_and_so_is_its_export(store):
    title, note = '"' * 8_000, f"{HALF}\n{HALF[1:]}"
    game = store.create("counting", tags={"title": title})
    game.set_note(note)
    record = game.export()
    copy = store.import_record(record + "\n" * (1_000_000 - record.count("\n")))
    assert (copy.tags["title"], copy.notes()[0].text) == (title, note)


def test_each_piece_of_a_deal_counts_as_an_event(store, monkeypatch):
    monkeypatch.setattr(reader, "MAX_EVENTS", 5)
    with pytest.raises(ludolog.BadRecord, match="5 events"):
        store.import_record("rules: rune\nplayers: 2\ndeal 1 2 3 4 5 6")
