"""Lost Ruins of Arnak: the base game, with both temples, for one to four players."""

from ludolog.games.arnak.game import Arnak

__all__ = ["Arnak"]
