"""A drawing for a page or a notebook. All text and attributes are escaped."""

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
        attributes = "".join(
            f' {_name(name)}="{_value(value)}"'
            for name, value in self._attributes.items()
            if value is not None
        )
        inner = escape(self._text) + "".join(map(str, self._children))
        return f"<{self._tag}{attributes}" + (f">{inner}</{self._tag}>" if inner else "/>")


def _name(name: str) -> str:
    return "data-spot" if name == "spot" else name.rstrip("_").replace("_", "-")


def _value(value: Attribute) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))
