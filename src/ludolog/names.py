"""The names of games and branches."""

import re
from typing import TypeGuard
from unicodedata import category, normalize

from ludolog.errors import BadOptions, quote

MAIN = "main"
MAX_NAME_LENGTH = 64

_PLAIN = re.compile(r"[\w-]")


def is_name(name: object) -> TypeGuard[str]:
    """Letters, marks and digits of any script, hyphens and underscores. No mark comes first."""
    return (
        isinstance(name, str)
        and 0 < len(name) <= 4 * MAX_NAME_LENGTH
        and min(len(name), len(composed(name))) <= MAX_NAME_LENGTH
        and _PLAIN.match(name) is not None
        and all(_PLAIN.match(one) or category(one).startswith("M") for one in name)
    )


def composed(text: str) -> str:
    """The form in which names are compared, however their accents were typed."""
    return normalize("NFC", text)


def check_name(name: object, of: str) -> str:
    if not is_name(name):
        raise BadOptions(
            f"A {of}'s name is 1 to {MAX_NAME_LENGTH} letters, digits, hyphens and underscores, "
            f"not {quote(name)}.",
            code="bad-name",
        )
    return name
