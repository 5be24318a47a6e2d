"""Running and timing commands, and asking both tools what a recording holds."""

import csv
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections import namedtuple

BUILD = os.environ["TALLY_BUILD"]
HERE = os.path.dirname(os.path.abspath(__file__))

Cost = namedtuple("Cost", "wall cpu")


def output_of(command):
    result = subprocess.run(shlex.split(command), capture_output=True, check=False)
    if result.returncode:
        sys.exit(f"bench: {command} failed: {result.stderr.decode(errors='replace')}")
    return result.stdout.decode(errors="replace")


def cost_of(command):
    """Seconds, with the output discarded. The CPU time includes the command's children."""
    words = shlex.split(command)
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    child = os.posix_spawnp(words[0], words, os.environ, file_actions=silence)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"bench: {command} failed")
    return Cost(wall, usage.ru_utime + usage.ru_stime)


def in_turn(commands, rounds, measure=cost_of):
    """Each command's results. They take turns after a warm-up, so that drift is shared."""
    results = [[measure(command) for command in commands] for _ in range(rounds + 1)]
    return list(zip(*results[1:]))


def median_cost(costs):
    return Cost(*(statistics.median(column) for column in zip(*costs)))


def cost_and_memory(command):
    """Peak bytes come from GNU time, as a child of Python would start at Python's size."""
    cost = cost_of(f"time -f %M -o peak.txt {command}")
    with open("peak.txt") as peak:
        return cost, int(peak.read()) * 1024


def totals(path):
    """The first sampled event's row of the totals table."""
    rows = csv.DictReader(output_of(f"tally csv --table totals {path}").splitlines())
    return next(row for row in rows if row["samples"])


def fact(path, key):
    return dict(json.loads(output_of(f"tally dump {path}").splitlines()[0])["facts"])[key]


def perf_samples(path):
    return int(re.search(r"SAMPLE events: +(\d+)", output_of(f"perf report --stats -i {path}"))[1])
