"""compare_readers.py FIRST_SEED COUNT RECORDING...

Mutates the recordings, and gives each mutant to `tally dump` and to the Python reader, which must
be on PYTHONPATH. Prints a line for each: its seed, tally's exit code and a verdict. A mutant on
which they disagree is kept as SEED.tally.
"""

import contextlib
import io
import itertools
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from mutations import mutate
from tally_reader.command import dump

REFUSED = 1


def in_python(mutant):
    output, messages = io.StringIO(), io.StringIO()
    with contextlib.redirect_stderr(messages):
        exit_code = dump("mutant", io.BytesIO(mutant), output)
    return exit_code, output.getvalue().splitlines(), messages.getvalue()


def in_c(mutant):
    result = subprocess.run(["tally", "dump", "-"], input=mutant, capture_output=True, check=False)
    return result.returncode, result.stdout.decode("ascii").splitlines()


def spans_one_chunk(mutant, line):
    """Whether a line is a problem that spans one chunk, as that for a malformed chunk does."""
    problem = json.loads(line)
    if problem["type"] != "problem" or problem["status"] != "damaged":
        return False
    length = mutant[problem["offset"] + 16:problem["offset"] + 20]
    return problem["length"] == 28 + int.from_bytes(length, "little")


def verdict(mutant, c_exit, c_lines):
    """Only two kinds of difference are allowed, both by format.md in so many words."""
    exit_code, lines, messages = in_python(mutant)
    if (exit_code, lines) == (c_exit, c_lines):
        return "same"
    if c_exit not in (1, 3) or exit_code not in (1, 3):
        return "different"
    shared = os.path.commonprefix([lines, c_lines])

    for stopped, its_lines, others in (exit_code, lines, c_lines), (c_exit, c_lines, lines):
        if stopped == REFUSED and its_lines == shared and others != shared:
            if spans_one_chunk(mutant, others[len(shared)]):
                return "allowed: a chunk with two faults"

    malformed = re.findall(r"at byte (\d+), .* is malformed", messages)
    in_segment = itertools.takewhile(lambda record: record["type"] not in ("segment", "end"),
                                     map(json.loads, reversed(shared)))
    if any(str(record["offset"]) in malformed
           for record in in_segment if record["type"] == "problem"):
        return "allowed: the entries of a malformed chunk"
    return "different"


def main(first_seed, count, *paths):
    recordings = [Path(path).read_bytes() for path in paths]
    for seed in range(int(first_seed), int(first_seed) + int(count)):
        mutant = mutate(random.Random(seed), recordings)
        c_exit, c_lines = in_c(mutant)
        outcome = verdict(mutant, c_exit, c_lines)
        print(seed, c_exit, outcome)
        if outcome == "different":
            Path(f"{seed}.tally").write_bytes(mutant)


if __name__ == "__main__":
    main(*sys.argv[1:])
