"""What a host may choose."""

from pydantic import Field

from ludolog.rules import Options


class RuneOptions(Options):
    """The options of Rune. The number of players picks the mode: 1 solo, 2 duel, 4 teams."""

    grand_master: bool = Field(
        default=False, description="Give each player a token that recolours one rune."
    )
    cards: tuple[str, ...] | None = None
