"""What a frontend is given: the whole table, as one viewer may know it."""

from typing import Annotated, Literal

from pydantic import Field

from ludolog.rules import View

Amounts = Annotated[
    dict[str, int],
    Field(
        description="Numbers by name, without the zeros. The names are coin, compass, tablet, "
        "arrowhead, jewel, boot, car, boat, plane, discard and idol."
    ),
]
Who = int | Literal["rival"]


class EffectView(View):
    """The effect of a site, assistant, boon, idol, bonus tile or research row."""

    text: str = Field(description="The effect in words.")
    symbols: tuple[str, ...] = Field(
        description="The effect as pictures: one name for each resource, icon or action, "
        "with '=>' after a cost and '/' between options."
    )


class CardView(View):
    id: str = Field(description="The card's name in moves.")
    name: str = Field(description="The printed name.")
    kind: Literal["starting", "fear", "item", "artifact"] = Field(description="The sort of card.")
    cost: Amounts
    points: int = Field(description="What it scores at the end.")
    travel: Amounts
    free: bool = Field(description="Playing it is a free action.")
    text: str = Field(description="Its effect in words.")


class ShelfView(View):
    """The artifact or the item side of the card row. The moon staff lies between the two."""

    row: tuple[CardView | None, ...] = Field(description="Left to right. Null is a gap.")
    deck: int = Field(description="How many cards the deck holds.")
    revealed: CardView | None = Field(description="The deck's top card, if an effect showed it.")
    exiled: tuple[CardView, ...] = Field(description="The exile pile.")


class GuardianView(View):
    id: str = Field(description="G1 to G15.")
    cost: Amounts
    boon: EffectView = Field(description="What its holder may use once.")


class SpaceView(View):
    id: str = Field(description="The space's name in moves, such as 'B3 boot' or 'L2'.")
    travel: Amounts
    blocked: bool = Field(description="A blocking tile covers it for the whole game.")
    occupant: Who | None = Field(description="Whose archaeologist stands here.")


class RewardTileView(View):
    """An idol or a bonus tile."""

    id: str = Field(description="Its name in moves and deals.")
    effect: EffectView = Field(description="What it gives.")


class SiteView(View):
    id: str = Field(description="B1 to B5 for the camps, L1 to L12 for the other locations.")
    level: int = Field(description="1 or 2, and 0 for a camp.")
    row: int = Field(description="The board's row, from 0 for the camps up to 3.")
    spaces: tuple[SpaceView, ...] = Field(description="Where archaeologists stand.")
    discovery_cost: Amounts
    tile: str | None = Field(description="The site tile. A camp is its own; null if undiscovered.")
    reward: EffectView | None = Field(description="What digging here gives.")
    idol: RewardTileView | None = Field(description="The face-up idol.")
    hidden_idols: int = Field(description="How many idols lie here face down.")
    guardian: GuardianView | None = Field(description="The guardian on the site.")


class ResearchSpaceView(View):
    id: str = Field(description="The space's name in moves, such as '2b'.")
    below: tuple[str, ...] = Field(description="The spaces from which it can be reached.")
    cost: Amounts
    bonuses: tuple[RewardTileView, ...] = Field(description="Its face-up bonus tiles.")


class PrizeView(View):
    """What one token gets on one row."""

    reward: EffectView = Field(description="Resolved on arrival.")
    points: int = Field(description="Scored if the token ends the game on this row.")


class ResearchRowView(View):
    row: int = Field(description="1 to 8. Row 8 is the Lost Temple; tokens start on space '0'.")
    spaces: tuple[ResearchSpaceView, ...] = Field(description="Left to right.")
    magnifier: PrizeView | None = Field(description="Null for the Lost Temple.")
    notebook: PrizeView | None = Field(description="Null for the Lost Temple.")


class TempleStackView(View):
    id: str = Field(description="The stack's name in moves.")
    points: int = Field(description="What each tile scores.")
    cost: Amounts
    left: int = Field(description="How many tiles remain.")


class LostTempleView(View):
    arrivals: tuple[Who, ...] = Field(description="Whose magnifiers have arrived, earliest first.")
    arrival_points: tuple[int, ...] = Field(description="What each arrival scores, in order.")
    hidden_bonuses: int = Field(description="How many bonus tiles lie here face down.")
    seen: tuple[RewardTileView, ...] = Field(
        description="Those tiles, for the player who is choosing among them. Otherwise empty."
    )
    stacks: tuple[TempleStackView, ...] = Field(description="The temple tiles.")


class AssistantView(View):
    id: str = Field(description="Its name in moves, such as 'assistant-7'.")
    silver: EffectView = Field(description="The silver side.")
    gold: EffectView = Field(description="The gold side.")
    free: bool = Field(description="Using it is a free action.")
    promoted: bool = Field(description="The gold side is up.")
    ready: bool = Field(description="It is not exhausted.")


class AssistantStackView(View):
    height: int = Field(description="How many tiles it holds.")
    top: AssistantView | None = Field(description="Null if it is empty, or awaits a deal.")
    seen: tuple[AssistantView, ...] = Field(
        description="The tiles under the top, for the player who is rescuing. Otherwise empty."
    )


