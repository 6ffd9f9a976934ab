"""What import-linter and ruff cannot see. pyproject.toml has the other boundaries."""

import ast
import re
from pathlib import Path

import ludolog

SOURCE = Path(ludolog.__file__).parent
SQL = re.compile(
    r"\b(SELECT\b.*\bFROM|INSERT\b.*\bINTO|UPDATE\b.*\bSET|DELETE FROM|CREATE TABLE|PRAGMA)\b",
    re.DOTALL,
)


def test_all_sql_is_in_storage():
    with_sql = {
        file.relative_to(SOURCE).parts[0]
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)
    }
    assert with_sql - {"tables.py"} == {"storage"}  # tables.py writes a file of the user's
