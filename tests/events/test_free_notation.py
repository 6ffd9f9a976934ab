"""Notations with no verb, in which letter case matters, or which hold the marks of records."""

import re
from typing import Annotated, Literal

import jsonschema
import pytest

import ludolog
from ludolog import BadNotation
from ludolog.events.moves import form_of
from ludolog.events.notation import Notation
from ludolog.rules import Move, OneOf, Refusal, Rules, Spellings, View, frozen
from ludolog.store.keys import first_use, receipt

Square = Annotated[str, OneOf(file + rank for file in "abcdefgh" for rank in "12345678")]


@frozen
class Step(Move):
    notation = "{origin}{target}"
    origin: Square
    target: Square


@frozen
class Officer(Move):
    notation = "{piece}x{target}"
    piece: Literal["N", "B"]
    target: Square


@frozen
class Pawn(Move):
    notation = "{file}x{target}"
    file: Literal["a", "b"]
    target: Square


@frozen
class Promote(Move):
    notation = "{text}"
    text: Annotated[str, re.compile(r"^([a-h]8)=[QN][+#]?$"), "a promotion such as e8=Q"]


@frozen
class Castle(Move):
    notation = "O-O"


@frozen
class Bid(Move):
    notation = "{count} {face}"
    count: int
    face: int


@frozen
class Pit(Move):
    notation = "{number}"
    number: int


@frozen
class Say(Move):
    notation = "{mark}{words}"
    mark: Literal["!", "~"]
    words: Annotated[str, re.compile(".*")]


@frozen
class Sow(Move):
    notation = "sow {house}"
    house: Literal["a", "A", "Big"]


@frozen
class Any(Move):
    notation = "{text}"
    text: Annotated[str, re.compile(".+")]


@frozen
class Played:
    texts: tuple[str, ...] = ()


class PlayedView(View):
    texts: tuple[str, ...]


class Free(Rules):
    """One seat may play anything."""

    name = "free"
    player_counts = (1,)
    state_type = Played
    move_types = (Step, Officer, Pawn, Promote, Castle, Bid, Pit, Say, Sow)
    view_type = PlayedView

    def start(self, players, options):
        return Played()

    def awaited(self, state):
        return (0,)

    def legal_moves(self, state, seat):
        return [Promote("e8=Q+"), Say("~", "bc"), Sow("a")]

    def why_illegal(self, state, seat, move):
        return None

    def apply(self, state, event):
        return Played((*state.texts, str(event)))

    def view(self, state, viewer):
        return PlayedView(texts=state.texts)

    def scores(self, state):
        return (0,)


NOTATION = Notation(Free.move_types)
MOVES = {
    "e2e4": Step("e2", "e4"),
    "Bxc3": Officer("B", "c3"),
    "bxc3": Pawn("b", "c3"),
    "e8=Q+": Promote("e8=Q+"),
    "e8=N#": Promote("e8=N#"),
    "O-O": Castle(),
    "3 4": Bid(3, 4),
    "4": Pit(4),
    '!12: "a" # \\': Say("!", '12: "a" # \\'),
    "!resigned 0": Say("!", "resigned 0"),
    "sow a": Sow("a"),
    "sow A": Sow("A"),
}


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Free()]) as store:
        yield store


@pytest.mark.parametrize(("text", "move"), MOVES.items())
def test_a_move_needs_no_verb_and_keeps_its_case(text, move):
    assert str(move) == text
    assert NOTATION.read(text) == NOTATION.read(move.to_json()) == move
    jsonschema.validate(move.to_json(), form_of(type(move)).schema())


def test_a_move_with_no_verb_is_stored_under_the_names_of_its_first_fields():
    assert (Step.kind, Bid.kind, Castle.kind) == ("origin-target", "count", "O-O")


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("E2E4", "e2e4"),
        ("nxc3", "Nxc3"),
        ("o-o", "O-O"),
        ("SOW A", "sow A"),
        ("sow big", "sow Big"),
    ],
)
def test_letter_case_does_not_matter_where_it_tells_no_moves_apart(typed, text):
    assert str(NOTATION.parse(typed)) == text


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("BXC3", "write 'Bxc3' or 'bxc3'"),
        ("e8=q", "<text> is a promotion such as e8=Q. .* begin with: o-o, sow"),
        ("swo a", "Did you mean 'sow'"),
        (Promote("e8=K"), "text is a promotion"),
        (Promote("e8=Q\n"), "text is a promotion"),
        (Say("!", "\x1b[2J"), "words is text that matches"),
        (Say("!", "two  spaces"), "words is text that matches"),
    ],
)
def test_a_malformed_move_is_refused_with_its_cause(move, cause):
    with pytest.raises(BadNotation, match=cause):
        NOTATION.read(move)


