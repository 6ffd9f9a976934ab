import pytest

import ludolog
from tests.store.files import sql


def test_a_subscriber_hears_of_a_command_once_it_is_committed(path, store, game):
    heard = []
    stop = game.subscribe(lambda change: heard.append((change, sql(path, "SELECT * FROM events"))))
    since = game.revision
    store.game("friday").play("act draw", key="k")
    game.play("act draw", key="k")
    game.branch("other").play("act wait")
    with pytest.raises(ludolog.IllegalMove):
        game.play("hide nothing")
    stop()
    game.undo()
    ((change, rows),) = heard
    assert change == game.changes(since)[0] and len(rows) == change.revision


def test_a_subscriber_that_raises_harms_no_write_and_no_other(counting, caplog):
    heard = []
    counting.subscribe(lambda change: 1 / 0)
    counting.subscribe(heard.append)
    assert counting.play("add 1").ply == counting.position.ply == len(heard) == 1
    assert "ZeroDivisionError" in caplog.text


def test_a_subscriber_may_write_and_all_hear_in_order(counting):
    heard = []
    counting.subscribe(lambda change: change.ply < 2000 and counting.play("add 1"))
    counting.subscribe(lambda change: heard.append(change.ply))
    counting.play("add 1")
    assert heard == list(range(1, 2001))
