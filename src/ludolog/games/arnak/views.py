"""The whole table as one viewer may know it: its models, and how they are built from a state."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import Annotated, Any, Literal

from pydantic import Field

from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ARRIVAL_POINTS,
    ASSISTANTS,
    CARDS,
    DISCOVERY_COST,
    GUARDIANS,
    LOST_TEMPLE,
    REWARDS,
    SITES,
    SLOT_OPTIONS,
    TEMPLE_POINTS,
    TILES,
    TRACKS,
    TRAVEL,
    Side,
    Site,
    row_of,
)
from ludolog.games.arnak.display import questions
from ludolog.games.arnak.display.words import sentence, symbols, text
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules import scoring
from ludolog.games.arnak.rules.amounts import FREE, counts
from ludolog.games.arnak.rules.assistants import RESCUE
from ludolog.games.arnak.rules.market import cards_left, market_of, positions
from ludolog.games.arnak.rules.payment import as_held
from ludolog.games.arnak.rules.rival import RIVAL_ARCHAEOLOGISTS, tiles_left
from ludolog.games.arnak.rules.sites import is_blocked, occupants
from ludolog.games.arnak.rules.stack import CHANCES, QUESTIONS
from ludolog.games.arnak.state import RIVAL, Assistant, AssistantStack, Player, Rival, State
from ludolog.rules import View, Viewer

Amounts = Annotated[
    dict[str, int],
    Field(
        description="Numbers by name, without the zeros. The names are coin, compass, tablet, "
        "arrowhead, jewel, boot, car, boat, plane, discard and idol."
    ),
]
Who = int | Literal["rival"]


class _Shared(View):
    """A part that many views may hold. Reading one of its dicts gives a copy, safe to change."""

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        for name, field in cls.model_fields.items():
            if field.annotation == dict[str, int]:
                setattr(cls, name, property(partial(_copy_of, name)))


def _copy_of(name: str, part: View) -> dict[str, int]:
    return dict(vars(part)[name])


class EffectView(View):
    """The effect of a site, assistant, boon, idol, bonus tile or research row."""

    text: str = Field(description="The effect in words.")
    symbols: tuple[str, ...] = Field(
        description="The effect as pictures: one name for each resource, icon or action, "
        "with '=>' after a cost and '/' between options."
    )


class CardView(_Shared):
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


class GuardianView(_Shared):
    id: str = Field(description="G1 to G15.")
    cost: Amounts
    boon: EffectView = Field(description="What its holder may use once.")


class SpaceView(_Shared):
    id: str = Field(description="The space's name in moves, such as 'B3 boot' or 'L2'.")
    travel: Amounts
    blocked: bool = Field(description="A blocking tile covers it for the whole game.")
    occupant: Who | None = Field(description="Whose archaeologist stands here.")


class RewardTileView(View):
    """An idol or a bonus tile."""

    id: str = Field(description="Its name in moves and deals.")
    effect: EffectView = Field(description="What it gives.")


class SiteView(_Shared):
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


class ResearchSpaceView(_Shared):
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


class TempleStackView(_Shared):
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


class PlayerView(_Shared):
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
    cost: Amounts = Field(description="The price of 'accept', or of activating a level II site.")
    discount: Amounts = Field(description="What is taken off an answer's cost.")
    no_cost: bool = Field(description="An answer's whole cost is waived.")
    gives: dict[str, str] = Field(
        description="By move, what an answer gives, if the table does not show it."
    )
    dealing: str | None = Field(description="Where a dealt piece goes, in words.")
    receiver: int | None = Field(
        description="The only seat that sees the piece. 'dealing' is then theirs."
    )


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


# Building a view, field by field. A move changes few of its parts, so each part is remembered by
# all that it shows. That makes a view five times as quick to build.


#: How many parts of each sort are remembered: enough for some hundreds of games at once.
_RECENT = 512
Places = tuple[str | None, ...]
Bonuses = tuple[tuple[str, str], ...]


def view(state: State, viewer: Viewer) -> ArnakView:
    choosing, side = viewer.sees(state.turn), state.side
    island, temple = state.island, state.temple
    stacks = [_assistant_stack(stack, choosing) for stack in state.assistants]
    taken = tuple(occupants(state).items())
    return ArnakView(
        side=side,
        round=state.round,
        first_player=state.first,
        viewer=viewer.seat,
        question=_question(state),
        winners=() if state.stack else scoring.winners(state),
        artifacts=_market(state, "artifact"),
        items=_market(state, "item"),
        fear_pile=state.fear,
        sites=_sites(side, island.tiles, island.idols, island.guardians, island.blocked, taken),
        research=_research(side, temple.bonuses),
        lost_temple=_lost_temple(
            side, temple.arrivals, temple.hidden, temple.seen if choosing else (), temple.tiles
        ),
        supply=tuple(stacks[:RESCUE]),
        rescue=stacks[RESCUE] if side == "snake" else None,
        slot_options=_slot_options(),
        players=tuple(
            _player(player, seat, viewer.sees(seat), side, temple.arrivals)
            for seat, player in enumerate(state.players)
        ),
        rival=_rival(state, state.rival) if state.rival else None,
    )


def _question(state: State) -> QuestionView | None:
    if not state.stack:
        return None
    step = state.stack[0]
    if type(step) in CHANCES:
        draw = CHANCES[type(step)].draw(state, step)
        return QuestionView(
            kind="deal",
            seat=None,
            text=f"Deal a piece from the pile '{draw.pile.name}'.",
            usage="deal PIECE",
            free_actions=False,
            then=(),
            cost={},
            discount={},
            no_cost=False,
            gives={},
            dealing=questions.dealing(state),
            receiver=draw.seen_by[0] if draw.seen_by else None,
        )
    cost, discount = questions.terms(step)
    return QuestionView(
        kind=questions.FORMS[type(step)][0],
        seat=state.turn,
        text=questions.asked(state),
        usage=questions.usage(step),
        free_actions=QUESTIONS[type(step)].free_actions and not state.in_free_action,
        then=tuple(questions.still_to_come(state)),
        cost=counts(cost),
        discount={} if discount == FREE else counts(discount),
        no_cost=discount == FREE,
        gives=questions.gives(state),
        dealing=None,
        receiver=None,
    )


def _who(seat: int) -> Who:
    return "rival" if seat == RIVAL else seat


@cache
def _effect(effect: fx.Effect) -> EffectView:
    return EffectView(text=sentence(text(effect)), symbols=symbols(effect))


@cache
def _slot_options() -> dict[str, EffectView]:
    return {
        name: _effect(fx.Trade(cost, effect) if cost else effect)
        for name, (cost, effect) in SLOT_OPTIONS.items()
    }


@cache
def card_view(name: str) -> CardView:
    card = CARDS[name]
    return CardView(
        id=card.id,
        name=card.name,
        kind=card.kind,
        cost=counts(card.cost),
        points=card.points,
        travel=counts(card.travel),
        free=card.free,
        text=sentence(text(card.effect) if card.effect else "no effect"),
    )


def _cards(names: Iterable[str]) -> tuple[CardView, ...]:
    return tuple(map(card_view, names))


def _market(state: State, kind: str) -> ShelfView:
    market = market_of(state, kind)
    return _row(positions(state, kind), cards_left(market), market.top, market.exiled)


@lru_cache(_RECENT)
def _row(row: Places, deck: int, top: str | None, exiled: tuple[str, ...]) -> ShelfView:
    return ShelfView(
        row=tuple(card_view(card) if card else None for card in row),
        deck=deck,
        revealed=card_view(top) if top else None,
        exiled=_cards(exiled),
    )


@cache
def _reward_tile(name: str) -> RewardTileView:
    return RewardTileView(id=name, effect=_effect(REWARDS[name]))


@cache
def _guardian(name: str) -> GuardianView:
    cost, boon = GUARDIANS[name]
    return GuardianView(id=name, cost=counts(cost), boon=_effect(boon))


@lru_cache(_RECENT)
def _sites(
    side: Side,
    tiles: Places,
    idols: Places,
    guardians: Places,
    blocked: tuple[str, ...],
    taken: tuple[tuple[str, int], ...],
) -> tuple[SiteView, ...]:
    who = dict(taken).get
    return tuple(
        _site(side, site, tile, idol, guardian, site.id in blocked, *map(who, site.spaces))
        for site, tile, idol, guardian in zip(SITES.values(), tiles, idols, guardians, strict=True)
    )


@lru_cache(4 * _RECENT)
def _site(
    side: Side,
    site: Site,
    tile: str | None,
    idol: str | None,
    guardian: str | None,
    blocked: bool,
    *seats: int | None,
) -> SiteView:
    return SiteView(
        id=site.id,
        level=site.level,
        row=site.row,
        spaces=tuple(
            SpaceView(
                id=space,
                travel=counts(TRAVEL[side][space]),
                blocked=blocked and is_blocked(space, (site.id,)),
                occupant=None if seat is None else _who(seat),
            )
            for space, seat in zip(site.spaces, seats, strict=True)
        ),
        discovery_cost={} if tile else counts(DISCOVERY_COST[site.level]),
        tile=tile,
        reward=_effect(TILES[tile]) if tile else None,
        idol=_reward_tile(idol) if idol else None,
        hidden_idols=site.level - 1 if idol else 0,
        guardian=_guardian(guardian) if guardian else None,
    )


@cache
def _prize(reward: fx.Effect, points: int) -> PrizeView:
    return PrizeView(reward=_effect(reward), points=points)


@lru_cache(_RECENT)
def _research(side: Side, bonuses: Bonuses) -> tuple[ResearchRowView, ...]:
    return tuple(
        _research_row(side, row, tuple(bonus for bonus in bonuses if row_of(bonus[0]) == row))
        for row in range(1, row_of(LOST_TEMPLE) + 1)
    )


@lru_cache(_RECENT)
def _research_row(side: Side, row: int, bonuses: Bonuses) -> ResearchRowView:
    track = TRACKS[side]
    magnifier, notebook = track.prizes["magnifier"].get(row), track.prizes["notebook"].get(row)
    return ResearchRowView(
        row=row,
        spaces=tuple(
            ResearchSpaceView(
                id=space,
                below=step.below,
                cost=counts(step.cost),
                bonuses=tuple(_reward_tile(tile) for where, tile in bonuses if where == space),
            )
            for space, step in track.steps.items()
            if row_of(space) == row
        ),
        magnifier=_prize(*magnifier) if magnifier else None,
        notebook=_prize(*notebook) if notebook else None,
    )


@lru_cache(_RECENT)
def _lost_temple(
    side: Side,
    arrivals: tuple[int, ...],
    hidden: int,
    seen: tuple[str, ...],
    tiles: tuple[str, ...],
) -> LostTempleView:
    costs = TRACKS[side].temple_costs
    return LostTempleView(
        arrivals=tuple(map(_who, arrivals)),
        arrival_points=ARRIVAL_POINTS,
        hidden_bonuses=hidden,
        seen=tuple(map(_reward_tile, seen)),
        stacks=tuple(
            TempleStackView(
                id=stack, points=points, cost=counts(costs[stack]), left=tiles.count(stack)
            )
            for stack, points in TEMPLE_POINTS.items()
        ),
    )


@cache
def _assistant(assistant: Assistant) -> AssistantView:
    tile = ASSISTANTS[assistant.id]
    return AssistantView(
        id=assistant.id,
        silver=_effect(tile.silver),
        gold=_effect(tile.gold),
        free=tile.free,
        promoted=assistant.gold,
        ready=assistant.ready,
    )


@lru_cache(_RECENT)
def _assistant_stack(stack: AssistantStack, choosing: bool) -> AssistantStackView:
    return AssistantStackView(
        height=stack.height,
        top=_assistant(Assistant(stack.top)) if stack.top else None,
        seen=tuple(_assistant(Assistant(name)) for name in stack.seen if choosing),
    )


@lru_cache(_RECENT)
def _score(score: scoring.Score) -> ScoreView:
    return ScoreView(**score._asdict(), total=sum(score))


@lru_cache(_RECENT)
def _player(
    player: Player, seat: int, owner: bool, side: Side, arrivals: tuple[int, ...]
) -> PlayerView:
    return PlayerView(
        seat=seat,
        resources=counts(player.stock),
        travel_icons=counts(as_held(player, player.icons)),
        hand_size=len(player.hand),
        hand=_cards(player.hand) if owner else None,
        sifting=len(player.sifted),
        sifted=_cards(player.sifted) if owner else None,
        deck=tuple(
            DeckPartView(
                size=len(pile),
                cards=pile.pieces if owner or pile.name not in player.blurred else None,
            )
            for pile in player.deck
        ),
        play_area=_cards(player.played),
        fear_tiles=player.fear_tiles,
        at_home=ARCHAEOLOGISTS - len(player.at),
        magnifier=player.magnifier,
        notebook=player.notebook,
        idols=player.idols,
        slotted_idols=player.slotted,
        guardians=tuple(map(_guardian, player.guardians)),
        unused_boons=player.boons,
        assistants=tuple(map(_assistant, player.assistants)),
        temple_tiles=tuple(TEMPLE_POINTS[stack] for stack in player.temple_tiles),
        flags=player.flags,
        passed=player.passed,
        score=_score(scoring.score_of(player, seat, side, arrivals)),
    )


def _rival(state: State, rival: Rival) -> RivalView:
    score = scoring.rival_score(state, rival)
    lead = sum(scoring.score(state, 0)) - sum(score)
    outcome: Literal["win", "draw", "loss"] = "win" if lead > 0 else "loss" if lead else "draw"
    return RivalView(
        red_tiles=rival.red,
        turned=rival.turned,
        to_come=tuple(tiles_left(rival)),
        arrow=rival.arrow,
        at_home=RIVAL_ARCHAEOLOGISTS - len(rival.at),
        magnifier=rival.magnifier,
        idols=rival.idols,
        hidden_idols=rival.hidden_idols,
        guardians=rival.guardians,
        cards=_cards(rival.cards),
        temple_tiles=tuple(TEMPLE_POINTS[stack] for stack in rival.temple_tiles),
        score=_score(score),
        outcome=None if state.stack else outcome,
    )
