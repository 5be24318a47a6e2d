"""format.md, "Finding runs": from frames to runs, segments and problems."""

from typing import BinaryIO, Generator, Iterator, NamedTuple, Optional, Union

from .chunks import DATA, END, SEGMENT, Frame, Header, frames
from .dictionaries import Dictionaries
from .errors import Malformed, require
from .records import Description
from .runs import Content, Run, RunEnd


class RunStart(NamedTuple):
    number: int
    description: Description


class SegmentStart(NamedTuple):
    offset: int


class Problem(NamedTuple):
    status: str  # "incomplete" or "damaged"
    offset: int
    length: int
    cause: str

    def __str__(self) -> str:
        return f"{self.status} at byte {self.offset}, for {self.length} bytes: {self.cause}"


Item = Union[RunStart, SegmentStart, Content, Problem, RunEnd]


def read(stream: BinaryIO) -> Iterator[Item]:
    """All that a recording holds, in order. Raises a Refusal where it can be read no further."""
    source = frames(stream)
    runs = 0
    frame: Optional[Frame] = next(source)
    while frame:
        header = frame.header
        begins_run = header is not None and header.kind in (SEGMENT, DATA, END)
        gap_is_in_run = header is not None and begins_run and header.sequence > 0
        if frame.gap_length and not gap_is_in_run:
            yield _gap(frame, frame.gap_is_torn, "these bytes belong to no run")
            frame = frame.without_gap()
        if header and begins_run:
            runs += 1
            frame = yield from _RunFollower(source, header.tag).follow(frame, runs)
        else:
            frame = next(source, None)


def _gap(frame: Frame, is_incomplete: bool, cause: str) -> Problem:
    status = "incomplete" if is_incomplete else "damaged"
    return Problem(status, frame.gap_start, frame.gap_length, cause)


class _RunFollower:
    """Takes the frames of one run."""

    def __init__(self, source: Iterator[Frame], tag: int) -> None:
        self._source = source
        self._tag = tag
        self._expected = 0
        self._run = Run()
        self._segment: Optional[int] = None
        self._dictionaries = Dictionaries(has_gap=False)
        self._problem_since_use = False

    def follow(self, frame: Frame, number: int) -> Generator[Item, None, Frame]:
        """Returns the first frame after the run."""
        frame, is_described = self._find_description(frame)
        yield RunStart(number, self._run.description)

        while is_described and (header := self._continuation(frame)):
            if frame.gap_length or header.sequence != self._expected:
                yield self._report(_gap(frame, False, "chunks are unsound or missing"))
            self._expected = header.sequence + 1
            if frame.payload is not None:
                yield from self._use(frame.start, header, frame.payload)
                if header.kind == END:
                    yield self._run.end()
                    return next(self._source)
            frame = next(self._source)

        cause = "the run has no end" if is_described else "the run has no description"
        yield self._report(_gap(frame, frame.gap_is_torn or not frame.gap_length, cause))
        yield self._run.end()
        return frame.without_gap()

    def _continuation(self, frame: Frame) -> Optional[Header]:
        header = frame.header
        if header and header.tag == self._tag and header.sequence >= self._expected:
            return header
        return None

    def _find_description(self, frame: Frame) -> tuple[Frame, bool]:
        """The frame to go on with, its gap widened, and whether it described the run."""
        start = frame.gap_start
        is_described = has_ended = False
        while not has_ended and (header := self._continuation(frame)):
            if frame.payload is not None and header.kind == SEGMENT:
                try:
                    self._run.describe(frame.payload)
                    is_described = True
                    break
                except Malformed:
                    pass
            has_ended = frame.payload is not None and header.kind == END
            self._expected = header.sequence + 1
            frame = next(self._source)
        is_torn = frame.gap_is_torn and frame.gap_start == start and self._expected == 1
        return frame._replace(gap_start=start, gap_is_torn=is_torn), is_described

    def _use(self, offset: int, header: Header, payload: bytes) -> Iterator[Item]:
        may_begin = header.position == 0 or self._problem_since_use
        if self._segment is None or (header.segment != self._segment and may_begin):
            self._segment = header.segment
            self._dictionaries = Dictionaries(has_gap=header.position > 0)
            yield SegmentStart(offset)
        self._problem_since_use = False
        try:
            require(header.segment == self._segment, "it is not of the current segment")
            yield from self._run.use(header, payload, self._dictionaries)
        except Malformed as fault:
            yield self._report(
                Problem("damaged", offset, header.size, f"the chunk is malformed: {fault}"))

    def _report(self, problem: Problem) -> Problem:
        self._run.is_damaged |= problem.status == "damaged"
        self._dictionaries.has_gap = self._problem_since_use = True
        return problem
