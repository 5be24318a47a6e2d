"""Time and memory of reading. The perf.data is imported, so both sides read the same samples."""

import workloads
from commands import BUILD, cost_and_memory, in_turn, median_cost, output_of, perf_samples, totals
from table import duration, megabytes

MEMORY_LIMIT = 32e6

# The IDs of the columns that a converter needs; see the registry in spec/format.md.
TOTALS = "1-3 64-67 96-109"
STACKS = f"{TOTALS} 8-58 72-76 80-80 82-83"
EVERYTHING = "1-2047"

# The converter, its columns, its peer, and how many times faster is required and aimed at.
PEERS = [
    ("folded", STACKS, "perf script", 50, 150),
    ("report", STACKS, "perf report --stdio --no-children -g none", 8, 20),
    ("csv", EVERYTHING, "perf script -G -F time,pid,tid,event,period,ip,sym,dso", 4, 10),
    ("stat", TOTALS, "perf report --stats", 5, 15),
]


def floor(path, columns):
    command = f"{BUILD}/tests/bench/floor {path} {columns}"
    return min(int(output_of(command)) for _ in range(5)) / 1e9


def measure(table):
    theirs = workloads.perf_data("call_tree", workloads.CALL_TREE)
    ours = "imported.tally"
    output_of(f"tally import {theirs} -o {ours}")
    samples = perf_samples(theirs)
    if samples != int(totals(ours)["samples"]):
        raise SystemExit("bench: the two files do not hold the same samples")

    table.header(f"{samples:,} samples", "tally", "perf", "Faster by", "Required", "Aim",
                 "Times the floor", "Memory: tally", "perf")
    for name, columns, peer, required, aim in PEERS:
        commands = [f"tally {name} {ours}", f"{peer} -i {theirs}"]
        our_time, their_time = (median_cost(costs).wall for costs in in_turn(commands, 9))
        our_peak, their_peak = (cost_and_memory(command)[1] for command in commands)
        least = floor(ours, columns)
        table.row(
            f"`{name}`",
            duration(our_time),
            duration(their_time),
            *table.ratio_cells(name, their_time / our_time, required, aim),
            f"{our_time / least:.1f} × {duration(least)}",
            table.required(f"{name}'s memory", megabytes(our_peak), our_peak < MEMORY_LIMIT),
            megabytes(their_peak),
        )
