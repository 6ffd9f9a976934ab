import pytest

import ludolog
from ludolog import BadNotation, BadOptions, Conflict, IllegalMove, NotFound, UnknownRules
from tests.store.files import dump, open_store
from tests.toys import Secrets

REFUSALS = [
    ("store.create('runes')", UnknownRules, "Did you mean 'rune'"),
    ("store.create([])", UnknownRules, "of type list"),
    ("ludolog.open('a\\0b')", BadOptions, "path is needed"),
    ("store.create(None)", UnknownRules, "not None"),
    ("store.create('rune', players=3)", BadOptions, "for 1, 2 or 4 players, not 3"),
    ("store.create('rune', players=True)", BadOptions, "a number or a list"),
    ("store.create('rune', players='ab')", BadOptions, "a number or a list"),
    ("store.create('rune', players=['a', ' '])", BadOptions, "1 to 64 characters"),
    ("store.create('rune', players=['a', '\\x1b[2J'])", BadOptions, "control character"),
    ("store.create('rune', players=['a', '\\ud800'])", BadOptions, "control character"),
    ("store.create('rune', options={'grandmaster': True})", BadOptions, "mean 'grand_master'"),
    ("store.create('rune', options={'grand_master': 1})", BadOptions, "option grand_master"),
    ("store.create('rune', options={'grand_master': object()})", BadOptions, "plain JSON"),
    ("store.create('rune', options=[1])", BadOptions, "a mapping"),
    ("store.create('rune', seed=2**128)", BadOptions, "A seed is"),
    ("store.create('rune', seed=-1)", BadOptions, "A seed is"),
    ("store.create('rune', seed=10**5000)", BadOptions, "a huge number"),
    ("store.create('rune', dealer='me')", BadOptions, "'auto' or 'manual'"),
    ("store.create('rune', name='a b')", BadOptions, "letters, digits"),
    ("store.create('rune', name='a\\n')", BadOptions, "letters, digits"),
    ("store.create('rune', name='')", BadOptions, "letters, digits"),
    ("store.create('rune', name='friday')", Conflict, "already a game"),
    ("store.game('firday')", NotFound, "Did you mean 'friday'"),
    ("store.game('\\ud800')", NotFound, "no game called"),
    ('store.game("\' OR 1 --")', NotFound, "no game called"),
    ("store.game('friday', 'mian')", NotFound, "Did you mean 'main'"),
    ("game.play('jump')", BadNotation, "not a move of this game"),
    ("game.play('hide nothing')", IllegalMove, "do not hold"),
    ("game.play('deal card-10')", IllegalMove, "No draw is waiting"),
    ("game.play('act wait', seat=1)", IllegalMove, "not seat 1's turn"),
    ("game.play('act wait', seat=2)", NotFound, "seats are 0 to 1"),
    ("game.play('act wait', seat=False)", NotFound, "no seat False"),
    ("game.play('act wait', expect='3')", BadOptions, "revision number"),
    ("game.play('act wait', expect=2**63)", Conflict, "moved on"),
    ("game.play('act wait', key='')", BadOptions, "A key is"),
    ("game.play('act wait', key='\\ud800')", BadOptions, "A key is"),
    ("game.seat(-1)", NotFound, "no seat -1"),
    ("game.at(1)", NotFound, "runs from 0 to 0"),
    ("game.at(-1)", NotFound, "no ply -1"),
    ("game.at(event=2**63)", NotFound, "no move or deal"),
    ("game.at(0, event=2)", BadOptions, "not both"),
    ("game.replay(3)", NotFound, "no ply 3"),
    ("game.undo(steps=0)", BadOptions, "from 1 up"),
    ("game.changes(since='1')", BadOptions, "revision number"),
    ("game.branch('main')", Conflict, "already has a branch"),
    ("game.branch('a:b')", BadOptions, "letters, digits"),
    ("game.branch('b', at=5)", NotFound, "no ply 5"),
]


@pytest.mark.parametrize(("call", "error", "cause"), REFUSALS, ids=[row[0] for row in REFUSALS])
def test_bad_input_names_its_cause_and_writes_nothing(path, store, game, call, error, cause):
    before = dump(path)
    with pytest.raises(error, match=cause) as refusal:
        eval(call)
    assert refusal.value.code and refusal.value.message.isprintable()
    assert dump(path) == before
    assert game.play("act wait").ply == 1


def test_a_reducer_that_fails_halfway_through_a_command_leaves_none_of_it(path):
    class Fragile(Secrets):
        def apply(self, state, event):
            if len(state.hands[0]) == 2:
                raise ZeroDivisionError
            return super().apply(state, event)

    with ludolog.open(path) as store:
        game = store.create(Fragile(), name="g")
        before = dump(path)
        with pytest.raises(ZeroDivisionError):
            game.play("act draw")
        assert dump(path) == before
        assert str(game.events(game.play("act wait").ply)[-1]) == "act wait"
    with open_store(path) as store:
        assert store.verify().ok
