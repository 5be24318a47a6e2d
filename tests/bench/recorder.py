"""What recording costs: starting, slowing the workload, and keeping up with a flood."""

import statistics

from commands import cost_of, in_turn, median_cost, output_of, perf_samples, totals
from table import aimed, duration
from workloads import BIG_RING

TALLY = "tally record -q --force -o recorder.tally"
PERF = "perf record -q -N -B --no-bpf-event"
FAULTS = 2_000_000
WIDEST_ERROR = 2  # percent; a noisier machine shows nothing


def starting(table, name, commands, required, aim):
    ours, theirs = (median_cost(costs).wall for costs in in_turn(commands, 21))
    cells = table.ratio_cells(name, theirs / ours, required, aim)
    table.row(name, duration(ours), duration(theirs), *cells)


def median_and_error(values):
    """With half the width of the median's 95% interval, as a notched box plot has it."""
    low, median, high = statistics.quantiles(values, n=4)
    return median, 1.58 * (high - low) / len(values) ** 0.5


def slowdown(table):
    """The workload times itself. A ring that nobody reads shows the kernel's own share."""
    work = "call_tree paths 100000"
    sampling = f"-e task-clock -F 4000 -g -- {work}"
    commands = [
        work,
        f"{TALLY} {sampling}",
        f"{PERF} -o recorder.data {sampling}",
        f"{PERF} -o recorder.data --overwrite {sampling}",
    ]
    alone, ours, theirs, kernel = in_turn(commands, 41, lambda command: int(output_of(command)))

    def excess(times, baseline):
        return median_and_error([100 * (a - b) / c for a, b, c in zip(times, baseline, alone)])

    def text(times, baseline):
        return "{:+.1f} ± {:.1f}%".format(*excess(times, baseline))

    def is_no_slower_than(baseline):
        median, error = excess(ours, baseline)
        return median <= error <= WIDEST_ERROR

    table.row(
        "slowdown at 4 kHz with stacks",
        text(ours, alone),
        text(theirs, alone),
        f"tally less perf: {text(ours, theirs)}",
        table.required("the slowdown", "no more, within the error", is_no_slower_than(theirs)),
        aimed(f"the kernel's {text(kernel, alone)}", is_no_slower_than(kernel)),
    )


def flood(table):
    work = f"-e page-faults -c 1 -g -- call_tree faults {FAULTS}"
    lost = []

    def measure(command):
        cost = cost_of(command)
        if command.startswith("tally"):
            ledger = totals("recorder.tally")
            lost.append(int(ledger["total"]) - int(ledger["samples"]))
        return cost

    commands = [f"{TALLY} {work}", f"{PERF} -o recorder.data -z {BIG_RING} {work}"]
    ours, theirs = (median_cost(costs).cpu for costs in in_turn(commands, 3, measure))
    table.row(
        f"{FAULTS:,} faults at period 1: CPU time, the workload's included",
        f"{duration(ours)}, {max(lost):,} lost",
        f"`-z`: {duration(theirs)}, {max(0, FAULTS - perf_samples('recorder.data')):,} lost",
        f"{theirs / ours:.2f}x",
        table.required("the flood", "none lost", not any(lost)),
        aimed("less CPU", ours < theirs),
    )


def measure(table):
    table.header("Recorder", "tally", "perf", "Better by", "Required", "Aim")
    sampling = [f"{TALLY} -- true", f"{PERF} -o recorder.data -- true"]
    starting(table, "`record -- true`", sampling, 2.5, 10)
    starting(table, "`record -n -- true`", [f"{TALLY} -n -- true", "perf stat -- true"], 1, 3)
    slowdown(table)
    flood(table)
