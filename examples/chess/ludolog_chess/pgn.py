"""PGN in and out: variations are branches, comments are notes, and headers are tags."""

import io
import json
import re
from collections import Counter, deque
from collections.abc import Iterator

import chess
import chess.pgn

import ludolog

from .game import Chess

#: These headers are the players, the option and the ending, so they are not tags.
_NOT_TAGS = ("White", "Black", "Result", "FEN", "SetUp")
_UNKNOWN = ("", "?", "????.??.??")
_MARKS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
_NAGS = {mark: nag for nag, mark in _MARKS.items()}
_RESULTS = {(0,): "1-0", (1,): "0-1", (0, 1): "1/2-1/2"}


class _StrictBuilder(chess.pgn.GameBuilder):
    def handle_error(self, error: Exception) -> None:
        raise error  # the default logs it, and keeps half a game


def import_pgn(store: ludolog.Store, text: str) -> list[ludolog.Game]:
    """Store every game of a PGN text, or none. Raises BadRecord, which names the game at fault."""
    # Going by way of records makes the whole import one transaction.
    source, lines, starts = io.StringIO(text), [], []
    while True:
        starts.append(len(lines))
        try:
            game = chess.pgn.read_game(source, Visitor=_StrictBuilder)
            if game is None:
                break
            lines += _record(game)
        except ValueError as error:
            raise ludolog.BadRecord(f"Game {len(starts)} of the PGN: {error}") from None
    if not lines:
        raise ludolog.BadRecord("The PGN holds no game.")
    try:
        return store.import_records("\n".join(lines))
    except ludolog.LudologError as error:
        if error.line is None:
            raise
        number = sum(start < error.line for start in starts)
        message = f"Game {number} of the PGN: {error.message.partition(': ')[2]}"
        raise ludolog.BadRecord(message, code=error.code) from None


def _record(game: chess.pgn.Game) -> Iterator[str]:
    board = game.board()
    if type(board) is not chess.Board or board.chess960:
        raise ValueError("only standard chess can be imported.")
    headers = {name: value for name, value in game.headers.items() if value not in _UNKNOWN}
    if not game.variations and headers == {"Result": "*"}:
        raise ValueError("it has neither headers nor moves.")
    yield f"rules: {Chess.name} {Chess.version}"
    yield "players: " + ", ".join(json.dumps(headers.get(side, "?")) for side in _NOT_TAGS[:2])
    yield f"option fen: {json.dumps(board.fen())}"
    for name, value in headers.items():
        if name not in _NOT_TAGS:
            yield f"tag {re.sub('[^A-Za-z0-9_-]', '_', name)}: {json.dumps(value)}"
    yield from _note(game.nags, game.comments)
    names, first_ply = Counter(), board.ply()
    waiting = deque([("main", None, game.next(), board)])
    while waiting:
        branch, source, node, board = waiting.popleft()
        if source:
            yield f"branch {branch} from {source}@{board.ply() - first_ply}"
        while node:
            if not node.move:
                raise ValueError("a null move cannot be imported.")
            for other in node.parent.variations[1:] if node.is_main_variation() else ():
                name = f"{board.fullmove_number}-{re.sub('[+#=]', '', board.san(other.move))}"
                names[name] += 1
                name += f"_{names[name]}" if names[name] > 1 else ""
                waiting.append((name, branch, other, board.copy(stack=False)))
            yield json.dumps(san) if "#" in (san := board.san(node.move)) else san
            yield from _note(node.starting_nags | node.nags, node.starting_comments + node.comments)
            board.push(node.move)
            node = node.next()
        if not source and not board.is_game_over():
            yield from _ending(headers)


def _note(nags: set[int], comments: list[str]) -> Iterator[str]:
    """A note's first line holds the move's marks, such as `!? $14`, if it has any."""
    marks = " ".join(_MARKS.get(nag, f"${nag}") for nag in sorted(nags))
    for line in "\n".join(filter(None, [marks, *comments])).splitlines():
        yield f"# {line.strip()}"


def _ending(headers: dict[str, str]) -> Iterator[str]:
    """The result of a game that did not end on the board. PGN has no word for resigning."""
    cause = headers.get("Termination", "normal").lower()
    for winners, result in _RESULTS.items():
        if headers.get("Result") != result:
            continue
        if len(winners) == 1 and (cause == "normal" or "resign" in cause):
            yield f"! resigned {1 - winners[0]}"
        else:
            reason = "adjudicated" if len(winners) == 1 else "drawn"
            reason = "timeout" if re.search(r"\btime\b", cause) else reason
            yield f"! {reason} winners {','.join(map(str, winners))}"


def export_pgn(store: ludolog.Store, name: str) -> str:
    """A stored game of chess as PGN, with every named branch as a variation."""
    main, root = store.game(name), chess.pgn.Game()
    if not isinstance(main.rules, Chess):
        raise ludolog.BadOptions(f"{main.name} is a game of {main.rules.name}, not of chess.")
    root.headers.update(_headers(main))
    root.setup(main.options.fen)
    nodes, end_of_main = {}, None
    for branch in main.branches():
        game, node, board = store.game(name, branch.name), root, root.board()
        notes = {note.event: note.text for note in game.notes()}
        for event in game.events():
            if event.move["type"] != "san":
                break  # a claim shows in the result
            move = board.push_san(event.text)
            if event.id not in nodes:
                # A branch that goes on from main's end must not read as more of the game.
                parent = node.parent.add_variation(node.move) if node is end_of_main else node
                nodes[event.id] = _annotated(parent.add_variation(move), notes.get(event.id))
            node = nodes[event.id]
        if branch.name == "main":
            _annotated(root, notes.get(1))
            end_of_main = node if node is not root else None
    return f"{root}\n"


def _headers(game: ludolog.Game) -> dict[str, str]:
    """PGN's names are ASCII, and its values are one line."""
    usual = {name.lower(): name for name in chess.pgn.TAG_ROSTER}
    headers = {
        usual.get(name.lower(), name): " ".join(text.split())
        for name, text in game.tags.items()
        if re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]*", name) and name not in _NOT_TAGS
    }
    result = _RESULTS.get(game.position.winners, "*")
    return headers | {"White": game.players[0], "Black": game.players[1], "Result": result}


def _annotated(node: chess.pgn.GameNode, note: str | None) -> chess.pgn.GameNode:
    first, _, rest = (note or "").partition("\n")
    marks = first.split()
    if marks and all(mark in _NAGS or re.fullmatch(r"\$[0-9]{1,3}", mark) for mark in marks):
        node.nags, note = {_NAGS.get(mark) or int(mark[1:]) for mark in marks}, rest
    node.comments = [note] if note else []
    return node
