"""Chess for ludolog. python-chess knows the rules."""

from .game import Chess

__all__ = ["Chess"]
