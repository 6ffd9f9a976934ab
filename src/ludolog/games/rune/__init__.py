"""Rune: lay overlapping cards, and claim zones of one colour with Masters."""

from ludolog.games.rune.game import Rune

__all__ = ["Rune"]
