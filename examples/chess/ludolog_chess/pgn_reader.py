"""Reading PGN strictly. python-chess's own reader skips what it cannot read, so `Cc3` is `c3`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess

MARKS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
_SIGNS = MARKS | {"=": 10, "∞": 13, "+=": 14, "=+": 15, "±": 16, "∓": 17, "+-": 18, "-+": 19}
_SIGNS |= {"⩲": 14, "⩱": 15, "+/=": 14, "=/+": 15, "+/-": 16, "-/+": 17}
_DRAW = "1/2-1/2"
_RESULTS = {"1-0": "1-0", "0-1": "0-1", "*": "*", "1:0": "1-0", "0:1": "0-1"}
_RESULTS |= dict.fromkeys([_DRAW, "½-½", "½:½", "0.5-0.5"], _DRAW)
_PLAIN = str.maketrans(
    "♔♕♖♗♘♚♛♜♝♞\u00d7\u2010\u2011\u2012\u2013\u2014\u2212", "KQRBNKQRBNx------", "♙♟\ufe0e\ufe0f"
)
_DASH = r"[-:\u2010-\u2014\u2212]"
_TOKEN = re.compile(
    rf"""(?P<ignored>^%.*|e\.p\.)
    |(?P<header>\[\s*(?P<name>[\w+\#=:-]+)\s*["“](?P<value>(?:\\.|[^\\\n])*?)["”]\s*\])
    |(?P<comment>\{{[^{{}}]*+\}}|;.*)
    |(?P<result>(?:1/2|½|0\.5|[01])[^\S\n]?{_DASH}[^\S\n]?(?:1/2|½|0\.5|[01])(?<!0.0)(?!\w)|\*)
    |(?P<number>[0-9]{{1,4}}+(?:[^\S\n]?[.…]++|(?=\s))|[.…]++)
    |(?P<nag>\$[0-9]{{1,3}}(?![0-9])|[!?]++)
    |(?P<bracket>[()])
    |(?P<word>[^\s\ufeff\x1a][^\s(){{;$!?*]*+)""",
    re.VERBOSE | re.MULTILINE,
)


class Unreadable(ValueError):
    def __init__(self, cause: str, game: int, line: int) -> None:
        super().__init__(f"Game {game} of the PGN: line {line}: {cause}")


@dataclass
class Ply:
    """A move with what is said of it, or with no move the start of the game."""

    line: int
    san: str = ""
    nags: set[int] = field(default_factory=set)
    comments: list[str] = field(default_factory=list)


@dataclass
class Line:
    """The main line or a variation. `opening` holds what is said before its first move."""

    source: "Line | None"
    start: int
    board: chess.Board
    opening: Ply
    name: str = "main"
    plies: list[Ply] = field(default_factory=list)

    @property
    def last(self) -> Ply:
        return self.plies[-1] if self.plies else self.opening


class Game:
    """One game, built up token by token. Its methods raise ValueError."""

    def __init__(self, line: int) -> None:
        self.headers: dict[str, str] = {}
        self.header_lines: dict[str, int] = {}
        self.lines = [Line(None, 0, chess.Board(), Ply(line))]
        self.current = self.lines[0]
        self.has_movetext = self.has_result = False
        self._names: Counter[str] = Counter()
        self._number_offset: int | None = 0

    def header(self, name: str, value: str, line: int) -> None:
        name = {"result": "Result", "fen": "FEN", "white": "White", "black": "Black"}.get(
            name.lower(), name
        )
        if name in self.headers:
            raise ValueError(f"the header {name} is given twice. End a game with its result, or *.")
        if name == "FEN":
            self.current.board, self._number_offset = chess.Board(value), None
        is_variant = name == "Variant" and value.lower() not in _STANDARD
        if is_variant or self.current.board.has_chess960_castling_rights():
            raise ValueError("only standard chess can be imported.")
        if name == "Result":
            value = _result("*" if value in ("", "?") else value)
        self.headers[name], self.header_lines[name] = value, line

    def take(self, kind: str, text: str, line: int) -> None:
        self.has_movetext = True
        if kind == "result":
            self._end(_result(text))
        elif kind == "number":
            self._check_number(text.rstrip(".… \t\u00a0"))
        elif text.startswith("{"):
            raise ValueError("this comment is not closed before the next '{' or the end.")
        elif text == "(":
            self._open(line)
        elif text == ")":
            self._close()
        elif text.startswith("$") and kind == "nag":
            self.current.last.nags.add(int(text[1:]))
        elif (plain := text.translate(_PLAIN)) in _SIGNS:
            self.current.last.nags.add(_SIGNS[plain])
        else:
            self._play(text, line)

    def _check_number(self, digits: str) -> None:
        if not digits:
            return
        due = self.current.board.fullmove_number
        if self._number_offset is None:  # from a set position, some count from 1
            self._number_offset = int(digits) - due
        if int(digits) != (due := due + self._number_offset):
            raise ValueError(f"move {due} is due, not move {digits}. Is a move or result missing?")

    def _play(self, typed: str, line: int) -> None:
        board = self.current.board
        try:
            move = board.parse_san(typed.translate(_PLAIN).removesuffix("e.p."))
        except chess.InvalidMoveError:
            raise ValueError(
                f"{typed[:40]!r} is not a move, a result or a header. "
                "The pieces are K, Q, R, B and N, and a comment stands in braces."
            ) from None
        if not move:
            raise ValueError("a null move cannot be imported.")
        san = board.san(move)
        if self.current.source and not self.current.plies:
            name = f"{board.fullmove_number}-{re.sub('[+#=]', '', san)}"
            self._names[name] += 1
            self.current.name = name + (f"_{self._names[name]}" if self._names[name] > 1 else "")
            self.lines.append(self.current)
        self.current.plies.append(Ply(line, san))
        board.push(move)

    def _open(self, line: int) -> None:
        source = self.current
        if not source.plies:
            raise ValueError("a variation must follow the move that it replaces.")
        board = source.board.copy(stack=1)
        board.pop()
        self.current = Line(source, source.start + len(source.plies) - 1, board, Ply(line))

    def _close(self) -> None:
        variation = self.current
        if variation.source is None:
            raise ValueError("this ')' closes no variation.")
        self.current = variation.source
        if not variation.plies:
            self.current.last.nags |= variation.opening.nags
            self.current.last.comments += variation.opening.comments

    def _end(self, result: str) -> None:
        self.check_closed()
        known = self.headers.get("Result", "*")
        if "*" not in (known, result) and known != result:
            raise ValueError(f"the result is {result} here, but {known} in the header.")
        self.headers["Result"], self.has_result = result if known == "*" else known, True

    def check_closed(self) -> None:
        if self.current.source:
            raise ValueError(f"the '(' at line {self.current.opening.line} is not closed.")


_STANDARD = ("", "?", "standard", "chess", "classical", "normal", "from position")


def _result(typed: str) -> str:
    if result := _RESULTS.get("".join(typed.translate(_PLAIN).split())):
        return result
    raise ValueError(f"{typed[:40]!r} is not a result. Write 1-0, 0-1, 1/2-1/2 or *.")


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int, bool]]:
    """Each token, its line, and whether a blank line stands above it."""
    line, at, end = 1, 0, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", at, token.start())
        if token.lastgroup != "ignored":
            yield token, line, text.count("\n", end, token.start()) > 1
        at, end = token.start(), token.end()


def read_games(text: str) -> list[Game]:
    """A game ends at its result, or at a header that follows its moves. Raises Unreadable."""
    games: list[Game] = []
    waiting: list[str] = []  # comments between two games, which open the second
    line = 1
    try:
        for token, line, is_apart in _tokens(re.sub("\r\r?\n|\r", "\n", text)):
            kind, game = token.lastgroup, games[-1] if games else None
            if kind == "comment":
                is_between = game is None or (game.has_result and (is_apart or bool(waiting)))
                said = token[0][1:-1] if token[0].startswith("{") else token[0][1:]
                (waiting if is_between else game.current.last.comments).append(said.strip())
                continue
            if game is None or game.has_result or (kind == "header" and game.has_movetext):
                if game:
                    game.check_closed()
                games.append(game := Game(line))
                game.current.opening.comments, waiting = waiting, []
            if kind == "header":
                game.header(token["name"], re.sub(r'\\([\\"])', r"\1", token["value"]), line)
            else:
                game.take(kind, token[0], line)
        if games:
            games[-1].check_closed()
            games[-1].current.last.comments += waiting
    except ValueError as error:
        raise Unreadable(str(error), len(games), line) from None
    return games
