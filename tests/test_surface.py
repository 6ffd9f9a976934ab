"""The manual and the public modules name the same things."""

import importlib
import re
from pathlib import Path

import pytest

from tests.test_docs import PAGES, ROOT

MODULES = ("", ".rules", ".testing", ".bots", ".server", ".rl")
PUBLIC = {f"ludolog{name}": importlib.import_module(f"ludolog{name}").__all__ for name in MODULES}
#: These are for contributors, and may speak of anything.
INSIDE = ("CONTRIBUTING.md", "docs/architecture.md")
MANUAL = {page: Path(ROOT, page).read_text("utf-8") for page in PAGES if page not in INSIDE}
#: Entry-point groups, files, and PostgreSQL's names for our tables.
NOT_PYTHON = re.compile(r"ludolog\.(games|bots|db|conf|events|results|feed|store|metadata)\b$")


def shown(text):
    """Each dotted name under `ludolog` that a text imports or mentions."""
    for module, names in re.findall(r"from (ludolog[\w.]*) import (\([^)]*\)|[\w, ]+)", text):
        yield from (f"{module}.{name}" for name in re.findall(r"(?<!as )\b(?!as\b)\w+", names))
    yield from re.findall(r"(?<![\w/.-])ludolog(?:\.[A-Za-z_]\w*)+(?![\w-])", text)


def is_public(path):
    parts = path.split(".")
    depth = 2 if ".".join(parts[:2]) in PUBLIC else 1
    return len(parts) == depth or parts[depth] in PUBLIC[".".join(parts[:depth])]


def test_an_inner_name_is_told_from_a_public_one():
    text = "from ludolog.rules import Move, Dealer\n`ludolog.store.Branch`, ludolog.bots.choose()"
    private = [path for path in shown(text) if not is_public(path)]
    assert private == ["ludolog.rules.Dealer", "ludolog.store.Branch"]


@pytest.mark.parametrize("page", MANUAL)
def test_every_name_that_the_manual_shows_is_public(page):
    paths = (path for path in shown(MANUAL[page]) if not NOT_PYTHON.match(path))
    assert sorted({path for path in paths if not is_public(path)}) == []


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_in_the_manual(module):
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", "\n".join(MANUAL.values()), re.DOTALL))
    assert sorted(set(PUBLIC[module]) - set(re.findall(r"\w+", code))) == []
