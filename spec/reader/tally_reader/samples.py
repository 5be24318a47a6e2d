"""format.md, "Samples"."""

from dataclasses import dataclass
from typing import Iterator, NamedTuple, Optional

from .columns import Columns
from .dictionaries import LOST_LOCATION, LOST_STACK, LOST_THREAD, Dictionaries, Stack, Thread
from .errors import Unsupported, require
from .notation import MASK, add_zigzag, fit32, signed
from .records import (ADDRESS, COUNTS, CPU, DATA_ADDRESS, PERIOD, STACK, THREAD, TIME, WEIGHT,
                      Description)
from .sums import Sum


@dataclass
class Sample:
    """A row. What is unknown is None."""

    event: int
    fields: int  # those that it has, which tells an unknown thread or stack from one of ID 0
    thread: Optional[Thread]
    cpu: Optional[int]
    time_ns: Optional[int] = None
    period: Optional[int] = None
    stack: Optional[Stack] = None
    address: Optional[int] = None
    data_address: Optional[int] = None
    weight: Optional[int] = None
    counts: Optional[list[int]] = None  # one for each counted member of the event


class Lane(NamedTuple):
    number: int
    event: int
    fields: int
    thread_id: int
    thread: Optional[Thread]
    cpu: Optional[int]


Row = tuple[Lane, Sample]


def read_samples(columns: Columns, description: Description, members: list[list[int]],
                 dictionaries: Dictionaries, held: list[Sum]) -> list[Sample]:
    count = sum(here.samples for here in held)
    require((72 in columns) == (count > 0), "column 72 belies the number of rows")
    if not count:
        return []
    layout = columns.record(72)
    lane_count, first_new_site, time_mode = layout.varint(), layout.varint(), layout.varint()
    require(1 <= lane_count <= count, "there are no lanes, or more lanes than rows")
    if time_mode > 1:
        raise Unsupported(f"samples have time mode {time_mode}")

    lanes = list(_lanes(columns, lane_count, description, dictionaries))
    rows = _rows(columns, lanes, count, held)
    _read_times(columns, _having(rows, TIME), description, time_mode)
    _read_periods(columns, _having(rows, PERIOD), held)
    _read_stacks(columns, _having(rows, STACK), dictionaries, first_new_site)
    _read_addresses(columns, _having(rows, ADDRESS), dictionaries)
    for sample, value in _changes(columns, 85, _having(rows, DATA_ADDRESS)):
        sample.data_address = value
    for sample, value in _changes(columns, 86, _having(rows, WEIGHT)):
        sample.weight = value
    _read_counts(columns, _having(rows, COUNTS), members)
    return [sample for _, sample in rows]


def _lanes(columns: Columns, count: int, description: Description,
           dictionaries: Dictionaries) -> Iterator[Lane]:
    for number, event, lacking, thread_id, cpu in zip(
        range(count),
        columns.numbers(73, count),
        map(fit32, columns.numbers(74, count)),
        map(fit32, columns.deltas(75, count)),
        map(fit32, columns.numbers(76, count)),
    ):
        require(event < len(description.events), "a lane's event does not exist")
        fields = description.events[event].fields & ~lacking
        thread = None
        if not fields & THREAD:
            thread_id = 0
        if thread_id:
            thread = dictionaries.find(dictionaries.threads, thread_id) or LOST_THREAD
        yield Lane(number, event, fields, thread_id, thread, cpu if fields & CPU else None)


def _rows(columns: Columns, lanes: list[Lane], count: int, held: list[Sum]) -> list[Row]:
    rows = []
    found = [0] * len(held)
    for number in columns.references(80, count, 0) if len(lanes) > 1 else [0] * count:
        require(number < len(lanes), "a row's lane does not exist")
        lane = lanes[number]
        found[lane.event] += 1
        rows.append((lane, Sample(lane.event, lane.fields, lane.thread, lane.cpu)))
    require(found == [here.samples for here in held], "the rows do not match their sums")
    return rows


def _having(rows: list[Row], field: int) -> list[Row]:
    return [row for row in rows if row[0].fields & field]


def _changes(columns: Columns, column: int, rows: list[Row],
             start_by_event: Optional[list[int]] = None) -> Iterator[tuple[Sample, int]]:
    latest: dict[int, int] = {}
    for (lane, sample), code in zip(rows, columns.numbers(column, len(rows))):
        start = start_by_event[lane.event] if start_by_event else 0
        latest[lane.number] = add_zigzag(latest.get(lane.number, start), code)
        yield sample, latest[lane.number]


def _read_times(columns: Columns, rows: list[Row], description: Description, mode: int) -> None:
    steps = columns.numbers(77, len(description.events))
    previous = 0
    latest: dict[int, int] = {}
    for (lane, sample), code in zip(rows, columns.numbers(81, len(rows))):
        if mode == 0:
            prediction = previous + steps[lane.event]
        elif lane.number in latest:
            prediction = latest[lane.number] + steps[lane.event]
        else:
            prediction = previous
        previous = latest[lane.number] = add_zigzag(prediction, code)
        sample.time_ns = signed(previous * description.time_resolution_ns)


def _read_periods(columns: Columns, rows: list[Row], held: list[Sum]) -> None:
    means = [here.sampled // here.samples if here.samples else 0 for here in held]
    totals = [0] * len(held)
    for sample, period in _changes(columns, 82, rows, means):
        sample.period = period
        totals[sample.event] = (totals[sample.event] + period) & MASK
    require(totals == [here.sampled for here in held], "the periods do not match their sums")


def _read_stacks(columns: Columns, rows: list[Row], dictionaries: Dictionaries,
                 first_new_site: int) -> None:
    for (_, sample), site in zip(rows, columns.references(83, len(rows), first_new_site)):
        if site:
            sample.stack = dictionaries.find(dictionaries.sites, site) or LOST_STACK


def _read_addresses(columns: Columns, rows: list[Row], dictionaries: Dictionaries) -> None:
    for (lane, sample), code in zip(rows, columns.numbers(84, len(rows))):
        prediction = _predict_address(lane, sample.stack, dictionaries)
        if prediction is not None:
            sample.address = add_zigzag(prediction, code)


def _predict_address(lane: Lane, stack: Optional[Stack],
                     dictionaries: Dictionaries) -> Optional[int]:
    if stack is None:
        return 0
    leaf = stack.location
    if leaf is LOST_LOCATION:  # and not one like it that the file defines
        return None
    if leaf.module is None:
        return leaf.offset
    bias = dictionaries.biases.get((lane.thread_id, leaf.module.id))
    if bias is None:
        require(dictionaries.has_gap, "a row's mapping is not defined")
        return None
    return leaf.offset + bias


def _read_counts(columns: Columns, rows: list[Row], members: list[list[int]]) -> None:
    rows_by_event: list[list[Row]] = [[] for _ in members]
    for row in rows:
        rows_by_event[row[0].event].append(row)
    for own_rows, own_members in zip(rows_by_event, members):
        counts = [[count for _, count in _changes(columns, 1024 + member, own_rows)]
                  for member in own_members]
        for index, (_, sample) in enumerate(own_rows):
            sample.counts = [column[index] for column in counts]
