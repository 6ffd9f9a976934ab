import pytest


@pytest.fixture(autouse=True)
def no_lines(request, monkeypatch):
    """Counting them doubles the cost of a campaign on Python 3.11."""
    if request.path.name not in ("test_lines.py", "test_tutorial.py", "test_executors.py"):
        monkeypatch.setattr("ludolog.testing.lines.Source.of", lambda *_: None)


@pytest.fixture
def brief_shrinking(monkeypatch):
    monkeypatch.setattr("ludolog.testing.shrinker._EFFORT", 4_000)


@pytest.fixture
def no_second_process(monkeypatch):
    """Starting one takes longer than most of these campaigns. test_purity.py covers it."""
    monkeypatch.setattr(
        "ludolog.testing.second_process.SecondProcess.compare", lambda *_, **__: None
    )
