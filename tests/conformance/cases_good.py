"""Sound files. Each function that starts with good_ fills in the file of its name."""

import re
from pathlib import Path

import wire
from chunks import Run
from encode_records import description_record
from model import (ALL_FIELDS, ATTR_FIELDS, FROM_RUSAGE, INLINED, MEMBER, NOT_SUPPORTED,
                   OUTCOME_FIELDS, READING_FIELDS, RETURN, SAMPLED, TRUNCATED, Checkpoint,
                   Description, Event, Frame, Module, Outcome, Sample, Thread)
from scene import (COPY, EMIT, FAULTS, LEADER, MAIN, PARSE, PROGRAM, WORKER, count, ending, new_run,
                   phase, sample, whole_run)
from wire import MASK, Body

ATTR = {name: 17 + at for at, name in enumerate(ATTR_FIELDS)}


def good_example(case):
    module = Module("/bin/demo")
    stack = Frame(module, 0x1040, "main", flags=RETURN), Frame(module, 0x1010, "work")
    run = Run(new_run().description._replace(
        run_id=bytes.fromhex("0123456789ab4def8011223344556677")))
    samples = [Sample(0, time, LEADER, 1, 100, stack, 0x401010) for time in (1000, 1500)]
    case.read(run.segment(), run.data(samples, Checkpoint(2000, [dict(value=250)], flags=1)),
              run.end(Outcome(0, dict(exit_code=0, signal=0, wall_ns=2000))))

    # The bytes are the page's own.
    page = (Path(__file__).parents[2] / "spec/format.md").read_text(encoding="utf-8")
    listing = page.split("## An example")[1].split("```")[1]
    case.data = bytes.fromhex(" ".join(re.findall(r"(?m)^(?:[0-9a-f]{2}(?: |$))+", listing)))


def every_column(encode, time_mode=0):
    """Two chunks of a run in which no column is all zeros."""
    events = [Event("cycles", fields=ALL_FIELDS), Event("instructions", MEMBER, 0), FAULTS]
    run = new_run(events=events)
    run.encode, run.time_mode = encode, time_mode
    chunks, total = [run.segment()], 0
    for start, leaves in (0, [PARSE, COPY, PARSE]), (5000, [EMIT, PARSE, COPY]):
        samples = []
        for at, leaf in enumerate(leaves + [PARSE._replace(offset=0x1204 + start, line=9)]):
            samples.append(sample(
                start + 1003 * at + 17, MAIN, leaf, thread=[LEADER, WORKER][at % 2], cpu=at % 2,
                period=9000 + 313 * at, data_address=0x7FFC0000 - 4096 * at, weight=3**at,
                counts=[20000 + 77 * at]))
            total += samples[-1].period
        samples[2] = samples[2]._replace(address=samples[2].address - 5)
        samples.insert(2, sample(start + 1500, MAIN, COPY, event=2, cpu=None))
        reading = dict(
            value=total + 500, reference_ns=start + 4000, running_ns=start + 3900,
            twin_value=total + 520, twin_running_ns=start + 3890, tasks=2, cpus=2, lost_samples=1,
            throttles=1, dropped_samples=1, dropped_sampled=90, flags=4)
        readings = [reading, dict(value=total * 2), dict(value=start + 150)]
        chunks.append(run.data(samples, Checkpoint(start + 4000, readings, int(start > 0)),
                               [(f"x.at{start}", "A note.")]))
    return chunks + [run.end()]


def good_columns_plain(case):
    case.read(*every_column(wire.plain))


def good_columns_deflated(case):
    case.read(*every_column(wire.deflated))


def good_columns_constant_or_absent(case):
    case.read(*every_column(wire.sparse))


def good_columns_tokens(case):
    case.read(*every_column(wire.tokens))


def good_columns_overlong_varints(case):
    case.read(*every_column(wire.overlong))


def good_columns_tokens_of_every_width(case):
    run = new_run(events=[Event("loads", fields=0x80)])
    run.encode = wire.tokens
    weights = [0]
    for width in range(65):
        code = 0xDA3C96E1F0874B2D >> width
        weights.append(weights[-1] + (code >> 1 ^ -(code & 1)) & MASK)
    case.read(run.segment(), run.end(samples=[Sample(weight=weight) for weight in weights]))


def good_times_predicted_by_lane(case):
    case.read(*every_column(wire.sparse, time_mode=1))


def good_times_rounded_late_and_negative(case):
    run = new_run(time_resolution_ns=1000)
    samples = [sample(time, MAIN, PARSE) for time in (-2000, 0, 7000, 7000, 5000, 9000000)]
    case.read(run.segment(), run.data(samples, count(9000123, 640, final=True)), run.end())


