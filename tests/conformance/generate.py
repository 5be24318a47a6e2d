#!/usr/bin/env python3
"""Usage: generate.py FOLDER

Writes the conformance files of testdata/, and what a reader must make of each. Both come from one
description of the content, by spec/format.md and spec/dump.md. No reader has a part in it.
"""

import sys
from pathlib import Path

import cases_damaged
import cases_good
import cases_malformed
import cases_refused
from case import Case


def all_cases():
    for module in cases_good, cases_damaged, cases_malformed, cases_refused:
        for name, fill in vars(module).items():
            if name.startswith(("good_", "bad_", "unsupported_")):
                case = Case()
                fill(case)
                yield name.replace("_", "-"), case


def write(folder, cases):
    (folder / "expected").mkdir(parents=True, exist_ok=True)
    rows = [("file", "exit", "fault", "offset", "message")]
    for name, case in cases:
        (folder / f"{name}.tally").write_bytes(case.data)
        if case.dump.lines:
            (folder / "expected" / f"{name}.jsonl").write_bytes("".join(case.dump.lines).encode())
        rows += [(f"{name}.tally", case.exit_code, *fault) for fault in case.faults or [("-",) * 3]]
    table = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    (folder / "expected.tsv").write_bytes(table.encode())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write(Path(sys.argv[1]), all_cases())
