"""A table laid out for one test, played through the public API with the manual dealer."""

import re
from functools import cache

import pytest

import ludolog
from ludolog.games.arnak import Arnak
from ludolog.games.arnak.components import BONUS_TILES, SITES
from ludolog.games.arnak.rules.amounts import UNITS
from ludolog.games.arnak.rules.rounds import NextTurn
from ludolog.games.arnak.rules.turns import TURN
from ludolog.games.arnak.state import Assistant, AssistantStack, put
from ludolog.projections.position import setup_of
from ludolog.rules import Pile, replace

ARNAK = Arnak()
LETTERS = {"C": "coin", "K": "compass", "T": "tablet", "A": "arrowhead", "J": "jewel"}
#: Idols for L1 to L12. The ones with a plain reward come first.
IDOLS = "coin compass tablet exile upgrade refresh coin compass tablet exile coin compass"
_FREE = ("play ", "use ", "slot ")


def amounts(text):
    """`2T+A` or `2 car+boat` as a view gives it."""
    terms = re.findall(r"(\d*) ?([A-Za-z]+)", text)
    return {LETTERS.get(name, name): int(number or 1) for number, name in terms}


def written(held):
    letters = {name: letter for letter, name in LETTERS.items()}
    return "+".join(f"{n if n > 1 else ''}{letters.get(name, name)}" for name, n in held.items())


def _packed(text):
    return sum(number * UNITS[name] for name, number in amounts(text).items())


def _words(text):
    return tuple(sorted(text.split()))


def _assistant(word):
    """`7` is assistant 7, silver and ready. `g` makes it gold, and `x` exhausted."""
    return Assistant(f"assistant-{word.strip('gx')}", gold="g" in word, ready="x" not in word)


@cache
def _dealt(players, side):
    position = ludolog.start(ARNAK, players, options={"side": side}, dealer="manual")
    while position.to_act == (ludolog.DEALER,):
        position = position.play(position.legal_moves()[0])
    return position


