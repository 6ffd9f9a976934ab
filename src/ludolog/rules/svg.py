"""A drawing for a page or a notebook. All text and attributes are escaped."""

from functools import lru_cache
from html import escape
from typing import Self

Attribute = str | int | float | None

# A disc, a square, a diamond, a house, a triangle and a cross, each about 20 across.
_SEAT_SHAPES = (
    "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0z",
    "M-9-9h18v18h-18z",
    "M0-12.5L12 0L0 12.5L-12 0z",
    "M0-12L10.5-3L8 9H-8L-10.5-3z",
    "M-12-9H12L0 12z",
    "M-5-11h10v6h6v10h-6v6h-10v-6h-6v-10h6z",
)


class Svg:
    """One SVG element and its children. `str(svg)` is the markup.

    Write `font_size=12` for `font-size="12"`. `spot="card-7"` makes the element something that a
    player can click: see `Rules.spots`. On a narrow screen, `narrow_x=4` takes the place of `x`,
    and so for any attribute.
    """

    def __init__(self, tag: str = "g", text: str = "", /, **attributes: Attribute) -> None:
        self._tag = tag
        self._text = text
        self._attributes = attributes
        self._children: list[Svg] = []

    @classmethod
    def page(
        cls, width: float, height: float, title: str, *, narrow: tuple[float, float] | None = None
    ) -> Self:
        """The root of a drawing. The title is read out by screen readers.

        `narrow` is the width and height of its layout for a phone, whose screen is 390 wide.
        """
        return cls(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width:g} {height:g}",
            narrow_viewBox=narrow and f"0 0 {narrow[0]:g} {narrow[1]:g}",
            narrow_width=narrow and narrow[0],
            narrow_height=narrow and narrow[1],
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

    def add_seat(
        self, seat: int, x: float, y: float, size: float, **attributes: Attribute
    ) -> "Svg":
        """Append a seat's own shape, centred on a point. It tells players apart without colour."""
        place = f"translate({x:.4g} {y:.4g}) scale({size / 20:.3g})"
        shape = _SEAT_SHAPES[seat % len(_SEAT_SHAPES)]
        return self.add("path", d=shape, transform=place, **attributes)

    @property
    def is_question(self) -> bool:
        return self._attributes.get("data_question") is not None

    def drop_question(self) -> None:
        """Remove the element that is marked `data_question`."""
        self._children = [child for child in self._children if not child.is_question]
        for child in self._children:
            child.drop_question()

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
    is_ours = name == "spot" or name.startswith("narrow_")
    name = "data-" * is_ours + name.rstrip("_").replace("_", "-")
    text = f"{round(value, 2) + 0:g}" if isinstance(value, float) else escape(str(value))
    return f' {name}="{text}"'
