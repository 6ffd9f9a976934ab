"""How two views differ, in sentences that hold whichever of them came first."""

from collections.abc import Iterator, Sequence

from ludolog.games.tikal.display import words
from ludolog.games.tikal.grid import label
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import ExpeditionView, HexView, TikalView

#: Each fact by the words that lead up to it, such as "the temple is worth".
Facts = dict[str, object]

_LEADER = {
    "reserve": "in reserve",
    "board": "on the board",
    "guard": "on guard",
    "removed": "out of the game",
}


def describe(before: TikalView, after: TikalView, names: Sequence[str]) -> list[str]:
    # Two players may share a name.
    who = [name if names.count(name) == 1 else f"{name} (seat {n})" for n, name in enumerate(names)]
    old = {place.at: place for place in before.hexes}
    new = {place.at: place for place in after.hexes}
    sentences = [
        f"At {label(at)} {'; '.join(changes)}."
        for at in sorted(old | new)
        if (changes := list(_hex_changes(old.get(at), new.get(at), who)))
    ]
    for name, was, now in zip(who, before.expeditions, after.expeditions, strict=True):
        sentences += [
            f"{change}." for change in _changed(_holdings(was, name), _holdings(now, name))
        ]
    sentences += [f"{change}." for change in _changed(_table(before, who), _table(after, who))]
    if words.headline(before, names) != (headline := words.headline(after, names)):
        sentences.append(f"Now: {headline}.")
    return sentences


def _changed(was: Facts, now: Facts) -> Iterator[str]:
    for lead, value in now.items():
        if value != (old := was[lead]):
            new = "none" if value == "" else value
            yield f"{lead} {new}" + ("" if old == "" else f" instead of {old}")


def _hex_changes(was: HexView | None, now: HexView | None, names: Sequence[str]) -> Iterator[str]:
    if now is None:
        yield "there is no tile"
        return
    facts = _hex_facts(now, names)
    if was is not None and (was.tile, was.rotation) == (now.tile, now.rotation):
        yield from _changed(_hex_facts(was, names), facts)
        return
    instead = f" instead of {was.tile} r{was.rotation}" if was else ""
    yield f"lies {now.tile} r{now.rotation} ({words.hex_words(now)}){instead}"
    yield from (f"{lead} {fact}" for lead, fact in facts.items() if fact and isinstance(fact, str))


def _hex_facts(place: HexView, names: Sequence[str]) -> Facts:
    owners = {"the camp is": place.camp, "the guard is": place.guard}
    return {
        "the temple is worth": place.value,
        "the wafer count is": place.wafers,
        **{lead: "" if seat is None else f"{names[seat]}'s" for lead, seat in owners.items()},
        **{f"{name} has": words.figure_words(place, seat) for seat, name in enumerate(names)},
    }


def _holdings(own: ExpeditionView, name: str) -> Facts:
    return {
        f"{name}'s score is": own.score,
        f"{name} would score": own.temple_points + own.treasure_points,
        f"{name}'s treasures are": words.treasure_words(own),
        f"{name}'s reserve holds": counted(own.reserve, "explorer"),
        f"{name} has given up": counted(own.removed, "explorer"),
        f"{name}'s leader is": _LEADER[own.leader],
    }


def _table(view: TikalView, names: Sequence[str]) -> Facts:
    facts: Facts = {
        "The tile in hand is": view.tile.name if view.tile else "",
        "Those still to score are": words.listed(view.to_score, names),
        "The game has had": counted(view.rounds_scored, "scoring round"),
    }
    if auction := view.auction:
        high = auction.high_bidder
        facts["The display shows"] = " ".join(tile.name for tile in auction.display)
        facts["Those still bidding are"] = words.listed(sorted(auction.bidders), names)
        facts["The standing bid is"] = "" if high is None else f"{auction.bid} by {names[high]}"
    return facts
