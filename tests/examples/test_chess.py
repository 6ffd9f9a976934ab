"""The plug-in in examples/chess."""

from importlib.util import find_spec
from itertools import count
from random import Random

import pytest

import ludolog
from ludolog import bots
from ludolog.testing import check_rules
from tests.programs import require

require(not find_spec("chess") and "python-chess is not installed")

import chess  # noqa: E402
import chess.pgn  # noqa: E402

from examples.chess.ludolog_chess import Chess  # noqa: E402
from examples.chess.ludolog_chess.command import main  # noqa: E402
from examples.chess.ludolog_chess.pgn import export_pgn, import_pgn  # noqa: E402

SCHOLARS_MATE = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"
ANNOTATED = """\
[Event "Club night"]
[Site "?"]
[Date "2026.03.04"]
[Round "3"]
[White "Seat, First"]
[Black "Second"]
[Result "1-0"]
[ECO "C20"]

{ A short one. } 1. e4 e5 2. Qh5 $6 { Early: "too" early, #2. } \
( 2. Nf3 Nc6 ( 2... d6 { Solid. } ) 3. Bb5 ) \
( 2. f4 $5 $13 ) 2... Nc6 3. Bc4 Nf6 $4 ( 3... g6 ) 4. Qxf7# { Mate. } 1-0
"""


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Chess()]) as store:
        yield store


def after(moves, fen=chess.STARTING_FEN):
    position = ludolog.start(Chess(), options={"fen": fen})
    for move in moves.split():
        position = position.play(move)
    return position


def texts(game):
    return " ".join(map(str, game.events()))


@pytest.mark.slow
def test_chess_keeps_the_promises_of_a_game():
    check_rules(Chess, games=2)


def test_the_frozen_state_plays_as_one_board_that_is_never_rebuilt():
    random = Random(0)
    for _ in range(4):
        board, position = chess.Board(), after("")
        while not board.is_game_over():
            moves = [board.san(move) for move in board.legal_moves]
            claim = ["claim"] * (board.is_repetition() or board.is_fifty_moves())
            assert list(map(str, position.legal_moves())) == moves + claim
            board.push_san(move := random.choice(moves))
            position = position.play(move)
            assert position.view().fen == board.fen()
        assert position.is_over


def test_mate_wins():
    assert (after(SCHOLARS_MATE).scores, after(SCHOLARS_MATE).winners) == ((2, 0), (0,))
    assert after("f3 e5 g4 Qh4").winners == (1,)


def test_a_third_repetition_may_be_claimed_and_a_fifth_ends_the_game():
    there_and_back = "Nf3 Nf6 Ng1 Ng8 "
    with pytest.raises(ludolog.IllegalMove, match="three times"):
        after(there_and_back + "claim")
    assert after(there_and_back * 2 + "claim").scores == (1, 1)
    assert not after(there_and_back * 3).is_over
    assert after(there_and_back * 4).view().outcome == "fivefold repetition"


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        ("7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "Qg6", "stalemate"),
        ("7k/8/8/8/8/8/1p6/K7 w - - 0 1", "Kxb2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2 claim", "fifty moves"),
        ("7k/8/8/8/8/8/8/KR6 w - - 149 80", "Rb2", "seventy-five moves"),
    ],
)
def test_the_draws_of_the_laws(fen, moves, outcome):
    assert (after(moves, fen).view().outcome, after(moves, fen).winners) == (outcome, (0, 1))


def test_any_usual_spelling_is_logged_in_san(store):
    game = store.create("chess")
    for move in ("e2e4", "d7-d6", "Bb5", "c6", "Ngf3", "cb5", "0-0"):
        game.play(move)
    assert texts(game) == "e4 d6 Bb5+ c6 Nf3 cxb5 O-O"


def test_an_amended_game_gains_the_checks_that_it_now_has(store):
    game = store.import_record("rules: chess\nplayers: 2\ne4\ne6\nBb5")
    game.amend(["d6"], ply=2)
    assert texts(game) == "e4 d6 Bb5+"


def test_a_pawn_and_a_bishop_differ_only_in_letter_case():
    fen = "4k3/8/8/8/8/2p5/1P1B4/4K3 w - - 0 1"
    assert (after("bxc3", fen).view().last, after("Bxc3", fen).view().last) == ("b2c3", "d2c3")


@pytest.mark.parametrize(
    ("moves", "code"), [("e5", "illegal-move"), ("Nf3 a6 d4 a5 Nd2", "ambiguous-move")]
)
def test_a_refusal_names_its_rule(moves, code):
    with pytest.raises(ludolog.IllegalMove) as refusal:
        after(moves)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("fen", "cause"), [("x", "cannot be read"), ("8/8/8/8/8/8/8/K7 w - - 0 1", "missing king")]
)
def test_a_bad_position_is_refused(fen, cause):
    with pytest.raises(ludolog.BadOptions, match=cause):
        after("", fen)


