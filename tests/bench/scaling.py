"""Time and memory from 1 to 10 million samples, under thousands of distinct stacks."""

import os

from commands import cost_and_memory, cost_of, output_of, perf_samples, totals
from table import duration, megabytes
from workloads import BIG_RING

SIZES = (1_000_000, 10_000_000)
READERS = ("csv", "folded", "report", "stat")

# Linear and flat, with room for noise. The recorder's queue swells while its encoder waits.
TIME_SLACK = 1.25
MEMORY_SLACK = 1.25
MEMORY_NOISE = 8e6


def per_sample(command, samples, rounds):
    results = [cost_and_memory(command) for _ in range(rounds)]
    cpu = min(cost.cpu for cost, _ in results)
    return cpu, cpu / samples, min(peak for _, peak in results)


def at_size(faults):
    work = f"-e page-faults -c 1 -g -- call_tree faults {faults}"
    figures = {"record": per_sample(f"tally record -q --force -o scale.tally {work}", faults, 1)}
    samples = int(totals("scale.tally")["samples"])
    for reader in READERS:
        figures[reader] = per_sample(f"tally {reader} scale.tally", samples, 3)

    output_of(f"perf record -q -o scale.data {BIG_RING} {work}")
    cost_of("sync scale.data")
    importing = "tally import scale.data --force -o scale.tally"
    figures["import"] = per_sample(importing, perf_samples("scale.data"), 2)
    os.remove("scale.data")
    return figures


def measure(table):
    table.header("CPU time and peak memory", *(f"{size:,} samples" for size in SIZES), "Required")
    small, large = (at_size(size) for size in SIZES)
    for name in small:
        (_, small_rate, small_peak), (_, large_rate, large_peak) = small[name], large[name]
        is_met = (
            large_rate <= small_rate * TIME_SLACK
            and large_peak <= max(small_peak * MEMORY_SLACK, small_peak + MEMORY_NOISE)
        )
        cells = [f"{duration(cpu)}, {megabytes(top)}" for cpu, _, top in (small[name], large[name])]
        cells.append(table.required(f"{name}'s growth", "linear and flat", is_met))
        table.row(f"`{name}`", *cells)
