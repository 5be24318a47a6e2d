"""What the chunks of one run add up to."""

from typing import NamedTuple, Union

from . import limits
from .checkpoints import Checkpoint, read_checkpoint
from .chunks import DATA, END, SEGMENT, Header
from .columns import Columns
from .dictionaries import Dictionaries
from .errors import require
from .notation import Cursor, Pairs
from .records import (NO_DESCRIPTION, NO_OUTCOME, Outcome, counted_members, read_description,
                      read_notes, read_outcome)
from .samples import Sample, read_samples
from .sums import Sum, read_sums


class Skipped(NamedTuple):
    """Samples that were recorded, but cannot be read."""

    event: int
    missing: Sum


class RunEnd(NamedTuple):
    status: str
    outcome: Outcome
    notes: Pairs
    recorded: list[Sum]
    readable: list[Sum]

    @property
    def is_whole(self) -> bool:
        return self.status in ("complete", "failed")


Content = Union[Skipped, Sample, Checkpoint]


class Run:
    def __init__(self) -> None:
        self.description = NO_DESCRIPTION
        self.is_damaged = False
        self._described_as = b""
        self._members: list[list[int]] = []
        self._outcome = NO_OUTCOME
        self._notes: Pairs = []
        self._note_bytes = 0
        self._recorded: list[Sum] = []
        self._readable: list[Sum] = []
        self._yielded: list[Sum] = []  # so far, each as a Sample or in a Skipped

    def describe(self, payload: bytes) -> None:
        """Takes the description from the payload of a segment chunk."""
        content = Columns(payload).content(1, limits.RECORD)
        self.description = read_description(Cursor(content))
        self._described_as = content
        self._members = counted_members(self.description.events)
        self._recorded = self._readable = self._yielded = [Sum()] * len(self.description.events)

    def use(self, header: Header, payload: bytes, dictionaries: Dictionaries) -> list[Content]:
        """Decodes a sound chunk. One that is malformed leaves the run as it was."""
        require((header.position == 0) == (header.kind == SEGMENT), "its position belies its kind")
        if header.kind == SEGMENT:
            require(Columns(payload).content(1, limits.RECORD) == self._described_as,
                    "the description has changed")
        elif header.kind in (DATA, END):
            return self._use_data(header, Columns(payload), dictionaries)
        return []

    def end(self) -> RunEnd:
        lacks_samples = any(readable.samples < recorded.samples
                            for readable, recorded in zip(self._readable, self._recorded))
        status = "damaged" if self.is_damaged or lacks_samples else self._outcome.status
        return RunEnd(status, self._outcome, self._notes, self._recorded, self._readable)

    def _use_data(self, header: Header, columns: Columns,
                  dictionaries: Dictionaries) -> list[Content]:
        outcome = read_outcome(columns.record(2)) if header.kind == END else NO_OUTCOME
        note_content = columns.content(3, limits.NOTE_BYTES)
        note_bytes = limits.NOTE_BYTES.check(self._note_bytes + len(note_content))
        notes = read_notes(note_content, len(self._notes))
        work = limits.work(header.size)
        entries = dictionaries.define(columns, work)

        content: list[Content] = []
        if 72 in columns or 96 in columns or header.kind == END:
            before, held = read_sums(columns, self.description.events, self._recorded)
            rows = sum(here.samples for here in held)
            cells = limits.CELLS.check(rows * sum(map(len, self._members)))
            work.check(rows + cells + entries)
            samples = read_samples(columns, self.description, self._members, dictionaries, held)
            recorded = list(map(Sum.plus, before, held))
            checkpoints = [read_checkpoint(columns, recorded)] if 96 in columns else []

            # Nothing below can fail.
            if samples:
                content += self._skipped(before)
                self._yielded = recorded
            content += samples
            content += checkpoints
            self._recorded = recorded
            self._readable = list(map(Sum.plus, self._readable, held))
        self._outcome = outcome
        self._notes += notes
        self._note_bytes = note_bytes
        return content

    def _skipped(self, before: list[Sum]) -> list[Skipped]:
        return [Skipped(event, stated.minus(yielded))
                for event, (stated, yielded) in enumerate(zip(before, self._yielded))
                if stated.samples > yielded.samples]
