"""The host's token, from the environment or from a file. It is never in the store."""

import os
import re
import secrets
from pathlib import Path

from ludolog import BadOptions
from ludolog.files import replace_file

TOKEN_BYTES = 24
_HOST_TOKEN = re.compile("[!-~]{1,512}")


def new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


def token_from_environment() -> str | None:
    token = os.environ.get("LUDOLOG_TOKEN", "").strip()
    return check_host_token(token) if token else None


def check_host_token(token: object) -> str:
    if not isinstance(token, str) or not _HOST_TOKEN.fullmatch(token):
        message = "The host's token is 1 to 512 ASCII characters, with no spaces."
        raise BadOptions(message, code="bad-token")
    return token


def token_from_file(path: Path, *, replace: bool = False) -> str:
    """The host's token from a file that only its owner can read, which is made if it is missing.

    Raises OSError, or BadOptions if the file cannot be trusted.
    """
    if replace or not path.exists():
        if path.is_symlink():  # in a shared folder, it could lead to any file of ours
            path.unlink()
        replace_file(path, f"{new_token()}\n".encode(), mode=0o600)
    advice = "Replace it with --new-token."
    with path.open(encoding="ascii", errors="replace") as file:
        about = os.fstat(file.fileno())
        if os.name == "posix" and (about.st_mode & 0o077 or about.st_uid != os.getuid()):
            message = f"Other users can read or change the host's token in {path}. {advice}"
            raise BadOptions(message, code="bad-token")
        token = file.read(1024).strip()
    if not _HOST_TOKEN.fullmatch(token):
        raise BadOptions(f"{path} does not hold a token. {advice}", code="bad-token")
    return token
