"""Seeded damage to recordings: to their bytes, their chunks and the columns inside those."""

import struct
import zlib

from tally_reader.chunks import HEADER, SYNC, Header
from tally_reader.errors import Malformed
from tally_reader.notation import Cursor, inflate

COLUMN_IDS = [
    1, 2, 3, 8, 9, 10, *range(16, 21), *range(24, 29), *range(32, 36), 40, 41, 44, *range(48, 52),
    56, 57, 58, *range(64, 68), *range(72, 78), *range(80, 87), *range(96, 110), 1024, 1025, 1026,
    0, 200, 16383,
]
EDGES = [2**16, 2**16 + 1, 2**19, 2**31, 2**32 - 1, 2**32, 2**33, 2**53, 2**63, 2**64 - 1, 2**64]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def split_chunks(data):
    """The headers and payloads of a sound file."""
    chunks = []
    while data:
        header = Header(*HEADER.unpack_from(data))
        chunks.append((header, data[HEADER.size:header.size]))
        data = data[header.size:]
    return chunks


def seal(header, payload, length=None):
    """A chunk with both of its checksums right."""
    length = len(payload) if length is None else length
    head = SYNC + struct.pack("<BBHIIII", *header[:5], length, zlib.crc32(payload))
    return head + struct.pack("<I", zlib.crc32(head)) + payload


def split_columns(payload):
    """Encodings and bodies by ID. Deflate is undone, so that a change reaches what is under it."""
    columns = {}
    cursor = Cursor(payload)
    while not cursor.at_end():
        column = cursor.varint()
        length, encoding = divmod(cursor.varint(), 8)
        body = cursor.take(length)
        if encoding == 1:
            inner = Cursor(body)
            size = inner.varint()
            encoding, body = 0, inflate(inner.rest(), min(size, 2**24))
        columns[column] = encoding, body
    return columns


def join_columns(columns):
    return b"".join(varint(column) + varint(len(body) * 8 + encoding) + body
                    for column, (encoding, body) in sorted(columns.items()))


def some_number(random):
    return random.choice(EDGES) if random.random() < 0.2 else random.randrange(6)


def edit(random, data):
    at = random.randrange(len(data) + 1)
    before, byte, after = data[:at], data[at:at + 1] or b"\0", data[at + 1:]
    return before + random.choice([
        bytes([byte[0] ^ 1 << random.randrange(8)]) + after,
        bytes([byte[0] + random.choice([-2, -1, 1, 2]) & 255]) + after,
        varint(some_number(random)) + after,
        varint(some_number(random)) + byte + after,
        after,
        b"",
    ])


def change_column(random, payload):
    try:
        columns = split_columns(payload)
    except Malformed:
        return payload
    column = random.choice(list(columns) or COLUMN_IDS)
    encoding, body = columns.pop(column, (0, b""))
    choice = random.random()
    if choice < 0.55:
        columns[column] = encoding, edit(random, body)
    elif choice < 0.6:
        columns[column] = random.randrange(6), body
    elif choice < 0.9:
        columns[column] = encoding, body
        columns[random.choice(COLUMN_IDS)] = random.choice([
            (0, b"".join(varint(some_number(random)) for _ in range(random.randrange(4)))),
            (2, varint(some_number(random))),
            (random.randrange(6), b""),
        ])
    return join_columns(columns)


def change_chunk(random, chunks):
    """Leaves every checksum right, as a faulty writer would."""
    at = random.randrange(len(chunks))
    header, payload = chunks[at]
    choice = random.random()
    if choice < 0.6:
        chunks[at] = header, change_column(random, payload)
    elif choice < 0.68:
        chunks[at] = header, edit(random, payload)
    elif choice < 0.82:
        field = random.choice(["kind", "position", "sequence"] * 4 + ["tag", "version"])
        values = [0, 1, 2, 3, 4, 128] if field == "kind" else [0, 1, 2, 3, 4, 5, 255]
        chunks[at] = header._replace(**{field: random.choice(values)}), payload
    elif choice < 0.92 and len(chunks) > 1:
        del chunks[at]
    else:
        chunks.insert(random.randrange(len(chunks) + 1), chunks[at])


def damage(random, pieces, other):
    """Does to one chunk what a disk, a kill or a careless copy would."""
    at = random.randrange(len(pieces))
    piece = pieces[at]
    cut = random.randrange(min(len(piece), random.choice([32, len(piece)])) + 1)
    false_start = seal(Header(*HEADER.unpack_from(other)), b"", random.choice([1, 99, 999, 2**25]))
    pieces[at] = random.choice([
        edit(random, piece),
        edit(random, piece),
        piece[:cut],
        piece[cut:],
        piece[:cut] + other,
        piece[:cut] + piece,
        false_start + piece,
    ])
    if random.random() < 0.2:
        del pieces[at + 1:]


def mutate(random, recordings):
    """One of the recordings, or two end to end, with a few faults."""
    chunks = split_chunks(b"".join(random.choices(recordings, k=random.choice([1, 1, 1, 2]))))
    changes, damages = random.choice([(1, 0), (1, 0), (2, 0), (0, 1), (0, 2), (0, 3), (1, 1)])
    for _ in range(changes):
        change_chunk(random, chunks)
    pieces = [seal(header, payload) for header, payload in chunks]
    for _ in range(damages):
        damage(random, pieces, random.choice(recordings))
    return b"".join(pieces)