def test_each_seat_sees_the_board_from_its_side_and_moves_in_words(store):
    game = store.create("chess", options={"fen": "r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1"})
    assert game.position.text(0).startswith("8  r . . . k . . .")
    assert game.position.text(1).startswith("1  . . . K . . . .")
    labels = {move.text: move.label for move in game.seat(0).status(labels=True).moves}
    assert labels["bxa8=Q+"] == "Pawn b7 takes the rook on a8 and becomes a queen, check"
    assert str(ludolog.diff(after("e4 d5"), after("e4 d5 exd5"))).split("\n") == [
        "White pawn e4 to d5",
        "Black pawn d5 is gone",
    ]


def test_a_bot_mates_in_one():
    assert str(bots.choose("greedy", after("e4 e5 Qh5 Nc6 Bc4 Nf6"), seed=0)) == "Qxf7#"


def test_variations_become_branches_comments_notes_and_headers_tags(store):
    (game,) = import_pgn(store, ANNOTATED)
    assert {one.name: texts(store.game(game.id, one.name)) for one in game.branches()} == {
        "main": SCHOLARS_MATE,
        "2-Nf3": "e4 e5 Nf3 Nc6 Bb5",
        "2-f4": "e4 e5 f4",
        "3-g6": "e4 e5 Qh5 Nc6 Bc4 g6",
        "2-d6": "e4 e5 Nf3 d6",
    }
    assert {note.ply: note.text for note in game.notes()} == {
        0: "A short one.",
        3: '?!\nEarly: "too" early, #2.',
        6: "??",
        7: "Mate.",
    }
    assert game.players == ("Seat, First", "Second")
    assert game.tags == {"Event": "Club night", "Date": "2026.03.04", "Round": "3", "ECO": "C20"}


def test_pgn_comes_out_as_it_went_in_even_by_way_of_a_record(store):
    (game,) = import_pgn(store, ANNOTATED)
    assert export_pgn(store, store.import_record(game.export()).name) == ANNOTATED


def test_a_game_from_a_position_keeps_its_move_numbers(store):
    fen = "7k/8/8/8/8/8/8/KR6 b - - 0 40"
    (game,) = import_pgn(store, f'[FEN "{fen}"]\n\n40... Kh7 41. Rb2 ( 41. Rb3 ) *')
    assert texts(store.game(game.id, "41-Rb3")) == "Kh7 Rb3"
    assert export_pgn(store, game.name).endswith("\n40... Kh7 41. Rb2 ( 41. Rb3 ) *\n")


@pytest.mark.parametrize(
    ("headers", "result", "reason", "winners"),
    [
        ("", "0-1", "resigned", (1,)),
        ('[Termination "Time forfeit"]\n\n', "1-0", "timeout", (0,)),
        ("", "1/2-1/2", "drawn", (0, 1)),
    ],
)
def test_a_result_off_the_board_is_an_ending(store, headers, result, reason, winners):
    (game,) = import_pgn(store, f"{headers}1. e4 {result}")
    assert (game.position.ending.reason, game.position.winners) == (reason, winners)
    assert export_pgn(store, game.name).endswith(f"1. e4 {result}\n")


def test_a_branch_past_the_end_of_main_is_exported_as_a_variation(store):
    (game,) = import_pgn(store, "1. e4 e5 1-0")
    game.branch("on").play("Nf3")
    assert export_pgn(store, game.name).endswith("1. e4 e5 ( 1... e5 2. Nf3 ) 1-0\n")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("1. e4 e4 *", "illegal san: 'e4'"),
        ("1. e4 -- *", "null move"),
        ('[Variant "Atomic"]\n\n1. e4 *', "only standard chess"),
        (f'[White "{"x" * 99}"]\n\n1. e4 *', "player's name"),
        ("Dear diary", "'Dear' is not a move"),
        ("*", "neither headers nor moves"),
        ("1. Cc3 *", "line 12: 'Cc3' is not a move"),
        ("1. Sc3 *", "'Sc3' is not a move"),
        ("1. e4 e5 2. Nc9 *", "'Nc9' is not a move"),
        ("1. e4 e5 3. d4 *", "move 2 is due"),
        ("1. e4 e5\n\n1. d4 *", "move 2 is due"),
        ("1. e4 { never closed", "comment is not closed"),
        ("1. e4 ( 1. d4 *", "is not closed"),
        ("1. e4 ) *", "closes no variation"),
        ("( 1. e4 ) *", "must follow the move"),
        ('[White "Ann]\n1. e4 *', "is not a move, a result or a header"),
        ('[White "Ann"]\n[White "Bo"]\n1. e4 *', "given twice"),
        ('[Result "+/-"]\n1. e4 *', "is not a result"),
        ('[Result "1-0"]\n1. e4 0-1', "0-1 here, but 1-0 in the header"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "on the board it is 0-1"),
    ],
)
def test_a_file_with_one_bad_game_is_refused_whole(store, second, cause):
    with pytest.raises(ludolog.BadRecord, match=f"Game 2 of the PGN: .*{cause}"):
        import_pgn(store, f"{ANNOTATED}\n{second}\n\n{ANNOTATED}")
    assert store.games() == []


