"""Files that were sound once: torn, flipped, spliced or mangled."""

import re

from chunks import SUCCESS
from model import LOST_FRAME, LOST_THREAD, Description, Outcome, Thread
from scene import COPY, EMIT, MAIN, PARSE, WORKER, count, ending, new_run, phase, sample, whole_run
from wire import HEADER_SIZE, SYNC

STOPS = "the run stops before its end"
DAMAGED = "these bytes are damaged"
STRAY = "these bytes belong to no run"
VERSION_AT, LENGTH_AT = 4, 19


def joined(chunks):
    return b"".join(map(bytes, chunks))


def flipped(chunk, at=HEADER_SIZE + 9):
    data = bytearray(bytes(chunk))
    data[at] ^= 0x10
    return bytes(data)


def torn_run(case, size):
    *kept, torn, _ = whole_run()
    case.read(*kept)
    case.pass_over(bytes(torn)[:size], STOPS, "incomplete")
    case.end_run()


def bad_torn_between_chunks(case):
    torn_run(case, 0)


def bad_torn_in_header(case):
    torn_run(case, HEADER_SIZE - 1)


def bad_torn_in_payload(case):
    torn_run(case, -1)


def bad_torn_in_first_bytes(case):
    case.pass_over(SYNC[:3], "a run stops within its first bytes", "incomplete")


def bad_torn_then_appended(case):
    torn_run(case, HEADER_SIZE + 5)

    # This one is torn in its description, and still takes a number.
    case.begin_run(Description())
    case.pass_over(bytes(new_run(2).segment())[:40], STOPS, "incomplete")
    case.end_run()
    case.read(*whole_run(3))


def bad_flipped_header(case):
    """Neither a newer version nor a huge length."""
    segment, first, second, third, fourth, end = whole_run(phases=4)
    case.read(segment, first)
    case.pass_over(flipped(second, VERSION_AT) + flipped(third, LENGTH_AT), DAMAGED)
    case.read(fourth, end)


def bad_flipped_payload(case):
    """The reader learns where the damage ends, and how many samples it took, from what follows."""
    segment, first, second, third, end = whole_run(phases=3)
    case.read(segment, first)
    case.pass_over(flipped(second), DAMAGED)
    case.read(third, end)


def bad_flipped_end(case):
    *kept, end = whole_run()
    case.read(*kept)
    case.pass_over(flipped(end), "the end of the run is damaged")
    case.end_run()
    case.read(*whole_run(2))


def bad_missing_chunk(case):
    segment, first, _, third, end = whole_run(phases=3)
    case.read(segment, first)
    case.pass_over(b"", "whole chunks are missing")
    case.read(third, end)


def bad_lost_description(case):
    segment, *rest = whole_run()
    case.begin_run(Description())
    case.pass_over(flipped(segment) + joined(rest),
                   "the run's description is damaged, so none of it can be read")
    case.end_run()
    case.read(*whole_run(2))


def bad_lost_first_segment(case):
    run = new_run()
    case.begin_run(run.description)
    case.pass_over(flipped(run.segment(), 0) + bytes(phase(run, 1)), DAMAGED)
    case.read(run.segment(), phase(run, 2), ending(run, 2))


def bad_lost_segment_chunk(case):
    """The second segment gives the first one's IDs to other names, and must not be mixed up."""
    run = new_run()
    case.read(run.segment(), phase(run, 1))
    case.pass_over(flipped(run.segment()), DAMAGED)
    case.read(run.data([sample(1500, COPY, EMIT, thread=WORKER), sample(1600, PARSE)]),
              ending(run, 2))


