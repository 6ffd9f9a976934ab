import json
from random import Random

import pytest
from typer.testing import CliRunner

import ludolog
from ludolog.cli.app import app
from tests.games.tikal.tables import eager


@pytest.mark.slow
def test_a_whole_game_is_played_undone_across_a_volcano_and_branched(tmp_path):
    runner = CliRunner(env={"LUDOLOG_DB": str(tmp_path / "club.db")})

    def run(command):
        result = runner.invoke(app, [*command.split(), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def tiles_drawn(point, status, count):
        """Play on as briefly as possible, and name the next tiles to be turned up."""
        drawn = {}
        while len(drawn) < count:
            view = status["view"]
            if view["tile"]:
                drawn[view["tile"]["name"]] = True
            move = run(f"moves {point}")[0]["text"] if view["phase"] == "place" else "end"
            status = run(f"move {point} {move}")
        return list(drawn)

    # The same seed gives the same game in memory, where the moves are chosen.
    position, random = ludolog.start("tikal", 3, seed=7), Random(7)
    statuses = [run("new tikal --name friday --players 3 --seed 7")]
    while not position.is_over:
        move = eager(position, position.legal_moves(), random)
        position = position.play(move)
        statuses.append(run(f"move friday {move}"))
    end = statuses[-1]
    assert end["is_over"]
    assert (end["scores"], end["winners"]) == (list(position.scores), list(position.winners))
    assert (len(end["view"]["hexes"]), end["view"]["rounds_scored"]) == (40, 4)

    # The move after `ply` ends a turn, and the first volcano is drawn.
    ply = next(status["ply"] for status in statuses if status["view"]["to_score"]) - 1
    undone = run(f"undo friday --steps {end['ply'] - ply}")
    assert (undone["view"], undone["scores"]) == (statuses[ply]["view"], [0, 0, 0])
    assert "B6" in undone["view"]["tiles_left"]

    in_hand = [status["view"]["tile"] for status in statuses[ply:]]
    original = list(dict.fromkeys(tile["name"] for tile in in_hand if tile))[:20]
    assert original[0] == "B6"
    assert tiles_drawn("friday:same", run(f"branch friday@{ply} same"), 20) == original
    fresh = run(f"branch friday@{ply} fresh --reshuffle")
    assert fresh["view"] == undone["view"]
    # The new seed is random, but 20 tiles span C, D and E: over a million orders.
    assert tiles_drawn("friday:fresh", fresh, 20) != original

    assert run(f"redo friday --steps {end['ply'] - ply}")["view"] == end["view"]
