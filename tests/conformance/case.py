"""A file under construction. Each step adds bytes, and says what a reader must make of them."""

from chunks import add_sums
from dump_lines import Dump
from encode_samples import sums_of
from model import Outcome
from wire import MASK

INCOMPLETE, DAMAGED = 2, 3


class Case:
    def __init__(self):
        self.data = bytearray()
        self.dump = Dump()
        self.exit_code = 0
        self.faults = []  # (class, offset, message)
        self.description = None

    def begin_run(self, description):
        self.description, self.segment, self.notes, self.is_damaged = description, None, [], False
        self.recorded = self.readable = self.accounted = [(0, 0)] * len(description.events)
        self.dump.run(description)

    def end_run(self, outcome=Outcome(INCOMPLETE)):
        if self.is_damaged or self.recorded != self.readable:
            outcome = outcome._replace(status=DAMAGED)
        if outcome.status in (INCOMPLETE, DAMAGED):
            self.exit_code = 3
        self.dump.end(outcome, self.notes, self.recorded, self.readable)
        self.description = None

    def read(self, *chunks):
        """Sound chunks, which must give what they were made from."""
        for chunk in chunks:
            self.data += bytes(chunk)
            if not self.description:
                self.begin_run(chunk.run.description)
            if self.segment != chunk.sequence - chunk.position:
                self.segment = chunk.sequence - chunk.position
                self.dump.segment()
            self.notes += chunk.notes
            if chunk.before is not None:
                self.read_counted(chunk)

    def read_counted(self, chunk):
        here = sums_of(chunk.samples, len(chunk.before))
        self.recorded = add_sums(chunk.before, here)
        self.readable = add_sums(self.readable, here)
        if chunk.samples:
            for event, (stated, seen) in enumerate(zip(chunk.before, self.accounted)):
                if stated[0] > seen[0]:
                    self.dump.line("skipped", event=event, samples=stated[0] - seen[0],
                                   sampled=(stated[1] - seen[1]) & MASK)
            self.accounted = self.recorded
        for sample in chunk.samples:
            self.dump.sample(sample)
        if chunk.checkpoint:
            self.dump.checkpoint(chunk.checkpoint, self.recorded)
        if chunk.outcome:
            self.end_run(chunk.outcome)

    def pass_over(self, data, message, status="damaged"):
        """Bytes that must be reported as one problem."""
        data = bytes(data)
        self.dump.line("problem", status=status, offset=len(self.data), length=len(data))
        self.faults.append((status, len(self.data), message))
        self.data += data
        self.is_damaged = status == "damaged" or bool(self.description) and self.is_damaged
        self.exit_code = 3

    def refuse(self, data, refusal, message):
        """Bytes at which the reading must end."""
        self.faults.append((refusal, len(self.data), message))
        self.data += bytes(data)
        self.exit_code = 1
