"""format.md, "Checkpoints"."""

from typing import NamedTuple

from .columns import Columns
from .notation import add_zigzag
from .sums import Sum

LOW_32 = 2**32 - 1

# Column, bit of "known", name, and the field that it is a zigzag from, if any.
FIELDS = (
    (99, 0, "value", None),
    (100, 1, "reference_ns", None),
    (101, 2, "running_ns", "reference_ns"),
    (102, 3, "twin_value", "value"),
    (103, 3, "twin_running_ns", "running_ns"),
    (104, 4, "tasks", None),
    (105, 5, "cpus", None),
    (106, 6, "lost_samples", None),
    (107, 7, "throttles", None),
    (108, 8, "dropped_samples", None),
    (109, 8, "dropped_sampled", None),
)


class Reading(NamedTuple):
    flags: int
    figures: dict[str, int]  # only those that are known
    recorded: Sum


class Checkpoint(NamedTuple):
    time_ns: int
    flags: int
    lost_records: int
    readings: list[Reading]  # one for each event


def read_checkpoint(columns: Columns, recorded: list[Sum]) -> Checkpoint:
    record = columns.record(96)
    time_ns, flags, lost_records = record.signed_varint(), record.varint(), record.varint()
    known = columns.numbers(97, len(recorded))
    readings = [Reading(own_flags & LOW_32, {}, so_far)
                for own_flags, so_far in zip(columns.numbers(98, len(recorded)), recorded)]
    for column, bit, name, base in FIELDS:
        having = [reading.figures for reading, bits in zip(readings, known) if bits >> bit & 1]
        for figures, code in zip(having, columns.numbers(column, len(having))):
            figures[name] = add_zigzag(figures.get(base, 0), code) if base else code
    return Checkpoint(time_ns, flags & LOW_32, lost_records, readings)
