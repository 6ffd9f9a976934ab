"""Bearer tokens: who holds which. Of the seats' tokens, the store keeps only hashes."""

import base64
import hashlib
import hmac
import re
import secrets
from contextlib import suppress
from typing import NamedTuple

from ludolog import Conflict, Game, NotFound
from ludolog.errors import quote
from ludolog.server.host_token import TOKEN_BYTES, check_host_token, new_token
from ludolog.server.refusals import BadToken
from ludolog.store.seating import FROM_SALT, Seating, entries

_SPECTATOR_TOKEN = re.compile(r"([0-9]{1,18})\.[A-Za-z0-9_-]+")


class Caller(NamedTuple):
    """The host, a seat or a spectator of one game, or a stranger with no token."""

    is_host: bool = False
    #: The id of the game, which outlasts a change of its name.
    game: int | None = None
    seat: int | None = None

    @property
    def is_spectator(self) -> bool:
        return not self.is_host and self.seat is None


HOST = Caller(is_host=True)
ANONYMOUS = Caller()


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _hashes(tokens: list[str]) -> dict[int, bytes]:
    return dict(enumerate(map(_hash, tokens)))


def _derived(secret: bytes, purpose: bytes) -> str:
    return base64.urlsafe_b64encode(hmac.digest(secret, purpose, "sha256")[:TOKEN_BYTES]).decode()


class Tokens:
    def __init__(self, seating: Seating, host_token: str) -> None:
        self._seating = seating
        self._host_hash = _hash(check_host_token(host_token))

    def identify(self, authorization: str | None) -> Caller:
        """Who sent this Authorization header. Raises BadToken."""
        if authorization is None:
            return ANONYMOUS
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise BadToken("Send a token as 'Authorization: Bearer TOKEN'.")
        hashed = _hash(token := token.strip())
        if hmac.compare_digest(hashed, self._host_hash):
            return HOST
        if watching := _SPECTATOR_TOKEN.fullmatch(token):
            with suppress(NotFound):
                if hmac.compare_digest(token, self.for_spectators(game := int(watching[1]))):
                    return Caller(game=game)
        elif holder := self._seating.holder(hashed):
            return Caller(False, *holder)
        raise BadToken("This token is wrong or has been revoked. Ask the host for a new one.")

    def for_spectators(self, game: int) -> str:
        """The token that lets someone watch a game. Its seats may pass it on."""
        return f"{game}.{_derived(self._spectators_secret(game), b'spectators')}"

    def _spectators_secret(self, game: int) -> bytes:
        stored = self._seating.spectators_secret(game)
        if stored == FROM_SALT:
            return self._seating.salt(game)
        if stored is None:  # made by another program, and given no tokens yet
            return hmac.digest(self._host_hash, self._seating.salt(game), "sha256")
        return bytes.fromhex(stored)

    def replace_spectators(self, game: Game) -> str:
        self._seating.write(game.id, entries(spectators=secrets.token_hex(TOKEN_BYTES)))
        return self.for_spectators(game.id)

    def issue(self, game: Game, *, public: bool | None = None) -> list[str]:
        """A new token for each seat, in place of the old ones."""
        tokens = [new_token() for _ in game.players]
        self._store(game, tokens, public)
        return tokens

    def issue_once(self, game: Game, key: str, *, public: bool) -> list[str]:
        """The first tokens of the game that a key made: the same ones on every retry.

        They are not stored, so they are derived, from the host's token and from a salt that
        depends on the game's seed. Raises Conflict if they no longer hold.
        """
        salt = self._seating.salt(game.id)
        seats = range(len(game.players))
        tokens = [_derived(self._host_hash, salt + f"{seat}/{key}".encode()) for seat in seats]
        if not self._seating.tokens(game.id):
            self._store(game, tokens, public)
        if self._seating.tokens(game.id) != _hashes(tokens):
            raise Conflict(
                f"This key made the game {quote(game.name)}, but its tokens or the host's "
                "have changed since. Issue new tokens for it.",
                code="tokens-replaced",
            )
        return tokens

    def _store(self, game: Game, tokens: list[str], public: bool | None) -> None:
        # Once stored, the spectators' secret outlasts a change of the host's token.
        is_kept = self._seating.spectators_secret(game.id) is not None
        secret = None if is_kept else self._spectators_secret(game.id).hex()
        self._seating.write(
            game.id, entries(tokens=_hashes(tokens), public=public, spectators=secret)
        )

    def replace(self, game: Game, seat: int, player: str | None, player_id: str | None) -> str:
        """A new token for one seat. A `player` takes the seat over in the same transaction."""
        game.seat(seat)  # raises NotFound
        token = new_token()
        if player is None:
            self._seating.write(game.id, entries(tokens={seat: _hash(token)}))
        else:
            taken = entries(tokens={seat: _hash(token)}, bots={(seat, None): None})
            self._seating.update(
                game.id, taken, players={seat: player}, player_ids={seat: player_id}
            )
        return token
