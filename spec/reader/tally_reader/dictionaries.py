"""format.md, "Dictionaries" and "What a gap costs"."""

from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Optional, TypeVar

from . import limits
from .columns import Columns
from .errors import require
from .notation import Cursor, add_zigzag, fit32, signed

Entry = TypeVar("Entry")


class Module(NamedTuple):
    id: int
    path: bytes
    build_id: bytes
    kind: int
    offset_kind: int
    anchor: int


class Location(NamedTuple):
    """One frame. A symbol is held as a location without flags."""

    module: Optional[Module]
    offset: int
    function: bytes
    file: bytes
    line: int
    flags: int


@dataclass(frozen=True, eq=False)  # by identity, since comparing parents would recurse too deep
class Stack:
    location: Location
    parent: Optional["Stack"] = field(repr=False)
    depth: int

    def frames(self) -> list[Location]:
        """From the root to the leaf."""
        frames = []
        stack: Optional[Stack] = self
        while stack:
            frames.append(stack.location)
            stack = stack.parent
        return frames[::-1]


class Thread(NamedTuple):
    comm: bytes
    pid: int
    tid: int
    flags: int


LOCATION_TRUNCATED, LOCATION_DAMAGED = 1 << 2, 1 << 3
THREAD_DAMAGED = 1 << 0

LOST_LOCATION = Location(None, 0, b"", b"", 0, LOCATION_DAMAGED)
LOST_STACK = Stack(LOST_LOCATION, None, 1)
LOST_THREAD = Thread(b"", -1, -1, THREAD_DAMAGED)


class Dictionary(Generic[Entry]):
    def __init__(self, name: str) -> None:
        self.name = name
        self.entries: dict[int, Entry] = {}  # one that is lost is left out
        self.new = range(1, 1)  # the IDs that the latest chunk defines


