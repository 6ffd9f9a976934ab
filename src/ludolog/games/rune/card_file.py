"""Card faces as people type them, or as JSON, read into one form. Refusals are ValueErrors."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ludolog.games.rune.components import (
    CARDS,
    COLOURS,
    FRENCH,
    LETTERS,
    STAND_IN_FACES,
    START_CARD,
)
from ludolog.rules import typed_lines

# Quotes and brackets separate like anything else, so a file of JSON needs no reader of its own.
_GAP = r"""[\s:.,;=|"'`()\[\]{}*•>-]"""
_START = r"start(?:ing)?(?: card)?|(?:carte de )?d[eé]part"
_LABEL = rf"(?P<start>{_START})|(?:(?:card|carte) ?)?(?P<id>[0-9]{{1,9}})(?:[.,]0+)?(?![0-9])"
_ROW = rf"[BGR]{{3}}|[BGR](?:{_GAP}++[BGR]){{2}}"
_FACE = rf"(?P<upper>{_ROW})(?:{_GAP}|[/\\⁄])*+(?P<lower>{_ROW})(?![\w/])"
_ENTRY = re.compile(rf"{_GAP}*+(?:(?:{_LABEL}){_GAP}*+)?{_FACE}{_GAP}*+", re.IGNORECASE)
_ID_LAST = re.compile(rf"{_GAP}*+{_FACE}{_GAP}*+(?:{_LABEL}){_GAP}*+", re.IGNORECASE)
_RUNES = re.compile(r"[BGR\W]*", re.IGNORECASE)
_OPENING = re.compile(rf"{_GAP}*+(?:(?:{_LABEL}){_GAP}*+)?", re.IGNORECASE)
_LETTER_OF = {word: FRENCH.get(word, word)[0].upper() for word in (*COLOURS, *FRENCH)}
_COLOUR = rf"(?:{'|'.join(sorted(_LETTER_OF, reverse=True))})"
_WHOLE_FACE = re.compile(rf"(?<![^\W\d]){_FACE}", re.IGNORECASE)
_FRENCH_RUNES = re.compile(r"(?<![^\W\d])[BR]*+V[BVR]*+(?![^\W\d])", re.IGNORECASE)
_FACE_IN_WORDS = re.compile(rf"\b{_COLOUR}(?:[\W_]++{_COLOUR}){{5}}\b", re.IGNORECASE)
# Text that may be a start card: it names one, or has two rows of three words, or many colours.
_LIKE_A_START = re.compile(
    rf"\b(?:start(?:ing|card)?|d[eé]part)\b|\b(?:\w++[ ,;-]++){{2}}\w++ ?/ ?(?:\w++[ ,;-]++){{2}}\w"
    rf"|(?:\b{_COLOUR}\b.*?){{4}}",
    re.IGNORECASE,
)
_FORM = "A face is two rows of three letters from B, G and R, such as RBB/BGG"
_ALL = len(CARDS) + 1
_LONGEST_TEXT = 100_000


class _Entry(NamedTuple):
    where: str
    card: int | None
    face: str


def read_faces(given: object) -> tuple[str, ...]:
    """The 17 faces by card id, from a card file's text, a list of faces or a mapping of them."""
    given = _with_g_for_v(given)
    entries: Iterable[_Entry]
    if isinstance(given, str):
        entries = _from_text(given)
    elif isinstance(given, list | tuple):
        entries = (_from_json(f"item {number}", face) for number, face in enumerate(given, 1))
    elif isinstance(given, dict):
        entries = (_from_mapping(str(label), face) for label, face in given.items())
    else:
        raise ValueError("give the text of a card file, a list of faces, or a mapping of them")
    faces = _by_card(list(islice(entries, _ALL + 1)))
    if missing := [str(card) for card in CARDS if card not in faces]:
        cards = "card" if len(missing) == 1 else "cards"
        raise ValueError(f"there is no face for {cards} {', '.join(missing)}")
    return faces.get(START_CARD, STAND_IN_FACES[START_CARD]), *(faces[card] for card in CARDS)


def _with_g_for_v(given: object) -> object:
    """V stands for vert, unless some face has a G. Beside those, it may be a slip for B."""
    if isinstance(given, dict):
        return dict(zip(given, _in_english(list(given.values())), strict=True))
    return _in_english(list(given)) if isinstance(given, list | tuple) else _in_english([given])[0]


def _in_english(texts: list[object]) -> list[object]:
    typed = "\n".join(one[:_LONGEST_TEXT] for one in texts[:_ALL] if isinstance(one, str))
    if any("G" in face[0].upper() for face in _WHOLE_FACE.finditer(typed)):
        return texts
    return [
        _FRENCH_RUNES.sub(lambda runes: runes[0].upper().replace("V", "G"), one)
        if isinstance(one, str) and len(one) <= _LONGEST_TEXT
        else one
        for one in texts
    ]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"the text is over the limit of {_LONGEST_TEXT:,} characters")
    return ((number, _in_letters(line)) for number, line in typed_lines(text))


def _in_letters(line: str) -> str:
    """A line with any face that is spelled out in colours turned into letters."""

    def initials(face: re.Match[str]) -> str:
        letters = "".join(_LETTER_OF[word] for word in re.findall(_COLOUR, face[0].lower()))
        return f"{letters[:3]}/{letters[3:]}"

    return line if re.search(rf"\b{_FACE}", line, re.I) else _FACE_IN_WORDS.sub(initials, line)


