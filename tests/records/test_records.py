import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from ludolog.records import reader as record_reader
from tests.playing import notation, play_on
from tests.store.files import dump, open_store
from tests.toys import Counting, CountOptions

HEADER = "rules: secrets\nplayers: Red, Black\n"
DEALT = HEADER + "deal card-10\ndeal card-11\n"


def everything(store, name):
    """Each named branch's dealer, events and digests."""
    found = {}
    for branch in store.game(name).branches():
        game = store.game(name, branch.name)
        events = [(event.seat, str(event)) for event in game.events()]
        found[branch.name] = branch.dealer, events, [p.digest for p in game.replay()]
    return found


@pytest.mark.parametrize("dealer", ["auto", "manual"])
@pytest.mark.parametrize(
    ("rules", "players", "options"),
    [
        ("rune", 4, {"grand_master": True}),
        ("tikal", 3, {"mode": "auction"}),
        ("arnak", 3, {"side": "snake"}),
        ("arnak", 1, {"difficulty": 3}),
    ],
)
def test_a_game_comes_back_with_every_branch(store, rules, players, options, dealer):
    main = play_on(store.create(rules, "a", players, seed=7, options=options, dealer=dealer))
    events = main.events()
    side = play_on(main.branch("side", at=5), 12, seed=1)
    play_on(side.branch("nested", at=6, reshuffle=True), 9, seed=2)
    main.branch("in-the-deal", event=events[0].id, reshuffle=True, dealer="auto")
    main.branch("by-hand", event=events[0].id, dealer="manual")
    main.branch("the-end")
    main.undo(3)
    for seeds in (False, True):
        copy = store.import_record(main.export(seeds=seeds))
        assert everything(store, copy.name) == everything(store, "a")
        assert copy.export(seeds=seeds) == main.export(seeds=seeds)
    assert store.verify().problems == []


def test_a_record_is_written_as_the_format_says(store):
    game = store.create("secrets", players=["Red", "Jo, Jr."], seed=7, dealer="manual")
    for move in ("deal card-10", "deal card-11", "act end", "act wait"):
        game.play(move)
    game.branch("greedy", at=1).play("hide card-11")
    assert game.export() == (
        'format: 3\nrules: secrets 1\nplayers: Red, "Jo, Jr."\ndealer: manual\n\n'
        "deal card-10\ndeal card-11\n0: act end\n1: act wait\n\n"
        "branch greedy from main@1\n1: hide card-11\n"
    )
    assert "dealer: manual\nseed: 7\n" in game.export(seeds=True)


def test_a_seed_deals_what_is_left_out(store, game):
    game.play("act draw")
    game.play("act draw")
    assert notation(store.import_record(HEADER + "seed: 7\nact draw\nact draw")) == notation(game)


def test_an_imported_game_undoes_in_steps_and_deals_the_same_again(store, game):
    drawn = game.play("act draw")
    copy = store.import_record(game.export())
    assert copy.undo() == game.at(0)
    assert copy.play("act draw") == copy.branch("side", at=0).play("act draw") == drawn


def test_the_first_line_to_deal_from_a_pile_decides_its_order(store):
    lines = "act draw\ndeal card-20\ndeal card-21\nbranch b from main@0\nact draw\ndeal card-30\n"
    game = store.import_record(DEALT + lines)
    game.undo()
    assert game.play("act draw").state.hands[0] == ("card-10", "card-20", "card-21")


def test_each_imported_branch_deals_its_own_shuffles_again(store):
    main = play_on(store.create("arnak", seed=1))
    play_on(main.branch("side", at=3), seed=5)
    side = store.game(store.import_record(main.export()).name, "side")
    events = [(event.seat, str(event)) for event in side.events()]
    side.undo(side.position.ply - 3)
    for seat, move in events[len(side.events()) :]:
        if seat != ludolog.DEALER:
            side.play(move)
    assert [(event.seat, str(event)) for event in side.events()] == events


@pytest.mark.parametrize("motto", [None, "null", "True", "7", "two  spaces # and more"])
def test_any_option_value_survives(motto):
    class WithMotto(Counting):
        class options_type(CountOptions):
            motto: str | None = None

    with ludolog.open(":memory:") as store:
        record = store.create(WithMotto(), options={"motto": motto}).export()
        assert store.import_record(record).position.options.motto == motto


