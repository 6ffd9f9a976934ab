"""Players for any game, who see only what their seat may know, and the analysis that they give.

A bot is any callable `bot(position, seat, random)` that returns a move. Ask it through `choose`.
"""

from ludolog.bots.analysis import Decision, analyse
from ludolog.bots.choosing import NAMES, Bot, choose, named, rank
from ludolog.bots.matches import Simulation, simulate
from ludolog.bots.searching import Search, search
from ludolog.bots.simple import greedy, random

__all__ = [
    "NAMES",
    "Bot",
    "Decision",
    "Search",
    "Simulation",
    "analyse",
    "choose",
    "greedy",
    "named",
    "random",
    "rank",
    "search",
    "simulate",
]
