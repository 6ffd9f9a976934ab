import pytest


@pytest.fixture
def brief_shrinking(monkeypatch):
    monkeypatch.setattr("ludolog.testing.shrinker._EFFORT", 4_000)


@pytest.fixture
def no_second_process(monkeypatch):
    """Starting one takes longer than most of these campaigns. test_purity.py covers it."""
    monkeypatch.setattr(
        "ludolog.testing.second_process.SecondProcess.compare", lambda *_, **__: None
    )
