"""format.md, "Chunks" and "Finding chunks": from bytes to frames."""

import struct
import zlib
from typing import BinaryIO, Iterator, NamedTuple, Optional

from . import limits
from .errors import NotARecording, Unsupported

SYNC = b"\x89T\r\n"
HEADER = struct.Struct("<4xBBHIIIII")
SEGMENT, DATA, END = 1, 2, 3
CRITICAL = 0x80


class Header(NamedTuple):
    version: int
    kind: int
    position: int
    tag: int
    sequence: int
    length: int
    payload_crc: int
    crc: int

    @property
    def size(self) -> int:
        return HEADER.size + self.length

    @property
    def segment(self) -> int:
        """The sequence of the segment chunk whose dictionaries this chunk uses."""
        return (self.sequence - self.position) % 2**32


class Frame(NamedTuple):
    """A valid header or the end of the input, and the gap before it."""

    gap_start: int
    gap_is_torn: bool
    start: int
    header: Optional[Header]  # None at the end of the input
    payload: Optional[bytes]  # None unless the chunk is sound

    @property
    def gap_length(self) -> int:
        return self.start - self.gap_start

    def without_gap(self) -> "Frame":
        return self._replace(gap_start=self.start, gap_is_torn=False)


class Window:
    """The part of a stream that is still needed, addressed by offsets in the whole."""

    BLOCK = 2**16

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._held = bytearray()
        self._start = 0
        self._exhausted = False

    @property
    def end(self) -> int:
        return self._start + len(self._held)

    def reaches(self, offset: int) -> bool:
        while self.end < offset and not self._exhausted:
            block = self._stream.read(self.BLOCK)
            self._held += block
            self._exhausted = not block
        return self.end >= offset

    def get(self, offset: int, size: int) -> bytes:
        self.reaches(offset + size)
        return bytes(self._held[offset - self._start:offset - self._start + size])

    def header_at(self, offset: int) -> Header:
        return Header(*HEADER.unpack(self.get(offset, HEADER.size)))

    def find_header(self, start: int, end: int) -> Optional[int]:
        """The offset of the first valid header wholly between two offsets that are held."""
        last = end - HEADER.size + len(SYNC) - self._start
        at = start - self._start
        while (at := self._held.find(SYNC, at, max(last, 0))) >= 0:
            offset = self._start + at
            if zlib.crc32(self.get(offset, HEADER.size - 4)) == self.header_at(offset).crc:
                return offset
            at += 1
        return None

    def advance_to_header(self, offset: int) -> Optional[int]:
        """The offset of the next valid header. What lies before it is forgotten."""
        while self.reaches(offset + HEADER.size):
            del self._held[:offset - self._start]
            self._start = offset
            found = self.find_header(offset, self.end)
            if found is not None:
                return found
            offset = self.end - HEADER.size + 1
        return None


def frames(stream: BinaryIO) -> Iterator[Frame]:
    """Every frame of the input. The last is its end."""
    window = Window(stream)
    if not window.reaches(1):
        raise NotARecording("it is empty")
    gap_start = 0
    claimed_end: Optional[int] = None  # of the unsound chunk that starts the gap, if one does
    furthest_claim = 0  # of any unsound chunk

    while True:
        opening = window.get(gap_start, len(SYNC))
        found = window.advance_to_header(gap_start if claimed_end is None else gap_start + 1)
        start = window.end if found is None else found
        if claimed_end is None:
            length = start - gap_start
            torn = 0 < length < HEADER.size and SYNC.startswith(opening[:length])
        else:
            torn = start < claimed_end

        if found is None:
            if gap_start == 0 and claimed_end is None and not torn:
                raise NotARecording("it has no chunk header")
            yield Frame(gap_start, torn, start, None, None)
            return

        header = window.header_at(start)
        _check_readable(header, start)
        payload = _sound_payload(window, header, start, suspect=start < furthest_claim)
        yield Frame(gap_start, torn, start, header, payload)
        if payload is None:
            gap_start, claimed_end = start, start + header.size
            furthest_claim = max(furthest_claim, claimed_end)
        else:
            gap_start, claimed_end = start + header.size, None


def _check_readable(header: Header, start: int) -> None:
    if header.version != 1:
        raise Unsupported(f"the chunk at byte {start} is of version {header.version}")
    if header.kind & CRITICAL:
        raise Unsupported(f"the chunk at byte {start} is of the critical kind {header.kind}")
    limits.PAYLOAD.check(header.length)


def _sound_payload(window: Window, header: Header, start: int, suspect: bool) -> Optional[bytes]:
    body, end = start + HEADER.size, start + header.size
    if not window.reaches(end):
        return None
    # Without this, headers that all claim the same bytes would each cost a CRC of them.
    if suspect and window.find_header(body, end) is not None:
        return None
    payload = window.get(body, header.length)
    return payload if zlib.crc32(payload) == header.payload_crc else None
