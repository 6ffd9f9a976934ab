"""The real command, in a process and a folder of its own."""

from tests.cli.terminal import ROOT, process

HAGGLE = ROOT / "examples" / "haggle" / "by_hand.py"


def ludolog(folder, words, *, status=0, **environment):
    # `python -m` would put the folder on the path, which the installed command does not.
    environment["PYTHONSAFEPATH"] = "1"
    done = process(*words.split(), cwd=folder, env=environment, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done
