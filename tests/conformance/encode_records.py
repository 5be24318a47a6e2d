"""Descriptions, outcomes and checkpoints. `tail` is what a later writer might add to a record."""

import struct

from model import ATTR_FIELDS, OUTCOME_FIELDS, READING_FIELDS
from wire import nested, pairs, strings, varint, varints, zigzag

STORED_FROM = dict(running_ns="reference_ns", twin_value="value", twin_running_ns="running_ns")


def known_bits(values, fields):
    return sum({1 << bit for name, bit in fields.items() if name in values})


def attr_record(attr, tail):
    return varints(*(attr.get(name, 0) for name in ATTR_FIELDS)) + tail if attr else b""


def event_record(event, tail):
    return b"".join([
        varints(event.flags, event.fields),
        struct.pack("<d", event.scale),
        strings(event.name, event.unit, event.pmu),
        nested(attr_record(event.requested, tail)),
        nested(attr_record(event.granted, tail)),
        pairs(event.facts),
        tail])


def description_record(run, tail=b""):
    return b"".join([
        run.run_id,
        varints(zigzag(run.started_ns), run.clock_origin_ns, run.time_resolution_ns, run.origin),
        varint(len(run.command)),
        strings(*run.command),
        pairs(run.labels),
        pairs(run.facts),
        varint(len(run.events)),
        *(nested(event_record(event, tail)) for event in run.events),
        tail])


def outcome_record(outcome):
    values = (outcome.values.get(name, 0) for name in OUTCOME_FIELDS)
    known = known_bits(outcome.values, OUTCOME_FIELDS)
    return varints(outcome.status, known, *values) + pairs(outcome.facts)


def stored_reading(reading, name):
    if name in STORED_FROM:
        return zigzag(reading[name] - reading.get(STORED_FROM[name], 0))
    return reading[name]


def checkpoint_columns(checkpoint):
    readings = checkpoint.readings
    columns = {
        96: varints(zigzag(checkpoint.time), checkpoint.flags, checkpoint.lost_records),
        97: [known_bits(reading, READING_FIELDS) for reading in readings],
        98: [reading.get("flags", 0) for reading in readings]}
    for column_id, name in enumerate(READING_FIELDS, 99):
        columns[column_id] = [stored_reading(each, name) for each in readings if name in each]
    return columns
