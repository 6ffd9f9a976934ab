"""The HTTP service's tokens and bots. They are kept with a game, and are no part of its history."""

from collections.abc import Mapping
from contextlib import suppress

from ludolog.errors import CorruptLog, NotFound
from ludolog.history import metadata
from ludolog.storage.backend import GameFilter, Write, game_ids
from ludolog.storage.rows import BOT, ROOT, TOKEN, Entry, link
from ludolog.store import feed
from ludolog.store.store import Store, catalogue_of

_FEED_PAGE = 10_000


class Seating:
    """The server's one internal door to a store. Games are given by id."""

    def __init__(self, store: Store) -> None:
        self._catalogue = catalogue_of(store)
        self._backend = self._catalogue.backend

    @property
    def readonly(self) -> bool:
        return self._backend.readonly

    def holder(self, hashed: bytes) -> tuple[int, int] | None:
        """The game and seat of the token with this hash."""
        entry = metadata.find(self._backend, TOKEN, hashed.hex())
        return None if entry is None else (entry.game, int(entry.key))

    def tokens(self, game: int) -> dict[int, bytes]:
        return {seat: bytes.fromhex(text) for seat, text in self._read(game, TOKEN).items()}

    def set_tokens(
        self, game: int, hashes: Mapping[int, bytes], *, only_first: bool = False
    ) -> None:
        """Replace these seats' tokens. With `only_first`, only if the game has none."""
        if not (only_first and self.tokens(game)):
            self._write(game, TOKEN, {seat: hashed.hex() for seat, hashed in hashes.items()})

    def salt(self, game: int) -> bytes:
        """A lasting secret of the game: its creation's checksum, which covers its seed."""
        latest = self._catalogue.latest(self._catalogue.id_of(game))
        salt: bytes = link(latest.log.row(ROOT).checksum)
        return salt

    def bots(self, game: int) -> dict[int, str]:
        return self._read(game, BOT)

    def set_bot(self, game: int, seat: int, bot: str | None) -> None:
        self._write(game, BOT, {seat: bot})

    def bot_games(self) -> dict[int, dict[int, str]]:
        """The bots of each game that has one, and an unfinished branch."""
        found = {}
        for game in game_ids(self._backend, GameFilter(with_bots=True)):
            with suppress(CorruptLog, NotFound):
                found[game] = self.bots(game)
        return found

    def changed(self, after: str | None) -> tuple[str | None, set[int]]:
        """The games written to after a cursor, and the cursor to go on from. It reads no game."""
        entries = feed.entries_after(self._backend, after, _FEED_PAGE)
        return feed.cursor_of(entries[-1]) if entries else after, {row.game for _, row in entries}

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        """Take or renew the lease on thinking for a game's bots. 0 seconds gives it up."""
        return self._backend.claim(game, owner, seconds)

    def _read(self, game: int, kind: str) -> dict[int, str]:
        return metadata.by_number(self._catalogue.history(game).log, kind)

    def _write(self, game: int, kind: str, values: Mapping[int, str | None]) -> None:
        entries = {
            (kind, str(seat)): None if value is None else Entry.of(game, kind, str(seat), value)
            for seat, value in values.items()
        }
        for _ in self._catalogue.attempts():
            tail = self._catalogue.history(game).log.tail()
            if self._backend.append([Write(game, tail, metadata=entries)]):
                return
