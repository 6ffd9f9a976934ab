"""The bitboard engine agrees with the plain rules, on every cell of many tables."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ludolog
from ludolog.games.rune.board import Board
from ludolog.games.rune.moves import Lay, PutMaster, UseToken
from ludolog.games.rune.rules.masters import with_master
from ludolog.rules import Played, replace
from tests.games.rune import reference
from tests.games.rune.tables import RUNE, SET_UPS, playout, random_faces, seen, table


def expected_codes(state):
    """Each move of the awaited kind on or near the table, and the rule that it breaks."""
    plain, seat = reference.Table.seen_in(seen(state)), state.turn
    if state.step == "lay":
        return {
            Lay(card, rotation, at): plain.lay_refusal(seat, state.faces[card], rotation, at)
            for card in state.hands[seat]
            for rotation in range(4)
            for at in plain.nearby()
        }
    if state.step == "follow":
        return {PutMaster(at): plain.master_refusal(seat, at) for at in plain.nearby()}
    return {
        UseToken(at, colour): plain.token_refusal(seat, state.new_master, at, colour[0].upper())
        for colour in ("blue", "green")
        for at in plain.nearby()
    }


def check(state, every=1):
    """The whole list is compared; of the common refusals, one in `every`."""
    expected = expected_codes(state)
    listed = [move for move in RUNE.legal_moves(state, state.turn) if hasattr(move, "at")]
    assert listed == [move for move, code in expected.items() if code is None]
    for number, (move, code) in enumerate(expected.items()):
        if number % every == 0 or code in ("not-exact", "no-joining", "lines"):
            found = RUNE.why_illegal(state, state.turn, move)
            assert (found and found.code) == code, move
    plain = reference.Table.seen_in(seen(state))
    assert list(RUNE.scores(state)) == [plain.score(seat) for seat in range(len(state.hands))]
    return set(expected.values())


@st.composite
def made_up_tables(draw):
    """Few colours and many Masters, so that zones are large and close together."""
    random = draw(st.randoms(use_true_random=True))
    players = draw(st.sampled_from([1, 2, 2, 4]))
    palette = draw(st.sampled_from(["BBG.", "BBBBBG", "GGGGB.", "RRG.", "BBGR.", "GGGR"]))
    height, width = draw(st.sampled_from([(2, 4), (4, 4), (3, 6), (1, 12), (12, 1), (2, 9)]))
    rows = ["".join(random.choices(palette, k=width)) for _ in range(height)]
    grid = "/".join(rows)
    assume(grid.strip("./"))
    plain = reference.Table.seen_in(seen(table(grid)))
    assume(players > 1 or not reference.has_long_line(plain.runes))
    masters = [[] for _ in range(players)]
    for at in random.sample(sorted(plain.runes), min(len(plain.runes), random.randint(1, 5))):
        seat = random.randrange(players)
        if plain.master_refusal(seat, at) is None:
            plain.masters[at] = seat
            masters[seat].append(at)
    face = "".join(random.choices(palette.replace(".", ""), k=6))
    faces = (f"{face[:3]}/{face[3:]}",) * 17
    return table(grid, masters, players=players, faces=faces, turn=random.randrange(players))


def test_made_up_tables_agree_with_the_plain_rules():
    met = set()

    @settings(max_examples=200, derandomize=True, deadline=None, database=None)
    @given(made_up_tables())
    def agree(state):
        met.update(("card", code) for code in check(state, every=7))
        check(replace(state, step="follow"), every=3)
        for master in seen(state).players[state.turn].masters[:1]:
            token_step = replace(state, step="token", new_master=master)
            met.update(("token", code) for code in check(token_step, every=3))

    agree()
    assert met >= {(piece, code) for piece in ("card", "token") for code in ("no-joining", "lines")}


@pytest.mark.parametrize(("players", "grand_master"), SET_UPS)
@pytest.mark.parametrize("cards", [None, random_faces(4)], ids=["stand-in", "odd faces"])
def test_played_games_agree_with_the_plain_rules(players, grand_master, cards):
    for position in playout(players, players, draws=0.5, grand_master=grand_master, cards=cards):
        if not position.is_over:
            check(position.state, every=23)


@pytest.mark.parametrize("way", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_longest_game_fits_when_every_card_goes_the_same_way(way):
    def reach(lay):
        far = max if sum(way) > 0 else min
        row, col = far(reference.card_runes("BBB/BBB", lay.rotation, lay.at))
        return row * way[0] + col * way[1], -abs(row * way[1] + col * way[0])

    position = ludolog.start(RUNE, 4, seed=0, options={"cards": ["BBB/BBB"] * 17})
    while not position.is_over:
        last, legal = position, position.legal_moves()
        position = position.play(max(legal, key=reach) if legal[0].kind == "lay" else legal[0])
    rows = position.view().rows
    assert (len(rows[0]) if way[1] else len(rows)) == (3 if way[1] else 2) + 2 * 24
    check(last.state, every=199)


@pytest.mark.parametrize("east", [1, -1])
@pytest.mark.parametrize("players", [1, 2])
def test_rules_hold_as_the_table_outgrows_its_rows(players, east):
    """The runes start three columns short of the end of a row, and cards go past it."""
    left = 9 if east > 0 else -12
    board = Board.showing(["BGB", "RBG"], players, (0, left))
    for seat in range(players):
        board = with_master(board, seat, (seat, left + seat + 1))
    state = replace(table(players=players, faces=("BGB/GBG",) * 17), board=board, laid=())
    lengths = set()
    for _ in range(4):
        check(state, every=3)
        check(replace(state, step="follow"))
        lengths.add(state.board.down)
        lay = max(RUNE.legal_moves(state, 0), key=lambda move: east * move.at[1])
        laid = RUNE.apply(state, Played(0, lay))
        covered = reference.card_runes("BGB/GBG", lay.rotation, lay.at)
        assert seen(laid).letters() == seen(state).letters() | covered
        assert seen(laid).players[0].masters == ((0, left + 1),)
        state = replace(state, board=laid.board, laid=laid.laid)
    assert lengths == {30, 60}
