"""How two views differ, in sentences that hold whichever of them came first."""

from collections.abc import Iterator, Sequence

from ludolog.games.tikal.drawing import wording
from ludolog.games.tikal.grid import label
from ludolog.games.tikal.views import ExpeditionView, HexView, TikalView


def describe(before: TikalView, after: TikalView, names: Sequence[str]) -> list[str]:
    old = {place.at: place for place in before.hexes}
    new = {place.at: place for place in after.hexes}
    sentences = []
    for at in sorted(old | new):
        changes = list(_hex_changes(old.get(at), new.get(at), names))
        if changes:
            sentences.append(f"{label(at)}: {'; '.join(changes)}.")
    for name, was, now in zip(names, before.expeditions, after.expeditions, strict=True):
        if changes := list(_changed(_holdings(was), _holdings(now))):
            sentences.append(f"{name}: {'; '.join(changes)}.")
    table = _changed(_table(before, names), _table(after, names))
    sentences += [f"{change[0].upper()}{change[1:]}." for change in table]
    if wording.headline(before, names) != (headline := wording.headline(after, names)):
        sentences.append(f"Now: {headline}.")
    return sentences


def _changed(was: dict[str, object], now: dict[str, object]) -> Iterator[str]:
    for what, value in now.items():
        if was[what] != value:
            old, new = ("none" if one in ("", None) else one for one in (was[what], value))
            yield f"{what} {old} -> {new}"


def _hex_changes(was: HexView | None, now: HexView | None, names: Sequence[str]) -> Iterator[str]:
    if now is None:
        yield "empty"
        return
    facts = _hex_facts(now, names)
    if was is not None and (was.tile, was.rotation) == (now.tile, now.rotation):
        yield from _changed(_hex_facts(was, names), facts)
        return
    instead = f" in place of {was.tile} at r{was.rotation}" if was else ""
    yield f"{now.tile} at r{now.rotation}{instead}, {wording.hex_words(now)}"
    yield from (f"{what} {fact}" for what, fact in facts.items() if fact and isinstance(fact, str))


def _hex_facts(place: HexView, names: Sequence[str]) -> dict[str, object]:
    owners = {"camp": place.camp, "guard": place.guard}
    return {
        "temple": place.value,
        "wafers": place.wafers,
        **{what: "" if seat is None else f"of {names[seat]}" for what, seat in owners.items()},
        **{
            # Two players may share a name.
            f"{name}{'' if names.count(name) == 1 else f' (seat {seat})'} has": (
                wording.figure_words(place, seat)
            )
            for seat, name in enumerate(names)
        },
    }


def _holdings(own: ExpeditionView) -> dict[str, object]:
    return {
        "score": own.score,
        "would score": own.temple_points + own.treasure_points,
        "treasures": wording.treasure_words(own),
        "explorers in reserve": own.reserve,
        "explorers out of the game": own.removed,
        "leader": own.leader,
    }


def _table(view: TikalView, names: Sequence[str]) -> dict[str, object]:
    facts: dict[str, object] = {
        "tile in hand": view.tile.name if view.tile else "",
        "still to score": wording.listed(view.to_score, names),
        "scoring rounds done": view.rounds_scored,
    }
    if auction := view.auction:
        high = auction.high_bidder
        facts["on display"] = " ".join(tile.name for tile in auction.display)
        facts["still bidding"] = wording.listed(sorted(auction.bidders), names)
        facts["standing bid"] = "" if high is None else f"{auction.bid} by {names[high]}"
    return facts
