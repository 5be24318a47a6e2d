#!/usr/bin/env python3
"""Usage: stress.py FOLDER

Writes files that ask much of a reader for their size, for tests/cli/limits.t. Too large to keep,
they are made with zlib, whose bytes may vary.

    legal-*     within every limit of the format
    over-*      past a limit
    damaged-*   malformed, or mostly garbage
"""

import random
import sys
import zlib
from dataclasses import replace
from pathlib import Path

from encode_dictionaries import LOCATIONS, MODULES, NAMES, SITES, STACKS, SYMBOLS, TEXTS, THREADS
from model import MEMBER, Event
from scene import FAULTS, MAIN, count, ending, new_run, phase, sample, whole_run
from wire import (CONSTANT, DATA, DEFLATE, HEADER_SIZE, PADDING_COLUMN, PLAIN, SEGMENT, SYNC, Body,
                  deflated, header, sparse, strings, varint, varints, zigzag)

ROWS, ENTRIES, DEPTH, EVENTS = 2**16, 2**19, 4096, 1024
LONGEST = 2**20 - 1
STACKED = FAULTS._replace(fields=0x1B)  # time, thread, period and stack


def compress(data, flush=zlib.Z_FINISH):
    compressor = zlib.compressobj(wbits=-15)
    return compressor.compress(data) + compressor.flush(flush)


def squeezed(content):
    return deflated(content, compress) if len(content) > 99 else sparse(content)


def same(number):
    return Body(CONSTANT, varint(number))


def consecutive(first, number):
    """As deltas."""
    return [zigzag(first)] + [zigzag(1)] * (number - 1)


def bomb(stated_size):
    """It inflates to 1 GiB."""
    stream = compress(bytes(2**20), zlib.Z_FULL_FLUSH) * 1024 + compress(b"")
    return Body(DEFLATE, varint(stated_size) + stream)


