"""The browser page, live or as one file. Internal: the server and the command line build on it."""

from ludolog.page.document import live_html, live_policy
from ludolog.page.frames import Frame, frame
from ludolog.page.reader import Ply, Reader
from ludolog.page.replay import replay_html
from ludolog.page.timelines import ScoredLine, Timeline, scored_lines, timeline

__all__ = [
    "Frame",
    "Ply",
    "Reader",
    "ScoredLine",
    "Timeline",
    "frame",
    "live_html",
    "live_policy",
    "replay_html",
    "scored_lines",
    "timeline",
]
