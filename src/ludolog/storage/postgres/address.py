"""Reading a `postgresql://` URL, without ever showing its password."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ludolog.errors import BadOptions, quote

_SCHEMA = "ludolog"
# A server that has vanished from the network is noticed in half a minute, and not in hours.
_DEFAULTS = {
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "10"),
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "fallback_application_name": "ludolog",
}


@dataclass(frozen=True)
class Address:
    #: For messages: quoted, and with no password.
    location: str
    schema: str
    #: For libpq.
    parameters: dict[str, Any] = field(repr=False)


def read_address(text: str, *, readonly: bool) -> Address:
    """From what follows `postgresql://`. It is libpq's form, with one more parameter, `schema`."""
    # With a bare @, / or ? in the password, libpq would take a part of it for a host and show it.
    if "@" in text and not re.fullmatch("[^@/?]*@[^@]*", text):
        raise _unreadable()
    start, _, query = text.partition("?")
    schema, kept = _SCHEMA, []
    for pair in query.split("&"):
        if pair.startswith("schema="):
            schema = pair.removeprefix("schema=")
        elif pair:
            kept.append(pair)
    given = None
    with suppress(psycopg.Error, UnicodeError):  # its message would quote the URL
        given = conninfo_to_dict(f"postgresql://{start}?{'&'.join(kept)}")
    if given is None or not re.fullmatch("[0-9,]*", str(given.get("port", ""))):
        raise _unreadable()
    if not re.fullmatch("[a-z_][a-z0-9_]{0,62}", schema):
        message = "A schema's name is up to 63 small letters, digits and underscores."
        raise BadOptions(message, code="bad-url")
    forms = {"user": "{}@", "host": "{}", "port": ":{}", "dbname": "/{}"}
    shown = "".join(form.format(given[name]) for name, form in forms.items() if name in given)
    shown += "" if schema == _SCHEMA else f"?schema={schema}"
    parameters = {**_DEFAULTS, **given, "client_encoding": "UTF8"}
    hosts = f"{given.get('host', os.environ.get('PGHOST'))}{given.get('hostaddr')}"
    if "," in hosts and "PGTARGETSESSIONATTRS" not in os.environ:
        # libpq would take the first that answers, and a standby may be behind.
        parameters.setdefault("target_session_attrs", "primary" if readonly else "read-write")
    return Address(quote(f"postgresql://{shown}", limit=300), schema, parameters)


def _unreadable() -> BadOptions:
    return BadOptions(
        "The URL cannot be read. Its form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and "
        "it may end with libpq's parameters. Within a part, write @ as %40, / as %2F, ? as %3F, "
        "& as %26 and % as %25.",
        code="bad-url",
    )
