"""The HTTP service's tokens, bots and settings. They are no part of a game's history."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from ludolog.errors import CorruptLog, NotFound
from ludolog.history import metadata
from ludolog.storage.backend import GameFilter, Write, game_ids
from ludolog.storage.rows import BOT, ROOT, SETTING, TOKEN, Entry, link
from ludolog.store import feed, viewing, writes
from ludolog.store.branch import Branch, Terms
from ludolog.store.store import Store, catalogue_of

#: Entries to write, by kind and key. None removes one.
Entries = Mapping[tuple[str, str], str | None]

#: The spectators' secret of a game from before format 3, whose link was made from its salt.
FROM_SALT = "salt"
_PUBLIC, _SPECTATORS = "public", "spectators"
_FEED_PAGE = 10_000


def entries(
    *,
    tokens: Mapping[int, bytes] | None = None,
    bots: Mapping[tuple[int, int | None], str | None] | None = None,
    public: bool | None = None,
    spectators: str | None = None,
) -> Entries:
    """`tokens` are hashes by seat. `bots` are by seat and branch, where None is every branch."""
    made: dict[tuple[str, str], str | None] = {
        (TOKEN, str(seat)): hashed.hex() for seat, hashed in (tokens or {}).items()
    }
    for (seat, branch), bot in (bots or {}).items():
        if branch is None:
            made[BOT, str(seat)] = bot
        else:  # an empty name overrides the bot that the seat has on other branches
            made[BOT, f"{seat}/{branch}"] = bot or ""
    if public is not None:
        made[SETTING, _PUBLIC] = "yes" if public else None
    if spectators is not None:
        made[SETTING, _SPECTATORS] = spectators
    return made


class Seating:
    """The server's one internal door to a store. Games are given by id."""

    def __init__(self, store: Store) -> None:
        self._catalogue = catalogue_of(store)
        self._backend = self._catalogue.backend

    @property
    def readonly(self) -> bool:
        return self._backend.readonly

    def now(self) -> datetime:
        """The time that the store's clocks go by."""
        return viewing.moment(self._catalogue.now())

    def find(self, game: str | int) -> int | None:
        """A game's id. It reads nothing of the game itself."""
        return game if isinstance(game, int) else self._catalogue.find(game)

    def holder(self, hashed: bytes) -> tuple[int, int] | None:
        """The game and seat of the token with this hash."""
        entry = metadata.find(self._backend, TOKEN, hashed.hex())
        return None if entry is None else (entry.game, int(entry.key))

    def tokens(self, game: int) -> dict[int, bytes]:
        return {int(seat): bytes.fromhex(text) for seat, text in self._read(game, TOKEN).items()}

    def is_public(self, game: int) -> bool:
        return _PUBLIC in self._read(game, SETTING)

    def spectators_secret(self, game: int) -> str | None:
        return self._read(game, SETTING).get(_SPECTATORS)

    def salt(self, game: int) -> bytes:
        """A lasting secret of the game: its creation's checksum, which covers its seed."""
        latest = self._catalogue.latest(self._catalogue.id_of(game))
        salt: bytes = link(latest.log.row(ROOT).checksum)
        return salt

    def checksum(self, game: int, revision: int) -> bytes | None:
        """It covers every row up to that one, so it differs if the store has lost any of them."""
        latest = self._catalogue.latest(game)
        return latest.log.row(revision).checksum if 0 < revision <= latest.tail.id else None

    def has_bots(self, game: int) -> bool:
        return bool(self._read(game, BOT))

    def bots(self, game: int, branch: int = ROOT) -> dict[int, str]:
        """By seat, those that play on a branch."""
        seated = {}
        for key, bot in sorted(self._read(game, BOT).items()):  # a branch's own comes later
            seat, _, only = key.partition("/")
            if only in ("", str(branch)):
                seated[int(seat)] = bot
        return {seat: bot for seat, bot in seated.items() if bot}

    def bot_games(self) -> dict[int, object]:
        """The games with a bot and an unfinished branch. A value changes when its bots do."""
        found: dict[int, object] = {}
        for game in game_ids(self._backend, GameFilter(with_bots=True)):
            with suppress(CorruptLog, NotFound):
                found[game] = self._read(game, BOT)
        return found

    def changed(self, after: str | None) -> tuple[str | None, set[int]]:
        """The games written to after a cursor, and the cursor to go on from. It reads no game."""
        entries = feed.entries_after(self._backend, after, _FEED_PAGE)
        return feed.cursor_of(entries[-1]) if entries else after, {row.game for _, row in entries}

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        """Take or renew the lease on thinking for a game's bots. 0 seconds gives it up."""
        return self._backend.claim(game, owner, seconds)

    def write(self, game: int, seating: Entries) -> None:
        """Write entries alone, which is no command and so is not in the feed."""
        rows = {
            place: None if value is None else Entry.of(game, *place, value)
            for place, value in seating.items()
        }
        for _ in self._catalogue.attempts():
            tail = self._catalogue.history(game).log.tail()
            if self._backend.append([Write(game, tail, metadata=rows)]):
                return

    def update(
        self,
        game: int,
        seating: Entries,
        *,
        players: Mapping[int, str],
        player_ids: Mapping[int, str | None],
        name: str | None = None,
        tags: Mapping[str, str | None] | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """As `Game.update`, with entries in the same transaction."""
        main = Branch.of(self._catalogue, self._catalogue.latest(game))
        # A key that is used again for other entries must be refused.
        asked = (sorted(given.items()) for given in (players, tags or {}, seating))
        command = ("update", name, *asked) if seating else ()
        writes.update(
            main, name, players, tags, Terms(None, expect, key), command, player_ids, seating
        )

    def _read(self, game: int, kind: str) -> dict[str, str]:
        return metadata.by_key(self._catalogue.history(game).log, kind)
