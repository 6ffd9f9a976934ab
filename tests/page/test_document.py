"""The page's sources, and the rule that its browser tests are not skipped where required."""

import os
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from ludolog.page import live_html

ASSETS = Path(str(files("ludolog.page") / "assets")).resolve()
SCRIPTS = {file: file.read_text(encoding="utf-8") for file in ASSETS.rglob("*.js")}


def test_the_page_names_no_other_address_and_never_writes_markup():
    html = live_html()
    assert set(re.findall(r"https?://[\w./]+", html)) == {"http://www.w3.org/2000/svg"}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", html)


def test_every_script_imports_exactly_the_names_that_it_takes_from_the_others():
    # They are joined into one scope, where a missing import would go unnoticed.
    exports = {
        file: set(re.findall(r"^export (?:async )?\w+ (\w+)", source, re.M))
        for file, source in SCRIPTS.items()
    }
    exported = set().union(*exports.values())
    for file, source in SCRIPTS.items():
        imported = set()
        for names, path in re.findall(r'^import \{([^}]*)\} from "(.*)"', source, re.M):
            imported |= (taken := set(re.findall(r"\w+", names)))
            assert taken <= exports[(file.parent / path).resolve()], file
        code = re.sub(r'^import [^;]*;|^\s*(//|/?\*).*|"[^"\n]*"', "", source, flags=re.M)
        called = set(re.findall(r"(?<![\w.#])(\w+)\(", code))
        assert called & exported <= imported | exports[file], file
        assert imported <= set(re.findall(r"\w+", code)), file


@pytest.mark.parametrize(("required", "status", "outcome"), [("", 0, "skipped"), ("1", 1, "error")])
def test_without_a_browser_the_tests_say_why_they_skip_or_fail(tmp_path, required, status, outcome):
    tests = Path(__file__).with_name("test_travel.py")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-xrs", "-mslow", "-p", "no:cacheprovider", str(tests)],
        env=os.environ
        | {
            "PATH": str(tmp_path),
            "LUDOLOG_REQUIRE_PROGRAMS": required,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        },
        capture_output=True,
        text=True,
    )
    assert run.returncode == status
    assert "there is no chromium on PATH" in run.stdout
    assert outcome in run.stdout.splitlines()[-1]
