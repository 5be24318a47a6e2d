"""Files that are from a later release, or just past a limit."""

from model import ALL_FIELDS, MEMBER, Event
from scene import MAIN, new_run, phase, sample, whole_run
from wire import (CONSTANT, DATA, DEFLATE, PADDING_COLUMN, Body, deflated, strings, varint,
                  varints)

NEWER = "needs a newer release of tally"


def begun(case, **description):
    run = new_run(**description)
    case.read(run.segment())
    return run


def unsupported_newer_version(case):
    case.read(*whole_run(phases=1))
    segment = new_run(2).segment()
    segment.version = 2
    case.refuse(segment, "unsupported",
                f"it is in format version 2, which {NEWER}; this one reads version 1")


def unsupported_critical_chunk(case):
    run = begun(case)
    case.read(phase(run, 1))
    case.refuse(run.chunk(128, {}, suffix=b"must be understood"), "unsupported",
                f"it has a critical chunk of kind 128, which {NEWER}")


def unsupported_encoding(case):
    chunk = phase(begun(case), 1)
    chunk.columns[66] = Body(4, b"\2")
    case.refuse(chunk, "unsupported", f"column encoding 4 {NEWER}")


def unsupported_time_mode(case):
    chunk = phase(begun(case), 1)
    chunk.columns[72] = varints(1, 1, 2)
    case.refuse(chunk, "unsupported", "its sample times need a newer release of tally")


def past_limit(case, chunk, limit, what):
    case.refuse(chunk, "over_limit", f"past the format's limit of {limit} {what}")


def extents(first=1, **counts):
    names = "names texts modules symbols locations stacks sites threads mappings".split()
    return b"".join(varints(first, counts.get(name, 0)) for name in names)


def rows(run, number, padding=0):
    """A chunk of samples of event 0 that have no fields, and so take no room."""
    columns = {66: [number] + [0] * (len(run.recorded) - 1), 72: varints(1, 1, 0), 74: [ALL_FIELDS]}
    return run.chunk(DATA, columns | {PADDING_COLUMN: bytes(padding)})


def bad_limit_chunk_size(case):
    past_limit(case, begun(case).data().header(2**24 + 1, 0), 2**24, "bytes in a chunk")


def bad_limit_column_size(case):
    chunk = phase(begun(case), 1)
    chunk.columns[66] = Body(DEFLATE, varint(2**24 + 1) + b"never inflated")
    past_limit(case, chunk, 2**24, "bytes in a column")


def bad_limit_record_size(case):
    segment = new_run().segment()
    segment.columns[1] = Body(DEFLATE, varint(2**22 + 1) + b"never inflated")
    past_limit(case, segment, 2**22, "bytes in a column")


def bad_limit_string_length(case):
    chunk = begun(case).chunk(DATA, {8: extents(names=1), 9: deflated(strings("x" * 2**20))})
    past_limit(case, chunk, 2**20 - 1, "bytes in a string")


def bad_limit_events(case):
    run = new_run(events=[Event("e", 0, 0)] * 1025)
    run.encode = deflated
    case.refuse(run.segment(), "over_limit", "past the format's limit on a run's events")


def bad_limit_notes(case):
    chunk = begun(case).chunk(DATA, {3: deflated(strings("x.key", "A note.") * 1025)})
    past_limit(case, chunk, 1024, "notes in a run")


def bad_limit_rows(case):
    past_limit(case, rows(begun(case), 2**16 + 1, padding=1024), 2**16, "samples in a chunk")


def bad_limit_rows_per_byte(case):
    run = begun(case)
    size = len(bytes(rows(new_run(), 1000)))
    past_limit(case, rows(run, 64 * size + 1), 64, "rows per byte of a chunk")


def bad_limit_group_counts(case):
    events = [Event("leader", fields=ALL_FIELDS)] + [Event("m", MEMBER, 0)] * 9
    chunk = rows(begun(case, events=events), 2**19 // 9 + 1, padding=9200)
    past_limit(case, chunk, 2**19, "group counts in a chunk")


def bad_limit_entries_in_chunk(case):
    columns = {8: extents(threads=2**16 + 1), 48: Body(CONSTANT, b"\1")}
    columns[PADDING_COLUMN] = bytes(1024)
    past_limit(case, begun(case).chunk(DATA, columns), 2**16, "entries of a dictionary in a chunk")


def bad_limit_entries_in_segment(case):
    """After a gap the IDs may skip, but no further than they could have counted."""
    run = begun(case)
    run.data()
    case.pass_over(b"", "whole chunks are missing")
    chunk = run.chunk(DATA, {8: extents(2**19 + 1, names=1), 9: strings("f")})
    past_limit(case, chunk, 2**19, "entries of a dictionary in a segment")


def bad_limit_stack_depth(case):
    run = begun(case)
    run.encode = deflated
    past_limit(case, run.data([sample(1, *[MAIN] * 4097)]), 4096, "frames in a stack")
