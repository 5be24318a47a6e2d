"""A run as a series of chunks, which a case may alter before they become bytes."""

import zlib
from dataclasses import dataclass, field

from encode_dictionaries import Dictionaries
from encode_records import checkpoint_columns, description_record, outcome_record
from encode_samples import sample_columns, sums_of
from model import Checkpoint, Outcome
from wire import DATA, END, MASK, SEGMENT, Body, column, header, sparse, strings

SUCCESS = Outcome(0, dict(exit_code=0, signal=0))


@dataclass(eq=False)
class Chunk:
    run: "Run"
    kind: int
    position: int
    sequence: int
    columns: dict  # by ID: bytes, a list of numbers, or a Body that is encoded already
    version: int = 1
    suffix: bytes = b""  # follows the columns

    # What the columns say.
    samples: list = ()
    before: list = None
    checkpoint: Checkpoint = None
    notes: list = ()
    outcome: Outcome = None

    def __bytes__(self):
        bodies = {
            column_id: content if isinstance(content, Body) else self.run.encode(content)
            for column_id, content in sorted(self.columns.items())}
        payload = b"".join(column(*item) for item in bodies.items() if item[1]) + self.suffix
        return self.header(len(payload), zlib.crc32(payload)) + payload

    def header(self, length, crc):
        tag = zlib.crc32(self.run.description.run_id)
        return header(self.kind, self.position, tag, self.sequence, length, crc, self.version)


def add_sums(first, second):
    return [(a + c, (b + d) & MASK) for (a, b), (c, d) in zip(first, second)]


@dataclass(eq=False)
class Run:
    """Each method gives the run's next chunk."""

    description: tuple
    encode: object = sparse
    time_mode: int = 0
    sequence: int = 0
    position: int = 0
    dictionaries: Dictionaries = field(default_factory=Dictionaries)

    def __post_init__(self):
        self.recorded = [(0, 0)] * len(self.description.events)

    def chunk(self, kind, columns, **content):
        self.sequence += 1
        self.position += 1
        return Chunk(self, kind, self.position - 1, self.sequence - 1, columns, **content)

    def segment(self):
        self.position, self.dictionaries = 0, Dictionaries()
        return self.chunk(SEGMENT, {1: description_record(self.description)})

    def definitions(self, samples):
        """Only the entries that some later samples need."""
        sample_columns(samples, self.description, self.dictionaries, self.time_mode)
        return self.chunk(DATA, self.dictionaries.take_columns())

    def data(self, samples=(), checkpoint=None, notes=(), outcome=None):
        columns = {3: b"".join(strings(*note) for note in notes)}
        before = None
        if samples:
            columns |= sample_columns(samples, self.description, self.dictionaries, self.time_mode)
            columns |= self.dictionaries.take_columns()
        if checkpoint:
            columns |= checkpoint_columns(checkpoint)
        if outcome:
            columns[2] = outcome_record(outcome)
        if samples or checkpoint or outcome:
            before, here = self.recorded, sums_of(samples, len(self.recorded))
            self.recorded = add_sums(before, here)
            for column_id, sums in (64, before), (66, here):
                columns[column_id] = [count for count, _ in sums]
                columns[column_id + 1] = [periods for _, periods in sums]
        return self.chunk(END if outcome else DATA, columns, samples=samples, before=before,
                          checkpoint=checkpoint, notes=notes, outcome=outcome)

    def end(self, outcome=SUCCESS, **content):
        return self.data(outcome=outcome, **content)