def bad_lost_dictionary(case):
    run = new_run()
    caller = EMIT._replace(offset=0x1420, flags=1)
    fresh = PARSE._replace(offset=0x1800, function="fresh")
    case.read(run.segment(), phase(run, 1))
    lost = [sample(0, MAIN, caller, COPY), sample(0, MAIN, PARSE, thread=WORKER)]
    case.pass_over(flipped(run.definitions(lost)), DAMAGED)
    written_and_read = [
        (sample(1100, MAIN, PARSE), {}),
        (sample(1200, MAIN, fresh), {}),
        (sample(1300, MAIN, caller, COPY), dict(stack=[LOST_FRAME], address=None)),
        (sample(1400, MAIN, caller, PARSE), dict(stack=[LOST_FRAME, PARSE])),
        (sample(1500, COPY, caller, fresh), dict(stack=[COPY, LOST_FRAME, fresh])),
        (sample(1600, PARSE, EMIT), dict(stack=[PARSE, LOST_FRAME], address=None)),
        (sample(1700, MAIN, PARSE, thread=WORKER), dict(thread=LOST_THREAD, address=None)),
        (sample(1800, MAIN, COPY, thread=WORKER), dict(thread=LOST_THREAD)),
        (sample(1900, MAIN, PARSE, thread=Thread(42, 44, "worker")), dict(thread=LOST_THREAD))]
    chunk = run.data([written for written, _ in written_and_read])
    chunk.samples = [written._replace(**changes) for written, changes in written_and_read]
    case.read(chunk, run.segment(), run.data([sample(2000, MAIN, caller, COPY, thread=WORKER)]),
              ending(run, 6))


def bad_garbage_around_runs(case):
    case.pass_over(b"Connecting...\n" + SYNC * 9, STRAY)
    segment, first, *rest = whole_run()
    case.read(segment, first)
    case.pass_over(bytes(64), DAMAGED)
    case.read(*rest)
    case.pass_over(bytes(range(256)), STRAY)
    case.read(*whole_run(2))
    case.pass_over(b"\n", STRAY)


def bad_overlapping_headers(case):
    """The second chunk's CRC is right, but it starts in an unsound one and holds a header."""
    run = new_run()
    case.read(run.segment(), phase(run, 1))
    claim = run.chunk(64, {}).header(100, 0)
    wrapper = run.chunk(64, {})
    inner = phase(run, 2)
    wrapper.suffix = bytes(inner)
    case.pass_over(claim, DAMAGED)
    case.pass_over(bytes(wrapper)[:HEADER_SIZE], DAMAGED)
    case.read(inner, ending(run, 2))


def bad_salvaged_copy(case):
    """Every byte is sound, so there is no problem, but neither run is whole."""
    run = new_run()
    case.read(run.segment(), phase(run, 1), run.end(Outcome(2)))
    run = new_run(2)
    run.recorded = [(5, 500)]
    case.read(run.segment(), run.data([sample(7, LOST_FRAME, PARSE, thread=LOST_THREAD)]),
              run.end(SUCCESS._replace(status=3), checkpoint=count(9, 650, final=True)))


def bad_empty(case):
    case.refuse(b"", "not_a_recording", "it is empty")


def bad_text(case):
    case.refuse(b"main;parse 20\nmain;copy 2\n", "not_a_recording", "it is not a tally recording")


def bad_perf_data(case):
    case.refuse(b"PERFILE2" + (16).to_bytes(8, "little"), "not_a_recording",
                "it is a perf.data file, not a tally recording; convert it with `tally import`")


def mangled(case, before, after, how):
    case.refuse(joined(whole_run()).replace(before, after), "not_a_recording",
                f"it is a tally recording mangled by a text-mode transfer ({how}); "
                "copy it again as binary")


def bad_text_mode_to_unix(case):
    mangled(case, b"\r\n", b"\n", "CRLF became LF")


def bad_text_mode_to_windows(case):
    mangled(case, b"\n", b"\r\n", "LF became CRLF")


def bad_text_mode_that_spares_crlf(case):
    """It leaves the sync markers whole, so this is damage rather than no recording."""
    run = new_run()
    case.read(run.segment())
    case.pass_over(re.sub(rb"(?<!\r)\n", b"\r\n", bytes(run.end(samples=[sample(1, MAIN)]))),
                   "a text-mode transfer turned LF into CRLF; copy the file again as binary")
    case.end_run()
