"""What bears on a side's final lead, as features for the network.

None of them looks at a card's face, so they serve for anyone's own cards.
"""

from ludolog.games.network import Aspect, Features, Outlook, at_least
from ludolog.games.rune.board import Board, Cells, size
from ludolog.games.rune.components import COLOURS, MODES, POINTS, side_of
from ludolog.games.rune.rules.zones import controlled, masters_of, points
from ludolog.games.rune.state import State

_BEST_ZONES = 4


def outlook(state: State, seat: int) -> Outlook:
    """Each mode has three stages: while cards are drawn, after that, and the last few cards."""
    board, ours = state.board, side_of(seat)
    held = controlled(board, ours), controlled(board, 1 - ours)
    lead = points(board, held[0]) - points(board, held[1])
    if state.step == "over":
        return Outlook(lead)
    sides = (ours, 1 - ours)[: len(state.hands)]
    deck = state.deck_size if state.drawing_is_open else 0
    cards = [sum(map(len, state.hands[side::2])) for side in sides]
    pickers = _pickers(state, ours)
    aspects: list[Aspect] = [
        (_turn, state.mode.name, side_of(state.turn) == ours, state.step, deck),
        (_picks, pickers, state.step == "follow", _free_zones(board, held[0] | held[1])),
    ]
    empty = ~board.runes
    for side, who, cells, in_hand in zip(sides, ("own", "rival"), held, cards, strict=False):
        masters = sum(state.masters_left[side::2])
        tokens = sum(map(state.holds_token, range(side, len(state.hands), 2)))
        aspects.append((_pieces, who, in_hand, masters, tokens, deck))
        # A card may not cover a Master, so the runes beside one are hard to take away.
        exposed = cells & ~board.beside(masters_of(board, side))
        for colour, runes in enumerate(board.colours):
            if zones := cells & runes:
                shape = size(zones), size(exposed & runes), size(board.beside(zones) & empty)
                aspects.append((_zones, who, colour, *shape, in_hand, sum(cards) - in_hand, deck))
    phase = 0 if deck else 1 if sum(cards) > 2 else 2
    return Outlook(lead, 3 * list(MODES).index(len(state.hands)) + phase, aspects)


def _pickers(state: State, ours: int) -> tuple[bool, ...]:
    """For each of the next Masters, if all were put as soon as could be: is it ours?"""
    left = state.masters_left
    first = state.turn + (state.step in ("draw", "token"))
    seats = [(first + offset) % len(left) for offset in range(len(left))]
    pickers = [side_of(seat) == ours for lap in range(3) for seat in seats if left[seat] > lap]
    return tuple(pickers[:_BEST_ZONES])


def _free_zones(board: Board, held: Cells) -> tuple[tuple[int, int, int], ...]:
    """The best zones that nobody controls: the points, the colour and the empty cells beside."""
    zones, empty = [], ~board.runes
    for colour, runes in enumerate(board.colours):
        worth, free = POINTS[colour], runes & ~held
        grouped = free & board.beside(free)
        for zone in board.zones_at(grouped, grouped):
            zones.append((worth * size(zone), colour, size(board.beside(zone) & empty)))
        lone = free & ~grouped
        outer = size(lone & board.beside(board.beside(lone) & empty))
        zones += [(worth, colour, 1)] * outer + [(worth, colour, 0)] * (size(lone) - outer)
    return tuple(sorted(zones, reverse=True)[:_BEST_ZONES])


def _turn(mode: str, is_ours: bool, step: str, deck: int) -> Features:
    who = "own" if is_ours else "rival"
    yield from ((mode, 1), (f"{who} {step}", 1), ("deck", deck / 4))
    yield f"{who} turn, {'odd' if deck % 2 else 'even'} deck", bool(deck)
    yield from at_least("deck", deck, 3)


def _pieces(who: str, cards: int, masters: int, tokens: int, deck: int) -> Features:
    yield from at_least(f"{who} cards", cards, 6)
    yield from at_least(f"{who} masters", masters, 4)
    yield f"{who} masters that can wait", masters * deck / 8
    yield f"{who} cards beyond masters", max(0, cards - masters)
    yield f"{who} tokens", tokens * bool(masters)


def _picks(
    pickers: tuple[bool, ...], is_now: bool, zones: tuple[tuple[int, int, int], ...]
) -> Features:
    for place, (is_ours, (worth, colour, edge)) in enumerate(zip(pickers, zones, strict=False)):
        who = "own" if is_ours else "rival"
        yield f"{who} pick {place}", worth / 3
        yield f"{who} pick {place} {COLOURS[colour]}", 1
        yield f"{who} pick {place} edge", edge * POINTS[colour] / 4
        if not place:
            yield f"{who} pick now", is_now * worth / 3
            yield f"{who} large pick {'now' if is_now else 'next'}", max(0, worth - 6) / 2


def _zones(
    who: str, colour: int, runes: int, exposed: int, edge: int, own: int, others: int, deck: int
) -> Features:
    name, worth = f"{who} {COLOURS[colour]}", POINTS[colour]
    yield from ((name, 1), (f"{name} runes", runes / 3), (f"{name} edge", edge / 3))
    yield from at_least(f"{name} edge", edge, 2)
    yield f"{name} with cards", (own + deck / 2) / 3
    yield f"{who} growth", worth * min(edge, 5) * (own + deck / 2) / 16
    yield f"{who} exposed", worth * exposed * min(others + deck, 3) / 8