def good_lanes_that_lack_fields(case):
    run = new_run(events=[FAULTS, Event("bare", fields=0)])
    samples = [sample(100, MAIN, PARSE), Sample(event=1), sample(200)._replace(address=0x1234)]
    for at, name in enumerate(["time", "thread", "cpu", "period", "stack", "address"]):
        samples.append(sample(300 + at, MAIN, PARSE)._replace(**{name: None}))
    case.read(run.segment(), run.data(samples + samples[:1]), run.end())


def good_groups(case):
    leader, member = Event("", fields=0x109), Event("", MEMBER, 0)
    kinds = [leader, member, member, Event("", fields=9), member, leader, member]
    kinds += [Event("", MEMBER | SAMPLED, 0x109), member]  # a member has no members of its own
    run = new_run(events=[kind._replace(name=f"e{at}") for at, kind in enumerate(kinds)])
    rows = [(0, [5, 600]), (5, [70, 1, 2]), (3, None), (0, [4, 0]), (0, None), (5, [71, 3, 4]),
            (7, [])]
    samples = [Sample(event, 10 * at, period=10, counts=counts)
               for at, (event, counts) in enumerate(rows)]
    totals = count(99, 35, 9, 600, 11, 1, 20, 141, 4, 6, final=True)
    case.read(run.segment(), run.data(samples, totals), run.end())


def good_counts_only(case):
    events = [
        Event("task-clock", 0, 0, unit="ns", requested=ATTR, granted=ATTR | dict(flags=0x23)),
        Event("cycles", NOT_SUPPORTED, 0, pmu="cpu", requested=ATTR, facts=[("x.why", "no PMU")]),
        Event("context-switches", FROM_RUSAGE, 0),
        Event("power/energy-pkg/", 0, 0, 2.0**-32, "Joules", "power")]
    run = new_run(events=events, started_ns=1700000000123456789, clock_origin_ns=86400 * 10**9,
                  command=["demo", "", "two words"], labels=[("build", "lto"), ("build", "again")])
    readings = [dict(value=950, reference_ns=950, running_ns=950), {}, dict(value=3, flags=1),
                dict(running_ns=400, twin_value=2**33, twin_running_ns=390, flags=2)]
    usage = {name: 1000 + at for at, name in enumerate(OUTCOME_FIELDS)}
    case.read(run.segment(), run.data(checkpoint=count(500, 480, 0, 1, 2**32)),
              run.data(checkpoint=Checkpoint(1000, readings, 1, lost_records=2)),
              run.end(Outcome(0, usage | dict(exit_code=0, signal=0), [("x.late", "fact")])))


def good_frames_of_every_kind(case):
    kernel = Frame(Module("[kernel.kallsyms]", "ab12", 2, 0), 0xFFFFFFFF81000010, "do_fault")
    inlined = PARSE._replace(function="_ZN4demo4peekEv", file="peek.h", line=3, flags=INLINED)
    stacks = [
        (MAIN, PARSE, inlined),
        (MAIN, COPY._replace(flags=RETURN), kernel),
        (Frame(flags=TRUNCATED), MAIN, MAIN, MAIN, PARSE),
        (MAIN, Frame(Module("[vdso]", kind=3), 0x9A0)),
        (MAIN, Frame(Module("[jit]", kind=4, offset_kind=0), 0x7E0010, "JS:hot")),
        (Frame(Module("[anon]", kind=0, offset_kind=0), 0x10), Frame(None, 0xDEAD0000))]
    run = new_run()
    samples = [sample(100 * at, *stack) for at, stack in enumerate(stacks)]
    samples.append(sample(700, MAIN, PARSE, thread=Thread(50, 50, "child"), address=0x66661210))
    case.read(run.segment(), run.data(samples, count(800, 700, final=True)), run.end())


def good_extreme_numbers(case):
    most = 2**32 - 1
    events = [Event("huge", fields=ALL_FIELDS, scale=1.7976931348623157e308,
                    requested=dict.fromkeys(ATTR_FIELDS, MASK)),
              Event("tiny", MEMBER, 0, scale=5e-324)]
    run = new_run(events=events, started_ns=-(2**63), clock_origin_ns=MASK)
    threads = Thread(2**31 - 1, -(2**31), "a"), Thread(-(2**31), 2**31 - 1, "b"), Thread(-1, -1, "")
    times = -(2**63), 2**63 - 1, 2**53 - 1, 2**53, -(2**53), 0
    values = MASK, 0, 2**63, 2**53 - 1, 2**53, 1
    samples = [
        Sample(0, time, threads[at % 3], value & most, value,
               (Frame(PROGRAM, value, "f", "f.c", value & most),), MASK - value, value, value,
               [value])
        for at, (time, value) in enumerate(zip(times, values))]
    readings = [dict.fromkeys(READING_FIELDS, MASK), dict(value=0, twin_value=MASK,
                                                          twin_running_ns=2**63)]
    outcome = Outcome(1, dict.fromkeys(OUTCOME_FIELDS, MASK) | dict(exit_code=most, signal=most))
    case.read(run.segment(), run.data(samples, Checkpoint(2**63 - 1, readings, 1, MASK)),
              run.end(outcome))


