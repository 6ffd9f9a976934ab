"""A view's drawings, with plain ones for a game that has none of its own."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from ludolog.rules.protocol import AnyRules
from ludolog.rules.sheet import Sheet
from ludolog.rules.svg import Svg


def sheet(rules: AnyRules, view: BaseModel, names: Sequence[str]) -> Sheet:
    drawn = rules.draw_text(view, names)
    if drawn is None:
        drawn = Sheet()
        for name, value in view.model_dump(mode="json").items():
            drawn.line((f"{name}: ", "bold"), json.dumps(value, ensure_ascii=False))
    return drawn


def svg(rules: AnyRules, view: BaseModel, names: Sequence[str]) -> Svg:
    drawn = rules.draw_svg(view, names)
    if drawn is None:
        lines = str(sheet(rules, view, names)).split("\n")
        width, height = 9 * max(map(len, lines)) + 32, 20 * len(lines) + 24
        drawn = Svg.page(width, height, rules.title or rules.name)
        drawn.add("rect", width=width, height=height, fill="#fffdf7")
        text = drawn.add("g", font_family="monospace", font_size=14, fill="#222")
        for number, line in enumerate(lines):
            text.add("text", line, x=16, y=26 + 20 * number, style="white-space:pre")
    return drawn