class Scene:
    """Seat 0 is to take a main action and owns only what the keywords give.

    No bonus tile is face up, and the supply shows assistants 1, 2 and 3.
    """

    def __init__(
        self,
        players=2,
        side="bird",
        *,
        artifacts="mortar",
        items="hat torch parrot axe horse",
        tiles=None,
        guardians=None,
        bonuses=None,
        supply="1 2 3",
        round=1,
        **mine,
    ):
        self.position = _dealt(players, side)
        state = self.state
        island = replace(state.island, idols=(None,) * 5 + tuple(IDOLS.split()))
        for name, tile in (tiles or {}).items():
            place = SITES[name].place
            island = replace(
                island, tiles=put(island.tiles, place, tile), idols=put(island.idols, place, None)
            )
        for name, guardian in (guardians or {}).items():
            island = replace(island, guardians=put(island.guardians, SITES[name].place, guardian))
        tops = [f"assistant-{number}" for number in (*supply.split(), *["4"] * (side == "snake"))]
        stacks = [
            AssistantStack(stack.height, top)
            for stack, top in zip(state.assistants, tops, strict=False)
        ]
        unseen = {f"assistant-{number}" for number in range(1, 13)}.difference(tops)
        face_up = [(space, tile) for space, row in (bonuses or {}).items() for tile in row.split()]
        self.set(
            island=island,
            artifacts=self._shelf("artifact", artifacts.split()[::-1]),
            items=self._shelf("item", items.split()),
            temple=replace(
                state.temple, bonuses=tuple(face_up), bonus_pile=Pile.of("bonus", BONUS_TILES)
            ),
            assistants=(*stacks, AssistantStack(0))[:4],
            assistant_pile=Pile.of("assistants", unseen),
            round=round,
            stack=(*TURN, NextTurn()),
        )
        for seat in range(players):
            self.give(seat, stock="", hand="", deck="")
        self.give(0, **mine)

    def _shelf(self, kind, row):
        shelf = getattr(self.state, f"{kind}s")
        deck = {*shelf.deck.pieces, *shelf.row}.difference(row)
        return replace(shelf, row=tuple(row), deck=Pile.of(shelf.deck.name, deck))

    @property
    def state(self):
        return self.position.state

    def set(self, **changes):
        position = self.position
        self.position = ludolog.Position(setup_of(position), replace(self.state, **changes), 0)
        return self

    def change(self, part, **changes):
        """Change the `temple`, `island`, `items`, `artifacts` or `rival`."""
        return self.set(**{part: replace(getattr(self.state, part), **changes)})

    def give(self, seat, **belongings):
        """Text stands for amounts and lists. A deck is its piles from the top: `hat | axe fear`."""
        readers = {
            "stock": _packed,
            "icons": _packed,
            "at": lambda text: tuple(sorted(filter(None, text.split(", ")))),
            "assistants": lambda text: tuple(map(_assistant, text.split())),
            "deck": lambda text: tuple(
                Pile.of(f"part-{number}", part.split())
                for number, part in enumerate(text.split("|"))
                if part
            ),
            **dict.fromkeys(("hand", "played", "temple_tiles", "flags"), _words),
        }
        changes = {
            name: readers.get(name, lambda x: x)(value) for name, value in belongings.items()
        }
        if "won" in changes:
            changes["guardians"] = changes["boons"] = _words(changes.pop("won"))
        player = replace(self.state.players[seat], known=(), blurred=(), **changes)
        return self.set(players=put(self.state.players, seat, player))

    def play(self, script):
        """Moves and deals, separated by semicolons."""
        for move in filter(None, script.split("; ")):
            self.position = self.position.play(move)
        return self

    def deal_out(self):
        """Answer draws with any piece until a seat is awaited. Gives the names of their piles."""
        piles = []
        while self.position.to_act == (ludolog.DEALER,):
            piles.append(self.draw.pile.name)
            self.position = self.position.play(self.position.legal_moves()[0])
        return piles

    def refusal(self, move):
        """The code with which a move is refused."""
        with pytest.raises(ludolog.IllegalMove) as caught:
            self.position.play(move)
        assert caught.value.code in ARNAK.refusal_codes
        return caught.value.code

    @property
    def draw(self):
        return ARNAK.awaited(self.state)

    @property
    def moves(self):
        return {str(move) for move in self.position.legal_moves()}

    @property
    def answers(self):
        """The legal moves but for playing a card, using a helper and slotting an idol."""
        return {move for move in self.moves if not move.startswith(_FREE)}

    def beginning(self, verb):
        return {move.removeprefix(f"{verb} ") for move in self.moves if move.split()[0] == verb}

    @property
    def view(self):
        return self.position.view(reveal=True)

    @property
    def asked(self):
        return self.view.question.kind

    def site(self, name):
        return next(site for site in self.view.sites if site.id == name)

    def facts(self, seat=0):
        """What an effect can change, in the words that `give` takes."""
        view = self.view
        player = view.players[seat]

        def ids(cards):
            return " ".join(card.id if card else "-" for card in cards)

        spaces = [space for site in view.sites for space in site.spaces]
        return {
            "stock": written(player.resources),
            "icons": written(player.travel_icons),
            "hand": ids(player.hand),
            "played": ids(player.play_area),
            "deck": " | ".join(" ".join(part.cards) for part in player.deck),
            "at": ", ".join(space.id for space in spaces if space.occupant == seat),
            "magnifier": player.magnifier,
            "notebook": player.notebook,
            "idols": player.idols,
            "slotted": player.slotted_idols,
            "won": " ".join(guardian.id for guardian in player.guardians),
            "boons": " ".join(player.unused_boons),
            "assistants": " ".join(
                one.id.removeprefix("assistant-") + "g" * one.promoted + "x" * (not one.ready)
                for one in player.assistants
            ),
            "temple_tiles": player.temple_tiles,
            "fear_tiles": player.fear_tiles,
            "flags": " ".join(player.flags),
            "passed": player.passed,
            "row": f"{ids(view.artifacts.row)} # {ids(view.items.row)}",
            "exiled": ids(view.artifacts.exiled + view.items.exiled),
            "tiles": {site.id: site.tile for site in view.sites if site.level and site.tile},
            "guardians": {site.id: site.guardian.id for site in view.sites if site.guardian},
            "supply": " ".join(s.top.id.removeprefix("assistant-") for s in view.supply if s.top),
        }

    def expect(self, script, *, asked="end-turn", **changes):
        """Play a script. Exactly these facts must change, and then this question must be asked."""
        before = self.facts()
        assert self.play(script).facts() == before | changes
        assert self.asked == asked
        return self
