"""How two views of a game differ, as a player would say it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from ludolog.games.rune.components import COLOUR_OF
from ludolog.games.rune.display import words
from ludolog.games.rune.display.words import counted, joined
from ludolog.games.rune.moves import written
from ludolog.games.rune.views import LaidCard, RunePlayer, RuneView

T = TypeVar("T")


def describe(before: RuneView, after: RuneView, names: Sequence[str]) -> list[str]:
    sentences = [*_cards(before, after), *_runes(before, after)]
    for name, old, new in zip(names, before.players, after.players, strict=True):
        sentences += _pieces(name, old, new, after)
        sentences += _hand(name, old, new)
    sentences += _deck(before, after)
    sentences += _scores(before, after, names)
    if (situation := words.situation(after, names)) != words.situation(before, names):
        sentences.append(f"{situation}." if after.turn is None else f"Now: {situation}.")
    return sentences


def _extra(these: Iterable[T], those: Iterable[T]) -> list[T]:
    return list((Counter(these) - Counter(those)).elements())


def _cards(before: RuneView, after: RuneView) -> Iterator[str]:
    def place(lay: LaidCard) -> str:
        return f"{written(lay.at)}, {words.TURNS[lay.rotation]}"

    for lay in _extra(before.laid, after.laid):
        yield f"Card {lay.card} no longer lies at {place(lay)}."
    for lay in _extra(after.laid, before.laid):
        yield f"Card {lay.card} is laid at {place(lay)}."
    if before.laid != after.laid and set(before.laid) == set(after.laid):
        yield "The same cards are laid in another order."
    for card in _extra(before.discarded, after.discarded):
        yield f"Card {card} is no longer discarded."
    for card in _extra(after.discarded, before.discarded):
        yield f"Card {card} is discarded."


def _runes(before: RuneView, after: RuneView) -> Iterator[str]:
    old, new = before.letters(), after.letters()
    for letter, colour in COLOUR_OF.items():
        cells = [at for at, now in new.items() if now == letter != old.get(at, now)]
        if len(cells) == 1:
            yield f"The rune at {written(cells[0])} turns {colour}."
        elif cells:
            yield f"The runes at {joined(map(written, cells))} turn {colour}."


def _pieces(name: str, old: RunePlayer, new: RunePlayer, after: RuneView) -> Iterator[str]:
    for at in _extra(old.masters, new.masters):
        yield f"{name} no longer has a Master at {written(at)}."
    for at in _extra(new.masters, old.masters):
        zone = next(zone for zone in after.zones if at in zone.cells)
        worth = counted(zone.points, "point")
        yield f"{name} puts a Master at {written(at)}, in a {zone.colour} zone worth {worth}."
    if old.masters_lost != new.masters_lost:
        yield f"{name} has lost {counted(new.masters_lost, 'Master')}, not {old.masters_lost}."
    if old.token != new.token:
        if old.token:
            yield f"{name} no longer has the token at {written(old.token)}."
        if new.token:
            yield f"{name} uses the token at {written(new.token)}."


def _hand(name: str, old: RunePlayer, new: RunePlayer) -> Iterator[str]:
    if new.hand and old.hand != new.hand:
        yield f"{name} now holds {'card' if len(new.hand) == 1 else 'cards'} {joined(new.hand)}."
    elif old.hand_size != new.hand_size:
        yield f"{name} now holds {counted(new.hand_size, 'card') if new.hand_size else 'no card'}."


def _deck(before: RuneView, after: RuneView) -> Iterator[str]:
    if before.deck != after.deck:
        yield f"The deck goes from {before.deck} to {counted(after.deck, 'card')}."
    if before.drawing_open != after.drawing_open:
        yield f"Drawing is {'open' if after.drawing_open else 'closed'}."


def _scores(before: RuneView, after: RuneView, names: Sequence[str]) -> Iterator[str]:
    for side, (old, new) in enumerate(zip(before.players[:2], after.players[:2], strict=True)):
        if old.score != new.score:
            change = f"from {old.score} to {counted(new.score, 'point')}."
            yield words.side_does(names, side, "go", change)
