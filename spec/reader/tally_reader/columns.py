"""format.md, "Columns": from a payload to bytes and lists of numbers."""

from . import limits
from .errors import Unsupported, require
from .notation import MASK, Cursor, add_zigzag, inflate

PLAIN, DEFLATE, CONSTANT, TOKENS = range(4)


class Columns:
    """The columns of one chunk. Each is decoded only when it is asked for."""

    def __init__(self, payload: bytes) -> None:
        self._stored: dict[int, tuple[int, bytes]] = {}
        cursor = Cursor(payload)
        previous = -1
        while not cursor.at_end():
            column = cursor.varint()
            require(column > previous, "the column IDs do not rise")
            length, encoding = divmod(cursor.varint(), 8)
            self._stored[column] = encoding, cursor.take(length)
            previous = column

    def __contains__(self, column: int) -> bool:
        return column in self._stored

    def content(self, column: int, limit: limits.Limit = limits.COLUMN) -> bytes:
        encoding, body = self._body(column)
        require(encoding in (PLAIN, DEFLATE), f"column {column} holds bytes, not numbers")
        if encoding == PLAIN:
            limit.check(len(body))
            return body
        cursor = Cursor(body)
        size = limit.check(cursor.varint())
        return inflate(cursor.rest(), size)

    def record(self, column: int) -> Cursor:
        return Cursor(self.content(column, limits.RECORD))

    def numbers(self, column: int, count: int) -> list[int]:
        encoding, body = self._body(column)
        if encoding == TOKENS:
            return _tokens(Cursor(body), count)
        if encoding == CONSTANT:
            cursor = Cursor(body)
            numbers = [cursor.varint()] * count
        else:
            cursor = Cursor(self.content(column))
            numbers = [0 if cursor.at_end() else cursor.varint() for _ in range(count)]
        require(cursor.at_end(), f"column {column} has too many numbers")
        return numbers

    def deltas(self, column: int, count: int) -> list[int]:
        values = []
        value = 0
        for code in self.numbers(column, count):
            value = add_zigzag(value, code)
            values.append(value)
        return values

    def references(self, column: int, count: int, next_id: int) -> list[int]:
        ids = []
        for code in self.numbers(column, count):
            ids.append(code - 1 if code else next_id)
            if ids[-1] >= next_id:
                next_id = (ids[-1] + 1) & MASK
        return ids

    def _body(self, column: int) -> tuple[int, bytes]:
        encoding, body = self._stored.get(column, (PLAIN, b""))
        if encoding > TOKENS:
            raise Unsupported(f"column {column} has encoding {encoding}")
        return encoding, body


def _tokens(body: Cursor, count: int) -> list[int]:
    common = [body.varint() for _ in range(body.take(1)[0])]
    tokens = inflate(body.take(body.varint()), count)
    low_bits = body.rest()
    used = 0
    numbers = []
    for token in tokens:
        bucket = token - len(common)
        if bucket < 0:
            numbers.append(common[token])
        elif bucket < 16:
            numbers.append(bucket)
        else:
            width = (bucket >> 2) - 2
            byte, bit = divmod(used, 8)
            low = int.from_bytes(low_bits[byte:byte + 9], "little") >> bit & (1 << width) - 1
            numbers.append((4 + (bucket & 3) << width) + low)
            used += width
    require((used + 7) // 8 == len(low_bits), "the low bits do not fill their column")
    return numbers
