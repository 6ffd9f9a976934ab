"""Reading a SQLite file's records page by page, with no use of its schema or its trees.

A damaged page then hides only its own records. The layout is that of SQLite's file format.
"""

import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ludolog.storage.sqlite.connections import PAGE_SIZE

_HEADER_SIZE = 100
# The kinds of page that hold records. A table without row ids is stored as an index.
_INDEX_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 10, 13
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_MOST_COLUMNS = 16


def mend_header(copy: Path) -> int:
    """Give a copy a sound header and whole pages, so that SQLite opens it. Gives the page size."""
    with copy.open("rb+") as file:
        stated = int.from_bytes(file.read(18)[16:], "big")
        size = 65536 if stated == 1 else stated
        if size < 512 or size & (size - 1):
            size = stated = PAGE_SIZE
        count = max(1, -(-file.seek(0, os.SEEK_END) // size))
        file.truncate(count * size)
        file.seek(0)
        file.write(b"SQLite format 3\0" + struct.pack(">H6B", stated, 1, 1, 0, 64, 32, 32))
        # Changes, pages, no free pages, schema version and format, UTF-8, and valid for 1 change.
        file.write(struct.pack(">9I32xI", 1, count, 0, 0, 1, 4, 0, 0, 1, 1))
    return size


def records(copy: Path, size: int) -> Iterator[tuple[int | None, tuple[Any, ...]]]:
    """Every record that can be parsed, right or wrong, with its row id if it has one."""
    with copy.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start in range(0, len(data), size):
            page, top = data[start : start + size], 0 if start else _HEADER_SIZE
            if (kind := page[top]) not in (_INDEX_BRANCH, _INDEX_LEAF, _TABLE_LEAF):
                continue
            first = top + (12 if kind == _INDEX_BRANCH else 8)
            count = min(int.from_bytes(page[top + 3 : top + 5], "big"), (size - first) // 2)
            for at in set(struct.unpack_from(f">{count}H", page, first)):
                with suppress(IndexError, ValueError, struct.error):
                    yield _cell(data, page, kind, at % size)  # SQLite too drops the higher bits


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where the next thing starts."""
    value = 0
    for index in range(at, at + 8):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise ValueError  # no number of ours takes the ninth byte


def _cell(data: mmap.mmap, page: bytes, kind: int, at: int) -> tuple[int | None, tuple[Any, ...]]:
    size, row_id = len(page), None
    length, at = _varint(page, at + 4 if kind == _INDEX_BRANCH else at)
    if kind == _TABLE_LEAF:
        row_id, at = _varint(page, at)
    most = size - 35 if kind == _TABLE_LEAF else (size - 12) * 64 // 255 - 23
    if length <= most:
        return row_id, _record(page[at : at + length])
    if length > len(data):
        raise ValueError
    # The rest is in a chain of pages, each beginning with the number of the next.
    least = (size - 12) * 32 // 255 - 23
    local = least + (length - least) % (size - 4)
    local = local if local <= most else least
    parts, link = [page[at : at + local]], page[at + local : at + local + 4]
    for _ in range(local, length, size - 4):
        if (start := (int.from_bytes(link, "big") - 1) * size) < 0:
            raise ValueError
        link = data[start : start + 4]
        parts.append(data[start + 4 : start + size])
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
