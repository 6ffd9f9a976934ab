"""Building a view from a state, field by field."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak import questions, scoring
from ludolog.games.arnak import view_types as v
from ludolog.games.arnak.amounts import counts
from ludolog.games.arnak.assistants import RESCUE
from ludolog.games.arnak.cards import CARDS
from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ASSISTANTS,
    DISCOVERY_COST,
    GUARDIANS,
    REWARDS,
    SITES,
    SLOT_OPTIONS,
    TILES,
    TRAVEL,
    Site,
)
from ludolog.games.arnak.market import cards_left, positions, shelf_of
from ludolog.games.arnak.payment import as_held
from ludolog.games.arnak.research import bonuses_on
from ludolog.games.arnak.rival import RIVAL_ARCHAEOLOGISTS, tiles_left
from ludolog.games.arnak.sites import is_blocked, occupants
from ludolog.games.arnak.stack import DRAWS, QUESTIONS
from ludolog.games.arnak.state import RIVAL, Assistant, AssistantStack, Rival, State
from ludolog.games.arnak.tracks import ARRIVAL_POINTS, LOST_TEMPLE, TEMPLE_POINTS, TRACKS, row_of
from ludolog.games.arnak.wording import sentence, symbols, text
from ludolog.rules import Viewer


def view(state: State, viewer: Viewer) -> v.ArnakView:
    choosing = viewer.sees(state.turn)
    stacks = [_assistant_stack(stack, choosing) for stack in state.assistants]
    taken = occupants(state)
    return v.ArnakView(
        side=state.side,
        round=state.round,
        first_player=state.first,
        viewer=viewer.seat,
        question=_question(state),
        winners=() if state.stack else scoring.winners(state),
        artifacts=_shelf(state, "artifact"),
        items=_shelf(state, "item"),
        fear_pile=state.fear,
        sites=tuple(_site(state, site, taken) for site in SITES.values()),
        research=tuple(_research_row(state, row) for row in range(1, row_of(LOST_TEMPLE) + 1)),
        lost_temple=_lost_temple(state, choosing),
        supply=tuple(stacks[:RESCUE]),
        rescue=stacks[RESCUE] if state.side == "snake" else None,
        slot_options={
            name: _effect(fx.Trade(cost, effect) if cost else effect)
            for name, (cost, effect) in SLOT_OPTIONS.items()
        },
        players=tuple(_player(state, seat, viewer) for seat in range(len(state.players))),
        rival=_rival(state, state.rival) if state.rival else None,
    )


def _question(state: State) -> v.QuestionView | None:
    if not state.stack:
        return None
    step = state.stack[0]
    if type(step) in DRAWS:
        return v.QuestionView(
            kind="deal",
            seat=None,
            text=f"Deal a piece from the pile '{DRAWS[type(step)](state, step).pile.name}'.",
            usage="deal PIECE",
            free_actions=False,
            then=(),
        )
    return v.QuestionView(
        kind=questions.FORMS[type(step)][0],
        seat=state.turn,
        text=questions.asked(state),
        usage=questions.usage(step),
        free_actions=QUESTIONS[type(step)].window and not state.in_free_action,
        then=tuple(questions.still_to_come(state)),
    )


def _who(seat: int) -> v.Who:
    return "rival" if seat == RIVAL else seat


@cache
def _effect(effect: fx.Effect) -> v.EffectView:
    return v.EffectView(text=sentence(text(effect)), symbols=symbols(effect))


def _card(name: str) -> v.CardView:
    card = CARDS[name]
    return v.CardView(
        id=card.id,
        name=card.name,
        kind=card.kind,
        cost=counts(card.cost),
        points=card.points,
        travel=counts(card.travel),
        free=card.free,
        text=sentence(text(card.effect) if card.effect else "no effect"),
    )


def _cards(names: Iterable[str]) -> tuple[v.CardView, ...]:
    return tuple(map(_card, names))


def _shelf(state: State, kind: str) -> v.ShelfView:
    shelf = shelf_of(state, kind)
    return v.ShelfView(
        row=tuple(_card(card) if card else None for card in positions(state, kind)),
        deck=cards_left(shelf),
        revealed=_card(shelf.top) if shelf.top else None,
        exiled=_cards(shelf.exiled),
    )


@cache
def _reward_tile(name: str) -> v.RewardTileView:
    return v.RewardTileView(id=name, effect=_effect(REWARDS[name]))


def _guardian(name: str) -> v.GuardianView:
    cost, boon = GUARDIANS[name]
    return v.GuardianView(id=name, cost=counts(cost), boon=_effect(boon))


def _site(state: State, site: Site, taken: dict[str, int]) -> v.SiteView:
    island, place = state.island, site.place
    tile, idol, guardian = island.tiles[place], island.idols[place], island.guardians[place]
    return v.SiteView(
        id=site.id,
        level=site.level,
        row=site.row,
        spaces=tuple(
            v.SpaceView(
                id=space,
                travel=counts(TRAVEL[state.side][space]),
                blocked=is_blocked(space, island.blocked),
                occupant=_who(taken[space]) if space in taken else None,
            )
            for space in site.spaces
        ),
        discovery_cost={} if tile else counts(DISCOVERY_COST[site.level]),
        tile=tile,
        reward=_effect(TILES[tile]) if tile else None,
        idol=_reward_tile(idol) if idol else None,
        hidden_idols=site.level - 1 if idol else 0,
        guardian=_guardian(guardian) if guardian else None,
    )


@cache
def _prize(reward: fx.Effect, points: int) -> v.PrizeView:
    return v.PrizeView(reward=_effect(reward), points=points)


def _research_row(state: State, row: int) -> v.ResearchRowView:
    track = TRACKS[state.side]
    magnifier, notebook = track.prizes["magnifier"].get(row), track.prizes["notebook"].get(row)
    return v.ResearchRowView(
        row=row,
        spaces=tuple(
            v.ResearchSpaceView(
                id=space,
                below=step.below,
                cost=counts(step.cost),
                bonuses=tuple(map(_reward_tile, bonuses_on(state, space))),
            )
            for space, step in track.steps.items()
            if row_of(space) == row
        ),
        magnifier=_prize(*magnifier) if magnifier else None,
        notebook=_prize(*notebook) if notebook else None,
    )


def _lost_temple(state: State, choosing: bool) -> v.LostTempleView:
    temple, costs = state.temple, TRACKS[state.side].temple_costs
    return v.LostTempleView(
        arrivals=tuple(map(_who, temple.arrivals)),
        arrival_points=ARRIVAL_POINTS,
        hidden_bonuses=temple.hidden,
        seen=tuple(map(_reward_tile, temple.seen if choosing else ())),
        stacks=tuple(
            v.TempleStackView(
                id=stack, points=points, cost=counts(costs[stack]), left=temple.tiles.count(stack)
            )
            for stack, points in TEMPLE_POINTS.items()
        ),
    )


@cache
def _assistant(assistant: Assistant) -> v.AssistantView:
    tile = ASSISTANTS[assistant.id]
    return v.AssistantView(
        id=assistant.id,
        silver=_effect(tile.silver),
        gold=_effect(tile.gold),
        free=tile.free,
        promoted=assistant.gold,
        ready=assistant.ready,
    )


def _assistant_stack(stack: AssistantStack, choosing: bool) -> v.AssistantStackView:
    return v.AssistantStackView(
        height=stack.height,
        top=_assistant(Assistant(stack.top)) if stack.top else None,
        seen=tuple(_assistant(Assistant(name)) for name in stack.seen if choosing),
    )


def _score(score: scoring.Score) -> v.ScoreView:
    return v.ScoreView(**score._asdict(), total=sum(score))


def _player(state: State, seat: int, viewer: Viewer) -> v.PlayerView:
    player, owner = state.players[seat], viewer.sees(seat)
    return v.PlayerView(
        seat=seat,
        resources=counts(player.stock),
        travel_icons=counts(as_held(player, player.icons)),
        hand_size=len(player.hand),
        hand=_cards(player.hand) if owner else None,
        sifting=len(player.sifted),
        sifted=_cards(player.sifted) if owner else None,
        deck=tuple(
            v.DeckPartView(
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
        score=_score(scoring.score(state, seat)),
    )


def _rival(state: State, rival: Rival) -> v.RivalView:
    score = scoring.rival_score(state, rival)
    lead = sum(scoring.score(state, 0)) - sum(score)
    outcome: Literal["win", "draw", "loss"] = "win" if lead > 0 else "loss" if lead else "draw"
    return v.RivalView(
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
