"""Titles, tags, notes and endings in records, and files of several records."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from tests.playing import notation, play_on
from tests.store.files import open_store

KEPT = """\
Club night #3
"The big one"

format: 2
rules: counting 1
date: 2026-12-20
players: Ann, Kate
Place: Room #2  # upstairs
tag seed: "top # 1"

# Ann starts
Ann: add 1  # Timid: "add 3" wins
add 2
#   see below
#
# खेल
! timeout winners Kate

branch bold from main@0
add 3 # Yes
! resigned 1
"""


def notes_of(game):
    return [(note.ply, note.text) for note in game.notes()]


def test_a_record_keeps_its_title_tags_comments_and_endings(store):
    game = store.import_record(KEPT, "g")
    assert game.tags == {
        "title": 'Club night #3\n"The big one"',
        "date": "2026-12-20",
        "Place": "Room #2",
        "seed": "top # 1",
    }
    assert notes_of(game) == [
        (0, "upstairs\nAnn starts"),
        (1, 'Timid: "add 3" wins'),
        (2, "  see below\n\nखेल"),
    ]
    assert (game.position.ending.reason, game.position.winners) == ("timeout", (1,))
    assert store.game("g", "bold").position.winners == (0,)
    assert [change.kind for change in game.changes()] == ["create", "move", "move", "end"]
    assert "\n1: add 2\n#   see below\n#\n# खेल\n! timeout winners 1\n" in game.export()
    assert game.export().endswith("0: add 3  # Yes\n! resigned 1\n")


def test_one_line_is_exported_up_to_a_ply(store, game):
    side = play_on(play_on(game, 3).branch("side", dealer="manual"), 9)
    side.end()
    assert store.import_record(side.export(branches=False)).position == side.position
    part = store.import_record(side.export(at=4))
    assert (part.position, part.dealer, len(part.branches())) == (side.at(4), "manual", 1)


AWKWARD = [
    "rules: rune",
    "add 1",
    "# no",
    "seed 7",
    "sede: 1",
    '"add 1"',
    '""',
    "",
    " x",
    "goal: 3",
    "title: x",
]
LINES = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp", "Cf", "Cn"])
    | st.sampled_from("#\"'\\ :!“”＃\u00a0\t"),
    max_size=12,
)
TEXTS = st.lists(LINES, max_size=3).map("\n".join)
TAG_NAMES = st.sampled_from(
    ["date", "Ann", "Anne", "seed", "sead", "0", "branch", "option", "tag", "goal", "x²", "ทำ"]
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    TEXTS, st.dictionaries(TAG_NAMES, LINES, max_size=3), st.lists(TEXTS, min_size=4, max_size=4)
)
def test_export_import_and_export_is_a_fixed_point(title, tags, notes):
    with open_store(":memory:") as store:
        game = store.create("counting", "g", ["Ann", "Bo"], tags={"title": title, **tags})
        side = play_on(play_on(game, 2).branch("side", at=1), 1, seed=1)
        for (handle, ply), note in zip(
            [(game, 0), (game, 1), (game, 2), (side, 2)], notes, strict=True
        ):
            handle.set_note(note, ply)
        game.seat(0).resign()
        side.end([], "abandoned")
        copy = store.import_record(game.export().encode(), "copy")
        assert (copy.export(), copy.tags) == (game.export(), game.tags)
        assert notes_of(copy) == notes_of(game)
        assert notes_of(store.game("copy", "side")) == notes_of(side)


def test_control_characters_in_a_comment_or_title_are_replaced(store):
    long = "#" + "x" * 8_000
    game = store.import_record(
        f"A \x1b[31m title\nrules: counting\nplayers: 1\n{long}\nadd 1 # \x07"
    )
    assert game.tags == {"title": "A \ufffd[31m title"}
    assert notes_of(game) == [(0, long[1:]), (1, "\ufffd")]
    assert store.import_record(game.export()).export() == game.export()


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("player: Ann, Bo", 2, "Did you mean 'players'"),
        ("sead: 7\nplayers: 2", 2, "Did you mean 'seed'"),
        ("players: 2\noptions: goal=5", 3, "option NAME"),
        ("players: 2\ndealing: manual", 3, "Did you mean 'dealer'"),
        ("players: 2\nspeed: blitz", 3, "write 'tag speed: TEXT'"),
        ("players: 2\nplayed on: Friday", 3, "A tag has a name of one word"),
        ("players: 2\nadd 1\nresult: 1-0", 4, "stands above the moves"),
        ("players: 2\ngoal: 5", 3, "option goal"),
        ("players: Anna, Bo\nAna: ad 1", 3, "Did you mean 'Anna'"),
        ("players: Anna, Bo\nZed: add 1", 3, "not a seat number"),
        ("players: Anna, Bo\nAnna: add 1\nseed: 3", 4, "begin at line 3"),
        ("players: 2\ndate: x\ndate: y", 4, "already given at line 3"),
        ("players: 2\nplace: " + "x" * 501, 3, "at most 500"),
        ("players: 2\n! resigned", 3, "An ending is written"),
        ("players: 2\n! rain 1", 3, "An ending is written"),
        ("players: 2\n! timeout winners 5", 3, "no seat 5"),
        ("players: 2\n! resigned 0\nadd 1", 4, "ended at line 3"),
        ("players: 3\n! resigned 0\n! timeout 0", 4, "left the game already"),
    ],
)
def test_a_slip_is_not_taken_for_a_tag_or_an_ending(store, lines, line, cause):
    with pytest.raises(ludolog.LudologError, match=cause) as refusal:
        store.import_record(f"rules: counting\n{lines}")
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("ending", "winners"),
    [('! resigned "Li, Jr."', (0,)), ('! timeout winners Ann, "Li, Jr."', (0, 1))],
)
def test_an_ending_may_name_a_player_whose_name_holds_a_comma(store, ending, winners):
    game = store.import_record(f'rules: counting\nplayers: Ann, "Li, Jr."\n{ending}')
    assert game.position.winners == winners


@pytest.mark.parametrize("gap", ["", "\n", "---\n", "\n=====\n\n"])
def test_a_file_of_several_records_gives_each_its_own_title(store, gap):
    games = [
        store.import_record(KEPT),
        play_on(
            store.create("secrets", tags={"title": "Round 2: the rematch\n2026-12-25 20:30"}), 5
        ),
        store.create("counting", tags={"league": "B"}),
        play_on(store.create("rune", tags={"title": "Last"}), 3),
        play_on(store.create("counting"), 3),
    ]
    games[3].set_note("One\nTwo")
    texts = [game.export() for game in games]
    copies = store.import_records(gap.join(texts), key="k")
    assert [copy.export() for copy in copies] == texts
    assert [one.id for one in store.import_records(gap.join(texts), key="k")] == [
        c.id for c in copies
    ]
    assert len(store.games()) == 10


def test_a_slip_in_one_of_several_records_stores_none(store):
    record = "rules: counting\nplayers: 1\nadd 1\n"
    with pytest.raises(ludolog.BadNotation, match="line 7"):
        store.import_records(f"{record}{record}dad 2\n\n{record}")
    assert store.games() == []
    assert [notation(game) for game in store.import_records(record * 2)] == [["add 1"]] * 2


def test_text_that_tidying_would_blow_up_is_left_alone_in_comments_and_refused_elsewhere(store):
    header, wide = "rules: counting\nplayers: 1\n", "\ufdfa" * 5_000
    assert notes_of(store.import_record(f"{header}# {wide}")) == [(0, wide)]
    with pytest.raises(ludolog.BadRecord, match="16 MiB"):
        store.import_record(header + f"{wide}\n" * 200)


@pytest.mark.parametrize(
    "title", ["End of season", "Ranch cup", "Tag team", "Ann: her first win", "2: second game"]
)
def test_a_title_that_resembles_a_move_stays_a_title_among_several_records(store, title):
    first = play_on(store.create("tikal", players=["Ann", "Bo"]), 2).export()
    second = store.create("counting", tags={"title": title}).export()
    assert [game.export() for game in store.import_records(first + second)] == [first, second]


@pytest.mark.parametrize("name", ["Tag Li", "!x"])
def test_a_players_move_is_never_taken_for_a_tag_or_an_ending(store, name):
    game = store.import_record(f'rules: counting\nplayers: "{name}", Bo\n{name}: add 3')
    assert (game.position.scores, game.tags) == ((3, 0), {})


def test_a_later_record_keeps_the_settings_above_its_rules_line(store):
    header = "rules: counting\nplayers: 1\n"
    games = store.import_records(
        f"{header}\ndealer: manual\n{header}add 1\n\nTitle: Last\n{header}"
    )
    assert [(game.dealer, game.tags) for game in games] == [
        ("auto", {}),
        ("manual", {}),
        ("auto", {"title": "Last"}),
    ]
