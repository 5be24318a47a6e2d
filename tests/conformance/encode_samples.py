"""The columns of a chunk's rows."""

from encode_dictionaries import SITES
from model import ALL_FIELDS, FIELDS, MEMBER
from wire import MASK, deltas, references, varints, zigzag


def sums_of(samples, event_count):
    """For each event: how many samples, and the sum of their periods."""
    sums = [(0, 0)] * event_count
    for sample in samples:
        count, periods = sums[sample.event]
        sums[sample.event] = count + 1, (periods + (sample.period or 0)) & MASK
    return sums


def counted_members(events, leader):
    if events[leader].flags & MEMBER or not events[leader].fields >> FIELDS.index("counts") & 1:
        return range(0)
    end = leader + 1
    while end < len(events) and events[end].flags & MEMBER:
        end += 1
    return range(leader + 1, end)


def lane_of(sample, events, dictionaries):
    has = sum(1 << bit for bit, name in enumerate(FIELDS) if getattr(sample, name) is not None)
    lacks = events[sample.event].fields & ALL_FIELDS & ~has
    return sample.event, lacks, dictionaries.thread(sample.thread), sample.cpu or 0


def changes(rows, value_of, start_of=lambda sample: 0):
    last, codes = {}, []
    for lane, sample in rows:
        value = value_of(sample)
        if value is not None:
            codes.append(zigzag(value - last.get(lane, start_of(sample))))
            last[lane] = value
    return codes


def time_codes(rows, resolution, mode, steps):
    previous, last, codes = 0, {}, []
    for lane, sample in rows:
        if sample.time is None:
            continue
        if mode == 0:
            predicted = previous + steps[sample.event]
        else:
            predicted = last[lane] + steps[sample.event] if lane in last else previous
        previous = last[lane] = sample.time // (resolution or 1)
        codes.append(zigzag(previous - predicted))
    return codes


def sample_columns(samples, run, dictionaries, time_mode):
    events, lanes = run.events, {}
    row_lanes = [
        lanes.setdefault(lane_of(sample, events, dictionaries), len(lanes)) for sample in samples]
    rows = list(zip(row_lanes, samples))
    first_new_site = dictionaries.first(SITES)
    sites = [dictionaries.site(sample.stack) for sample in samples if sample.stack is not None]
    steps = [1000 - 7 * event & MASK for event in range(len(events))]
    mean_periods = [periods // (count or 1) for count, periods in sums_of(samples, len(events))]
    lane_events, lacks, threads, cpus = map(list, zip(*lanes))
    columns = {
        72: varints(len(lanes), first_new_site, time_mode),
        73: lane_events,
        74: lacks,
        75: deltas(threads),
        76: cpus,
        77: steps,
        81: time_codes(rows, run.time_resolution_ns, time_mode, steps),
        82: changes(rows, lambda row: row.period, lambda row: mean_periods[row.event]),
        83: references(sites, first_new_site),
        84: [zigzag(sample.address - dictionaries.predicted_address(sample))
             for sample in samples if sample.address is not None],
        85: changes(rows, lambda row: row.data_address),
        86: changes(rows, lambda row: row.weight)}
    if len(lanes) > 1:
        columns[80] = references(row_lanes, 0)
    for leader in range(len(events)):
        for at, member in enumerate(counted_members(events, leader)):
            columns[1024 + member] = changes(
                rows, lambda row: row.counts[at] if row.event == leader and row.counts else None)
    return columns
