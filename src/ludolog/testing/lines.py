"""The lines of a game's own source that play reaches, as coverage.py sees them."""

import ast
import re
import sys
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ludolog.rules.protocol import AnyRules
from ludolog.testing.diagnosis import is_authors
from ludolog.testing.report import Coverage

#: The numbers of the lines that ran, by file.
Lines = dict[str, set[int]]

#: coverage.py can measure in only one thread at a time.
_LOCK = threading.RLock()


@dataclass(frozen=True)
class Source:
    """Where a game's code lies: in the folders of its class and of that class's bases."""

    #: For each folder, the files in it that count. A package includes its subfolders.
    patterns: tuple[tuple[Path, str], ...]
    #: The files of the rules that these are compared with.
    others: tuple[str, ...]
    #: Tells one campaign from the next, in a process that works for both.
    campaign: uuid.UUID = field(default_factory=uuid.uuid4)

    @classmethod
    def of(cls, rules: AnyRules, against: AnyRules | None) -> "Source":
        own, patterns = _modules(rules), []
        for path, is_in_package in own.items():
            is_alone = path.parent.name in ("site-packages", "dist-packages")
            patterns.append(
                (path.parent, "*" if is_in_package else path.name if is_alone else "*.py")
            )
        return cls(
            tuple(patterns), tuple(str(path) for path in _modules(against) if path not in own)
        )

    def name(self, file: str) -> str | None:
        """A file's path within its folder. None if it lies in none of them."""
        folders = [folder for folder, _ in self.patterns if Path(file).is_relative_to(folder)]
        return Path(file).relative_to(min(folders)).as_posix() if folders else None


def _modules(rules: AnyRules | None) -> dict[Path, bool]:
    modules = [sys.modules.get(one.__module__) for one in type(rules).__mro__]
    return {
        Path(file).resolve(): bool(module.__package__)
        for module in modules
        if module and (file := getattr(module, "__file__", None)) and is_authors(file)
    }


def obstacle(source: Source) -> str | None:
    """Why lines cannot be counted in this process, if they cannot."""
    if find_spec("coverage") is None:
        return "Counting lines needs the extra 'fuzz': pip install 'ludolog[fuzz]'"
    if not source.patterns:
        return "The rules are not defined in a file."
    from coverage import Coverage as Measurement

    with _LOCK:
        if sys.gettrace() or Measurement.current():
            return "A debugger or a coverage tool is already running."
    return None


@contextmanager
def measuring(source: Source | None) -> Iterator[Lines]:
    """After the block, the result holds the lines that this process has run for the campaign."""
    lines: Lines = {}
    if source is None or obstacle(source):
        yield lines
        return
    with _LOCK:
        measurement = _measurement(source)
        with measurement.collect():
            yield lines
        data = measurement.get_data()
        lines.update({file: set(data.lines(file) or ()) for file in data.measured_files()})


@lru_cache(maxsize=1)
def _measurement(source: Source) -> Any:
    from coverage import Coverage as Measurement

    # An answer that was cached before the campaign would hide the lines that work it out.
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(tuple(str(one) for one, _ in source.patterns)):
            for value in vars(module).values() if is_authors(file) else ():
                if isinstance(value, type(_measurement)):
                    value.cache_clear()
    include = [f"{_pattern(str(folder))}/{files}" for folder, files in source.patterns]
    omit = list(map(_pattern, source.others))
    measurement = Measurement(data_file=None, config_file=False, include=include, omit=omit)
    # From Python 3.12 this costs next to nothing. Before that, coverage.py uses a trace function.
    measurement.set_option("run:core", "sysmon")
    measurement.set_option(
        "run:disable_warnings", ["no-sysmon", "no-data-collected", "trace-changed"]
    )
    return measurement


def _pattern(path: str) -> str:
    """coverage.py's patterns have no way to escape their special characters."""
    return re.sub(r"[][*]", "?", path)


class LineCount:
    """Gathers a campaign's lines, and sorts the game's statements into reached and never."""

    def __init__(self, source: Source, lines: Lines) -> None:
        self._source = source
        self._ran: Lines = defaultdict(set, lines)
        self._statements: dict[str, list[range]] = {}

    def add(self, lines: Mapping[str, set[int]]) -> None:
        for file, numbers in lines.items():
            self._ran[file] |= numbers

    def coverage(self) -> Coverage:
        """Of the files in which play ran a function. Others may be unrelated to the game."""
        reached: dict[str, int] = {}
        never: list[str] = []
        for file, ran in sorted(self._ran.items()):
            if file not in self._statements:
                self._statements[file] = _statements(file)
            name = self._source.name(file)
            has_run = {span.start: not ran.isdisjoint(span) for span in self._statements[file]}
            if name and any(has_run.values()):
                reached.update({f"{name}:{line}": 1 for line in has_run if has_run[line]})
                never += [f"{name}:{line}" for line in has_run if not has_run[line]]
        return Coverage(reached=reached, never=never)


def _statements(file: str) -> list[range]:
    """The lines of each statement in a function, unless the file calls that as it is imported."""
    with suppress(OSError, SyntaxError):
        module = ast.parse(Path(file).read_bytes())
        helpers = _called_on_import(module)
        spans = [
            range(node.lineno, _last_own_line(node) + 1)
            for function in ast.walk(module)
            if isinstance(function, ast.FunctionDef) and function not in helpers
            for node in _outside_functions(function.body)
            if isinstance(node, ast.stmt) and _is_run(node)
        ]
        return sorted(spans, key=lambda span: span.start)
    return []


def _called_on_import(module: ast.Module) -> list[ast.FunctionDef]:
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    called: list[ast.FunctionDef] = []
    bodies = [module.body]
    while bodies:
        for node in _outside_functions(bodies.pop()):
            match node:
                case ast.Call(ast.Name(name)) if name in functions:
                    called.append(functions.pop(name))
                    bodies.append(called[-1].body)
    return called


def _outside_functions(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from _outside_functions(ast.iter_child_nodes(node))


def _is_run(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()) | ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
            return False
    return True


def _last_own_line(statement: ast.stmt) -> int:
    """The lines of an `if` or a `for` end where its body begins."""
    inner = [node.lineno for node in ast.walk(statement) if isinstance(node, ast.stmt)][1:]
    return max(statement.lineno, min(inner) - 1) if inner else statement.end_lineno or 0
