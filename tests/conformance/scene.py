"""The small imaginary program that most cases record."""

from chunks import Run
from model import RETURN, Checkpoint, Description, Event, Frame, Module, Sample, Thread

PROGRAM = Module("/opt/demo/demo", "00c0ffee00112233445566778899aabbccddeeff")
LIBRARY = Module("/opt/demo/libdemo.so", offset_kind=2)
LOADED_AT = {PROGRAM: 0x55550000, LIBRARY: 0x7F0000000000}

MAIN = Frame(PROGRAM, 0x1040, "main", "demo.c", 30, RETURN)
PARSE = Frame(PROGRAM, 0x1210, "parse", "demo.c", 12)
COPY = Frame(LIBRARY, 0x2300, "copy")
EMIT = Frame(PROGRAM, 0x1400, "emit", "emit.c", 7)

LEADER = Thread(42, 42, "demo")
WORKER = Thread(42, 43, "worker")
FAULTS = Event("page-faults")


def new_run(number=1, events=(FAULTS,), **description):
    run_id = bytes.fromhex("0123456789ab4def8011223344") + number.to_bytes(3, "big")
    usual = dict(origin=1, command=["demo"], facts=[("host", "example")])
    return Run(Description(run_id, events=events, **usual | description))


def sample(time, *stack, **fields):
    """A sample with the usual fields, at the address of its leaf."""
    address = LOADED_AT.get(stack[-1].module, 0) + stack[-1].offset if stack else 0
    usual = dict(thread=LEADER, cpu=0, period=100, stack=stack, address=address)
    return Sample(time=time, **usual | fields)


def count(time, *values, final=False):
    """A checkpoint of counters that ran all the time and lost nothing."""
    whole = dict(reference_ns=time, running_ns=time, lost_samples=0, throttles=0)
    return Checkpoint(time, [whole | dict(value=value) for value in values], flags=int(final))


def phase(run, number):
    """The chunk for a microsecond of the program: two samples and a checkpoint."""
    start = number * 1000
    samples = [sample(start - 600, MAIN, PARSE), sample(start - 100, MAIN, COPY)]
    return run.data(samples, count(start, number * 200 + 10))


def ending(run, phases):
    return run.end(checkpoint=count(phases * 1000 + 50, phases * 200 + 25, final=True))


def whole_run(number=1, phases=2):
    run = new_run(number)
    return [run.segment(), *(phase(run, at + 1) for at in range(phases)), ending(run, phases)]
