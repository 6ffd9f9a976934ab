"""What an event caused: the end of a round, changes to the card row, and the rival's turns.

One event may set off several of these, and a later one may wipe out the traces of an earlier one.
So the event's effects are resolved again here, one at a time. All that is told is public.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ludolog.games.arnak.components import LOST_TEMPLE, ROUNDS, SITE_OF, TEMPLE_POINTS
from ludolog.games.arnak.display import words
from ludolog.games.arnak.display.words import card_name, counted, helper_name, listing
from ludolog.games.arnak.rules import stack
from ludolog.games.arnak.rules.market import KINDS, TurnUp, in_row
from ludolog.games.arnak.rules.rival import DismissAssistant, PerformTile, rival_of
from ludolog.games.arnak.rules.rounds import CleanUp, NextTurn
from ludolog.games.arnak.state import State, minus
from ludolog.rules import Dealt, Happening, Played, replace


def of(state: State, event: Played | Dealt, names: Sequence[str]) -> Iterator[Happening]:
    step, state = state.stack[0], stack.answer(state, event)
    if isinstance(step, TurnUp) and step.to_row and not isinstance(state.stack[0], TurnUp):
        yield _card_row(state)
    while state.stack and (resolve := stack.AUTOMATIC.get(type(step := state.stack[0]))):
        before, state = state, resolve(replace(state, stack=state.stack[1:]), step)
        match step:
            case NextTurn() if not state.stack or isinstance(state.stack[-1], CleanUp):
                yield from _round_end(before, state, names)
            case CleanUp():
                yield _moon_staff(before, state)
            case PerformTile():
                yield _rival_turn(before, state)
            case DismissAssistant() if assistant := _added(before.gone, state.gone):
                text = f"The rival removes {helper_name(assistant)} from the supply."
                yield Happening("assistant-removed", text, {"assistant": assistant})


def _added(before: tuple[str, ...], after: tuple[str, ...]) -> str | None:
    for piece in before:
        after = minus(after, piece)
    return after[0] if after else None


def _card_row(state: State) -> Happening:
    row = {f"{kind}s": list(in_row(state, kind)) for kind in KINDS}
    cards = listing(card_name(card) for side in row.values() for card in side)
    return Happening("card-row", f"The card row now offers {cards}.", row)


def _round_end(before: State, after: State, names: Sequence[str]) -> Iterator[Happening]:
    yield Happening("round-end", f"Round {before.round} of {ROUNDS} ends.", {"round": before.round})
    for seat, (was, now) in enumerate(zip(before.players, after.players, strict=True)):
        cards, tiles = len(now.played) - len(was.played), now.fear_tiles - was.fear_tiles
        if cards or tiles:
            gains = {"Fear card": cards, "fear tile": tiles}
            gained = listing(counted(number, name) for name, number in gains.items() if number)
            source = "a guardian" if cards + tiles == 1 else "guardians"
            data = {"seat": seat, "cards": cards, "tiles": tiles}
            yield Happening("fear", f"{names[seat]} flees from {source} and gains {gained}.", data)


def _moon_staff(before: State, after: State) -> Happening:
    cards = [card for card in (before.artifacts.row[0], before.items.row[0]) if card]
    exile = f", and exiles {listing(map(card_name, cards))}" if cards else ""
    text = f"The moon staff moves on to round {after.round}{exile}."
    return Happening("moon-staff", text, {"round": after.round, "exiled": cards})


def _rival_turn(before: State, after: State) -> Happening:
    was, now = rival_of(before), rival_of(after)
    tile = now.turned[-1]
    data: dict[str, Any] = {"tile": tile}
    if space := _added(was.at, now.at):
        data["space"] = space
        deed = f"digs at {words.space_name(space)}"
        if tile == "discover":
            deed = f"discovers {space} and takes its idol{'s' * (SITE_OF[space].level - 1)}"
    elif guardian := _added(was.guardians, now.guardians):
        data["guardian"], deed = guardian, f"overcomes {helper_name(guardian)}"
    elif card := _added(was.cards, now.cards):
        data["card"], deed = card, f"takes {card_name(card)} from the card row"
    elif pile := _added(was.temple_tiles, now.temple_tiles):
        data["temple"], deed = pile, f"takes a temple tile worth {TEMPLE_POINTS[pile]} points"
    elif now.magnifier != was.magnifier:
        data["research"] = now.magnifier
        deed = f"moves its magnifier to research space {now.magnifier}"
        if now.magnifier == LOST_TEMPLE:
            deed = "reaches the Lost Temple"
    else:
        deed = f"does nothing with its tile '{words.rival_tile_name(tile)}'"
    return Happening("rival", f"The rival {deed}.", data)