def good_names_of_any_bytes(case):
    names = [bytes(range(1, 256)), "żółw \U0001F422", b"\xed\xa0\x80\xc0\x80\xe2\x82", "a\\x41\\",
             '=1+1,"q";\r\n</script>\x1b[31m 7']
    run = new_run(events=[Event(names[2], unit=names[1], pmu=names[3])], command=names,
                  labels=[(names[2], names[4])])
    samples = [sample(at, Frame(Module(name), 0x10, name, name), thread=Thread(7, 7, name))
               for at, name in enumerate(names)]
    case.read(run.segment(), run.data(samples, notes=[(names[3], names[4])]), run.end())


def good_nothing_known(case):
    run = Run(Description())
    case.read(run.segment(), run.data(), run.end(Outcome(0)))


def good_several_segments(case):
    run = new_run()
    later = [sample(2400, MAIN, EMIT, thread=WORKER), sample(2500, MAIN, PARSE)]
    case.read(run.segment(), phase(run, 1), phase(run, 2), run.segment(), run.segment(),
              run.definitions(later), run.data(later), phase(run, 4), ending(run, 4))


def good_several_runs(case):
    failed = new_run(2, events=[Event("task-clock", 0, 0, unit="ns")], labels=[("try", "2")])
    imported = new_run(3, origin=2)
    case.read(*whole_run(1), failed.segment(),
              failed.end(Outcome(1, dict(exit_code=139, signal=11)),
                         checkpoint=count(9, 8, final=True)),
              imported.segment(),
              imported.end(Outcome(0), samples=[sample(5, MAIN, EMIT)], notes=[("x.a", "All.")]))


def good_unknown_chunks(case):
    run, stranger = new_run(), new_run(2)
    case.data += bytes(stranger.chunk(64, {}, suffix=b"before any run"))

    # A sound chunk's payload is never searched, though it holds a whole recording.
    inner = b"".join(map(bytes, whole_run(3, phases=0)))
    case.read(run.segment(), run.chunk(4, {}, suffix=b"\xff not columns"), phase(run, 1),
              run.chunk(127, {}, suffix=inner), run.chunk(0, {}), ending(run, 1))
    case.data += bytes(stranger.chunk(65, {}, suffix=b"after the last run"))


def good_unknown_columns(case):
    segment, data, end = whole_run(phases=1)
    for chunk in segment, data, end:
        chunk.columns |= {0: b"zero", 7: Body(7, b"reserved"), 200: Body(1, b"not deflate"),
                          wire.PADDING_COLUMN: bytes(9), 2**32 + 9: b"no names", MASK: b"last"}

    # Known columns, where the chunk has no use for them.
    segment.columns[72] = data.columns[1] = data.columns[2] = Body(5, b"unused")
    data.columns[80] = data.columns[1024] = end.columns[83] = end.columns[9] = Body(6, b"unused")
    case.read(segment, data, end)


def good_unknown_fields_and_flags(case):
    tail = b"\x81\x01later\0"
    event = Event("future", SAMPLED | 1 << 31, 0x3F | 1 << 20, requested=ATTR, granted=ATTR)
    run = new_run(events=[event], origin=9)
    frame = Frame(Module("/new", kind=77, offset_kind=5), 0x10, "f", flags=RETURN | 1 << 9)
    samples = [sample(1, frame, thread=Thread(1, 1, "t", 6))]
    checkpoint = Checkpoint(2, [dict(value=100, flags=1 << 30)], flags=1 | 1 << 8)
    segment, data, end = run.segment(), run.data(samples, checkpoint), run.end()
    segment.columns[1] = description_record(run.description, tail)
    for column_id in 8, 72, 96:
        data.columns[column_id] += tail
    data.columns[97][0] |= 1 << 9
    end.columns[2] = wire.varints(0, 1 | 1 << 6) + end.columns[2][2:] + tail
    case.read(segment, data, end)
