"""A database's URL, whose password must never be printed."""

import re
from collections.abc import Iterable
from itertools import takewhile

# Any scheme, since a mistyped one has a password too. A single letter is a Windows drive.
_SCHEME = re.compile("[a-z][a-z0-9+.-]{1,40}://", re.IGNORECASE)
# Up to the last @, since a password that was not percent-encoded may hold @ or /.
_PASSWORD = re.compile(r"(://[^:/]*:).*@", re.DOTALL)
_PARAMETER = re.compile(r"([?&]\w*(?:password|secret|_key)=)[^&]*", re.IGNORECASE)


def is_url(db: str) -> bool:
    return _SCHEME.match(db) is not None


def shown(db: str) -> str:
    """`--db` as it may be printed."""
    return _PASSWORD.sub(r"\1***@", _PARAMETER.sub(r"\1***", db)) if is_url(db) else db


def hide_passwords(message: str, typed: Iterable[str]) -> str:
    """A message that may repeat a URL from these words, whole or cut short, made safe to print."""
    for word in typed:
        found = _SCHEME.search(word)
        if found is None or shown(url := word[found.start() :]) == url:
            continue
        public = url[: _alike(url, shown(url))]
        first, *others = message.split(public)
        for rest in others:
            repeated = _alike(rest, url[len(public) :])
            first += (shown(url) if repeated else public) + rest[repeated:]
        message = first
    return message


def _alike(one: str, other: str) -> int:
    """How many characters two texts share at their start."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
