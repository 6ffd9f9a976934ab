"""The public names for writing a game. A game imports nothing else from ludolog."""

from ludolog.errors import BadOptions
from ludolog.events.fields import Cell, OneOf
from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.text import decode, typed_lines
from ludolog.events.values import frozen, replace
from ludolog.rules.clicks import Clicks, Shortcut
from ludolog.rules.encoding import Encoding
from ludolog.rules.hooks import Component, Happening, Labels, ScoreColumn, Spellings, Teams
from ludolog.rules.piles import Die, Draw, Pile
from ludolog.rules.protocol import Options, Refusal, Rules, View, Viewer
from ludolog.rules.sheet import Sheet, Span, seat_style
from ludolog.rules.svg import Svg
from ludolog.rules.zone_rules import ZoneRules
from ludolog.rules.zones import Zones

__all__ = [
    "BadOptions",
    "Cell",
    "Clicks",
    "Component",
    "Dealt",
    "Die",
    "Draw",
    "Encoding",
    "Happening",
    "Labels",
    "Move",
    "OneOf",
    "Options",
    "Pile",
    "Played",
    "Refusal",
    "Rules",
    "ScoreColumn",
    "Sheet",
    "Shortcut",
    "Span",
    "Spellings",
    "Svg",
    "Teams",
    "View",
    "Viewer",
    "ZoneRules",
    "Zones",
    "decode",
    "frozen",
    "replace",
    "seat_style",
    "typed_lines",
]
