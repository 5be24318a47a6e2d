"""The notation of spec/format.md, its column encodings and its chunk header."""

import struct
import zlib
from typing import NamedTuple

from fixed_deflate import deflate

MASK = 2**64 - 1
SYNC = b"\x89T\r\n"
HEADER_SIZE = 28
SEGMENT, DATA, END = 1, 2, 3
PLAIN, DEFLATE, CONSTANT, TOKENS = range(4)
PADDING_COLUMN = 16383


def varint(number, least_size=1):
    number &= MASK
    if number < 0x80 and least_size == 1:
        return bytes([number])
    size = max(least_size, -(-number.bit_length() // 7))
    return bytes(number >> 7 * at & 0x7F | (0x80 if at < size - 1 else 0) for at in range(size))


def varints(*numbers):
    if all(0 <= number < 0x80 for number in numbers):
        return bytes(numbers)
    return b"".join(map(varint, numbers))


def zigzag(difference):
    return (difference << 1 ^ -(difference >> 63 & 1)) & MASK


def raw(text):
    return text if isinstance(text, bytes) else text.encode()


def strings(*texts):
    return b"".join(raw(text) + b"\0" for text in texts)


def pairs(items):
    return varint(len(items)) + b"".join(strings(*item) for item in items)


def nested(record):
    return varint(len(record)) + record


def deltas(values):
    return [zigzag(value - before) for before, value in zip([0, *values], values)]


def references(ids, following):
    codes = []
    for entry in ids:
        codes.append(0 if entry == following else entry + 1)
        following = max(following, entry + 1)
    return codes


class Body(NamedTuple):
    """An encoded column. Each encoder below takes bytes or a list of numbers, and gives one."""

    encoding: int
    data: bytes


def plain(content):
    return Body(PLAIN, content if isinstance(content, bytes) else varints(*content))


def overlong(content):
    if isinstance(content, bytes):
        return plain(content)
    return Body(PLAIN, b"".join(varint(number, 10 - at % 9) for at, number in enumerate(content)))


def deflated(content, compress=deflate):
    data = plain(content).data
    return Body(DEFLATE, varint(len(data)) + compress(data))


def sparse(content):
    """Leaves out all that may be left out. None is an absent column."""
    if isinstance(content, bytes):
        return plain(content) if content else None
    if not any(content):
        return None
    if len(set(content)) == 1:
        return Body(CONSTANT, varint(content[0]))
    return plain(content[: max(at for at, number in enumerate(content) if number) + 1])


def tokens(content):
    if isinstance(content, bytes):
        return plain(content)
    # The widest numbers take bucket 255, which leaves no token for a common value.
    room = 0 if max(content, default=0) >> 62 else 3
    common = sorted({number for number in content if content.count(number) > 1})[:room]
    symbols, bits, bit_count = [], 0, 0
    for number in content:
        if number in common:
            symbols.append(common.index(number))
        elif number < 16:
            symbols.append(len(common) + number)
        else:
            width = number.bit_length() - 3
            symbols.append(len(common) + ((width + 2) << 2 | number >> width & 3))
            bits |= number % 2**width << bit_count
            bit_count += width
    low_bits = bits.to_bytes(-(-bit_count // 8), "little")
    head = bytes([len(common)]) + varints(*common)
    return Body(TOKENS, head + nested(deflate(bytes(symbols))) + low_bits)


def column(column_id, body):
    return varints(column_id, len(body.data) * 8 + body.encoding) + body.data


def header(kind, position, tag, sequence, length, crc, version=1):
    fields = struct.pack("<4sBBHIIII", SYNC, version, kind, position, tag, sequence, length, crc)
    return fields + struct.pack("<I", zlib.crc32(fields))
