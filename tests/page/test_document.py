"""The page's sources, and the rule that its browser tests are not skipped where required."""

import os
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from ludolog.page import live_html

SCRIPTS = {
    file.name: file.read_text(encoding="utf-8")
    for file in files("ludolog.page").joinpath("assets").iterdir()
    if file.name.endswith(".js")
}


def test_the_page_names_no_other_address_and_never_writes_markup():
    html = live_html()
    assert set(re.findall(r"https?://[\w./]+", html)) == {"http://www.w3.org/2000/svg"}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", html)


def test_every_script_imports_exactly_the_names_that_it_takes_from_the_others():
    # They are joined into one scope, where a missing import would go unnoticed.
    exported = re.findall(r"^export (?:async )?\w+ (\w+)", "".join(SCRIPTS.values()), re.M)
    for name, source in SCRIPTS.items():
        imports = re.findall(r"^import \{([^}]*)\}", source, re.M)
        code = re.sub(r'^import [^;]*;|^\s*(//|/?\*).*|"[^"\n]*"', "", source, flags=re.M)
        declared = re.findall(r"^export (?:async )?\w+ (\w+)", code, re.M)
        used = set(re.findall(r"(?<![\w.#])(\w+)(?=[(,)]|\.(?:get|set|has)\()", code))
        assert used & set(exported) - set(declared) == set(re.findall(r"\w+", " ".join(imports))), (
            name
        )


@pytest.mark.parametrize(("required", "status", "outcome"), [("", 0, "skipped"), ("1", 1, "error")])
def test_without_a_browser_the_tests_say_why_they_skip_or_fail(tmp_path, required, status, outcome):
    tests = Path(__file__).with_name("test_travel.py")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-xrs", "-p", "no:cacheprovider", str(tests)],
        env=os.environ
        | {
            "PATH": str(tmp_path),
            "LUDOLOG_REQUIRE_BROWSER": required,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        },
        capture_output=True,
        text=True,
    )
    assert run.returncode == status
    assert "there is no chromium on PATH" in run.stdout
    assert outcome in run.stdout.splitlines()[-1]