class Dictionaries:
    """The nine dictionaries of one segment."""

    def __init__(self, has_gap: bool) -> None:
        self.has_gap = has_gap
        self.names = Dictionary[bytes]("name")
        self.texts = Dictionary[bytes]("text")
        self.modules = Dictionary[Module]("module")
        self.symbols = Dictionary[Location]("symbol")
        self.locations = Dictionary[Location]("location")
        self.stacks = Dictionary[Stack]("stack")
        self.sites = Dictionary[Stack]("site")
        self.threads = Dictionary[Thread]("thread")
        self.mappings = Dictionary[None]("mapping")  # nothing refers to one by its ID
        self.biases: dict[tuple[int, int], int] = {}  # by the IDs of a thread and a module
        self.names.entries[0] = self.texts.entries[0] = b""
        self._string_bytes = 0

    def find(self, dictionary: Dictionary[Entry], entry_id: int) -> Optional[Entry]:
        """The entry, or None if it is lost."""
        entry = dictionary.entries.get(entry_id)
        if entry is None:
            require(entry_id and self.has_gap, f"{dictionary.name} {entry_id} is not defined")
        return entry

    def define(self, columns: Columns, work: limits.Limit) -> int:
        """Adds the entries of a chunk, and says how many there were."""
        if 8 not in columns:
            return 0
        count = work.check(self._read_extents(columns.record(8)))
        self._define_strings(self.names, columns.content(9))
        self._define_strings(self.texts, columns.content(10))
        self._define_modules(columns)
        self._define_symbols(columns)
        self._define_locations(columns)
        self._define_stacks(columns)
        self._define_sites(columns)
        self._define_threads(columns)
        self._define_mappings(columns)
        return count

    def _read_extents(self, record: Cursor) -> int:
        in_order: list[Dictionary[Any]] = [
            self.names, self.texts, self.modules, self.symbols, self.locations, self.stacks,
            self.sites, self.threads, self.mappings]
        total = 0
        for dictionary in in_order:
            first, count = record.varint(), record.varint()
            expected = dictionary.new.stop
            require(first == expected or (first > expected and self.has_gap),
                    f"the next {dictionary.name} is {expected}, not {first}")
            total += limits.NEW_ENTRIES.check(count)
            limits.ENTRIES.check(first + count - 1)
            dictionary.new = range(first, first + count)
        return total

    def _define_strings(self, dictionary: Dictionary[bytes], content: bytes) -> None:
        self._string_bytes = limits.STRING_BYTES.check(self._string_bytes + len(content))
        cursor = Cursor(content)
        strings = [cursor.string() for _ in dictionary.new]
        require(cursor.at_end(), f"there are more {dictionary.name}s than the extents say")
        dictionary.entries.update(zip(dictionary.new, strings))

    def _follow(self, columns: Columns, column: int, count: int,
                target: Dictionary[Entry]) -> list[Optional[Entry]]:
        """The entries that a column of references names."""
        return [self.find(target, i) for i in columns.references(column, count, target.new.start)]

    def _define_modules(self, columns: Columns) -> None:
        count = len(self.modules.new)
        for own_id, path, build_id, kind, offset_kind, anchor in zip(
            self.modules.new,
            self._follow(columns, 16, count, self.texts),
            self._follow(columns, 17, count, self.texts),
            map(fit32, columns.numbers(18, count)),
            map(fit32, columns.numbers(19, count)),
            columns.numbers(20, count),
        ):
            if path is not None and build_id is not None:
                self.modules.entries[own_id] = Module(
                    own_id, path, build_id, kind, offset_kind, anchor)

    def _define_symbols(self, columns: Columns) -> None:
        count = len(self.symbols.new)
        for own_id, module_id, function, file, offset, line in zip(
            self.symbols.new,
            columns.references(24, count, self.modules.new.start),
            self._follow(columns, 25, count, self.names),
            self._follow(columns, 26, count, self.texts),
            columns.numbers(27, count),
            map(fit32, columns.numbers(28, count)),
        ):
            module = self.find(self.modules, module_id) if module_id else None
            if (module or not module_id) and function is not None and file is not None:
                offset = add_zigzag(module.anchor if module else 0, offset)
                self.symbols.entries[own_id] = Location(module, offset, function, file, line, 0)

    def _define_locations(self, columns: Columns) -> None:
        count = len(self.locations.new)
        symbols = self._follow(columns, 32, count, self.symbols)
        for own_id, symbol, offset, line, flags in zip(
            self.locations.new,
            symbols,
            columns.numbers(33, count),
            columns.numbers(34, count),
            columns.numbers(35, count),
        ):
            if symbol:
                self.locations.entries[own_id] = symbol._replace(
                    offset=add_zigzag(symbol.offset, offset),
                    line=fit32(add_zigzag(symbol.line, line)),
                    flags=fit32(flags),
                )

    def _define_stacks(self, columns: Columns) -> None:
        count = len(self.stacks.new)
        locations = self._follow(columns, 41, count, self.locations)
        for own_id, code, location in zip(
            self.stacks.new,
            columns.numbers(40, count),
            locations,
        ):
            parent_id = (code or own_id) - 1
            require(parent_id < own_id, "a stack does not come after its parent")
            parent = (self.find(self.stacks, parent_id) or LOST_STACK) if parent_id else None
            depth = limits.FRAMES.check(parent.depth + 1 if parent else 1)
            self.stacks.entries[own_id] = Stack(location or LOST_LOCATION, parent, depth)

    def _define_sites(self, columns: Columns) -> None:
        for own_id, stack_id in zip(self.sites.new, columns.deltas(44, len(self.sites.new))):
            if stack := self.find(self.stacks, stack_id):
                self.sites.entries[own_id] = stack

    def _define_threads(self, columns: Columns) -> None:
        count = len(self.threads.new)
        comms = self._follow(columns, 48, count, self.texts)
        for own_id, comm, pid, difference, flags in zip(
            self.threads.new,
            comms,
            map(signed, columns.deltas(49, count)),
            columns.deltas(50, count),
            map(fit32, columns.numbers(51, count)),
        ):
            tid = signed(pid + difference)
            require(-2**31 <= pid < 2**31 and -2**31 <= tid < 2**31, "a PID or TID is too large")
            if comm is not None:
                self.threads.entries[own_id] = Thread(comm, pid, tid, flags)

    def _define_mappings(self, columns: Columns) -> None:
        count = len(self.mappings.new)
        for thread_id, module_id, bias in zip(
            map(fit32, columns.deltas(56, count)),
            columns.numbers(57, count),
            columns.numbers(58, count),
        ):
            if thread_id:
                self.find(self.threads, thread_id)  # it may be lost, but not undefined
            module = self.find(self.modules, module_id) if module_id else None
            if module or not module_id:
                require((thread_id, module_id) not in self.biases, "a mapping is defined twice")
                self.biases[thread_id, module_id] = bias
