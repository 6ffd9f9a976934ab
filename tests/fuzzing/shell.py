"""The real command, in a process and a folder of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
HAGGLE = ROOT / "examples" / "haggle" / "haggle.py"


def ludolog(folder, words, *, status=0, **environment):
    done = subprocess.run(
        [sys.executable, "-P", "-m", "ludolog", *words.split()],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done
