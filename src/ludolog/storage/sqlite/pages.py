"""Reading a SQLite file's records page by page, with no use of its schema or its trees.

A damaged page then hides only its own records. The layout is that of SQLite's file format.
"""

import mmap
import os
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from ludolog.storage.rows import COLUMNS
from ludolog.storage.sqlite.connections import PAGE_SIZE

_HEADER_SIZE = 100
# The kinds of page that hold records. A table without row ids is stored as an index.
_INDEX_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 10, 13
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_MOST_COLUMNS = max(map(len, COLUMNS.values()))
# A record this short never runs on to another page.
_SHORT = 90
_PAGES_ASKED = 500


def mend_header(copy: Path) -> tuple[int, int]:
    """Give a copy a sound header and whole pages, so that SQLite opens it.

    Gives the size of a page, and how much of it is usable: some programs reserve its last bytes.
    """
    with copy.open("rb+") as file:
        stated, reserved = struct.unpack(">16xH2xB", file.read(21).ljust(21, b"\0"))
        size = 65536 if stated == 1 else stated
        if size < 512 or size & (size - 1):
            size = stated = PAGE_SIZE
        count = max(1, -(-file.seek(0, os.SEEK_END) // size))
        file.truncate(count * size)
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            # The header may be damaged, so it has one vote beside the pages'.
            votes = Counter([reserved, *islice(_unused_ends(data, size), _PAGES_ASKED)])
        ((reserved, _),) = votes.most_common(1)
        file.seek(0)
        file.write(b"SQLite format 3\0" + struct.pack(">H6B", stated, 1, 1, reserved, 64, 32, 32))
        # Changes, pages, no free pages, schema version and format, UTF-8, and valid for 1 change.
        file.write(struct.pack(">9I32xI", 1, count, 0, 0, 1, 4, 0, 0, 1, 1))
    return size, size - reserved


def _unused_ends(data: mmap.mmap, size: int) -> Iterator[int]:
    """The bytes after each page's last cell, where none is free. SQLite fills it from the end."""
    for page, kind, cells in _pages(data, size):
        with suppress(IndexError, ValueError):
            length, _, at = _cell_start(page, kind, max(cells))
            has_gaps = any(page[1:3]) or page[7]
            if length <= _SHORT and not has_gaps and 0 <= size - at - length <= 255:
                yield size - at - length


def records(copy: Path, size: int, usable: int) -> Iterator[tuple[int | None, tuple[Any, ...]]]:
    """Every record that can be parsed, right or wrong, with its row id if it has one."""
    with copy.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for page, kind, cells in _pages(data, size):
            for at in cells:
                with suppress(IndexError, ValueError, struct.error):
                    yield _cell(data, page, usable, kind, at)


def _pages(data: mmap.mmap, size: int) -> Iterator[tuple[bytes, int, set[int]]]:
    """Each page that holds records, with its kind and where its cells start."""
    for start in range(0, len(data), size):
        page, top = data[start : start + size], 0 if start else _HEADER_SIZE
        if (kind := page[top]) in (_INDEX_BRANCH, _INDEX_LEAF, _TABLE_LEAF):
            first = top + (12 if kind == _INDEX_BRANCH else 8)
            count = min(int.from_bytes(page[top + 3 : top + 5], "big"), (size - first) // 2)
            # SQLite too drops the higher bits.
            yield page, kind, {at % size for at in struct.unpack_from(f">{count}H", page, first)}


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where the next thing starts."""
    value = 0
    for index in range(at, at + 8):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise ValueError  # no number of ours takes the ninth byte


def _cell_start(page: bytes, kind: int, at: int) -> tuple[int, int | None, int]:
    """Its record's length, its row id, and where the record starts."""
    length, at = _varint(page, at + 4 if kind == _INDEX_BRANCH else at)
    return (length, *_varint(page, at)) if kind == _TABLE_LEAF else (length, None, at)


def _cell(
    data: mmap.mmap, page: bytes, usable: int, kind: int, at: int
) -> tuple[int | None, tuple[Any, ...]]:
    length, row_id, at = _cell_start(page, kind, at)
    most = usable - 35 if kind == _TABLE_LEAF else (usable - 12) * 64 // 255 - 23
    if length <= most:
        return row_id, _record(page[at : at + length])
    if length > len(data):
        raise ValueError
    # The rest is in a chain of pages, each beginning with the number of the next.
    least = (usable - 12) * 32 // 255 - 23
    local = least + (length - least) % (usable - 4)
    local = local if local <= most else least
    parts, link = [page[at : at + local]], page[at + local : at + local + 4]
    for _ in range(local, length, usable - 4):
        if (start := (int.from_bytes(link, "big") - 1) * len(page)) < 0:
            raise ValueError
        link = data[start : start + 4]
        parts.append(data[start + 4 : start + usable])
    return row_id, _record(b"".join(parts)[:length])


def _record(data: bytes) -> tuple[Any, ...]:
    values: list[Any] = []
    end, at = _varint(data, 0)
    body = end
    while at < end and len(values) <= _MOST_COLUMNS:
        if (code := data[at]) < 0x80:
            at += 1
        else:
            code, at = _varint(data, at)
        if code in _CONSTANTS:
            values.append(_CONSTANTS[code])
            continue
        length = _INTEGER_SIZES.get(code) or (8 if code == 7 else (code - 12) // 2)
        if length < 0 or body + length > len(data):
            raise ValueError
        raw, body = data[body : body + length], body + length
        if code < 7:
            values.append(int.from_bytes(raw, "big", signed=True))
        elif code == 7:
            values.append(struct.unpack(">d", raw)[0])
        else:
            values.append(raw.decode(errors="replace") if code & 1 else raw)
    return tuple(values)
