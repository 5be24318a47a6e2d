"""Runs the named parts of the benchmark, or all. Exits 1 if a required figure is missed."""

import os
import sys
import tempfile

import converters
import recorder
import scaling
import sizes
from commands import BUILD, fact, output_of
from table import Table

PARTS = {
    "sizes": sizes.measure,
    "converters": converters.measure,
    "recorder": recorder.measure,
    "scaling": scaling.measure,
}


def main(names):
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"bench: there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    os.environ["PATH"] = f"{BUILD}/bin:{BUILD}/tests/workloads:{os.environ['PATH']}"
    missed = []
    with tempfile.TemporaryDirectory(prefix="tally-bench-") as scratch:
        os.chdir(scratch)
        os.environ["HOME"] = scratch  # perf keeps copies of binaries there
        output_of("tally record -q -n -o machine.tally -- true")
        print(
            f"{fact('machine.tally', 'cpu_model')}, {os.cpu_count()} CPUs,",
            f"Linux {os.uname().release.split('-')[0]}, {output_of('perf --version').strip()},",
            f"load {os.getloadavg()[0]:.1f} at the start.",
        )
        for name in names or PARTS:
            table = Table(name)
            PARTS[name](table)
            missed += table.missed
    if missed:
        sys.exit("bench: missed " + "; ".join(missed))


main(sys.argv[1:])
