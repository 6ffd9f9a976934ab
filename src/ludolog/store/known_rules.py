"""Which rules each game of a store is played by."""

from contextlib import suppress

from ludolog.errors import Conflict, UnknownRules
from ludolog.history.fingerprint import settings
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules, installed_names, installed_versions
from ludolog.storage.backend import Backend, GameFilter


class KnownRules:
    """Those given to `open` or to `create`, and then the installed ones.

    A stored game names its rules by name and version alone, so making a game with other rules of
    the same name and version must not change what the earlier games are played by.
    """

    def __init__(self, backend: Backend, own: tuple[AnyRules, ...]) -> None:
        self.own = own
        self._backend = backend
        #: Rules that have been defined again, each with the first game that is no longer theirs.
        self._superseded: list[tuple[int, AnyRules]] = []

    def of_game(self, game: int, name: str, version: int) -> AnyRules:
        for until, rules in self._superseded:
            if game < until and (rules.name, rules.version) == (name, version):
                return rules
        return find_rules(name, version, self.own)

    def newest(self) -> list[AnyRules]:
        found = {}
        for name in sorted({*installed_names(), *(rules.name for rules in self.own)}):
            with suppress(UnknownRules):  # one broken plug-in must not hide the others
                rules = find_rules(name, None, self.own)
                found[rules.name] = rules
        return list(found.values())

    def every_version(self) -> list[AnyRules]:
        found = {(rules.name, rules.version): rules for rules in reversed(self.own)}
        for name in installed_names():
            with suppress(UnknownRules):
                for rules in installed_versions(name):
                    found.setdefault((rules.name, rules.version), rules)
        return [found[identity] for identity in sorted(found)]

    def _rival(self, rules: AnyRules) -> AnyRules | None:
        """Other rules that have the same name and version."""
        try:
            known = find_rules(rules.name, rules.version, self.own)
        except UnknownRules:
            return None
        if known is rules or (type(known) is type(rules) and settings(known) == settings(rules)):
            return None
        return known

    def check(self, rules: AnyRules) -> None:
        """Refuse another class in the place of one that has games, unless it is defined again."""
        rival = self._rival(rules)
        if rival is None or _path(rival) == _path(rules):
            return
        if self._backend.games(GameFilter(rules=rules.name, version=rules.version), 0, 1):
            raise Conflict(
                f"This store has games of {rules.name} {rules.version}, played by "
                f"{type(rival).__name__}. Give {type(rules).__name__} a name or a version of its "
                "own, so that the two can be told apart.",
                code="rules-clash",
            )

    def adopt(self, rules: AnyRules, first_game: int) -> None:
        """Play this game and later ones by these rules, as if they had been given to `open`."""
        if rival := self._rival(rules):
            self._superseded.append((first_game, rival))
        identity = rules.name, rules.version
        self.own = (rules, *(own for own in self.own if (own.name, own.version) != identity))


def _path(rules: AnyRules) -> tuple[str, str]:
    return type(rules).__module__, type(rules).__qualname__
