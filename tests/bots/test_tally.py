import pytest

from ludolog.bots.tally import FinalScores, Tally, wilson


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (10, 10, (0.7225, 1)), (0, 20, (0, 0.1611))],
)
def test_intervals_are_wilsons(wins, games, interval):
    assert wilson(wins, games) == pytest.approx(interval, abs=1e-4)


def test_winners_split_a_win_and_a_team_has_played_one_game():
    tally = Tally()
    tally.add(FinalScores("abab", (9, 1, 9, 1), (0, 2), 10))
    tally.add(FinalScores("baba", (5, 5, 5, 5), (0, 1, 2, 3), 20))
    summary = tally.summary()
    assert [(one.name, one.games, one.wins) for one in summary.by_player] == [
        ("a", 2, 1.5),
        ("b", 2, 0.5),
    ]
    assert [one.wins for one in summary.by_seat] == [0.75, 0.25, 0.75, 0.25]
    assert summary.by_player[0].scores.counts == {5: 2, 9: 2}
    assert summary.plies.mean == 15
