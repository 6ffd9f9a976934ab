"""The load benchmark, tiny and untimed, for its count of lost and doubled moves."""

import asyncio
from argparse import Namespace

import pytest

from benchmarks import server as benchmark
from tests.server.sites import HOST


@pytest.mark.slow
def test_games_played_at_once_lose_and_double_nothing_and_the_count_would_show_it(site):
    port, given = int(site.address.rpartition(":")[2]), Namespace(games=10, moves=6, rules="rune")
    run = asyncio.wait_for(benchmark.play(port, HOST, given, "load", pace=0), 60)
    tables, _ = asyncio.run(run)
    assert [len(table.moves) for table in tables] == [6] * 10
    assert benchmark.faults(site.store, tables) == 0
    del tables[0].heard[0][3]
    tables[1].heard[1].append(tables[1].heard[1][-1])
    site.store.game(tables[2].name).undo()
    assert benchmark.faults(site.store, tables) == 3
