"""Bytes per sample. Each tool records the work itself, and only tally's file holds the names."""

import os

import workloads
from commands import output_of, perf_samples, totals
from table import aimed

IDLE_SECONDS = 60

# The name, the work, and how many times smaller than perf -z is required and aimed at.
BUSY = [
    ("call tree", workloads.CALL_TREE, (5, 8)),
    ("g++", workloads.COMPILE, (1.5, 2.5)),
    ("node", workloads.NODE, None),
    ("page faults", workloads.FLOOD, None),
]


def ours(stem, work):
    """Bytes per sample, and samples."""
    output_of(f"tally record -q -o {stem}.own.tally {work}")
    samples = int(totals(f"{stem}.own.tally")["samples"])
    return os.path.getsize(f"{stem}.own.tally") / samples, samples


def against_zstd(table, name, stem, work, targets):
    zstd = workloads.perf_data(f"{stem}.z", work, "-z")
    theirs = os.path.getsize(zstd) / perf_samples(zstd)
    size, samples = ours(stem, work)
    ratio = theirs / size
    cells = table.ratio_cells(name, ratio, *targets) if targets else (f"{ratio:.2f}x", "", "")
    table.row(f"{name}, {samples:,} samples", f"{size:.2f}", f"`-z`: {theirs:.1f}", *cells)
    return size


def busy(table, name, work, targets):
    stem = name.replace(" ", "_")
    size = against_zstd(table, name, stem, work, targets)
    plain = workloads.perf_data(stem, work)
    output_of(f"xz -6 -T1 --keep {plain}")
    theirs = os.path.getsize(f"{plain}.xz") / perf_samples(plain)
    cells = table.ratio_cells(f"{name} against xz", theirs / size, 1, 2)
    table.row("", "", f"`xz -6`: {theirs:.1f}", *cells)


def size_after(command):
    output_of(f"tally record -q --force -o idle.tally -e task-clock -F 99 -- {command}")
    return os.path.getsize("idle.tally")


def coarse(table, resolution):
    source, copy = "call_tree.own.tally", f"{resolution}.tally"
    output_of(f"tally repack --time-resolution {resolution} {source} -o {copy}")
    size = os.path.getsize(copy) / int(totals(copy)["samples"])
    table.row(f"call tree, repacked at {resolution}", f"{size:.2f}", "", "", "", "")


def measure(table):
    table.header("Bytes per sample", "tally", "perf", "Smaller by", "Required", "Aim")
    for entry in BUSY:
        busy(table, *entry)
    against_zstd(table, "g++ with DWARF stacks", "unwound", workloads.UNWOUND, (5, None))
    for resolution in ("1us", "1ms"):
        coarse(table, resolution)

    rate = size_after(f"idle {IDLE_SECONDS}") / IDLE_SECONDS
    required = table.required("the idle process", "under 150", rate < 150)
    table.row("mostly idle: bytes a second", f"{rate:.0f}", "", "", required, "")

    # Most of a sleeper's file is its start, whose size varies by more than a few checkpoints.
    size = size_after("sleep 20")
    count = output_of("tally dump idle.tally").count('"type":"checkpoint"')
    aim = aimed("none while asleep", count <= 3)
    table.row("asleep for 20 s", f"{size:,} in all, {count} checkpoints", "", "", "", aim)
