"""Write the JSON Schemas in events/ and projections/ from the code: `python events/generate.py`."""

import json
from pathlib import Path

import ludolog
from ludolog.projections import schemas as of_games
from ludolog.rules.registry import find_rules

ROOT = Path(__file__).parent.parent
GAMES = ("arnak", "rune", "tikal")


def schemas():
    """Each schema by its path from the root of the repository."""
    models = {"events/change.json": ludolog.Change, "projections/status.json": ludolog.Status}
    found = {
        path: of_games.DIALECT | model.model_json_schema(mode="serialization")
        for path, model in models.items()
    }
    for game in GAMES:
        for name, schema in of_games.schemas(find_rules(game)).items():
            found[f"{'projections' if name == 'view' else 'events'}/{game}/{name}.json"] = schema
    return found


if __name__ == "__main__":
    for path, schema in schemas().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(json.dumps(schema, indent=2, ensure_ascii=False) + "\n", "utf-8")
