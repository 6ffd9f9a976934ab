"""What a host may choose."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from ludolog.rules import Options


def _read_cards(given: object) -> tuple[str, ...] | None:
    if given is None:
        return None
    from ludolog.games.rune.card_file import read_faces

    return read_faces(given)


class RuneOptions(Options):
    """The options of Rune. The number of players picks the mode: 1 solo, 2 duel, 4 teams."""

    grand_master: bool = Field(
        default=False, description="Give each player a token that recolours one rune."
    )
    cards: Annotated[
        tuple[str, ...] | None,
        BeforeValidator(
            _read_cards, json_schema_input_type=list[str] | dict[str, str] | str | None
        ),
    ] = Field(
        default=None,
        description="Your own card faces, in place of the stand-in: a text file with lines such "
        "as 'start: BGB/RBG' and '1: RBB/BGG'.",
        json_schema_extra={"from_file": True},
    )
