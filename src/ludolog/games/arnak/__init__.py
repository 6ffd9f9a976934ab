"""Lost Ruins of Arnak: the base game, with both temples, for one to four players."""

from ludolog.games.arnak.rules import Arnak

__all__ = ["Arnak"]
