"""The HTTP service: a thin layer over Store, Game and Seat. It needs the `server` extra."""

from importlib.util import find_spec

for _needed in ("fastapi", "uvicorn"):
    if find_spec(_needed) is None:
        raise ModuleNotFoundError(
            f'The HTTP service needs {_needed}. Install it with: pip install "ludolog[server]"',
            name=_needed,
        )

from ludolog.server.app import create_app  # noqa: E402
from ludolog.server.limits import Limits  # noqa: E402

__all__ = ["Limits", "create_app"]