NAMES = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp", "Cf", "Cn"])
    | st.sampled_from(",#\"'\\ ;:[]“”’\u00a0\u2212e\u0301"),
    min_size=1,
    max_size=12,
).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(NAMES | st.sampled_from(["2", "Zoé", "Al and Bo", "<b>[/x]"]), min_size=1, max_size=3)
)
def test_any_player_name_survives(names):
    with open_store(":memory:") as store:
        record = store.create("counting", players=names).export()
        assert store.import_record(record.encode()).players == tuple(names)


TYPED = """\
format: 1
rules: rune 1
players: Zoé, "Li, Jr. #2"
option grand_master: true
dealer: manual
deal 1
deal 2
deal 3
deal 4
deal 5
deal 6
0: lay 1 r0 -1,1
0: draw
deal 9
branch greedy from main@1
0: master 0,2
"""

AS_PEOPLE_SAVE_IT = {
    "byte-order mark": TYPED.encode("utf-8-sig"),
    "mark read as text": "\ufeff" + TYPED,
    "utf-16": TYPED.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": TYPED.encode("utf-16-be"),
    "windows-1252": TYPED.encode("cp1252"),
    "old mac line ends": TYPED.replace("\n", "\r"),
    "no last line end": TYPED.rstrip(),
    "tabs": TYPED.replace(" ", "\t"),
    "non-breaking spaces": TYPED.replace(" ", "\u00a0"),
    "french colons": TYPED.replace(":", "\u202f:"),
    "decomposed accents": TYPED.replace("é", "e\u0301"),
    "capitals": TYPED.upper()
    .replace("ZOÉ", "Zoé")
    .replace("LI, JR", "Li, Jr")
    .replace("GREEDY", "greedy"),
    "blank lines and indents": TYPED.replace("\n", "  \n\n  "),
    "comments": "# a game\n" + TYPED.replace("\n", ' # it\'s "fine", 5" deep\n'),
    "move numbers": TYPED.replace("0: lay", "1. 0: lay").replace("0: draw", "2) draw"),
    "move numbers with colons": TYPED.replace("0: lay", "1: 0: lay").replace("0: dr", "2 dr"),
    "names for seats": TYPED.replace("0: ", "zoé: "),
    "no seats": TYPED.replace("0: ", ""),
    "a space after a comma": TYPED.replace("-1,1", "-1, 1"),
    "unicode minus": TYPED.replace("-1", "\u22121"),
    "curly quotes": TYPED.replace('"Li, Jr. #2"', "“Li, Jr. #2”"),
    "a title": "Friday night: Zoé's win\n2026-12-25 20:30\n=====\n\n" + TYPED,
    "a title like a key": "Results: none\n" + TYPED,
    "players in brackets": TYPED.replace('Zoé, "Li, Jr. #2"', '[Zoé, "Li, Jr. #2"]'),
    "no format or version": TYPED.replace("format: 1\n", "").replace("rune 1", "rune"),
}


