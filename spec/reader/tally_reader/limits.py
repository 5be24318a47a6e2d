"""format.md, "Limits"."""

from typing import NamedTuple

from .errors import OverLimit


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, amount: int) -> int:
        if amount > self.most:
            raise OverLimit(f"{amount} {self.what}, where at most {self.most} are allowed")
        return amount


PAYLOAD = Limit(2**24, "bytes in a chunk's payload")
COLUMN = Limit(2**24, "bytes in a column")
RECORD = Limit(2**22, "bytes in a record")
NOTE_BYTES = Limit(2**22, "bytes of notes in a run")
STRING = Limit(2**20 - 1, "bytes in a string")
EVENTS = Limit(1024, "events in a run")
NOTES = Limit(1024, "notes in a run")
ROWS = Limit(2**16, "rows in a chunk")
NEW_ENTRIES = Limit(2**16, "entries of one dictionary in a chunk")
CELLS = Limit(2**19, "cells in a chunk")
ENTRIES = Limit(2**19, "entries of one dictionary in a segment")
STRING_BYTES = Limit(2**25, "bytes of names and texts in a segment")
FRAMES = Limit(4096, "frames in a stack")


def work(chunk_size: int) -> Limit:
    return Limit(64 * chunk_size, f"rows, cells and entries in a chunk of {chunk_size} bytes")
