import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import ludolog
from events.generate import schemas
from tests.playing import play_on

ROOT = Path(__file__).parents[2]


def published(path):
    return json.loads((ROOT / path).read_text("utf-8"))


def test_the_published_schemas_are_those_of_the_code():
    files = [*ROOT.glob("events/**/*.json"), *ROOT.glob("projections/**/*.json")]
    paths = [file.relative_to(ROOT).as_posix() for file in files]
    assert {path: published(path) for path in paths} == schemas(), "run events/generate.py"


@pytest.mark.parametrize(("rules", "players"), [("rune", 2), ("tikal", 2), ("arnak", 1)])
def test_what_a_seat_is_sent_fits_the_schemas(rules, players):
    def check(path, *values):
        validator = Draft202012Validator(published(path))
        validator.check_schema(validator.schema)
        for value in values:
            validator.validate(value if isinstance(value, dict) else value.model_dump(mode="json"))

    with ludolog.open(":memory:") as store:
        game = play_on(store.create(rules, players=players, seed=1), 40)
        seat = game.seat(0)
        seen = [seat.status(at) for at in range(0, game.position.ply, 5)]
        check("projections/status.json", *seen)
        check(f"projections/{rules}/view.json", *(status.view for status in seen))
        check(f"events/{rules}/move.json", *(one.move for s in seen for one in s.moves[:5]))
        check(f"events/{rules}/event.json", *game.spectator().events())
        check(f"events/{rules}/options.json", game.position.options)
        check("events/change.json", *seat.changes())