@pytest.mark.parametrize("variant", AS_PEOPLE_SAVE_IT)
def test_a_typed_record_gives_the_same_game(store, variant):
    game = store.import_record(AS_PEOPLE_SAVE_IT[variant])
    assert game.players == ("Zoé", "Li, Jr. #2") and game.position.options.grand_master
    assert notation(game)[6:] == ["lay 1 r0 -1,1", "draw", "deal 9"]
    assert notation(store.game(game.name, "greedy"))[6:] == ["lay 1 r0 -1,1", "master 0,2"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "no 'rules:' line"),
        ("rules: secrets", 1, "no 'players:' line"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", None, "not a text file"),
        ("format: 4\n" + HEADER, 1, "newer ludolog"),
        ("rules: secret\nplayers: 2", 1, "Did you mean 'secrets'"),
        ("rules: secrets 4\nplayers: 2", 1, "Version 4"),
        ("rules: tests.toys:Secrets\nplayers: 2", 1, "No game called"),
        ("rules: secrets\nplayers: 3", 2, "for 2 players"),
        ("rules: counting\nplayers: Team #1, Team #2", 2, "A # begins a comment"),
        ('rules: counting\nplayers: "Ann, Bo', 2, "Players are a number, or names"),
        ("rules: counting\nplayers: Ann, Bo, #ace", 2, "A # begins a comment"),
        ("rules: counting\nplayers: Ann, Bo and Cy", 2, "one player or two"),
        ("rules: counting\nplayers: Ann\tBo", 2, "one player or two"),
        ("Goal: 5\nrules: counting\nplayers: 2", 1, "Write a setting as"),
        ("option goal 5\nrules: counting\nplayers: 2", 1, "Write a setting as"),
        ("seed 7\n" + HEADER, 1, "Write a setting as"),
        ("sede: 7\n" + HEADER, 1, "Did you mean 'seed'"),
        (HEADER + "sead: 7", 3, "Did you mean 'seed'"),
        (HEADER + "seed: 1,000", 3, "plain digits"),
        (HEADER + "players: 2", 3, "already given at line 2"),
        ("rules: counting\nplayers: 1\noption goal: many", 3, "option goal"),
        ("act wait\n" + DEALT, 1, "above the header"),
        (HEADER + "act wait", 3, "deal from the pile 'deck' is missing"),
        (HEADER + "deal card-10\ndeal card-10", 4, "not in the pile"),
        (DEALT + "seed: 7", 5, "must come before the moves"),
        (DEALT + "\n\nact wiat", 7, "Did you mean 'wait'"),
        (DEALT + "1: act wait", 5, "not seat 1's turn"),
        (DEALT + "2: act wait", 5, "write a move number as '2.'"),
        (DEALT + "hide card-11", 5, r"do not hold.*not-in-hand"),
        (DEALT + "branch b", 5, "branch NAME from BRANCH@PLY"),
        (DEALT + "branch b from mian@0", 5, "Did you mean 'main'"),
        (DEALT + "branch b from main@1", 5, "ends at ply 0"),
        (DEALT + "branch b from main@0+3", 5, "Only 2 deals"),
        (DEALT + "branch main from main@0", 5, "already a branch"),
        (DEALT + "branch b from main@0\nplayers: 2", 6, "belongs to the whole game"),
    ],
)
def test_a_bad_record_names_the_line_and_cause_and_stores_nothing(path, store, text, line, cause):
    before = dump(path)
    with pytest.raises(ludolog.LudologError, match=cause) as refusal:
        store.import_record(text)
    assert refusal.value.line == line
    assert line is None or refusal.value.message.startswith(f"line {line}: ")
    assert dump(path) == before


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (lambda: "#" * (16 * 2**20 + 1), "16 MiB"),
        (lambda: HEADER + "x" * 10_001, "10,000 characters"),
        (lambda: "\n" * 1_000_001, "1,000,000 lines"),
        (lambda: DEALT + "hide nothing\n" * 99, "100 events"),
        (lambda: DEALT + "branch b from nowhere@0\n" * 10_001, "10,000 branches"),
    ],
)
def test_a_limit_is_enforced_before_any_move_is_tried(store, monkeypatch, text, limit):
    monkeypatch.setattr(record_reader, "MAX_EVENTS", 100)
    with pytest.raises(ludolog.BadRecord, match=limit):
        store.import_record(text())


@pytest.mark.slow
def test_ten_thousand_moves_and_two_thousand_nested_branches(store):
    lines = ["format: 3", "rules: counting 1", "players: Ann", "option goal: 1000000", ""]
    lines += ["0: add 1"] * 10_000
    for n in range(1, 2001):
        source = f"b{n - 1}" if n > 1 else "main"
        lines += ["", f"branch b{n} from {source}@{9999 + n}", "0: add 2"]
    record = "\n".join(lines) + "\n"
    game = store.import_record(record, "long")
    assert store.game("long", "b2000").position.scores == (14_000,)
    assert store.game("long", "b2000").at(10_500).scores == (11_000,)
    assert game.export() == record
    assert len(game.tree()) == 2001 and store.verify().ok
