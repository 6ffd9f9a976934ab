import asyncio
from datetime import timedelta

import ludolog
from examples.club import Club, main


def test_an_evening_ends_with_a_time_out_and_an_erased_name(capsys):
    asyncio.run(asyncio.wait_for(main(), 120))
    lines = capsys.readouterr().out.splitlines()
    assert {"To Ann: It is your turn in rune-1.", "To Bo: rune-1 is over."} <= {*lines}
    assert sorted(lines[-2:]) == ["A former member lost (timeout).", "Ann won (timeout)."]


def test_only_the_awaited_member_finds_a_game_and_can_move_in_it():
    async def evening(club):
        passwords = {name: club.join(name) for name in ("Ann", "Bo", "Cy")}
        game = await club.challenge(passwords["Ann"], "Bo", "tikal")
        first = (await club.look(passwords["Cy"], game)).players[0]
        for name, password in passwords.items():
            assert len(await club.my_turn(password)) == (name == first)
            assert bool((await club.look(password, game)).moves) == (name == first)
        await club.leave(passwords[first])

    with ludolog.open(":memory:") as store:
        asyncio.run(evening(Club(store, timedelta(days=3))))
        assert [(r.won, r.reason) for r in store.results()] == [
            (False, "resigned"),
            (True, "resigned"),
        ]
        assert store.games()[0].players[0] == "A former member"
