"""The names of games and branches."""

import re
from typing import TypeGuard

from ludolog.errors import BadOptions, quote
from ludolog.projections.setup import MAX_NAME_LENGTH

MAIN = "main"

_NAME = re.compile(rf"[\w-]{{1,{MAX_NAME_LENGTH}}}")


def is_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


def check_name(name: object, of: str) -> str:
    if not is_name(name):
        raise BadOptions(
            f"A {of}'s name is 1 to {MAX_NAME_LENGTH} letters, digits, hyphens and underscores, "
            f"not {quote(name)}.",
            code="bad-name",
        )
    return name
