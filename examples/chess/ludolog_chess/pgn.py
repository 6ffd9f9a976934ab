"""PGN in and out: variations are branches, comments are notes, and headers are tags."""

import json
import re
from collections.abc import Iterator

import chess
import chess.pgn

import ludolog
from ludolog.rules import decode

from .game import Chess
from .pgn_reader import MARKS, Game, Line, Ply, Unreadable, read_games

#: These headers are the players, the option and the ending, so they are not tags.
_NOT_TAGS = ("White", "Black", "Result", "FEN", "SetUp")
_UNKNOWN = ("", "?", "????.??.??")
_SIGNS = {nag: mark for mark, nag in MARKS.items()}
_RESULTS = {(0,): "1-0", (1,): "0-1", (0, 1): "1/2-1/2"}


def import_pgn(store: ludolog.Store, text: str | bytes) -> list[ludolog.Game]:
    """Store every game of a PGN text or file, or none. BadRecord names the game and the line."""
    # Going by way of records makes the whole import one transaction.
    try:
        games = read_games(decode(text.encode(errors="replace") if type(text) is str else text))
        lines = [(n, *line) for n, game in enumerate(games, 1) for line in _record(game, n)]
    except Unreadable as error:
        raise ludolog.BadRecord(str(error)) from None
    if not lines:
        raise ludolog.BadRecord("The PGN holds no game.")
    try:
        return store.import_records("\n".join(line for _, _, line in lines))
    except ludolog.LudologError as error:
        if error.line is None:
            raise
        fault = Unreadable(error.message.partition(": ")[2], *lines[error.line - 1][:2])
        raise ludolog.BadRecord(str(fault), code=error.code) from None


def _record(game: Game, number: int) -> Iterator[tuple[int, str]]:
    """The lines of a game's record, each with the line of the PGN that it comes from."""
    main, at = game.lines[0], game.header_lines
    headers = {name: value for name, value in game.headers.items() if value not in _UNKNOWN}
    if not (at or main.plies):
        raise Unreadable("it has neither headers nor moves.", number, main.opening.line)
    players = ", ".join(json.dumps(headers.get(side, "?")) for side in ("White", "Black"))
    yield main.opening.line, f"rules: {Chess.name} {Chess.version}"
    yield at.get("White", main.opening.line), f"players: {players}"
    yield at.get("FEN", main.opening.line), f"option fen: {json.dumps(main.board.root().fen())}"
    for name, value in headers.items():
        if name not in _NOT_TAGS:
            yield at[name], f"tag {re.sub('[^A-Za-z0-9_-]', '_', name)}: {json.dumps(value)}"
    yield from _note(main.opening)
    yield from _moves(main)
    result, on_board = headers.get("Result", "*"), main.board.result()
    if on_board == "*":
        yield from ((main.last.line, line) for line in _ending(headers))
    elif result not in ("*", on_board):
        cause = f"the result is given as {result}, but on the board it is {on_board}."
        raise Unreadable(cause, number, main.last.line)
    for line in game.lines[1:]:
        yield line.opening.line, f"branch {line.name} from {line.source.name}@{line.start}"
        yield from _moves(line)


def _moves(line: Line) -> Iterator[tuple[int, str]]:
    for ply in line.plies:
        yield ply.line, json.dumps(ply.san) if "#" in ply.san else ply.san
        if line.source and ply is line.plies[0] and (before := list(_note(line.opening))):
            yield from [*before, (ply.line, f"# -> {ply.san}")]
        yield from _note(ply)


def _note(ply: Ply) -> Iterator[tuple[int, str]]:
    """A note's first line holds the move's marks, such as `!? $14`, if it has any."""
    marks = " ".join(_SIGNS.get(nag, f"${nag}") for nag in sorted(ply.nags))
    for line in "\n".join(filter(None, [marks, *ply.comments])).splitlines():
        yield ply.line, f"# {line.strip()}"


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
    lines = note.split("\n") if note else []
    if node.starts_variation() and (arrow := f"-> {node.san()}") in lines:
        at = lines.index(arrow)
        node.starting_nags, node.starting_comments = _marks_and_comments(lines[:at])
        lines = lines[at + 1 :]
    node.nags, node.comments = _marks_and_comments(lines)
    return node


def _marks_and_comments(lines: list[str]) -> tuple[set[int], list[str]]:
    marks, nags = lines[0].split() if lines else [], set()
    if marks and all(mark in MARKS or re.fullmatch(r"\$[0-9]{1,3}", mark) for mark in marks):
        nags, lines = {MARKS.get(mark) or int(mark[1:]) for mark in marks}, lines[1:]
    return nags, ["\n".join(lines)] if lines else []
