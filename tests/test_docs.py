"""Every page runs from top to bottom in an empty folder. CONTRIBUTING.md gives the conventions."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import BaseModel

import ludolog

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/*.md", "events/*.md", "projections/*.md", "fixtures/*.md")
    for page in ROOT.glob(pattern)
)
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# A page's Python blocks share one interpreter, which runs each as it arrives.
INTERPRETER = """
import json, os, sys
answers, names = os.fdopen(int(sys.argv[1]), "w"), {"__name__": "__main__"}
for line in sys.stdin:
    exec(compile(json.loads(line), "<docs>", "exec"), names)
    print("done", file=answers, flush=True)
"""


def matches(shown, output):
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + r" *\n"
        for line in shown.rstrip("\n").split("\n")
    )
    return not shown.strip() or re.fullmatch(pattern, output.rstrip("\n") + "\n") is not None


def test_shown_output_must_match_but_for_its_gaps():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n") and matches("", "anything")
    assert not matches("a\n...\nd\n", "a\nb\n") and not matches("a\n", "a\nb\n")


def run_console(block, where):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **where
        )
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"
        assert (done.returncode != 0) == shown.startswith("Error"), f"$ {command}\n{done.stdout}"


@pytest.mark.skipif(sys.platform == "win32", reason="the pages use a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search((ROOT / p).read_text("utf-8"))])
@pytest.mark.slow
def test_the_code_on_a_page_runs(page, tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("LUDOLOG_")}
    env |= {"PATH": f"{Path(sys.executable).parent}:{env['PATH']}", "COLUMNS": "100"}
    where = {"cwd": tmp_path, "env": env, "encoding": "utf-8"}
    ours, theirs = os.pipe()
    command = [sys.executable, "-c", INTERPRETER, str(theirs)]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs], **where) as python,
        os.fdopen(ours) as answers,
    ):
        os.close(theirs)
        for language, file, code in BLOCK.findall((ROOT / page).read_text("utf-8")):
            if file:
                (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / file).write_text(code, "utf-8")
            elif language == "python":
                print(json.dumps(code), file=python.stdin, flush=True)
                assert answers.readline(), f"This block failed:\n{code}"
            elif language == "console":
                run_console(code, where)
            else:
                # The README's `sh` blocks install the package, so .ci/ runs them.
                assert language in ("text", "json", "toml") or page == "README.md", language


@pytest.mark.parametrize("page", PAGES)
def test_the_links_on_a_page_lead_somewhere(page):
    text = BLOCK.sub("", (ROOT / page).read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in readme] == []


@pytest.mark.parametrize("name", ["Position", "Store", "Game", "Seat"])
def test_the_example_in_a_main_classs_docstring_runs(name):
    (example, *_) = doctest.DocTestFinder(recurse=False).find(getattr(ludolog, name))
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)


def test_the_reference_has_every_member_of_a_handle_and_every_field_of_a_model():
    page, missing = (ROOT / "docs/python.md").read_text("utf-8"), []
    for name in ludolog.__all__:
        value = getattr(ludolog, name)
        if isinstance(value, type) and issubclass(value, BaseModel):
            members, text = value.model_fields, re.search(rf"^\| `{name}` \|.*", page, re.M)[0]
        elif name in ("Position", "Store", "Game", "Seat"):
            members = [member for member in vars(value) if not member.startswith("_")]
            text = page.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
        else:
            continue
        missing += [f"{name}.{one}" for one in members if not re.search(f"`{one}[`(]", text)]
    assert missing == []