def test_no_pattern_takes_a_deal_for_a_move():
    assert Notation((Any,)).parse("Deal 7").kind == "deal"


def test_among_moves_with_verbs_the_first_that_fits_in_lower_case_is_meant():
    @frozen
    class Site(Move):
        notation = "dig {site}"
        site: Literal["B3"]

    @frozen
    class Word(Move):
        notation = "dig {word}"
        kind = "word"
        word: str

    assert Notation((Site, Word)).parse("dig b3") == Site("B3")


def test_any_move_survives_a_record_with_its_note(store):
    game = store.create("free", tags={"round": "4"})
    for text in MOVES:
        game.play(text)
        game.set_note('a "note": #1')
    copy = store.import_record(record := game.export())
    assert copy.position.state.texts == tuple(MOVES)
    assert [note.text for note in copy.notes()] == ['a "note": #1'] * len(MOVES)
    assert copy.tags == {"round": "4"} and '0: "e8=N#"' in record
    assert [one.export() for one in store.import_records(record * 2)] == [record] * 2


@pytest.mark.parametrize("title", ["Friday", "Round 2: the final", '"Quoted"'])
def test_a_title_survives_a_record_even_if_any_text_is_a_move(store, title):
    class AnyText(Free):
        name = "any-text"
        move_types = (Any,)

    game = store.create(AnyText(), tags={"title": title})
    game.play("last move")
    for copy in store.import_records(game.export() * 2):
        assert (copy.tags, copy.position) == ({"title": title}, game.position)


def test_a_typed_number_belongs_to_the_move_if_that_makes_a_move(store):
    lines = ["1. e2e4", "3 4", "3. 4", "4 3 4", "5 Bxc3", "Ann: e8=Q+", '7. Ann: "e8=N#"', "e8=Q"]
    game = store.import_record("\n".join(["rules: free", "players: Ann", *lines]))
    texts = ("e2e4", "3 4", "4", "3 4", "Bxc3", "e8=Q+", "e8=N#", "e8=Q")
    assert game.position.state.texts == texts


@pytest.mark.parametrize(
    ("first", "other"), [("Bxc3", "bxc3"), ("bxc3", "Bxc3"), ("sow A", "sow a")]
)
def test_a_move_in_other_letter_case_is_no_retry_of_it(store, first, other):
    game = store.create("free")
    assert game.play(first, key="k") == game.play(MOVES[first], key="k")
    with pytest.raises(ludolog.Conflict, match="used for another command"):
        game.play(other, key="k")


def test_a_key_is_still_stored_with_the_move_in_lower_case(store):
    game = store.create("free")
    game.play("sow Big", key="k")
    stored = first_use(store._catalogue.backend, f"{game.id}:host/k")
    assert (stored.key, stored.request) == receipt("k", f"{game.id}:host", "main", "sow big")


def test_a_label_capitalises_only_a_verb(store):
    @frozen
    class House(Move):
        notation = "{house}"
        house: Literal["a", "A"]

    class Houses(Free):
        name = "houses"
        move_types = (House, Sow)

        def legal_moves(self, state, seat):
            return [House("a"), House("A"), Sow("a")]

    moves = store.create(Houses()).seat(0).status(labels=True).moves
    assert [move.label for move in moves] == ["a", "A", "Sow a"]


class Checks(Free, Spellings):
    def why_illegal(self, state, seat, move):
        return None if move in self.legal_moves(state, seat) else Refusal("no", "No.")

    def as_listed(self, state, seat, move):
        return Promote(f"{move}+") if isinstance(move, Promote) else None


def test_another_spelling_is_played_as_the_listed_move_and_never_as_an_unlisted_one():
    position = ludolog.start(Checks())
    assert position.play("e8=Q").state.texts == ("e8=Q+",)
    for text in ("e8=N", "e2e4"):
        with pytest.raises(ludolog.IllegalMove, match="No"):
            position.play(text)
