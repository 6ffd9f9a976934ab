"""Where one record of a file ends and the next begins."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from tests.playing import notation, play_on
from tests.store.files import open_store

HEADER = "rules: counting\nplayers: Anna, Bo\n"
PLAYED = HEADER + "add 1\nadd 2\n"
MOVES = ["add 1", "add 2"]
FIXTURES = Path(__file__).parents[2] / "fixtures"


def titles_and_moves(games):
    return [(game.tags.get("title"), notation(game)) for game in games]


@pytest.mark.parametrize(
    ("between", "title"),
    [
        ("", None),
        ("\n\n", None),
        ("---\n", None),
        ("\n* * *\n\n", None),
        ("\nMasters 2026\n", "Masters 2026"),
        ("\nClub night: add 1\nRound 2\n", "Club night: add 1\nRound 2"),
        ("\nAdd up cup\n", "Add up cup"),
        ("\ntitle: add 1\n", "add 1"),
        ("---\nFinal\n\nSecond leg\n\n", "Final\nSecond leg"),
        ("\nFinal\n\nformat: 2\n", "Final"),
        ("format: 3\ntitle: Final\n", "Final"),
        ("\nFinal\nformat: 3\n", "Final"),
    ],
)
def test_a_title_stands_on_its_header_or_below_a_divider(store, between, title):
    games = store.import_records(PLAYED + between + PLAYED)
    assert titles_and_moves(games) == [(None, MOVES), (title, MOVES)]


def test_a_blank_line_may_follow_a_title_if_one_follows_the_title_before(store):
    games = store.import_records(f"One\n\n{PLAYED}\nTwo\n\n{PLAYED}\nadd 3\n\n{PLAYED}")
    assert titles_and_moves(games) == [("One", MOVES), ("Two", [*MOVES, "add 3"]), (None, MOVES)]


@pytest.mark.parametrize(
    "record", [PLAYED.replace("\n", "\n\n"), HEADER + "date: today\n\nadd 1\nadd 2\n"]
)
def test_blank_lines_within_a_record_keep_its_last_move_in_it(store, record):
    assert titles_and_moves(store.import_records(record * 3)) == [(None, MOVES)] * 3


@pytest.mark.parametrize(
    ("between", "line", "advice"),
    [
        ("zzz\n", 5, "put a line '---' above it"),
        ("Bo resigns\n\n", 5, "put a line '---' above it"),
        ("1-0\n\n", 5, "not a move"),
        ("\nFinal\n\n", 6, "put a line '---' above it"),
        ("Final\n\nformat: 2\n", 5, "put a line '---' above it"),
        *(
            (f"{gap}\n{doubtful}\n", 6, "write 'title: ' before it")
            for gap in ("", "---")
            for doubtful in ("add 3", "add 33x", "Anna: ad 3", "Ana: add 3", "3. ad 3", "! upset")
        ),
    ],
)
def test_a_line_that_may_be_play_is_never_taken_for_a_title(store, between, line, advice):
    with pytest.raises(ludolog.LudologError, match=advice) as refusal:
        store.import_records(PLAYED + between + PLAYED)
    assert refusal.value.line == line and store.games() == []


def test_dividers_may_begin_and_end_a_file(store):
    text = f"---\n{PLAYED}\n---\n===\n"
    games = [store.import_record(text), *store.import_records(text)]
    assert titles_and_moves(games) == [(None, MOVES)] * 2


@pytest.mark.parametrize("line", ["---\nadd 3", "\n3."])
def test_no_line_is_passed_over(store, line):
    with pytest.raises(ludolog.BadRecord, match="line 6: "):
        store.import_records(PLAYED + line)


def test_one_record_is_asked_for_and_two_are_given(store):
    with pytest.raises(ludolog.BadRecord, match=r"line 5: .*import_records"):
        store.import_record(PLAYED * 2)


@pytest.mark.parametrize("between", ["\n", "---\n"])
def test_records_of_earlier_releases_can_be_joined(store, between):
    files = [*sorted(FIXTURES.glob("format-1/rune*.txt")), *sorted(FIXTURES.glob("format-2/*.txt"))]
    texts = [file.read_text("utf-8") for file in files]
    alone = [store.import_record(text).export() for text in texts]
    assert [game.export() for game in store.import_records(between.join(texts))] == alone


AWKWARD = [
    *("rules: rune", "format: 3", "players: 2", "seed: 7", "title: x", "tag li: add 1", "---"),
    *("add 1", "0: add 1", '"add 1"', "! resigned 0", "branch b from main", "# no", "a # b"),
    *('"a, b"', '""', "", " x", "Tag Lisa", "Tag Li", "title", "date", "abandoned", "« a »"),
]
CHARACTERS = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp", "Cf", "Cn"])
LINES = st.sampled_from(AWKWARD) | st.text(
    CHARACTERS | st.sampled_from("#\"'\\ :!,;“”＃\u00a0\ufeff"), max_size=10
)
TEXTS = st.lists(LINES, max_size=3).map("\n".join)
WORDS = ["li", "date", "rules", "format", "Players", "seed", "0", "tag", "option", "---", "\ufdfa"]
GAMES = st.fixed_dictionaries(
    {
        "players": st.lists(LINES.filter(str.strip), min_size=1, max_size=2),
        "title": TEXTS,
        "tags": st.dictionaries(st.sampled_from(WORDS), LINES, max_size=3),
        "notes": st.lists(TEXTS, min_size=1, max_size=3),
        "branch": st.sampled_from([None, {}, {"reshuffle": True}, {"dealer": "manual"}]),
        "reason": st.sampled_from([None, None, "abandoned", "resign", "1-0", "winners", "no"]),
    }
)


def made(store, players, title, tags, notes, branch, reason):
    game = store.create("counting", players=players, tags={**tags, "title": title})
    game.set_note(notes[0])
    for note in notes[1:]:
        game.play("add 1")
        game.set_note(note)
    if branch is not None:
        game.branch("side", **branch)
    if reason:
        game.end([], reason)
    return game


def all_of(game):
    notes = [(note.ply, note.text) for note in game.notes()]
    branches = [(branch.name, branch.dealer) for branch in game.branches()]
    return game.players, game.tags, notes, notation(game), game.position.ending, branches


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(GAMES, min_size=2, max_size=3), st.sampled_from(["", "", "\n", "\n\n", "---\n"]))
def test_any_exports_can_be_joined(games, between):
    with open_store(":memory:") as store:
        games = [made(store, **game) for game in games]
        copies = store.import_records(between.join(game.export() for game in games).encode())
        assert list(map(all_of, copies)) == list(map(all_of, games))


SLIPS = ["ad 1", "add", "zzz", "Nc9", "Bo resigns", "1-0", '"Qh4#"', "Round 2", "add 2", "", "---"]


def lines_kept(store, text):
    """What the import holds of a file: each game's moves, title lines and ending, in order."""
    kept = []
    for game in store.import_records(text):
        title, ending = game.tags.get("title"), game.position.ending
        kept += [("title", line) for line in title.split("\n")] if title else []
        kept += [("game", ""), *(("move", move) for move in notation(game))]
        kept += [("ending", ending.reason)] if ending else []
    return kept


