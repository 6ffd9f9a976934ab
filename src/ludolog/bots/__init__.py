"""Players for any game, who see only what their seat may know.

A bot is any callable `bot(position, seat, random)` that returns a move. Ask it through `choose`.
"""

from ludolog.bots.choosing import NAMES, Bot, choose, named
from ludolog.bots.searching import Search, search
from ludolog.bots.simple import greedy, random

__all__ = ["NAMES", "Bot", "Search", "choose", "greedy", "named", "random", "search"]
