"""The commands in each plug-in's README, with the plug-in laid out as an installer would."""

import os
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.programs import require
from tests.test_docs import BLOCK, ROOT, run_console


@pytest.mark.skipif(sys.platform == "win32", reason="the pages use a POSIX shell")
@pytest.mark.parametrize(("example", "engine"), [("chess", "chess"), ("openspiel", "pyspiel")])
def test_the_commands_in_a_plug_ins_readme_run(example, engine, tmp_path):
    require(not find_spec(engine) and f"{engine} is not installed")
    folder, info = ROOT / "examples" / example, tmp_path / "plug_in-1.dist-info"
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    ((name, target),) = project["entry-points"]["ludolog.games"].items()
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\n")
    (info / "entry_points.txt").write_text(f"[ludolog.games]\n{name} = {target}\n")
    for command, target in project.get("scripts", {}).items():
        module, function = target.split(":")
        (tmp_path / command).write_text(f"#!{sys.executable}\nimport {module} as m\nm.{function}()")
        (tmp_path / command).chmod(0o755)
    env = {name: value for name, value in os.environ.items() if not name.startswith("LUDOLOG_")}
    env["PATH"] = f"{tmp_path}:{Path(sys.executable).parent}:{env['PATH']}"
    env["PYTHONPATH"] = f"{tmp_path}:{folder}"
    ((_, _, commands),) = BLOCK.findall((folder / "README.md").read_text("utf-8"))
    run_console(commands, {"cwd": tmp_path, "env": env, "encoding": "utf-8"})
