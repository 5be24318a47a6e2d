"""A recording as lists of plain dicts, for a notebook."""

import os
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Optional, Union

from .dictionaries import LOCATION_DAMAGED, LOCATION_TRUNCATED, THREAD_DAMAGED, Location, Stack
from .notation import Pairs, text
from .records import NO_DESCRIPTION, OUTCOME_FIGURES, Description
from .recovery import Problem, RunStart, read
from .runs import RunEnd
from .samples import Sample

Row = dict[str, object]


@dataclass
class Recording:
    runs: list[Row] = field(default_factory=list)
    samples: list[Row] = field(default_factory=list, repr=False)
    problems: list[str] = field(default_factory=list)  # empty if the recording is whole


class NotWhole(Exception):
    """The recording is damaged or incomplete."""


def load(path: Union[str, "os.PathLike[str]"], salvage: bool = False) -> Recording:
    """Reads a whole file. If it is damaged or incomplete, only salvage=True gives what is left."""
    recording = Recording()
    run = RunStart(0, NO_DESCRIPTION)
    with open(path, "rb") as stream:
        for item in read(stream):
            if isinstance(item, Sample):
                recording.samples.append(_sample(run, item))
            elif isinstance(item, RunStart):
                run = item
            elif isinstance(item, Problem):
                recording.problems.append(str(item))
            elif isinstance(item, RunEnd):
                recording.runs.append(_run(run.number, run.description, item))
                if not item.is_whole:
                    recording.problems.append(f"run {run.number} is {item.status}")
            if recording.problems and not salvage:
                raise NotWhole(f"{os.fspath(path)}: {recording.problems[0]}. "
                               "Pass salvage=True to load what can be read")
    return recording


def _run(number: int, run: Description, end: RunEnd) -> Row:
    return {
        "run": number,
        "run_id": run.run_id or None,
        "started_ns": run.started_ns or None,
        "command": [text(argument) for argument in run.command],
        "labels": _mapping(run.labels),
        "facts": _mapping(run.facts + end.outcome.facts),
        "notes": [text(sentence) for _, sentence in end.notes],
        "status": end.status,
        **{name: end.outcome.figures.get(name) for name in OUTCOME_FIGURES},
    }


def _mapping(pairs: Pairs) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for key, value in pairs:
        mapping.setdefault(text(key), text(value))
    return mapping


def _sample(run: RunStart, sample: Sample) -> Row:
    thread, stack = sample.thread, sample.stack
    leaf = stack.location if stack else None
    comm = text(thread.comm) or None if thread else None
    return {
        "run": run.number,
        "event": text(run.description.events[sample.event].name),
        "time_ns": sample.time_ns,
        "pid": thread.pid if thread and thread.pid != -1 else None,
        "tid": thread.tid if thread and thread.tid != -1 else None,
        "comm": "[damaged]" if thread and thread.flags & THREAD_DAMAGED else comm,
        "cpu": sample.cpu,
        "period": sample.period,
        "module": text(leaf.module.path) if leaf and leaf.module else None,
        "function": _function(leaf) if leaf else None,
        "stack": _frames(stack) if stack else None,
    }


def _function(location: Location) -> Optional[str]:
    if location.flags & LOCATION_DAMAGED:
        return "[damaged]"
    if location.flags & LOCATION_TRUNCATED:
        return "[truncated]"
    return text(location.function) or None


@lru_cache(maxsize=4096)  # so that samples of one stack share its tuple
def _frames(stack: Stack) -> tuple[str, ...]:
    return tuple(_function(frame) or "[unknown]" for frame in stack.frames())
