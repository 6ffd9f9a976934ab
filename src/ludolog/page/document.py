"""The page as one HTML document, joined from the files in `assets`."""

import base64
import hashlib
import posixpath
import re
from functools import cache
from importlib.resources import files
from string import Template

_STYLES = ("base.css", "lobby.css", "panels.css", "table.css", "phone.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./-]+)";\n', re.MULTILINE)


def live_html() -> str:
    """The page that plays through the HTTP service at its own address."""
    return _html("live.js", "'self'", "")


def live_policy() -> str:
    """The Content-Security-Policy header for `live_html`."""
    return _policy("live.js", "'self'") + "; frame-ancestors 'self'"


def offline_html(game: str) -> str:
    """The page that shows a packed game, and may connect to nothing."""
    return _html("offline.js", "'none'", game)


def _html(entry: str, connections: str, game: str) -> str:
    return Template(_asset("page.html")).substitute(
        policy=_policy(entry, connections), style=_style(), script=_script(entry), game=game
    )


def _policy(entry: str, connections: str) -> str:
    # Drawings may have style attributes, which can load nothing under the rest of this policy.
    return (
        f"default-src 'none'; script-src {_hash(_script(entry))}; style-src {_hash(_style())}; "
        f"style-src-attr 'unsafe-inline'; img-src data:; connect-src {connections}; "
        "base-uri 'none'; form-action 'none'"
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(f"assets/{name}").read_text(encoding="utf-8")


def _style() -> str:
    return "\n".join(_asset(f"styles/{name}") for name in _STYLES)


@cache
def _script(entry: str) -> str:
    """A module after all that it imports, as one module: top-level names must not clash."""
    joined: dict[str, str] = {}

    def join(name: str) -> None:
        if name not in joined:
            for imported in _IMPORT.findall(_asset(name)):
                join(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)))
            joined[name] = _IMPORT.sub("", _asset(name))

    join(entry)
    return "\n".join(joined.values())
