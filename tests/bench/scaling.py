"""Time and memory from 1 to 10 million samples, and time from 1,000 to 10,000 runs."""

import os

from commands import cost_and_memory, cost_of, output_of, perf_samples, totals
from table import duration, megabytes
from workloads import BIG_RING

SIZES = (1_000_000, 10_000_000)
RUNS = (1_000, 10_000)
READERS = ("csv", "folded", "report", "stat")

# Linear and flat, with room for noise. The recorder's queue swells while its encoder waits.
TIME_SLACK = 1.25
MEMORY_SLACK = 1.25
MEMORY_NOISE = 8e6


class Usage:
    """The least of some rounds, for a job of that many samples or runs."""

    def __init__(self, command, size, rounds):
        results = [cost_and_memory(command) for _ in range(rounds)]
        self.cpu = min(cost.cpu for cost, _ in results)
        self.rate = self.cpu / size
        self.peak = min(peak for _, peak in results)

    def __str__(self):
        return f"{duration(self.cpu)}, {megabytes(self.peak)}"

    def is_linear_from(self, small):
        return self.rate <= small.rate * TIME_SLACK

    def is_flat_from(self, small):
        return self.peak <= max(small.peak * MEMORY_SLACK, small.peak + MEMORY_NOISE)


def at_size(faults):
    work = f"-e page-faults -c 1 -g -- call_tree faults {faults}"
    figures = {"record": Usage(f"tally record -q --force -o scale.tally {work}", faults, 1)}
    samples = int(totals("scale.tally")["samples"])
    for reader in READERS:
        figures[reader] = Usage(f"tally {reader} scale.tally", samples, 3)

    output_of(f"perf record -q -o scale.data {BIG_RING} {work}")
    cost_of("sync scale.data")
    importing = "tally import scale.data --force -o scale.tally"
    figures["import"] = Usage(importing, perf_samples("scale.data"), 2)
    os.remove("scale.data")
    return figures


def measure(table):
    table.header("CPU time and peak memory", "At that size", "At ten times that", "Required")
    smaller, larger = (at_size(size) for size in SIZES)
    for name, small in smaller.items():
        large = larger[name]
        is_met = large.is_linear_from(small) and large.is_flat_from(small)
        verdict = table.required(f"{name}'s growth", "linear and flat", is_met)
        table.row(f"`{name}`, {SIZES[0]:,} samples", str(small), str(large), verdict)

    for runs in RUNS:
        output_of(f"tally record -q -n -r {runs} -o {runs}.tally -- true")
    for name in ("info", "stat"):
        small, large = (Usage(f"tally {name} {runs}.tally", runs, 5) for runs in RUNS)
        verdict = table.required(f"{name}'s time for runs", "linear", large.is_linear_from(small))
        table.row(f"`{name}`, {RUNS[0]:,} runs", str(small), str(large), verdict)
