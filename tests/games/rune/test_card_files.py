"""The `cards` option: faces as people type them, and as JSON."""

import json
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from ludolog.events.notation import Notation
from ludolog.games.rune.components import STAND_IN_FACES
from tests.games.rune.tables import RUNE, dealt

START, *CARDS = FACES = ("GGB/BBR", *reversed(STAND_IN_FACES[1:]))
BY_ID = dict(zip(["start", *range(1, 17)], FACES, strict=True))


def read(cards):
    return ludolog.start(RUNE, options={"cards": cards}).options.cards


def lines(form, between="\n"):
    return between.join(
        form.format(id=card, face=face, upper=face[:3], lower=face[4:], runes=face.replace("/", ""))
        for card, face in BY_ID.items()
    )


def in_words(face):
    return face.translate(str.maketrans({"B": "blue ", "G": "green ", "R": "red "}))


FILE = lines("{id}: {face}")


@pytest.mark.parametrize(
    "cards",
    [
        FILE,
        FILE.lower(),
        FILE.upper(),
        FILE.replace("start", "Start card"),
        FILE.replace("start", "0"),
        FILE.replace("start: ", ""),
        FILE.replace(" ", "\u00a0"),
        "\n".join(reversed(FILE.split("\n"))),
        "\ufeff" + lines("{id}: {face}  # checked", "\r\n\r\n"),
        "My Rune cards (B/G/R), 25/12/2019\n=====\n" + FILE,
        "16 cards\nStart card first, then the rest\n" + FILE,
        "id,face\n" + lines("{id},{face},,") + "\n,,,",
        lines("{id}. {face}"),
        lines("{id}) {upper} / {lower}"),
        lines("{id}\t{upper}\t{lower}"),
        lines('"{id}";"{face}"'),
        lines("{id}: \u201c{face}\u201d"),
        lines("| {id} | `{face}` |"),
        lines("{id} \u2013 {runes}"),
        lines("{id}: {face}", ", "),
        lines("{face}"),
        lines("{face},{id}"),
        lines("{id},{face},checked,2"),
        lines("{id}: {face} (a bit worn)"),
        lines("- {face}"),
        "\n".join(" ".join(face) for face in FACES),
        "\n".join([*CARDS, f"start {START}"]),
        "\n".join([f"start {START}", *(f"Card {n:02} {f}" for n, f in enumerate(CARDS, 1))]),
        FILE.replace(START, "green green blue / blue blue red"),
        FILE.replace(f"start: {START}", "Start card: Green, Green, Blue; Blue, Blue, Red"),
        FILE.replace(START, f"{START} (green green blue, blue blue red)"),
        "\n".join(map(in_words, FACES)),
        {**BY_ID, "start": in_words(START)},
        FILE.replace(f"start: {START}", "départ : vert vert bleu, bleu bleu rouge"),
        FILE.replace(f"start: {START}", "Carte de départ : Verte Verte Bleue / Bleue Bleue Rouge"),
        "\n".join(
            f.replace("B", "bleu ").replace("G", "vert ").replace("R", "rouge ") for f in FACES
        ),
        lines("carte {id} : {face}").replace("carte start", "départ").replace("G", "V"),
        "\n".join(" ".join(face) for face in FACES).replace("G", "v"),
        {card: face.replace("G", "V") for card, face in BY_ID.items()},
        json.dumps(BY_ID, indent=2),
        json.dumps(FACES),
        BY_ID,
        FACES,
        [face.lower().replace("/", " ") for face in FACES],
    ],
    ids=count(),
)
def test_every_way_of_writing_the_faces_reads_the_same(cards):
    assert read(cards) == FACES


@pytest.mark.parametrize("cards", [CARDS, "\n".join(CARDS), dict(enumerate(CARDS, 1))])
def test_start_card_left_out_is_the_stand_ins(cards):
    assert read(cards) == ("BGB/RBG", *CARDS)


@pytest.mark.parametrize(
    "line",
    [
        "start: green green blue / blue blue",
        "start: green green blue / blue blue purple",
        "Start card: the one with two greens on top",
        "The starting card has green on the left",
        "départ: vert vert bleu, bleu bleu jaune",
        "first: green and green and blue, then blue and blue and red",
        "The first card is green green blue blue blue red",
    ],
)
@pytest.mark.parametrize("cards", [FILE.partition("\n")[2], "\n".join(CARDS)], ids=["ids", "bare"])
def test_start_card_that_cannot_be_read_is_never_replaced_by_the_stand_in(line, cards):
    with pytest.raises(ludolog.BadOptions, match="line 1: "):
        read(f"{line}\n{cards}")
    assert read(f"# {line}\nMy cards (blue, green, red)\n{cards}") == ("BGB/RBG", *CARDS)


