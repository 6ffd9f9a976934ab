"""The contract of `Backend`: the feed, and the leases of servers."""

import time
from functools import partial

from ludolog.storage.rows import FeedRow
from tests.storage.writes import add, adding, create, together


def test_the_feed_gives_each_command_in_order_from_any_number(backend, rival):
    game = create(backend)
    write = adding(game, backend.tail(game), 3)
    write.feed = [FeedRow(game, 2, None, 0), FeedRow(game, 3, "", 2**31 - 1), *write.feed]
    assert backend.append([write])
    found = rival.feed(1, 99)
    numbers = [number for number, _ in found]
    assert [row for _, row in found][1:] == write.feed and numbers == sorted(set(numbers))
    assert backend.feed(numbers[1], 2) == found[1:3] and backend.feed(numbers[-1] + 1, 9) == []


def test_the_end_of_the_feed_is_the_latest_commit(backend, rival):
    game = create(backend)
    for _ in range(3):
        (entry,) = add(backend, game).feed
        number, row = rival.feed_end()
        assert row == entry and backend.feed(number, 9) == [(number, entry)]


def test_readers_that_follow_racing_writers_miss_nothing(backend, rival):
    games, moves = [create(backend) for _ in range(3)], 25

    def play(through, game):
        for _ in range(moves):
            add(through, game)

    def follow(through):
        seen, deadline = [], time.monotonic() + 30
        while len(seen) < len(games) * (1 + moves) and time.monotonic() < deadline:
            seen += through.feed(seen[-1][0] + 1 if seen else 1, 7)
        return seen

    writers = map(partial, [play] * 3, (backend, rival, rival), games)
    one, other, *_ = together(partial(follow, backend), partial(follow, rival), *writers)
    assert one == other == backend.feed(1, 999)
    for game in games:
        assert [row.revision for _, row in one if row.game == game] == [*range(1, moves + 2)]


def test_a_wait_ends_soon_after_a_write_however_long_it_may_be(backend, rival):
    game = create(backend)
    following = backend.feed_end()[0] + 1

    def follow():
        while not backend.feed(following, 1):
            backend.wait(600)

    started = time.monotonic()
    together(follow, lambda: time.sleep(0.05) or add(rival, game))
    backend.wait(0)
    assert time.monotonic() - started < 60


def test_a_lease_has_one_owner_until_it_is_given_up(backend, rival):
    game, other = create(backend), create(backend)
    assert backend.claim(game, "a", 600) and backend.claim(game, "a", 600)
    assert not rival.claim(game, "b", 600) and rival.claim(other, "b", 600)
    assert not rival.claim(game, "b", 0) and not rival.claim(game, "b", 600)
    assert backend.claim(game, "a", 0) and rival.claim(game, "b", 600)


def test_a_lease_runs_out(backend, rival):
    game = create(backend)
    assert backend.claim(game, "a", 0.01)
    time.sleep(0.03)
    assert rival.claim(game, "b", 600) and not backend.claim(game, "a", 600)


def test_of_servers_that_race_for_a_lease_exactly_one_gets_it(backend, rival):
    for _ in range(10):
        game = create(backend)
        claims = partial(backend.claim, game, "a", 600), partial(rival.claim, game, "b", 600)
        assert sum(together(*claims)) == 1
