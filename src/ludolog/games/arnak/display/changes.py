"""How two views of one game differ, as a player would say it. Either may be the later one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display.reading import name_of
from ludolog.games.arnak.display.words import counted, helper_name, listing, space_name


def describe(before: v.ArnakView, after: v.ArnakView, names: Sequence[str]) -> list[str]:
    lines = [f"It is round {after.round}."] if before.round != after.round else []
    for old, new in zip(before.players, after.players, strict=True):
        lines += [f"{names[new.seat]}: {change}." for change in _player(old, new)]
    if before.rival and after.rival:
        lines += [f"Rival: {change}." for change in _rival(before.rival, after.rival)]
    for old_site, new_site in zip(before.sites, after.sites, strict=True):
        lines += _site(old_site, new_site, names)
    lines += _row(before, after)
    lines += _track(before, after)
    if before.question != after.question or before.winners != after.winners:
        lines.append(_awaited(after, names))
    return lines


def _awaited(view: v.ArnakView, names: Sequence[str]) -> str:
    if view.question is None:
        return reading.result(view, names)
    if view.question.seat is None:
        return f"To be dealt: {reading.asked(view.question, names)}"
    return f"{names[view.question.seat]} is to move. {view.question.text}"


def _signed(old: dict[str, int], new: dict[str, int]) -> str:
    steps = {name: new.get(name, 0) - old.get(name, 0) for name in old | new}
    return ", ".join(
        f"{'+' if step > 0 else '-'}{counted(abs(step), name)}"
        for name, step in steps.items()
        if step
    )


def _traffic(place: str, old: Iterable[str], new: Iterable[str]) -> Iterator[str]:
    """What has come into a place, and what has left it."""
    before, after = Counter(old), Counter(new)
    moved = [
        f"{verb} {listing(pieces.elements())}"
        for verb, pieces in (("gains", after - before), ("loses", before - after))
        if pieces
    ]
    if moved:
        yield f"{place} {'; '.join(moved)}"


def _values(*facts: tuple[str, object, object]) -> Iterator[str]:
    return (f"{name} {old} → {new}" for name, old, new in facts if old != new)


def _names(cards: Iterable[v.CardView | None]) -> list[str]:
    return [card.name for card in cards if card]


def _counts(player: v.PlayerView) -> dict[str, int]:
    return {
        **{name: player.resources.get(name, 0) for name in words.LETTERS},
        **{f"{icon} icon": number for icon, number in player.travel_icons.items()},
        "idol": player.idols,
        "slotted idol": player.slotted_idols,
        "fear tile": player.fear_tiles,
        "temple tile": len(player.temple_tiles),
    }


def _player(old: v.PlayerView, new: v.PlayerView) -> Iterator[str]:
    if amounts := _signed(_counts(old), _counts(new)):
        yield amounts
    if old.hand is not None and new.hand is not None:
        yield from _traffic("hand", _names(old.hand), _names(new.hand))
    yield from _traffic("play area", _names(old.play_area), _names(new.play_area))
    figures = _values(
        ("cards in hand", *((old.hand_size, new.hand_size) if new.hand is None else (0, 0))),
        ("cards in deck", reading.deck_size(old), reading.deck_size(new)),
        ("cards being looked at", old.sifting, new.sifting),
        ("magnifier", old.magnifier, new.magnifier),
        ("notebook", old.notebook, new.notebook),
        ("score", old.score.total, new.score.total),
    )
    if line := ", ".join(figures):
        yield line
    yield from _traffic("expedition", _helpers(old), _helpers(new))
    for one in new.assistants:
        if one not in old.assistants:
            side, state = (
                "gold" if one.promoted else "silver",
                "ready" if one.ready else "exhausted",
            )
            yield f"{helper_name(one.id)} is {side} and {state}"
    for guardian in new.guardians:
        unused = guardian.id in new.unused_boons
        if unused != (guardian.id in old.unused_boons or guardian not in old.guardians):
            yield f"the boon of {helper_name(guardian.id)} is {'unused' if unused else 'used'}"
    yield from (words.FLAGS[flag] for flag in new.flags if flag not in old.flags)
    if old.passed != new.passed:
        yield "has passed" if new.passed else "is in the round again"


def _helpers(player: v.PlayerView) -> list[str]:
    return [helper_name(one.id) for one in player.guardians] + [
        helper_name(one.id) for one in player.assistants
    ]


def _rival(old: v.RivalView, new: v.RivalView) -> Iterator[str]:
    if turned := [f"'{words.rival_tile_name(t)}'" for t in new.turned if t not in old.turned]:
        yield f"has turned {listing(turned)}"

    def loot(rival: v.RivalView) -> list[str]:
        idols = [f"an idol ({idol})" for idol in (*rival.idols, *["hidden"] * rival.hidden_idols)]
        tiles = [f"a {points}-point tile" for points in rival.temple_tiles]
        return [*_names(rival.cards), *map(helper_name, rival.guardians), *idols, *tiles]

    yield from _traffic("collection", loot(old), loot(new))
    yield from _values(
        ("magnifier", old.magnifier, new.magnifier), ("score", old.score.total, new.score.total)
    )


def _site(old: v.SiteView, new: v.SiteView, names: Sequence[str]) -> Iterator[str]:
    for was, space in zip(old.spaces, new.spaces, strict=True):
        if was.occupant != space.occupant:
            if space.occupant is not None:
                yield f"{name_of(space.occupant, names)} stands on {space_name(space.id)}."
            elif was.occupant is not None:
                yield f"{name_of(was.occupant, names)} has left {space_name(space.id)}."
        if was.blocked != space.blocked:
            name = words.capital(space_name(space.id))
            yield f"{name} is {'blocked' if space.blocked else 'open'}."
    if old.tile != new.tile:
        found = f"has tile {new.tile}: {new.reward.text}" if new.reward else "is undiscovered."
        yield f"{new.id} {found}"
    elif new.idol and old.idol != new.idol:
        yield f"{new.id} has an idol: {new.idol.effect.text}"
    if old.guardian != new.guardian:
        yield (
            f"{new.id} is guarded by {helper_name(new.guardian.id)}."
            if new.guardian
            else (f"{new.id} has no guardian.")
        )


def _row(before: v.ArnakView, after: v.ArnakView) -> Iterator[str]:
    rows = [_names(view.artifacts.row + view.items.row) for view in (before, after)]
    exiled = [_names(view.artifacts.exiled + view.items.exiled) for view in (before, after)]
    for change in (*_traffic("The card row", *rows), *_traffic("The exile pile", *exiled)):
        yield f"{change}."
    for old, new in ((before.artifacts, after.artifacts), (before.items, after.items)):
        if new.revealed and new.revealed != old.revealed:
            yield f"{new.revealed.name} lies on top of the {new.revealed.kind} deck."


def _track(before: v.ArnakView, after: v.ArnakView) -> Iterator[str]:
    def bonuses(view: v.ArnakView) -> list[str]:
        spaces = [space for row in view.research for space in row.spaces]
        return [f"the {tile.id} tile on {space.id}" for space in spaces for tile in space.bonuses]

    def tops(view: v.ArnakView) -> list[str]:
        return [
            helper_name(stack.top.id)
            for stack in (*view.supply, view.rescue)
            if stack and stack.top
        ]

    for place, pieces in (("The research track", bonuses), ("The assistant supply", tops)):
        yield from (f"{change}." for change in _traffic(place, pieces(before), pieces(after)))
