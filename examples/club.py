"""A small play-by-post club on asyncio: accounts, a "my turn" list, turn notices and time-outs.

    python examples/club.py

It plays one evening at the club, in memory. `Club` is what a site's request handlers would call.
It keeps nothing about games: the store's index finds them, and its feed says what has happened.
"""

import asyncio
import secrets
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import ludolog
from ludolog import Change, Conflict, GameInfo, NotFound, Seat, Status, Store


class Club:
    def __init__(self, store: Store, time_to_move: timedelta) -> None:
        self._store = store
        self._time_to_move = time_to_move
        #: A real site would keep these three in its own database.
        self._members: dict[str, str] = {}
        self.inboxes: dict[str, asyncio.Queue[str]] = defaultdict(asyncio.Queue)
        self.cursor = store.cursor

    # Accounts. A member's name is the player's name in every game.

    def join(self, name: str) -> str:
        """Gives the member's password."""
        if name in self._members.values():
            raise Conflict(f"{name!r} is a member already.", code="name-taken")
        self._members[password := secrets.token_urlsafe()] = name
        return password

    async def leave(self, password: str) -> None:
        """Resign the member's games, and erase their name from all of them."""
        name = self._members[password]
        for info in await asyncio.to_thread(self._store.games, player=name):
            if not info.is_over:
                await asyncio.to_thread(self._seat(password, info.name).resign)
            game = await asyncio.to_thread(self._store.game, info.id)
            await asyncio.to_thread(game.set_player, info.players.index(name), "A former member")
        del self._members[password]

    # Playing. Calls wait for the disk, so each runs on a thread.

    async def challenge(self, password: str, rival: str, rules: str) -> str:
        players = [self._members[password], rival]
        game = await asyncio.to_thread(
            self._store.create, rules, players=players, shuffle_seats=True, tags={"club": "ours"}
        )
        return game.name

    async def my_turn(self, password: str) -> list[GameInfo]:
        return await asyncio.to_thread(self._store.games, awaiting=self._members[password])

    async def look(self, password: str, game: str) -> Status:
        return await asyncio.to_thread(lambda: self._seat(password, game).status(labels=True))

    async def move(self, password: str, game: str, move: str, revision: int) -> Status:
        return await asyncio.to_thread(
            lambda: self._seat(password, game).play(move, expect=revision)
        )

    def _seat(self, password: str, name: str) -> Seat:
        game, member = self._store.game(name), self._members[password]
        return game.seat(game.players.index(member)) if member in game.players else game.spectator()

    # The two background tasks

    async def send_notices(self) -> None:
        """The feed shows every secret, so a notice is made only of whose turn it is."""
        async for change in self._store.stream(after=self.cursor):
            if change.branch == "main" and change.kind not in ("metadata", "takeback"):
                await self._notify(change)
            self.cursor = change.cursor  # saved, a restart would go on from here

    async def _notify(self, change: Change) -> None:
        try:
            players = await asyncio.to_thread(lambda: self._store.game(change.game_id).players)
        except NotFound:  # deleted since
            return
        for seat, name in enumerate(players):
            if change.is_over:
                self.inboxes[name].put_nowait(f"{change.game} is over.")
            elif seat in (change.to_act or ()) and seat != change.seat:
                self.inboxes[name].put_nowait(f"It is your turn in {change.game}.")

    async def keep_time(self) -> None:
        while True:
            await asyncio.to_thread(self._end_late_games)
            await asyncio.sleep(self._time_to_move.total_seconds() / 10)

    def _end_late_games(self) -> None:
        deadline = datetime.now(UTC) - self._time_to_move
        for info in self._store.games(over=False, tags={"club": "ours"}, updated_before=deadline):
            winners = [seat for seat in range(len(info.players)) if seat not in (info.to_act or ())]
            try:
                self._store.game(info.id).end(winners, "timeout", expect=info.revision)
            except Conflict:
                continue  # the move came just in time


async def play_on_notice(club: Club, password: str, name: str, turns: int) -> None:
    """A member who answers so many notices, and waits to hear how the game ended."""
    while True:
        print(f"To {name}: {(notice := await club.inboxes[name].get())}")
        if notice.endswith("is over."):
            return
        if (turns := turns - 1) >= 0:
            for info in await club.my_turn(password):
                while (seen := await club.look(password, info.name)).moves:
                    move = secrets.choice(seen.moves)
                    await club.move(password, info.name, move.text, seen.revision)
                    print(f"  {name}: {move.label}")


async def main() -> None:
    with ludolog.open(":memory:") as store:
        club = Club(store, time_to_move=timedelta(seconds=2))
        ann, bo = club.join("Ann"), club.join("Bo")
        chores = [asyncio.create_task(job) for job in (club.send_notices(), club.keep_time())]
        await club.challenge(ann, "Bo", "rune")
        # Bo stops answering after one turn, and so runs out of time.
        await asyncio.gather(play_on_notice(club, ann, "Ann", 9), play_on_notice(club, bo, "Bo", 1))
        for task in chores:
            task.cancel()
        await club.leave(bo)
        for result in store.results():
            print(f"{result.player} {'won' if result.won else 'lost'} ({result.reason}).")


if __name__ == "__main__":
    asyncio.run(main())