@pytest.mark.parametrize(
    "saved",
    [
        ANNOTATED.replace("\n", "\r\n").encode("utf-16"),
        ANNOTATED.replace("\n", "\r"),
        ANNOTATED.replace("\n\n", "\n"),
        ANNOTATED.replace("\n", "\n\n\n"),
        ANNOTATED.replace("1-0", "1\u20130"),
        ANNOTATED.replace("Nf", "♘f").replace("Qh", "♕h").replace("2... ", "2…"),
        ANNOTATED.replace(" $6", "?!").replace(" $13", " ∞").replace("3. B", "3.B"),
        ANNOTATED.replace("{ Solid. }", "; Solid.\n"),
        ANNOTATED.replace('"C20"', "“C20”"),
    ],
    ids=count(),
)
def test_pgn_as_people_save_it_gives_the_clean_games(store, saved):
    twice = saved * 2 if isinstance(saved, str) else (saved.decode("utf-16") * 2).encode("utf-16")
    assert [export_pgn(store, game.name) for game in import_pgn(store, twice)] == [ANNOTATED] * 2


@pytest.mark.parametrize("draw", ["½-½", "½ \u2013 ½", "0.5-0.5"])
def test_a_draw_may_be_written_with_fractions(store, draw):
    (game,) = import_pgn(store, f'[Result "{draw}"]\n\n1. e4 e5 {draw}')
    assert (texts(game), game.position.winners) == ("e4 e5", (0, 1))


def test_castling_with_zeros_is_not_a_result(store):
    (game,) = import_pgn(store, "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0\u20130 0-1")
    assert texts(game).endswith("O-O O-O") and game.position.winners == (1,)


def test_a_comment_before_a_variation_stays_before_it(store):
    moves = "1. e4 { Sharp. } ( { Calmer is } 1. d4 $1 { and so on. } ) 1... e5 *"
    (game,) = import_pgn(store, moves)
    assert export_pgn(store, game.name).endswith(f"\n{moves}\n")


def played_by_the_engine(seed):
    """A short random game that mates when it can, with variations, comments and marks."""
    random, game = Random(seed), chess.pgn.Game()
    sparse = ["6k1/5ppp/8/8/8/8/1Q6/R3K2R w KQ - 0 30", "r3k2r/1P4q1/8/8/8/8/p4PPP/6K1 b kq - 0 9"]
    game.setup(random.choice([chess.STARTING_FEN, *sparse]))
    game.headers.update(White="Zoë, Jr.", Black='Bo "Ace"', Round=str(seed))

    def grow(node, plies):
        board = node.board()
        for _ in range(plies):
            if board.is_game_over():
                break
            moves = [m for m in board.legal_moves if not node.has_variation(m)]
            checks = [m for m in moves if board.gives_check(m)]
            if not moves:
                break
            node = node.add_variation(random.choice(checks or moves))
            board.push(node.move)
            if random.random() < 0.1:
                node.comments, node.nags = [f"Idea #{seed}: (see 1-0)"], {random.randint(1, 19)}
            if node.starts_variation() and random.random() < 0.5:
                node.starting_comments = ["Or"]
            yield node

    nodes = list(grow(game, random.randint(1, 12)))
    game.headers["Result"] = nodes[-1].board().result().replace("*", random.choice(["*", "0-1"]))
    for _ in range(random.randint(0, 3)):
        nodes += grow(random.choice(nodes).parent, 2)
    return game


@pytest.mark.slow
def test_hundreds_of_games_that_the_engine_writes_come_back_move_for_move(store):
    games = [played_by_the_engine(seed) for seed in range(200)]
    written = [game.accept(chess.pgn.StringExporter()) for game in games]
    assert sum(game.end().board().is_checkmate() for game in games) >= 20
    assert sum("( { Or }" in text for text in written) >= 20
    copies = import_pgn(store, "\n\n".join(written))
    assert [export_pgn(store, copy.name) for copy in copies] == [f"{game}\n" for game in games]


def test_the_command_imports_a_file_of_games_and_exports_one(tmp_path, capsys):
    text, db = ANNOTATED.replace("Second", "Zoë"), ["--db", str(tmp_path / "chess.db")]
    (tmp_path / "in.pgn").write_text(f"{text}\n{text}", "latin-1")
    main(["import", str(tmp_path / "in.pgn"), *db])
    assert capsys.readouterr().out == "chess-1\nchess-2\n"
    main(["export", "chess-2", *db])
    assert capsys.readouterr().out == text
    with pytest.raises(SystemExit, match=r"Error: .*chess-3"):
        main(["export", "chess-3", *db])
