"""The table as SVG."""

from ludolog.games.arnak.picture.page import draw
from ludolog.games.arnak.picture.spots import preview, spots

__all__ = ["draw", "preview", "spots"]
