"""Tikal, by Wolfgang Kramer and Michael Kiesling: the basic and auction games for 2 to 4."""

from ludolog.games.tikal.game import Tikal

__all__ = ["Tikal"]
