"""A record that was saved from one column of a spreadsheet, which puts some cells in quotes."""

import re

_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_RULES = re.compile(r"\s*rules\s*[:=]", re.IGNORECASE)


def without_quotes(lines: list[str], first: int) -> list[str]:
    """The cells, if the whole file is quoted as a spreadsheet would do it, or else the lines.

    Quotes above the line `first` are not taken as a sign of a spreadsheet.
    """
    matches = [_CELL.fullmatch(line) for line in lines]
    if not any(matches[first:]):
        return lines
    quoted = [match[1] for match in matches if match]
    bare = "\n".join(line for line, match in zip(lines, matches, strict=True) if not match)
    quotes_all = any(map(_RULES.match, quoted)) and not any(map(_RULES.match, bare.split("\n")))
    quotes_some = any(
        separator not in bare and all(not cell or re.search(marks, cell) for cell in quoted)
        for separator, marks in ((",", '[,;\t"]'), (";", '[;\t"]'))
    )
    if '"' in bare or not (quotes_all or quotes_some):
        return lines
    return [
        match[1].replace('""', '"').strip() if match else line
        for line, match in zip(lines, matches, strict=True)
    ]
