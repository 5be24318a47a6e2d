"""What a recording says, apart from how it is stored. None means unknown."""

from typing import NamedTuple

SAMPLED, NOT_SUPPORTED, FROM_RUSAGE, MEMBER = 1, 2, 4, 8
FIELDS = "time thread cpu period stack address data_address weight counts".split()
USUAL_FIELDS, ALL_FIELDS = 0x3F, 0x1FF
RETURN, INLINED, TRUNCATED, DAMAGED = 1, 2, 4, 8

ATTR_FIELDS = """type config config1 config2 config3 sample_period sample_type read_format flags
    wakeup bp_type branch_sample_type sample_regs_user sample_stack_user clockid sample_regs_intr
    sample_max_stack""".split()

# Each field with its bit of `known`.
OUTCOME_FIELDS = dict(
    exit_code=0, signal=0, wall_ns=1, user_ns=2, system_ns=2, max_rss_bytes=3, minor_faults=4,
    major_faults=4, voluntary_switches=5, involuntary_switches=5)
READING_FIELDS = dict(
    value=0, reference_ns=1, running_ns=2, twin_value=3, twin_running_ns=3, tasks=4, cpus=5,
    lost_samples=6, throttles=7, dropped_samples=8, dropped_sampled=8)


class Event(NamedTuple):
    name: str
    flags: int = SAMPLED
    fields: int = USUAL_FIELDS
    scale: float = 1.0
    unit: str = ""
    pmu: str = "software"
    requested: dict = None
    granted: dict = None
    facts: tuple = ()


class Description(NamedTuple):
    run_id: bytes = bytes(16)
    started_ns: int = 0
    clock_origin_ns: int = 0
    time_resolution_ns: int = 0
    origin: int = 0
    command: tuple = ()
    labels: tuple = ()
    facts: tuple = ()
    events: tuple = ()


class Module(NamedTuple):
    path: str
    build_id: str = ""
    kind: int = 1
    offset_kind: int = 1


class Frame(NamedTuple):
    module: Module = None
    offset: int = 0
    function: str = ""
    file: str = ""
    line: int = 0
    flags: int = 0


class Thread(NamedTuple):
    pid: int
    tid: int
    comm: str
    flags: int = 0


class Sample(NamedTuple):
    event: int = 0
    time: int = None
    thread: Thread = None
    cpu: int = None
    period: int = None
    stack: tuple = None  # of frames, from the root
    address: int = None
    data_address: int = None
    weight: int = None
    counts: tuple = None


class Checkpoint(NamedTuple):
    time: int
    readings: tuple  # for each event, a dict of READING_FIELDS and perhaps flags
    flags: int = 0
    lost_records: int = 0


class Outcome(NamedTuple):
    status: int
    values: dict = {}  # of OUTCOME_FIELDS
    facts: tuple = ()


LOST_FRAME = Frame(flags=DAMAGED)
LOST_THREAD = Thread(-1, -1, "", 1)
