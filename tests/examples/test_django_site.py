"""The Django site has tests of its own, which run here as its README runs them."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.test_docs import ROOT


@pytest.fixture
def manage(tmp_path):
    """Run manage.py in a copy of the site, since it keeps its databases beside itself."""
    site = ROOT / "examples" / "django_site"
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("*.db*"))

    def run(*arguments):
        command = [sys.executable, "manage.py", *arguments]
        done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_sites_own_tests_pass(manage):
    assert re.search(r"Found [1-9]\d* test", manage("test"))


def test_a_new_site_has_all_its_tables_and_its_referee_starts(manage):
    manage("migrate")
    assert "No changes" in manage("makemigrations", "--check", "--dry-run")
    manage("referee", "--once")
