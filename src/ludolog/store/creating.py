"""Starting a game from a caller's arguments."""

from collections.abc import Mapping, Sequence
from typing import Any

from ludolog.events.values import replace
from ludolog.history import payloads
from ludolog.names import check_name
from ludolog.projections.clocks import read_clock
from ludolog.projections.setup import (
    Players,
    plain_int,
    read_player_ids,
    read_setup,
    shuffled_seats,
)
from ludolog.records.texts import check_tag_count, read_tags
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import find_rules
from ludolog.storage.rows import PLAYER_ID, ROOT, TAG
from ludolog.store import keys
from ludolog.store.catalogue import Catalogue, NewGame


def create(
    catalogue: Catalogue,
    rules: str | AnyRules,
    name: str | None = None,
    players: Players = None,
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | Options | None = None,
    dealer: str = "auto",
    key: str | None = None,
    tags: Mapping[str, str] | None = None,
    shuffle_seats: bool = False,
    clock: str | None = None,
    player_ids: Sequence[str | None] | None = None,
) -> int:
    """As `Store.create`, and gives the game's id."""
    known = catalogue.rules
    if players is None and isinstance(player_ids, list | tuple):
        players = len(player_ids)
    setup = read_setup(find_rules(rules, None, known.own), players, seed, options, dealer)
    setup.opening_state()  # the rules may yet refuse these options
    if name is not None:
        check_name(name, "game")
    tagged = {n: text for n, text in read_tags({} if tags is None else tags).items() if text}
    check_tag_count(len(tagged))
    ids = read_player_ids(player_ids, len(setup.players))
    control = None if clock is None else read_clock(clock)

    # An argument that is left out adds nothing, so a key matches its use by an earlier release.
    asked: list[object] = [setup.rules.name, name, *setup.players, plain_int(seed)]
    asked += payloads.options_json(setup), setup.dealer.manual
    asked += (sorted(tagged.items()), bool(shuffle_seats)) if tagged or shuffle_seats else ()
    asked += [setup.rules.version] if isinstance(rules, str) and "@" in rules else []
    asked += (control and control.text, ids) if control or any(ids) else ()
    receipt = keys.receipt(key, keys.STORE, "create", *asked)

    if shuffle_seats:
        order = shuffled_seats(setup)
        ids = tuple(ids[seat] for seat in order)
        if isinstance(players, list | tuple):
            setup = replace(setup, players=tuple(setup.players[seat] for seat in order))
    entries = {(TAG, tag): text for tag, text in tagged.items()}
    entries |= {(PLAYER_ID, str(seat)): one for seat, one in enumerate(ids) if one}
    if not isinstance(rules, str):
        known.check(setup.rules)
    new = NewGame(setup, name, entries, lambda transaction: transaction.settle(ROOT), control)
    (game,) = catalogue.create([new], [receipt])
    if not isinstance(rules, str):
        known.adopt(setup.rules, game)
    return game
