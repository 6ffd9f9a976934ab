"""Rune's rules for the table, cell by cell and with no thought for speed.

It shares no code with the engine, which the tests hold to it.
"""

from dataclasses import dataclass

POINTS = {"B": 1, "G": 2, "R": 3}
LONGEST_LINE = {"B": 9, "G": 6, "R": 3}


@dataclass
class Table:
    runes: dict  # cell -> letter
    masters: dict  # cell -> seat
    tokens: set
    footprints: list  # of sets of cells
    solo: bool

    @classmethod
    def seen_in(cls, view):
        return cls(
            {
                (view.top + row, view.left + col): letter
                for row, letters in enumerate(view.rows)
                for col, letter in enumerate(letters)
                if letter != "."
            },
            {at: seat for seat, player in enumerate(view.players) for at in player.masters},
            {player.token for player in view.players if player.token},
            [set(card_runes(view.faces[lay.card], lay.rotation, lay.at)) for lay in view.laid],
            view.mode == "solo",
        )

    def nearby(self):
        """Every cell within three of the runes' rectangle."""
        rows, cols = zip(*self.runes, strict=True)
        return [
            (row, col)
            for row in range(min(rows) - 3, max(rows) + 2)
            for col in range(min(cols) - 3, max(cols) + 2)
        ]

    def lay_refusal(self, seat, face, rotation, at):
        new = card_runes(face, rotation, at)
        if not any(cell in self.runes for cell in new):
            return "overlap"
        if set(new) in self.footprints:
            return "not-exact"
        if any(cell in self.masters or cell in self.tokens for cell in new):
            return "no-piece"
        if not self.under(new) and not self.beside(new):
            return "match"
        return self.result_refusal(seat, self.runes | new)

    def under(self, new):
        return all(self.runes[cell] == new[cell] for cell in new if cell in self.runes)

    def beside(self, new):
        return all(
            self.runes[other] == new[cell]
            for cell in new
            for other in neighbours(cell)
            if other in self.runes and other not in new
        )

    def result_refusal(self, seat, after):
        for rival in self.masters_of(seat + 1):
            shared_before = zone(self.runes, rival)
            if any(c in self.masters and c not in shared_before for c in zone(after, rival)):
                return "no-joining"
        return "lines" if self.solo and has_long_line(after) else None

    def master_refusal(self, seat, at):
        if at not in self.runes:
            return "no-rune"
        if at in self.masters:
            return "occupied"
        return "rival-zone" if at in self.controlled(seat + 1) else None

    def token_refusal(self, seat, master, at, letter):
        if max(abs(at[0] - master[0]), abs(at[1] - master[1])) != 1:
            return "out-of-reach"
        if at not in self.runes:
            return "no-rune"
        if at in self.masters or at in self.tokens:
            return "occupied"
        if self.runes[at] == letter:
            return "same-colour"
        return self.result_refusal(seat, self.runes | {at: letter})

    def masters_of(self, seat):
        return [cell for cell, owner in self.masters.items() if owner % 2 == seat % 2]

    def controlled(self, seat):
        return {cell for master in self.masters_of(seat) for cell in zone(self.runes, master)}

    def score(self, seat):
        return sum(POINTS[self.runes[cell]] for cell in self.controlled(seat))


def card_runes(face, rotation, at):
    a, b, c, _, d, e, f = face
    rows = [
        [[a, b, c], [d, e, f]],
        [[d, a], [e, b], [f, c]],
        [[f, e, d], [c, b, a]],
        [[c, f], [b, e], [a, d]],
    ][rotation]
    return {
        (at[0] + row, at[1] + col): letter
        for row, letters in enumerate(rows)
        for col, letter in enumerate(letters)
    }


def neighbours(cell):
    row, col = cell
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


def zone(runes, start):
    found, unvisited = {start}, [start]
    while unvisited:
        for cell in neighbours(unvisited.pop()):
            if cell not in found and runes.get(cell) == runes[start]:
                found.add(cell)
                unvisited.append(cell)
    return found


def has_long_line(runes):
    for (row, col), letter in runes.items():
        for down, across in ((0, 1), (1, 0)):
            length = 1
            while runes.get((row + length * down, col + length * across)) == letter:
                length += 1
            if length > LONGEST_LINE[letter]:
                return True
    return False
