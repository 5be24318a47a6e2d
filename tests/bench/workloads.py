"""The work that both tools record, and the options that both are given."""

import os

from commands import HERE, output_of

CALL_TREE = "-e task-clock -F 10000 -g -- call_tree 49500"
GXX = f"g++ -O2 -c {HERE}/compile.cc -o /dev/null"
COMPILE = f"-e task-clock -F 4000 -g -- {GXX}"
UNWOUND = f"-e task-clock -F 999 --call-graph dwarf -- {GXX}"
NODE = f"-e task-clock -F 10000 -g -- node {HERE}/script.js"
FLOOD = "-e page-faults -c 1 -d -g -- flood 200000"

# perf's default ring loses samples in a flood. This is the size that tally takes for one.
BIG_RING = "-m 2048"


def perf_data(name, work, options=""):
    """Records with perf, unless an earlier part has."""
    path = f"{name}.data"
    if not os.path.exists(path):
        output_of(f"perf record -q -o {path} {options} {work}")
    return path
