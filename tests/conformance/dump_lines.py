"""The lines of spec/dump.md, made from the model and never from bytes."""

import json
import uuid

from model import ALL_FIELDS, ATTR_FIELDS, FIELDS, OUTCOME_FIELDS, READING_FIELDS
from wire import raw

HEX_IN_ATTR = """config config1 config2 config3 sample_type read_format flags branch_sample_type
    sample_regs_user sample_regs_intr""".split()
STATUSES = "complete failed incomplete damaged"


def to_json(value):
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{to_json(item)}' for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(to_json, value)) + "]"
    if isinstance(value, float):
        return f"{value:.17g}"
    if isinstance(value, int):
        return str(value) if abs(value) < 2**53 else f'"{value}"'
    return json.dumps(raw(value).replace(b"\\x", b"\\x5cx").decode("utf-8", "backslashreplace"))


def name(value, names):
    return names.split()[value] if value < len(names.split()) else value


def flags(value, names):
    bits = [bit for bit in range(32) if value >> bit & 1]
    return [names.split()[bit] if bit < len(names.split()) else 1 << bit for bit in bits]


def known(**values):
    return {key: value for key, value in values.items() if value is not None}


def sums(pair):
    return dict(samples=pair[0], sampled=pair[1])


def attr_object(attr):
    return attr and {
        key: (hex if key in HEX_IN_ATTR else int)(attr.get(key, 0)) for key in ATTR_FIELDS}


def event_object(event):
    return known(
        name=event.name, unit=event.unit, pmu=event.pmu, scale=event.scale,
        flags=flags(event.flags, "sampled not_supported from_rusage group_member"),
        fields=flags(event.fields & ALL_FIELDS, " ".join(FIELDS)),
        requested=attr_object(event.requested), granted=attr_object(event.granted),
        facts=event.facts)


def reading_object(reading, recorded):
    return known(
        flags=flags(reading.get("flags", 0), "lower_bound estimate loss_inexact"),
        **{key: reading.get(key) for key in READING_FIELDS}, **sums(recorded))


class Dump:
    def __init__(self):
        self.lines = []
        self.runs = 0
        self.entries = {}

    def line(self, line_type, **keys):
        self.lines.append(to_json(known(type=line_type, **keys)) + "\n")

    def run(self, run):
        self.runs += 1
        self.line(
            "run", run=self.runs, run_id=str(uuid.UUID(bytes=run.run_id)) * any(run.run_id),
            started_ns=run.started_ns, clock_origin_ns=run.clock_origin_ns,
            time_resolution_ns=run.time_resolution_ns or 1,
            origin=name(run.origin, "other recorded perf_data perf_stat"), command=run.command,
            labels=run.labels, facts=run.facts, events=list(map(event_object, run.events)))

    def segment(self):
        self.entries = {}
        self.line("segment")

    def entry(self, entry_type, **keys):
        ids, text = self.entries.setdefault(entry_type, {}), to_json(keys)
        if text not in ids:
            ids[text] = len(ids) + 1
            self.line(entry_type, id=ids[text], **keys)
        return ids[text]

    def module(self, module):
        return self.entry(
            "module", path=module.path, build_id=module.build_id,
            kind=name(module.kind, "other file kernel vdso jit"),
            offset_kind=name(module.offset_kind, "runtime elf file"))

    def stack(self, frames):
        stack = 0
        for frame in frames:
            location = self.entry(
                "location", module=self.module(frame.module) if frame.module else 0,
                offset=hex(frame.offset), function=frame.function, file=frame.file,
                line=frame.line, flags=flags(frame.flags, "return inlined truncated damaged"))
            stack = self.entry("stack", parent=stack, location=location)
        return stack

    def thread(self, thread):
        return self.entry("thread", pid=thread.pid, tid=thread.tid, comm=thread.comm,
                          flags=flags(thread.flags, "damaged"))

    def sample(self, sample):
        def shown(show, value):
            return None if value is None else show(value)

        self.line(
            "sample", event=sample.event, time_ns=sample.time,
            thread=shown(self.thread, sample.thread), cpu=sample.cpu, period=sample.period,
            stack=shown(self.stack, sample.stack), address=shown(hex, sample.address),
            data_address=shown(hex, sample.data_address), weight=sample.weight,
            counts=sample.counts)

    def checkpoint(self, checkpoint, recorded):
        self.line(
            "checkpoint", time_ns=checkpoint.time, flags=flags(checkpoint.flags, "final"),
            lost_records=checkpoint.lost_records,
            readings=list(map(reading_object, checkpoint.readings, recorded)))

    def end(self, outcome, notes, recorded, readable):
        self.line(
            "end", status=name(outcome.status, STATUSES),
            **{key: outcome.values.get(key) for key in OUTCOME_FIELDS}, facts=outcome.facts,
            notes=notes, recorded=list(map(sums, recorded)), readable=list(map(sums, readable)))