def test_start_card_in_a_note_is_not_lost():
    with pytest.raises(ludolog.BadOptions, match=r"line 16: .* may be the start card"):
        read(FILE.partition("\n")[2] + " and the start card is like it")


@pytest.mark.parametrize(("typed", "colour"), [("bleu", "blue"), ("Vert", "green")])
def test_token_takes_its_colour_in_french_and_is_written_in_english(typed, colour):
    assert str(Notation(RUNE.move_types).parse(f"token 0,1 {typed}")) == f"token 0,1 {colour}"


def test_stored_form_is_a_list_that_reads_back_unchanged():
    stored = ludolog.start(RUNE, options={"cards": FILE}).options.model_dump(mode="json")
    assert stored == {"grand_master": False, "cards": list(FACES)}
    assert ludolog.start(RUNE, options=stored).options.model_dump(mode="json") == stored


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        (FILE.replace("GRG/BBB", "GRG/BBV"), "line 2: .* has 'V', which is not a colour"),
        (FILE.replace("GRG/BBB", "GRG/BB"), "line 2: .* has 5 runes, not 6"),
        (FILE.replace("GRG/BBB", "GRG/BBBB"), "line 2: .* has 7 runes, not 6"),
        (FILE.replace("GRG/BBB", "BG/BR/BG"), "line 2: .* not in two rows of three"),
        (FILE.replace("GRG/BBB", "BG BR BG"), "line 2: .* not in two rows of three"),
        (FILE.replace("GRG/BBB", "GRG/BBB B"), "line 2: .* has 7 runes, not 6"),
        (FILE.replace("GRG/BBB", ""), "line 2: .* has no face"),
        (FILE.replace(START, "XYZ/XYZ"), "line 1: "),
        (FILE.replace("start", "strat"), "line 1: "),
        ("\n".join(["GGB/BB", *CARDS]), "line 1: .* has 5 runes"),
        (FILE.replace("\n2:", "\n1:"), "line 3: card 1 was already given in line 2"),
        (FILE.replace("\n16:", "\n17:"), "line 17: there is no card 17"),
        (FILE.replace("\n3: ", "\n"), "line 4: this face has no id"),
        (FILE.replace("\n3:", "\n# 3:"), "no face for card 3"),
        (FILE + "\nthat is all", "line 18: .* is not a card"),
        (FILE + "\nstart BBB/BBB", "line 18: the start card was already given in line 1"),
        ("\n".join(CARDS[1:]), "16 faces are needed .* not 15"),
        ("BBB/BBB\n" * 10_000, "line 18: there are only 16 cards"),
        (FILE + "\n" * 100_000, "over the limit of 100,000 characters"),
        ("cards.txt", "no cards in it"),
        ("", "no cards in it"),
        ([*CARDS[1:], 7], "item 16: this is not text"),
        ({**BY_ID, "extra": "BBB/BBB"}, "key 'extra': a key is 'start' or a number"),
        ({**BY_ID, 4: "BBB"}, "key '4': 'BBB' has 3 runes"),
        (True, "a list of faces"),
    ],
    ids=count(),
)
def test_bad_faces_are_refused_with_the_place_and_the_cause(cards, message):
    with pytest.raises(ludolog.BadOptions, match=message):
        read(cards)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.integers(0, len(FILE)), st.integers(0, 9), st.text("BGRb019/ :\n#ß\u0661\x00é", max_size=6)
)
def test_damaged_file_is_refused_or_gives_17_true_faces(at, cut, typed):
    try:
        faces = read(FILE[:at] + typed + FILE[at + cut :])
    except ludolog.LudologError:
        return
    assert [face.translate(str.maketrans("GR", "BB")) for face in faces] == ["BBB/BBB"] * 17


def test_own_faces_are_played_and_lose_the_stand_in_note():
    position = dealt(1, 2, 3, 4, 5, 6, cards=FILE)
    assert position.play("lay 1 r0 0,-2").view().rows == ("GRGGB", "BBBBR")
    assert "stand-in" not in position.text()
    assert "stand-in" in dealt().text()
    assert "stand-in" in RUNE.summary


def test_symmetric_and_repeated_faces_list_no_move_twice():
    position = dealt(1, 2, 3, 4, 5, 6, cards=["BGB/BGB"] * 17)
    listed = list(map(str, position.legal_moves()))
    assert len(listed) == len(set(listed))
    assert {"lay 1 r0 0,2", "lay 1 r2 0,2", "lay 2 r0 0,2"} <= set(listed)
