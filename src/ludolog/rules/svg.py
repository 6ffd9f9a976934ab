"""A drawing for a page or a notebook. All text and attributes are escaped."""

from functools import lru_cache
from html import escape
from typing import Self

Attribute = str | int | float | None


class Svg:
    """One SVG element and its children. `str(svg)` is the markup.

    Write `font_size=12` for `font-size="12"`. `spot="card-7"` makes the element something that a
    player can click: see `Rules.spots`.
    """

    def __init__(self, tag: str = "g", text: str = "", /, **attributes: Attribute) -> None:
        self._tag = tag
        self._text = text
        self._attributes = attributes
        self._children: list[Svg] = []

    @classmethod
    def page(cls, width: float, height: float, title: str) -> Self:
        """The root of a drawing. The title is read out by screen readers."""
        return cls(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width:g} {height:g}",
            width=width,
            height=height,
            role="img",
            aria_label=title,
            font_family="system-ui, sans-serif",
        )

    def add(self, tag: str, text: str = "", /, **attributes: Attribute) -> "Svg":
        """Append a child and return it: `page.add("text", name, x=4, y=16)`."""
        child = Svg(tag, text, **attributes)
        self._children.append(child)
        return child

    def __str__(self) -> str:
        attributes = "".join([_attribute(*pair) for pair in self._attributes.items()])
        inner = escape(self._text) if self._text else ""
        if self._children:
            inner += "".join([child.__str__() for child in self._children])
        return f"<{self._tag}{attributes}" + (f">{inner}</{self._tag}>" if inner else "/>")


@lru_cache(8192, typed=True)  # most of a table is the same from one drawing to the next
def _attribute(name: str, value: Attribute) -> str:
    if value is None:
        return ""
    name = "data-spot" if name == "spot" else name.rstrip("_").replace("_", "-")
    text = f"{round(value, 2) + 0:g}" if isinstance(value, float) else escape(str(value))
    return f' {name}="{text}"'
