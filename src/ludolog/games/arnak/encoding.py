"""Arnak as actions and arrays, for `ludolog.rl`. Every move is one action.

Seats are counted clockwise from the observer, and the solo rival comes after them. What is
printed on a piece or on the board never changes, so a piece is given by its id alone.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Any, get_args, get_type_hints
from zlib import crc32

from ludolog.games.arnak import components, moves
from ludolog.games.arnak.display.questions import FORMS
from ludolog.games.arnak.display.words import FLAGS
from ludolog.games.arnak.rules.amounts import UNITS
from ludolog.games.arnak.rules.rival import ARROWS
from ludolog.games.arnak.views import (
    ArnakView,
    CardView,
    PlayerView,
    QuestionView,
    RivalView,
    ScoreView,
    Who,
)
from ludolog.rules import Move, OneOf

Parts = Mapping[str, Any]


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


_AMOUNTS = _numbered(UNITS)
_ASSISTANTS = _numbered(components.ASSISTANTS)
_CARDS = _numbered(components.CARDS)
_FLAGS = _numbered(FLAGS)
_GUARDIANS = _numbered(components.GUARDIANS)
_QUESTIONS = _numbered(kind for kind, _ in FORMS.values())
_RESEARCH = _numbered(components.RESEARCH_SPACES)
_REWARDS = _numbered(components.REWARDS)
_RIVAL_TILES = _numbered(ARROWS)
_SPACES = _numbered(components.SPACES)
_TILES = _numbered(components.TILES)

#: How many cards an Earring can show.
_LOOKS = (1, 2, 3)
#: The supply's three stacks, and the rescue stack.
_ASSISTANT_STACKS = 4
#: Each part of a deck holds a card, so no deck has more parts than this.
_DECK_PARTS = len(_CARDS) + components.FEAR_CARDS
#: A question's own words and those of its answers, the next two steps, and all later ones.
_PHRASES, _BUCKETS = 5, 128

#: Writing a move costs several times as much as looking it up.
action_of = cache(str)


def action_names() -> list[str]:
    return [str(move) for move_type in moves.MOVE_TYPES for move in _every(move_type)]


def _every(move_type: type[Move]) -> Iterator[Move]:
    hints = get_type_hints(move_type, include_extras=True)
    fields = [hint for name, hint in hints.items() if f"{{{name}}}" in move_type.notation]
    return (move_type(*values) for values in product(*map(_values, fields)))


def _values(hint: Any) -> tuple[Any, ...]:
    if hint is int:
        return _LOOKS
    words = get_args(hint)
    return words[-1].choices if isinstance(words[-1], OneOf) else words


def shapes(players: int) -> dict[str, tuple[int, ...]]:
    """Pieces lie along an axis in the order of components.py, and amounts in that of UNITS."""
    cards, sites, rivals = len(_CARDS), len(components.SITES), int(players == 1)
    of_rival: dict[str, tuple[int, ...]] = {
        "rival_tiles": (len(_RIVAL_TILES), 2),  # red, turned this round
        "rival_idols": (len(_REWARDS),),  # those that are face up
        "rival": (4,),  # arrow left, arrow right, archaeologists at home, face-down idols
    }
    return {
        "counts": (5,),  # the round; the artifact, item and Fear piles; face-down bonus tiles
        **dict.fromkeys(("seat", "turn", "first_player"), (players,)),
        "question": (len(_QUESTIONS),),  # the `kind` of the view's question
        "terms": (2, len(_AMOUNTS)),  # its cost and its discount
        "question_flags": (2,),  # free actions are allowed, the answer costs nothing
        # The effects in progress. Each pair of neighbouring words adds 1 at its CRC-32 bucket.
        "phrases": (_PHRASES, _BUCKETS),
        "market": (3, cards),  # order from the left on its side; revealed on a deck; copies exiled
        "site_tiles": (sites, len(_TILES)),
        "site_idols": (sites, len(_REWARDS)),
        "site_guardians": (sites, len(_GUARDIANS)),
        "blocked": (len(_SPACES),),
        "occupants": (players + rivals, len(_SPACES)),
        "bonuses": (len(_RESEARCH), len(_REWARDS)),  # the face-up bonus tiles on each space
        "seen_bonuses": (len(_REWARDS),),  # the Lost Temple's, for whoever chooses among them
        "arrivals": (players + rivals,),  # the order of arrival in the Lost Temple
        "temple_stacks": (len(components.TEMPLE_POINTS),),  # the tiles left
        "stack_heights": (_ASSISTANT_STACKS,),
        "stacks": (_ASSISTANT_STACKS, len(_ASSISTANTS)),  # the order from the top, where seen
        "hand": (cards,),  # the copies of each card in the observer's hand
        "sifted": (cards,),  # the copies that an Earring shows to the observer
        # Cards in hand, cards shown by an Earring, fear tiles, archaeologists at home, idols,
        # slotted idols, has passed.
        "players": (players, 7),
        "amounts": (players, len(_AMOUNTS)),  # resources, and travel icons left over
        "flags": (players, len(_FLAGS)),  # no Fear from guardians, all icons are planes
        "assistants": (players, len(_ASSISTANTS), 3),  # owned, gold, ready
        "deck": (players, cards),  # for each known card, the order from the top of its lowest part
        "deck_parts": (players, _DECK_PARTS, 3),  # size, its cards are unknown, its Fear cards
        "played": (players + rivals, cards),  # the copies in play, or taken by the rival
        "tokens": (players + rivals, 2, len(_RESEARCH)),  # the magnifier and the notebook
        "guardians": (players + rivals, len(_GUARDIANS), 2),  # overcome, boon unused
        "scores": (players + rivals, len(ScoreView.model_fields)),
        **(of_rival if rivals else {}),
    }


def observe(view: ArnakView, seat: int, parts: Parts) -> None:
    count = len(view.players)
    places: dict[Who, int] = {other: (other - seat) % count for other in range(count)}
    places["rival"] = count
    decks = view.artifacts.deck, view.items.deck
    parts["counts"][:] = view.round, *decks, view.fear_pile, view.lost_temple.hidden_bonuses
    parts["seat"][seat] = parts["first_player"][places[view.first_player]] = 1
    if view.question and view.question.seat is not None:
        parts["turn"][places[view.question.seat]] = 1
        _observe_question(view.question, parts)
    _observe_supply(view, parts)
    _observe_island(view, places, parts)
    _observe_temple(view, places, parts)
    _count(parts["hand"], view.players[seat].hand or ())
    _count(parts["sifted"], view.players[seat].sifted or ())
    for player in view.players:
        _observe_player(player, places[player.seat], parts)
    if view.rival:
        _observe_rival(view.rival, places["rival"], parts)


def _count(part: Any, cards: Iterable[CardView]) -> None:
    for card in cards:
        part[_CARDS[card.id]] += 1


def _add(part: Any, amounts: dict[str, int]) -> None:
    for name, number in amounts.items():
        part[_AMOUNTS[name]] += number


def _observe_question(question: QuestionView, parts: Parts) -> None:
    parts["question"][_QUESTIONS[question.kind]] = 1
    _add(parts["terms"][0], question.cost)
    _add(parts["terms"][1], question.discount)
    parts["question_flags"][:] = question.free_actions, question.no_cost
    phrases = [(0, question.text), *((1, ": ".join(pair)) for pair in question.gives.items())]
    phrases += [(min(row, _PHRASES - 1), text) for row, text in enumerate(question.then, 2)]
    part = parts["phrases"]
    for row, text in phrases:
        for bucket in _buckets(text):
            part[row, bucket] += 1


@lru_cache(4096)
def _buckets(text: str) -> list[int]:
    """A view gives the effects in progress as words. Each pair of neighbours is hashed."""
    pairs = pairwise(["", *text.split(), ""])
    return [crc32(" ".join(pair).encode()) % _BUCKETS for pair in pairs]


def _observe_supply(view: ArnakView, parts: Parts) -> None:
    row, revealed, exiled = parts["market"]
    for shelf in (view.artifacts, view.items):
        for position, card in enumerate(shelf.row, 1):
            if card:
                row[_CARDS[card.id]] = position
        if shelf.revealed:
            revealed[_CARDS[shelf.revealed.id]] = 1
        _count(exiled, shelf.exiled)
    for number, stack in enumerate((*view.supply, view.rescue)):
        if stack:
            parts["stack_heights"][number] = stack.height
            for depth, assistant in enumerate((stack.top, *stack.seen), 1):
                if assistant:
                    parts["stacks"][number, _ASSISTANTS[assistant.id]] = depth


def _observe_island(view: ArnakView, places: dict[Who, int], parts: Parts) -> None:
    for number, site in enumerate(view.sites):
        if site.tile:
            parts["site_tiles"][number, _TILES[site.tile]] = 1
        if site.idol:
            parts["site_idols"][number, _REWARDS[site.idol.id]] = 1
        if site.guardian:
            parts["site_guardians"][number, _GUARDIANS[site.guardian.id]] = 1
        for space in site.spaces:
            if space.blocked:
                parts["blocked"][_SPACES[space.id]] = 1
            if space.occupant is not None:
                parts["occupants"][places[space.occupant], _SPACES[space.id]] = 1


def _observe_temple(view: ArnakView, places: dict[Who, int], parts: Parts) -> None:
    temple = view.lost_temple
    for row in view.research:
        for space in row.spaces:
            for tile in space.bonuses:
                parts["bonuses"][_RESEARCH[space.id], _REWARDS[tile.id]] += 1
    for tile in temple.seen:
        parts["seen_bonuses"][_REWARDS[tile.id]] += 1
    for order, who in enumerate(temple.arrivals, 1):
        parts["arrivals"][places[who]] = order
    parts["temple_stacks"][:] = [stack.left for stack in temple.stacks]


def _observe_player(player: PlayerView, place: int, parts: Parts) -> None:
    parts["players"][place] = (
        *(player.hand_size, player.sifting, player.fear_tiles, player.at_home),
        *(player.idols, player.slotted_idols, player.passed),
    )
    _add(parts["amounts"][place], player.resources | player.travel_icons)
    for flag in player.flags:
        parts["flags"][place, _FLAGS[flag]] = 1
    for one in player.assistants:
        parts["assistants"][place, _ASSISTANTS[one.id]] = 1, one.promoted, one.ready
    deck = parts["deck"][place]
    for number, part in enumerate(player.deck):
        known = part.cards or ()
        # Fear is the only card of which one player can have several.
        parts["deck_parts"][place, number] = part.size, part.cards is None, known.count("fear")
        for card in known:
            deck[_CARDS[card]] = number + 1
    _count(parts["played"][place], player.play_area)
    parts["tokens"][place, 0, _RESEARCH[player.magnifier]] = 1
    parts["tokens"][place, 1, _RESEARCH[player.notebook]] = 1
    for guardian in player.guardians:
        parts["guardians"][place, _GUARDIANS[guardian.id], 0] = 1
    for boon in player.unused_boons:
        parts["guardians"][place, _GUARDIANS[boon], 1] = 1
    parts["scores"][place] = tuple(vars(player.score).values())


def _observe_rival(rival: RivalView, place: int, parts: Parts) -> None:
    for column, tiles in enumerate((rival.red_tiles, rival.turned)):
        for tile in tiles:
            parts["rival_tiles"][_RIVAL_TILES[tile], column] = 1
    for idol in rival.idols:
        parts["rival_idols"][_REWARDS[idol]] += 1
    arrow = rival.arrow == "left", rival.arrow == "right"
    parts["rival"][:] = *arrow, rival.at_home, rival.hidden_idols
    _count(parts["played"][place], rival.cards)
    parts["tokens"][place, 0, _RESEARCH[rival.magnifier]] = 1
    for guardian in rival.guardians:
        parts["guardians"][place, _GUARDIANS[guardian], 0] = 1
    parts["scores"][place] = tuple(vars(rival.score).values())