def _from_text(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    skipped: list[tuple[int, str]] = []
    for number, line in _lines(text):
        at, entry = 0, None
        while match := _ID_LAST.fullmatch(line, at) or _ENTRY.match(line, at):
            entries.append(entry := _entry(f"line {number}", match))
            at = match.end()
            if len(entries) > _ALL:
                return entries
        rest = line[at:]
        if not any(map(str.isalnum, rest)):
            continue
        is_note = entry and entry.card is not None and not _RUNES.fullmatch(rest)
        if (entries and not is_note) or _meant_as_card(rest):
            raise ValueError(f"line {number}: {_fault(line if _RUNES.fullmatch(rest) else rest)}")
        skipped.append((number, rest))
    if len(entries) == len(CARDS) and all(entry.card != START_CARD for entry in entries):
        _check_no_start_was_meant(skipped)
    return entries


def _check_no_start_was_meant(skipped: list[tuple[int, str]]) -> None:
    """The start card may be left out, but one that cannot be read must not pass for that."""
    for number, text in skipped:
        if _LIKE_A_START.search(text):
            raise ValueError(
                f"line {number}: {_shown(text)} may be the start card, but has no face that can be "
                f"read (begin a comment with #). {_FORM}"
            )


def _from_json(where: str, face: object) -> _Entry:
    if not isinstance(face, str):
        raise ValueError(f"{where}: this is not text. {_FORM}")
    line = " ".join(line for _, line in _lines(face))
    if not (match := _ENTRY.fullmatch(line)):
        raise ValueError(f"{where}: {_fault(line)}")
    return _entry(where, match)


def _from_mapping(label: str, face: object) -> _Entry:
    where = f"key {_shown(label)}"
    match = _OPENING.fullmatch(label)
    if not match or _card(match) is None:
        raise ValueError(f"{where}: a key is 'start' or a number from 1 to {len(CARDS)}")
    return _from_json(where, face)._replace(card=_card(match))


def _entry(where: str, match: re.Match[str]) -> _Entry:
    rows = ("".join(filter(str.isalpha, match[row])).upper() for row in ("upper", "lower"))
    return _Entry(where, _card(match), "/".join(rows))


def _card(match: re.Match[str]) -> int | None:
    return START_CARD if match["start"] else int(match["id"]) if match["id"] else None


def _split(line: str) -> tuple[int | None, str]:
    """The card that a line names, if any, and what follows."""
    opening = _OPENING.match(line)
    assert opening
    return _card(opening), line[opening.end() :]


def _meant_as_card(line: str) -> bool:
    """Tell a mistyped card from a title or a note: skipping it could silently lose a card."""
    card, rest = _split(line)
    letters = [letter for letter in rest.upper() if letter.isalpha()]
    if card == START_CARD and len(letters) <= 8:
        return True
    if re.search(r"\b[BGR]{3} ?/|/ ?[BGR]{3}\b|^[^\W\d]{3} ?/ ?[^\W\d]{3}\W*$", rest, re.I):
        return True
    return 2 * sum(letter in LETTERS for letter in letters) > len(letters) > 2


def _fault(line: str) -> str:
    _, rest = _split(line)
    runes = [rune for rune in rest.upper() if rune.isalnum()]
    strange = [rune for rune in runes if rune not in LETTERS]
    if not runes:
        cause = "has no face"
    elif len(strange) > 3:
        cause = "is not a card (begin a comment with #)"
    elif strange:
        cause = f"has {_shown(strange[0])}, which is not a colour"
    elif len(runes) != 6:
        cause = f"has {len(runes)} runes, not 6"
    else:
        cause = "is not in two rows of three"
    return f"{_shown(line)} {cause}. {_FORM}"


def _by_card(entries: list[_Entry]) -> dict[int, str]:
    if not entries:
        raise ValueError(f"there are no cards in it. {_FORM}")
    found: dict[int, _Entry] = {}
    for card, entry in zip(_cards(entries), entries, strict=True):
        if card >= _ALL:
            raise ValueError(f"{entry.where}: there is no card {card}, only 1 to {len(CARDS)}")
        if card in found:
            name = "the start card" if card == START_CARD else f"card {card}"
            raise ValueError(f"{entry.where}: {name} was already given in {found[card].where}")
        found[card] = entry
    return {card: entry.face for card, entry in found.items()}


def _cards(entries: list[_Entry]) -> Iterable[int]:
    """Each entry's card. Faces with no ids count from 1, or from the start card if there are 17."""
    bare = [entry for entry in entries if entry.card is None]
    numbered = [entry for entry in entries if entry.card]
    has_start = len(bare) + len(numbered) < len(entries)
    if numbered and bare and (has_start or len(bare) > 1 or len(numbered) < len(CARDS)):
        raise ValueError(f"{bare[0].where}: this face has no id, and others have one")
    if not numbered and len(bare) != len(CARDS) and (has_start or len(bare) != _ALL):
        if len(entries) > _ALL:
            raise ValueError(f"{entries[-1].where}: there are only {len(CARDS)} cards and a start")
        raise ValueError(f"{len(CARDS)} faces are needed besides the start card's, not {len(bare)}")
    ids = iter(CARDS if len(bare) == len(CARDS) else range(_ALL))
    return [next(ids) if entry.card is None else entry.card for entry in entries]


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")
