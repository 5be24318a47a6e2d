"""dump.md: the items of a recording as JSON Lines."""

import json
from typing import Optional, Sequence, TextIO, Union

from .checkpoints import Checkpoint
from .dictionaries import Location, Module, Stack, Thread
from .notation import text
from .records import STACK, THREAD, Event
from .recovery import Item, Problem, RunStart, SegmentStart
from .runs import RunEnd, Skipped
from .samples import Sample

ORIGINS = ("other", "recorded", "perf_data", "perf_stat")
EVENT_FLAGS = ("sampled", "not_supported", "from_rusage", "group_member")
FIELDS = ("time", "thread", "cpu", "period", "stack", "address", "data_address", "weight", "counts")
MODULE_KINDS = ("other", "file", "kernel", "vdso", "jit")
OFFSET_KINDS = ("runtime", "elf", "file")
LOCATION_FLAGS = ("return", "inlined", "truncated", "damaged")
THREAD_FLAGS = ("damaged",)
CHECKPOINT_FLAGS = ("final",)
READING_FLAGS = ("lower_bound", "estimate", "loss_inexact")
HEX_IN_ATTR = {"config", "config1", "config2", "config3", "sample_type", "read_format", "flags",
               "branch_sample_type", "sample_regs_user", "sample_regs_intr"}


def encode(value: object) -> str:
    """A value as JSON. A key whose value is None is left out."""
    if isinstance(value, int):
        return str(value) if abs(value) < 2**53 else f'"{value}"'
    if isinstance(value, float):
        return f"{value:.17g}"
    if isinstance(value, dict):
        members = (f'"{key}":{encode(item)}' for key, item in value.items() if item is not None)
        return "{" + ",".join(members) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(encode, value)) + "]"
    return json.dumps(text(value) if isinstance(value, bytes) else value)


def _name(value: int, names: Sequence[str]) -> Union[str, int]:
    return names[value] if value < len(names) else value


def _flags(bits: int, names: Sequence[str]) -> tuple[Union[str, int], ...]:
    return tuple(names[bit] if bit < len(names) else 1 << bit
                 for bit in range(bits.bit_length()) if bits >> bit & 1)


def _hex(value: Optional[int]) -> Optional[str]:
    return None if value is None else hex(value)


def _attr(attr: Optional[dict[str, int]]) -> Optional[dict[str, object]]:
    if attr is None:
        return None
    return {key: hex(value) if key in HEX_IN_ATTR else value for key, value in attr.items()}


def _event(event: Event) -> dict[str, object]:
    return dict(name=event.name, unit=event.unit, pmu=event.pmu, scale=event.scale,
                flags=_flags(event.flags, EVENT_FLAGS), fields=_flags(event.fields, FIELDS),
                requested=_attr(event.requested), granted=_attr(event.granted), facts=event.facts)


class Dump:
    def __init__(self, output: TextIO) -> None:
        self._output = output
        # For the current segment: the IDs given so far, by type and by what was printed.
        self._ids: dict[str, dict[tuple[object, ...], int]] = {}
        self._stack_ids: dict[Stack, int] = {}

    def write(self, item: Item) -> None:
        if isinstance(item, Sample):
            self._sample(item)
        elif isinstance(item, RunStart):
            self._run(item)
        elif isinstance(item, SegmentStart):
            self._ids, self._stack_ids = {}, {}
            self._line("segment")
        elif isinstance(item, Skipped):
            self._line("skipped", event=item.event, **item.missing._asdict())
        elif isinstance(item, Checkpoint):
            self._checkpoint(item)
        elif isinstance(item, Problem):
            self._line("problem", status=item.status, offset=item.offset, length=item.length)
        else:
            self._end(item)

    def _line(self, line_type: str, **keys: object) -> None:
        self._output.write(encode(dict(type=line_type, **keys)) + "\n")

    def _run(self, start: RunStart) -> None:
        run = start.description
        self._line("run", run=start.number, run_id=run.run_id, started_ns=run.started_ns,
                   clock_origin_ns=run.clock_origin_ns, time_resolution_ns=run.time_resolution_ns,
                   origin=_name(run.origin, ORIGINS), command=run.command, labels=run.labels,
                   facts=run.facts, events=[_event(event) for event in run.events])

    def _sample(self, sample: Sample) -> None:
        thread = self._thread(sample.thread) if sample.fields & THREAD else None
        stack = self._stack(sample.stack) if sample.fields & STACK else None
        self._line("sample", event=sample.event, time_ns=sample.time_ns, thread=thread,
                   cpu=sample.cpu, period=sample.period, stack=stack, address=_hex(sample.address),
                   data_address=_hex(sample.data_address), weight=sample.weight,
                   counts=sample.counts)

    def _checkpoint(self, checkpoint: Checkpoint) -> None:
        readings = [dict(flags=_flags(reading.flags, READING_FLAGS), **reading.figures,
                         **reading.recorded._asdict()) for reading in checkpoint.readings]
        self._line("checkpoint", time_ns=checkpoint.time_ns,
                   flags=_flags(checkpoint.flags, CHECKPOINT_FLAGS),
                   lost_records=checkpoint.lost_records, readings=readings)

    def _end(self, end: RunEnd) -> None:
        self._line("end", status=end.status, **end.outcome.figures, facts=end.outcome.facts,
                   notes=end.notes, recorded=[each._asdict() for each in end.recorded],
                   readable=[each._asdict() for each in end.readable])

    def _entry(self, entry_type: str, **keys: object) -> int:
        """The dump's ID for an entry, which is printed unless one like it has been."""
        ids = self._ids.setdefault(entry_type, {})
        likeness = tuple(keys.values())
        if likeness not in ids:
            ids[likeness] = len(ids) + 1
            self._line(entry_type, id=ids[likeness], **keys)
        return ids[likeness]

    def _thread(self, thread: Optional[Thread]) -> int:
        if thread is None:
            return 0
        return self._entry("thread", pid=thread.pid, tid=thread.tid, comm=thread.comm,
                           flags=_flags(thread.flags, THREAD_FLAGS))

    def _module(self, module: Optional[Module]) -> int:
        if module is None:
            return 0
        return self._entry("module", path=module.path, build_id=module.build_id,
                           kind=_name(module.kind, MODULE_KINDS),
                           offset_kind=_name(module.offset_kind, OFFSET_KINDS))

    def _location(self, location: Location) -> int:
        return self._entry("location", module=self._module(location.module),
                           offset=hex(location.offset), function=location.function,
                           file=location.file, line=location.line,
                           flags=_flags(location.flags, LOCATION_FLAGS))

    def _stack(self, stack: Optional[Stack]) -> int:
        unseen = []
        while stack and stack not in self._stack_ids:
            unseen.append(stack)
            stack = stack.parent
        stack_id = self._stack_ids[stack] if stack else 0
        for inner in reversed(unseen):
            location = self._location(inner.location)
            stack_id = self._entry("stack", parent=stack_id, location=location)
            self._stack_ids[inner] = stack_id
        return stack_id
