"""format.md, "Description, outcome and notes"."""

import math
import struct
import uuid
from typing import NamedTuple, Optional

from . import limits
from .errors import require
from .notation import Cursor, Pairs, fit32

# An event's flags.
SAMPLED, GROUP_MEMBER = 1 << 0, 1 << 3

# The fields that its samples can have.
TIME, THREAD, CPU, PERIOD, STACK, ADDRESS, DATA_ADDRESS, WEIGHT, COUNTS = (1 << n for n in range(9))
KNOWN_FIELDS = 2**9 - 1

ATTR_FIELDS = (
    "type", "config", "config1", "config2", "config3", "sample_period", "sample_type",
    "read_format", "flags", "wakeup", "bp_type", "branch_sample_type", "sample_regs_user",
    "sample_stack_user", "clockid", "sample_regs_intr", "sample_max_stack",
)

STATUSES = ("complete", "failed", "incomplete", "damaged")

# Each figure of an outcome, and the bit that says that it is known.
OUTCOME_FIGURES = {
    "exit_code": 0, "signal": 0, "wall_ns": 1, "user_ns": 2, "system_ns": 2, "max_rss_bytes": 3,
    "minor_faults": 4, "major_faults": 4, "voluntary_switches": 5, "involuntary_switches": 5,
}


class Event(NamedTuple):
    flags: int
    fields: int
    scale: float
    name: bytes
    unit: bytes
    pmu: bytes
    requested: Optional[dict[str, int]]
    granted: Optional[dict[str, int]]
    facts: Pairs


class Description(NamedTuple):
    run_id: str  # empty if unknown
    started_ns: int
    clock_origin_ns: int
    time_resolution_ns: int
    origin: int
    command: list[bytes]
    labels: Pairs
    facts: Pairs
    events: list[Event]


class Outcome(NamedTuple):
    status: str
    figures: dict[str, int]  # only those that are known
    facts: Pairs


NO_DESCRIPTION = Description("", 0, 0, 1, 0, [], [], [], [])
NO_OUTCOME = Outcome("incomplete", {}, [])


def read_description(record: Cursor) -> Description:
    run_id = record.take(16)
    return Description(
        run_id=str(uuid.UUID(bytes=run_id)) if any(run_id) else "",
        started_ns=record.signed_varint(),
        clock_origin_ns=record.varint(),
        time_resolution_ns=record.varint() or 1,
        origin=record.varint32(),
        command=[record.string() for _ in range(record.varint())],
        labels=record.pairs(),
        facts=record.pairs(),
        events=[_event(record.nested()) for _ in range(limits.EVENTS.check(record.varint()))],
    )


def _event(record: Cursor) -> Event:
    event = Event(
        flags=record.varint32(),
        fields=record.varint32() & KNOWN_FIELDS,
        scale=struct.unpack("<d", record.take(8))[0],
        name=record.string(),
        unit=record.string(),
        pmu=record.string(),
        requested=_attr(record.nested()),
        granted=_attr(record.nested()),
        facts=record.pairs(),
    )
    require(0 < event.scale < math.inf, "an event's scale is not finite and above 0")
    return event


def _attr(record: Cursor) -> Optional[dict[str, int]]:
    return None if record.at_end() else {field: record.varint() for field in ATTR_FIELDS}


def counted_members(events: list[Event]) -> list[list[int]]:
    """For each event, the indices of those whose counts its samples hold."""
    members: list[list[int]] = [[] for _ in events]
    leader = None
    for index, event in enumerate(events):
        if not event.flags & GROUP_MEMBER:
            leader = index if event.fields & COUNTS else None
        elif leader is not None:
            members[leader].append(index)
    return members


def read_outcome(record: Cursor) -> Outcome:
    status = record.varint()
    require(status < len(STATUSES), "the outcome has no such status")
    known = record.varint32()
    stored = {name: record.varint() for name in OUTCOME_FIGURES}
    fit32(stored["exit_code"])
    fit32(stored["signal"])
    figures = {name: stored[name] for name, bit in OUTCOME_FIGURES.items() if known >> bit & 1}
    if "exit_code" in figures and status <= 1:
        require((status == 0) == (figures["exit_code"] == 0), "the status belies the exit code")
    return Outcome(STATUSES[status], figures, record.pairs())


def read_notes(content: bytes, earlier: int) -> Pairs:
    cursor = Cursor(content)
    notes = []
    while not cursor.at_end():
        notes.append((cursor.string(), cursor.string()))
        limits.NOTES.check(earlier + len(notes))
    return notes
