"""format.md, "Sums"."""

from typing import NamedTuple

from . import limits
from .columns import Columns
from .errors import require
from .notation import MASK
from .records import SAMPLED, Event


class Sum(NamedTuple):
    """Some samples of one event."""

    samples: int = 0
    sampled: int = 0  # the sum of their periods

    def plus(self, other: "Sum") -> "Sum":
        return Sum(self.samples + other.samples, (self.sampled + other.sampled) & MASK)

    def minus(self, other: "Sum") -> "Sum":
        return Sum(self.samples - other.samples, (self.sampled - other.sampled) & MASK)


def read_sums(columns: Columns, events: list[Event],
              recorded: list[Sum]) -> tuple[list[Sum], list[Sum]]:
    """For each event, what came before the chunk, and what the chunk holds."""
    count = len(events)
    before = list(map(Sum, columns.numbers(64, count), columns.numbers(65, count)))
    held = list(map(Sum, columns.numbers(66, count), columns.numbers(67, count)))
    limits.ROWS.check(sum(here.samples for here in held))
    for event, known, earlier, here in zip(events, recorded, before, held):
        require(earlier.samples < 2**63, "too many samples came before")
        require(earlier.samples > known.samples or earlier == known,
                "the sums contradict those of an earlier chunk")
        require(here.samples or not here.sampled, "there are periods without samples")
        require(event.flags & SAMPLED or not (earlier.samples or here.samples),
                "an event that is not sampled has samples")
    return before, held