class Builder:
    """One run, from columns. An absent column of references means "the next entry"."""

    def __init__(self, number=1, events=(STACKED,), **description):
        self.run = new_run(number, events, **description)
        self.run.encode = squeezed
        self.chunks = [self.run.segment()]
        self.first = [1] * 9

    def add(self, columns, rows):
        padding = Body(PLAIN, bytes(rows // 64))
        self.chunks.append(self.run.chunk(DATA, columns | {PADDING_COLUMN: padding}))

    def define(self, counts, columns):
        counts = [counts.get(which, 0) for which in range(9)]
        extents = b"".join(varints(*extent) for extent in zip(self.first, counts))
        self.first = [first + number for first, number in zip(self.first, counts)]
        self.add(columns | {8: extents}, sum(counts))

    def samples(self, rows, columns, lanes=1, first_site=1):
        (before, periods), = self.run.recorded
        self.run.recorded = [(before + rows, periods + 100 * rows)]
        self.add({64: [before], 65: [periods], 66: [rows], 67: [100 * rows],
                  72: varints(lanes, first_site, 0), 77: [1000]} | columns, rows)

    def functions(self, names, each=1):
        """Defines `each` locations for each name, in no module."""
        total = len(names) * each
        self.define({NAMES: len(names), SYMBOLS: len(names), LOCATIONS: total}, {
            9: strings(*names), 24: same(1), 26: same(1),
            32: [at // each + 2 for at in range(total)], 33: [2 * at for at in range(total)]})

    def flat_profile(self, rows):
        """A sample in each of the first locations."""
        self.define({STACKS: rows, SITES: rows}, {
            40: same(1), 41: [at + 2 for at in range(rows)], 44: same(zigzag(1))})
        self.samples(rows, {})

    def end(self):
        totals = [periods for _, periods in self.run.recorded]
        return [*self.chunks, self.run.end(checkpoint=count(10**9, *totals, final=True))]


def numbered(number, pattern="f{}"):
    return [pattern.format(at) for at in range(number)]


def legal_deepest_stack():
    """With a sample at every depth."""
    run = Builder()
    run.functions(numbered(DEPTH, "{:x}"))
    run.define({STACKS: DEPTH, SITES: DEPTH}, {
        41: [at + 2 for at in range(DEPTH)], 44: same(zigzag(1))})
    run.samples(DEPTH, {})
    return run.end()


def legal_many_deepest_stacks():
    """They differ only in their leaves."""
    run = Builder()
    run.functions(numbered(ROWS))
    run.define({STACKS: DEPTH - 1}, {41: [at + 2 for at in range(DEPTH - 1)]})
    run.define({STACKS: ROWS, SITES: ROWS}, {
        40: same(DEPTH), 41: [at + 2 for at in range(ROWS)], 44: consecutive(DEPTH, ROWS)})
    run.samples(ROWS, {})
    return run.end()


def legal_longest_names():
    """As many as a segment holds."""
    run = Builder()
    for group in "ab":
        names = [f"{group}{at}".ljust(LONGEST, "x") for at in range(16)]
        run.define({NAMES: 16}, {9: strings(*names)})
    run.define({SYMBOLS: 32, LOCATIONS: 32}, {24: same(1), 25: list(range(2, 34)), 26: same(1)})
    run.flat_profile(32)
    return run.end()


def legal_longest_name_in_every_frame():
    run = Builder()
    run.functions(["x" * LONGEST])
    run.define({STACKS: DEPTH, SITES: 1}, {41: same(2), 44: [zigzag(DEPTH)]})
    run.samples(1, {})
    return run.end()


def legal_longest_name_in_every_location():
    run = Builder()
    run.functions(["x" * LONGEST], each=ROWS)
    run.flat_profile(ROWS)
    return run.end()


def legal_longest_path_in_every_module():
    run = Builder()
    run.define({TEXTS: 1, MODULES: ROWS, SYMBOLS: ROWS, LOCATIONS: ROWS}, {
        10: strings("x" * LONGEST), 16: same(2), 17: same(1), 25: same(1), 26: same(2)})
    run.flat_profile(ROWS)
    return run.end()


def legal_longest_name_in_every_thread():
    run = Builder()
    run.functions(["f"])
    run.define({TEXTS: 1, STACKS: 1, SITES: 1, THREADS: ROWS}, {
        10: strings("x" * LONGEST), 41: same(2), 44: [2], 48: same(2), 49: same(2)})
    run.samples(ROWS, {75: same(2), 83: same(2)}, lanes=ROWS)
    return run.end()


def legal_full_dictionaries():
    run = Builder()
    which = NAMES, TEXTS, MODULES, SYMBOLS, LOCATIONS, STACKS, SITES, THREADS
    for start in range(0, ENTRIES, ROWS):
        names = strings(*(f"{at:x}" for at in range(start, start + ROWS)))
        rising = consecutive(start + 1, ROWS)
        run.define(dict.fromkeys(which, ROWS), {
            9: names, 10: names, 17: same(1), 26: same(1), 40: same(1), 44: rising, 49: rising})
    run.samples(1, {83: [ENTRIES + 1], 75: [zigzag(ENTRIES)]})
    return run.end()


def legal_millions_of_samples():
    run = Builder()
    run.functions(["f"])
    run.flat_profile(1)
    for _ in range(64):
        run.samples(ROWS, {83: same(2)})
    return run.end()


def exploding_symbol(number, doublings):
    """Each template argument is a pair of the one before."""
    name = f"f{number}"
    pairs = "".join(f"S0_IS{at + 1:X}_S{at + 1:X}_E" for at in range(doublings))
    return f"_Z{len(name)}{name}I1PIiiE{pairs}Evv"


def legal_names_that_demangle_hugely():
    run = Builder()
    run.functions([exploding_symbol(at, 10 + at % 5) for at in range(16384)])
    run.flat_profile(16384)
    return run.end()


def legal_most_events():
    events = [Event(name) for name in numbered(EVENTS)]
    run = Builder(events=events)
    samples = [sample(at, MAIN, event=at) for at in range(EVENTS)]
    run.chunks.append(run.run.data(samples))
    return run.end()


def legal_most_events_in_many_checkpoints():
    run = Builder(events=[Event(name, 0, 0) for name in numbered(EVENTS)])
    for at in range(4000):
        run.add({96: varints(zigzag(at), 0, 0), 97: same(1), 99: same(0)}, 0)
    return run.end()


def legal_most_group_counts():
    events = [Event("leader", fields=0x100)] + [Event(e, MEMBER, 0) for e in numbered(EVENTS - 1)]
    run = Builder(events=events)
    rows = 2**19 // (EVENTS - 1)
    run.add({66: [rows, 0], 72: varints(rows, 1, 0)}, rows * EVENTS)
    run.run.recorded[0] = rows, 0
    return run.end()


def legal_many_labels():
    return Builder(labels=[(key, "") for key in numbered(200000)]).end()


def legal_largest_description():
    return Builder(command=["an argument\t\xff"] * ((2**22 - 200) // 15)).end()


def legal_most_notes():
    run = Builder()
    run.add({3: strings(*(text for key in numbered(1024) for text in (key, "n " * 2040)))}, 0)
    return run.end()


def legal_many_segments():
    run = Builder()
    run.functions(["f"])
    run.flat_profile(1)
    template = run.chunks[:]
    for at in range(1, 5000):
        run.chunks += [replace(chunk, sequence=chunk.sequence + 4 * at) for chunk in template]
        run.chunks[-1].columns = template[-1].columns | {64: same(at), 65: same(100 * at)}
    run.run.sequence, run.run.recorded = len(run.chunks), [(5000, 500000)]
    return run.end()


def legal_many_runs():
    """They have no ID, so none is taken for a repeat."""
    run = new_run()
    run.description = run.description._replace(run_id=bytes(16))
    return [b"".join(map(bytes, [run.segment(), phase(run, 1), ending(run, 1)])) * 20000]


def legal_many_runs_all_different():
    return [chunk for at in range(3000) for chunk in Builder(
        at + 1, [Event(f"e{at}")], command=[f"c{at}"], labels=[("commit", f"v{at}")]).end()]


def legal_largest_chunk():
    run = Builder()
    run.chunks.append(run.run.chunk(DATA, {PADDING_COLUMN: Body(PLAIN, bytes(2**24 - 6))}))
    return run.end()


def spoilt(column_id, body):
    segment, data, end = whole_run(phases=1)
    (segment if column_id == 1 else data).columns[column_id] = body
    return segment, data, end


def over_bomb_in_description():
    return spoilt(1, bomb(2**30))


def over_bomb_in_sums():
    return spoilt(66, bomb(2**30))


def over_bomb_in_names():
    return spoilt(9, bomb(2**30))


def over_huge_count_of_samples():
    return spoilt(66, same(2**62))


def over_huge_count_of_names():
    return spoilt(8, varints(1, 2**62) * 9)


def over_text_in_segment():
    run = Builder()
    names = squeezed(strings("x" * LONGEST) * 16)
    for _ in range(20):
        run.define({NAMES: 16}, {9: names})
    return run.end()


def over_bytes_of_notes():
    run = Builder()
    notes = squeezed(strings("key", "x" * LONGEST))
    for _ in range(300):
        run.add({3: notes}, 0)
    return run.end()


def over_stack_depth():
    run = Builder()
    run.functions(["f"])
    run.define({STACKS: ROWS, SITES: 1}, {41: same(2), 44: [zigzag(ROWS)]})
    run.samples(1, {})
    return run.end()


def damaged_bomb_that_hides_its_size():
    return spoilt(66, bomb(1))


def damaged_huge_count_of_arguments():
    return spoilt(1, bytes(20) + varint(2**62))


def around_garbage(garbage):
    return [*whole_run(1), garbage, *whole_run(2)]


def damaged_random_bytes():
    return around_garbage(random.Random(1).randbytes(2**23))


def damaged_sync_markers():
    return around_garbage(SYNC * 2**21)


def damaged_overlapping_headers():
    """Were each one's payload summed, that would be 500 GB."""
    return around_garbage(header(64, 1, 0, 1, 2**22, 0) * (2**23 // HEADER_SIZE))


def damaged_headers_that_outrun_the_file():
    return around_garbage(header(64, 1, 0, 1, 2**24, 0) * (2**23 // HEADER_SIZE))


def damaged_endless_runs():
    """Each header begins a run that has no description."""
    return around_garbage(b"".join(header(SEGMENT, 0, tag, 0, 1, 0) for tag in range(30000)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, make in list(globals().items()):
        if name.startswith(("legal_", "over_", "damaged_")):
            path = Path(sys.argv[1], name.replace("_", "-") + ".tally")
            path.write_bytes(b"".join(map(bytes, make())))