def meaning(line):
    """What a line of the clean file is, whatever stands around it."""
    for start, kind in (("add ", "move"), ("! ", "ending"), ("Cup", "title")):
        if line.startswith(start):
            return [(kind, line.removeprefix("! "))]
    return [("game", "")] if line.startswith("rules") else []


@pytest.mark.parametrize("seed", range(3))
def test_a_change_to_one_line_is_refused_or_changes_only_that_line(seed):
    random, clean = Random(seed), []
    for number in range(3):
        if number:
            clean += random.choice([[], [""], ["---"], ["", "Cup"], ["---", "Cup", ""]])
        clean += ["rules: counting", "players: 1", *random.choice([[], [""]])]
        clean += [f"add {random.randint(1, 3)}" for _ in range(random.randint(1, 2))]
        clean += random.choice([[], ["! abandoned"]])
    edits = [(n, n + 1, []) for n in range(len(clean))]
    edits += [(n, n + cut, [slip]) for n in range(len(clean)) for cut in (0, 1) for slip in SLIPS]
    accepted = 0
    with open_store(":memory:") as store:
        for start, end, new in [(0, 0, []), *edits]:
            try:
                kept = lines_kept(store, "\n".join([*clean[:start], *new, *clean[end:]]))
            except ludolog.LudologError as error:
                assert start + end + len(new) and error.line
                continue
            accepted += 1
            before, after = (
                [one for line in part for one in meaning(line)]
                for part in (clean[:start], clean[end:])
            )
            # A new line is a title only where no play touches it, and is otherwise a move.
            may_be_title = not (start and clean[start - 1].startswith(("add", "!")))
            as_title = [("title", line) for line in new if line and may_be_title]
            as_play = [one for line in new for one in meaning(line)]
            is_layout = new in ([], [""], ["---"])
            ways = [as_play] * bool(as_play or is_layout) + [as_title] * bool(as_title)
            assert kept in [before + way + after for way in ways], (start, end, new)
    assert accepted > 20


def test_a_player_called_tag_lisa_may_have_the_tag_li(store):
    game = play_on(store.create("rune", players=["Tag Lisa", "Bo"], tags={"li": "draw"}), 2)
    assert all_of(store.import_record(game.export())) == all_of(game)
