"""Put the page, Pyodide and ludolog together in dist/. Run `npm install` here first."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYODIDE, DIST = HERE / "node_modules" / "pyodide", HERE / "dist"

if not PYODIDE.exists():
    sys.exit(f"Pyodide is missing. Run `npm install` in {HERE}.")
shutil.copytree(HERE / "page", DIST, dirs_exist_ok=True)
shutil.copytree(PYODIDE, DIST / "pyodide", dirs_exist_ok=True)

# pip fetches the wheels that were built for Pyodide's Python, and not for this one.
python = json.loads((PYODIDE / "pyodide-lock.json").read_text())["info"]
with tempfile.TemporaryDirectory() as packages:
    options = [
        f"--target={packages}",
        f"--platform=pyemscripten_{python['abi_version']}_wasm32",
        f"--python-version={python['python']}",
        "--only-binary=:all:",
        "--no-compile",
        "--quiet",
    ]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, HERE.parents[1]], check=True)
    shutil.make_archive(DIST / "packages", "zip", packages)
print(f"The page is in {DIST}.")
