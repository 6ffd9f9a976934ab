"""PettingZoo environments for reinforcement learning. They need the extra `rl`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ludolog.errors import LudologError
from ludolog.projections.setup import Players, read_setup
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import find_rules

if TYPE_CHECKING:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]

__all__ = ["env"]


def env(
    rules: str | AnyRules,
    players: Players = None,
    *,
    options: Mapping[str, Any] | Options | None = None,
    render_mode: str | None = None,
) -> "AECEnv[str, Any, Any]":
    """A PettingZoo AEC environment for rules that have an `Encoding`.

    `render_mode` is "ansi" or "human". Raises UnknownRules or BadOptions, and a LudologError
    if the extra is missing.
    """
    try:
        from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]
    except ImportError as error:
        message = 'An environment needs the extra "rl": pip install "ludolog[rl]"'
        raise LudologError(message, code="missing-extra") from error
    from ludolog.rl.environment import Environment

    setup = read_setup(find_rules(rules), players, options=options)
    return OrderEnforcingWrapper(Environment(setup, render_mode))
