"""The command line: print a recording as `tally dump` does, with the same exit codes."""

import argparse
import signal
import sys
from typing import BinaryIO, TextIO

from .dump import Dump
from .errors import NotARecording, Refusal
from .recovery import Problem, RunStart, read
from .runs import RunEnd

WHOLE, FAILED, NOT_WHOLE = 0, 1, 3


def dump(name: str, stream: BinaryIO, output: TextIO) -> int:
    """Writes the dump to output and explanations to standard error, and gives the exit code."""
    lines = Dump(output)
    exit_code = WHOLE
    run = 0
    try:
        for item in read(stream):
            lines.write(item)
            if isinstance(item, RunStart):
                run = item.number
            elif isinstance(item, Problem):
                exit_code = _complain(name, item, NOT_WHOLE)
            elif isinstance(item, RunEnd) and not item.is_whole:
                exit_code = _complain(name, f"run {run} is {item.status}", NOT_WHOLE)
    except Refusal as refusal:
        return _complain(name, refusal, FAILED)
    if run == 0 and exit_code == WHOLE:
        return _complain(name, NotARecording("it holds no run"), FAILED)
    return exit_code


def _complain(name: str, message: object, exit_code: int) -> int:
    print(f"{name}: {message}", file=sys.stderr)
    return exit_code


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 spec/reader",
        description="Print all that a tally recording holds, as JSON Lines.",
        epilog="Exit status: 0 done; 1 failed; 2 usage error; 3 damaged or incomplete.")
    parser.add_argument("file", metavar="FILE", help="the recording, or - for standard input")
    name: str = parser.parse_args().file
    # End quietly on Ctrl-C or a closed pipe, as other filters do.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        with open(0 if name == "-" else name, "rb") as stream:
            with open(1, "w", encoding="ascii", newline="\n", closefd=False) as output:
                return dump(name, stream, output)
    except OSError as error:
        return _complain(name, f"cannot dump it: {error.strerror}", FAILED)
    except MemoryError:
        return _complain(name, "cannot dump it: out of memory", FAILED)
