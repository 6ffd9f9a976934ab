"""The built-in games with one small edit to their rules, made by machine.

    python -m benchmarks.mutants [--keep 100]

`mutants("tikal")` lists every edit, and `mutant.load(folder)` gives the edited rules, which work
beside the original. `killed()` gives those that the games' own tests notice. The command chooses
them anew, and lists them in mutants.txt.
"""

import argparse
import ast
import copy
import importlib
import os
import pickle
import resource
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from random import Random

import ludolog.games

GAMES = Path(ludolog.games.__file__).parent
KILLED = Path(__file__).with_name("mutants.txt")
RULE_TESTS = {
    "rune": "turns masters placement",
    "tikal": "components actions examples turns refusals",
    "arnak": "components cards card_rulings card_row assistants island research rounds scoring "
    "solo travel secrets",
}
RULE_FILES = ("rules/*.py", "board.py", "components.py", "grid.py", "state.py")
#: It only words the refusal of a move that is already known to be illegal.
NOT_RULES = GAMES / "arnak/rules/refusals.py"

_PAIRS = [
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)),
    *((ast.Is, ast.IsNot), (ast.Add, ast.Sub), (ast.BitAnd, ast.BitOr), (ast.And, ast.Or)),
    *(("min", "max"), ("any", "all")),
]
_SWAPS = dict(_PAIRS) | {second: first for first, second in _PAIRS}


@dataclass(frozen=True)
class Mutant:
    game: str
    #: Within the game's folder.
    file: str
    #: It holds no line number, so it outlasts edits elsewhere in the file.
    name: str
    line: int
    #: The bytes of the file that are replaced, and what replaces them.
    span: slice = field(compare=False)
    text: str

    def write(self, folder, package):
        """Put an edited copy of the game in `folder`. Using one folder again saves compiling."""
        own = f"ludolog.games.{self.game}".encode()
        for path in (GAMES / self.game).rglob("*.*"):
            if "__pycache__" in path.parts:
                continue
            file, source = path.relative_to(GAMES / self.game), bytearray(path.read_bytes())
            if file.as_posix() == self.file:
                source[self.span] = self.text.encode()
            source = source.replace(own, package.encode())
            target = Path(folder, package.rpartition(".")[2], file)
            if not target.exists() or target.read_bytes() != source:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source)
                Path(importlib.util.cache_from_source(target)).unlink(missing_ok=True)

    def load(self, folder):
        """The edited rules. They replace this game's last mutant, and may fail to import."""
        package = f"mutant_{self.game}"
        self.write(folder, package)
        _forget(package)
        sys.path.insert(0, str(folder))
        importlib.invalidate_caches()
        return getattr(importlib.import_module(package), self.game.title())()


def _forget(package):
    for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
        del sys.modules[name]


@cache
def mutants(game):
    """Every edit of a game's rules: a constant changed, a comparison flipped, a step left out."""
    folder, found, names = GAMES / game, [], Counter()
    for path in sorted({one for files in RULE_FILES for one in folder.glob(files)} - {NOT_RULES}):
        file, source = path.relative_to(folder).as_posix(), path.read_bytes()
        starts = [0]
        for line in source.splitlines(keepends=True):
            starts.append(starts[-1] + len(line))
        for statement in ast.parse(source).body:
            for node in _nodes(statement):
                for edited in _edits(node):
                    old, new = ast.unparse(node), ast.unparse(edited)
                    name = f"{game}/{file} {_title(statement)}: {old[:70]} -> {new[:70]}"
                    names[name] += 1
                    span = slice(
                        starts[node.lineno - 1] + node.col_offset,
                        starts[node.end_lineno - 1] + node.end_col_offset,
                    )
                    text = new if isinstance(edited, ast.stmt) else f"({new})"
                    name = f"{name} #{names[name]}"
                    found.append(Mutant(game, file, name, node.lineno, span, text))
    return found


def _title(statement):
    return getattr(statement, "name", None) or ast.unparse(statement).split()[0].rstrip(":")


def _nodes(node):
    """All that is run, but for the text of messages."""
    if not isinstance(node, ast.JoinedStr):
        yield node
        for name, value in ast.iter_fields(node):
            if name not in ("annotation", "returns", "decorator_list"):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST):
                        yield from _nodes(child)


def _edits(node):
    def changed(**fields):
        edited = copy.copy(node)
        vars(edited).update(fields)
        return edited

    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield changed(ops=[*ops[:index], _SWAPS[type(op)](), *ops[index + 1 :]])
        case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in _SWAPS:
            yield changed(op=_SWAPS[type(op)]())
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.Name(name, ast.Load()) if name in _SWAPS:
            yield ast.Name(_SWAPS[name])
        case ast.Call(ast.Name("replace" | "with_me"), keywords=keywords):
            for keyword in keywords:
                yield changed(keywords=[one for one in keywords if one is not keyword])
        case ast.AugAssign() | ast.Assign([ast.Name("state")]):
            yield ast.Pass()


def killed():
    """The mutants in mutants.txt, in its order, which is random within each game."""
    by_name = {mutant.name: mutant for game in RULE_TESTS for mutant in mutants(game)}
    return [by_name[name] for name in KILLED.read_text().splitlines() if name in by_name]


def in_a_fork(work, cpu_seconds):
    """What `work()` gives. None if it fails, or passes the time or 4 GB: a mutant may do either."""
    reading, writing = os.pipe()
    sys.stdout.flush()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def _rule_tests_pass(game, *options):
    import pytest

    files = [f"tests/games/{game}/test_{name}.py" for name in RULE_TESTS[game].split()]
    quick = ["-x", "--assert=plain", "--tb=no", "--noconftest", "--disable-plugin-autoload"]
    return pytest.main([*quick, "-qq", "-pno:cacheprovider", *options, *files]) == 0


def _verdict(mutant, folder):
    package = f"ludolog.games.{mutant.game}"
    mutant.write(folder, package)
    _forget(package)
    _forget(f"tests.games.{mutant.game}")
    ludolog.games.__path__.insert(0, folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        importlib.import_module(package)
    except Exception:
        return "does not import"
    return "survives" if _rule_tests_pass(mutant.game) else "killed"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keep", type=int, default=100, help="for each game")
    keep = parser.parse_args().keep
    with KILLED.open("w", buffering=1) as listing, tempfile.TemporaryDirectory() as folder:
        for game in RULE_TESTS:
            # This loads all that the forks share, but for the game itself.
            assert _rule_tests_pass(game, "-k", "set"), "The tests must pass on the real rules."
            ludolog.rules.registry._load.cache_clear()
            verdicts = Counter()
            for mutant in Random(0).sample(mutants(game), len(mutants(game))):
                verdict = in_a_fork(partial(_verdict, mutant, folder), 4) or "killed"
                verdicts[verdict] += 1
                if verdict == "killed":
                    print(mutant.name, file=listing)
                if verdicts["killed"] == keep:
                    break
            print(f"{game}: {len(mutants(game))} edits, of which were tried: {dict(verdicts)}")


if __name__ == "__main__":
    main()
