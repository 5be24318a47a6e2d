"""format.md, "Notation": the types that everything else is made of."""

import zlib

from . import limits
from .errors import Malformed, require

MASK = 2**64 - 1

Pairs = list[tuple[bytes, bytes]]


def signed(number: int) -> int:
    number &= MASK
    return number - 2**64 if number >> 63 else number


def add_zigzag(base: int, code: int) -> int:
    return (base + ((code >> 1) ^ -(code & 1))) & MASK


def fit32(number: int) -> int:
    require(number < 2**32, "a field does not fit in 32 bits")
    return number


def text(string: bytes) -> str:
    r"""A string as dump.md gives it: UTF-8, with \xNN for each byte that is not."""
    return string.replace(b"\\x", b"\\x5cx").decode("utf-8", "backslashreplace")


def inflate(stream: bytes, size: int) -> bytes:
    inflater = zlib.decompressobj(wbits=-15)
    try:
        # Room for one byte more shows a stream that is too long, without inflating it all.
        content = inflater.decompress(stream, size + 1)
    except zlib.error as error:
        raise Malformed("a deflate stream is invalid") from error
    require(len(content) == size and inflater.eof, "a deflate stream has the wrong size")
    require(not inflater.unused_data, "bytes follow a deflate stream")
    return content


class Cursor:
    """Reads the fields of a record in turn."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def at_end(self) -> bool:
        return self._at == len(self._data)

    def take(self, size: int) -> bytes:
        require(size <= len(self._data) - self._at, "a record ends early")
        self._at += size
        return self._data[self._at - size:self._at]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)

    def varint(self) -> int:
        number = 0
        for index, byte in enumerate(self._data[self._at:self._at + 10]):
            number |= (byte & 0x7F) << 7 * index
            if byte < 0x80 and number <= MASK:
                self._at += index + 1
                return number
        raise Malformed("a varint ends early or has over 64 bits")

    def varint32(self) -> int:
        return fit32(self.varint())

    def signed_varint(self) -> int:
        return signed(add_zigzag(0, self.varint()))

    def string(self) -> bytes:
        end = self._data.find(0, self._at)
        require(end >= 0, "a string has no end")
        length = limits.STRING.check(end - self._at)
        return self.take(length + 1)[:-1]

    def pairs(self) -> Pairs:
        return [(self.string(), self.string()) for _ in range(self.varint())]

    def nested(self) -> "Cursor":
        return Cursor(self.take(self.varint()))