class DeckPartView(View):
    """Cards that lie together in a deck, in an order that nobody knows."""

    size: int = Field(description="How many cards.")
    cards: tuple[str, ...] | None = Field(
        description="Their ids in alphabetical order, if the viewer can tell them from play."
    )


class ScoreView(View):
    """The score if the game ended now, before any Fear from guardians."""

    magnifier: int = Field(description="For the magnifier's row or its place in the Lost Temple.")
    notebook: int = Field(description="For the notebook's row.")
    temple_tiles: int = Field(description="For temple tiles.")
    idols: int = Field(description="For idols, slotted or not.")
    empty_slots: int = Field(description="For the idol slots that are empty.")
    guardians: int = Field(description="For guardians overcome.")
    cards: int = Field(description="For items and artifacts.")
    fear: int = Field(description="For Fear cards and fear tiles. Never positive.")
    total: int = Field(description="The sum.")


class PlayerView(View):
    seat: int = Field(description="From 0.")
    resources: Amounts
    travel_icons: Amounts
    hand_size: int = Field(description="How many cards are in hand.")
    hand: tuple[CardView, ...] | None = Field(description="Null if the viewer may not see it.")
    sifting: int = Field(description="How many cards the player is looking at with an Earring.")
    sifted: tuple[CardView, ...] | None = Field(description="Those cards, for their owner.")
    deck: tuple[DeckPartView, ...] = Field(description="The deck, from the top down.")
    play_area: tuple[CardView, ...] = Field(description="The cards that lie face up.")
    fear_tiles: int = Field(description="Each scores -2.")
    at_home: int = Field(description="How many archaeologists can still be sent out.")
    magnifier: str = Field(description="Its research space.")
    notebook: str = Field(description="Its research space.")
    idols: int = Field(description="Usable idols, in the crates.")
    slotted_idols: int = Field(description="How many of the four slots are filled.")
    guardians: tuple[GuardianView, ...] = Field(description="The guardians overcome.")
    unused_boons: tuple[str, ...] = Field(description="The guardians whose boon is still unused.")
    assistants: tuple[AssistantView, ...] = Field(description="At most two.")
    temple_tiles: tuple[int, ...] = Field(description="The points of each temple tile bought.")
    flags: tuple[str, ...] = Field(description="This round's privileges: fearless, all-planes.")
    passed: bool = Field(description="The player takes no more turns this round.")
    score: ScoreView = Field(description="The score and its parts.")


class RivalView(View):
    """The solo game's opponent."""

    red_tiles: tuple[str, ...] = Field(description="The action tiles that are red, not green.")
    turned: tuple[str, ...] = Field(description="The action tiles turned this round, in order.")
    to_come: tuple[str, ...] = Field(description="The others, in no order of play.")
    arrow: str | None = Field(description="'left' or 'right': the back of the top tile.")
    at_home: int = Field(description="How many archaeologists it has not placed.")
    magnifier: str = Field(description="Its research space.")
    idols: tuple[str, ...] = Field(description="The rewards on the face-up idols that it took.")
    hidden_idols: int = Field(description="How many face-down idols it took.")
    guardians: tuple[str, ...] = Field(description="The guardians that it took.")
    cards: tuple[CardView, ...] = Field(description="The cards that it took.")
    temple_tiles: tuple[int, ...] = Field(description="The points of each temple tile taken.")
    score: ScoreView = Field(description="The score and its parts.")
    outcome: Literal["win", "draw", "loss"] | None = Field(
        description="How the game ended for the player. Null until then."
    )


class QuestionView(View):
    """What the game is waiting for."""

    kind: str = Field(description="A stable name, such as 'main-action', 'travel' or 'deal'.")
    seat: int | None = Field(description="Who must answer. Null for the dealer.")
    text: str = Field(description="The question in words.")
    usage: str = Field(description="How its answers are written. 'skip' is legal if none is.")
    free_actions: bool = Field(description="Free actions may be taken before answering.")
    then: tuple[str, ...] = Field(description="What follows within the same action.")


class ArnakView(View):
    side: Literal["bird", "snake"] = Field(description="The temple, and the side of the board.")
    round: int = Field(description="1 to 5.")
    first_player: int = Field(description="The seat that holds the first-player marker.")
    viewer: int | None = Field(description="The seat that this view is for, if any.")
    question: QuestionView | None = Field(description="Null once the game is over.")
    winners: tuple[int, ...] = Field(description="The winning seats, once the game is over.")
    artifacts: ShelfView = Field(description="The card row, left of the moon staff.")
    items: ShelfView = Field(description="The card row, right of the moon staff.")
    fear_pile: int = Field(description="How many Fear cards are left to gain.")
    sites: tuple[SiteView, ...] = Field(description="The camps, then L1 to L12.")
    research: tuple[ResearchRowView, ...] = Field(description="The track, from row 1 upward.")
    lost_temple: LostTempleView = Field(description="What lies at the top of the track.")
    supply: tuple[AssistantStackView, ...] = Field(description="The assistants, left to right.")
    rescue: AssistantStackView | None = Field(description="The Snake side's rescue stack.")
    slot_options: dict[str, EffectView] = Field(description="What slotting an idol can give.")
    players: tuple[PlayerView, ...] = Field(description="By seat.")
    rival: RivalView | None = Field(description="Only in a solo game.")
