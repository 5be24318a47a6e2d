"""A segment's dictionaries. An entry is a string, or a tuple of its fields."""

from wire import MASK, deltas, references, strings, varints, zigzag

NAMES, TEXTS, MODULES, SYMBOLS, LOCATIONS, STACKS, SITES, THREADS, MAPPINGS = range(9)

# Any anchor is right. This one is not 0, so that a reader which ignores it is found out.
ANCHOR = 0x1100


class Dictionaries:
    def __init__(self):
        self.ids = [{} for _ in range(9)]
        self.unwritten = [[] for _ in range(9)]
        self.symbol_starts = {}
        self.biases = {}

    def first(self, which):
        """The first ID that the next chunk will define."""
        return len(self.ids[which]) - len(self.unwritten[which]) + 1

    def add(self, which, entry):
        if not entry:
            return 0
        if entry not in self.ids[which]:
            self.ids[which][entry] = len(self.ids[which]) + 1
            self.unwritten[which].append(entry)
        return self.ids[which][entry]

    def module(self, module):
        if not module:
            return 0
        texts = self.add(TEXTS, module.path), self.add(TEXTS, module.build_id)
        return self.add(MODULES, (*texts, module.kind, module.offset_kind, ANCHOR))

    def location(self, frame):
        module = self.module(frame.module)
        names = module, self.add(NAMES, frame.function), self.add(TEXTS, frame.file)
        offset, line = self.symbol_starts.setdefault(names, (frame.offset, frame.line))
        symbol = self.add(SYMBOLS, (*names, zigzag(offset - (ANCHOR if module else 0)), line))
        changes = zigzag(frame.offset - offset), zigzag(frame.line - line)
        return self.add(LOCATIONS, (symbol, *changes, frame.flags))

    def site(self, frames):
        stack = 0
        for frame in frames:
            stack = self.add(STACKS, (stack, self.location(frame)))
        return self.add(SITES, (stack,)) if stack else 0

    def thread(self, thread):
        if not thread:
            return 0
        comm = self.add(TEXTS, thread.comm)
        return self.add(THREADS, (comm, thread.pid, thread.tid - thread.pid, thread.flags))

    def predicted_address(self, sample):
        """Defines the sample's mapping, if it is the first to need it."""
        if not sample.stack:
            return 0
        leaf = sample.stack[-1]
        if not leaf.module:
            return leaf.offset
        key = self.thread(sample.thread), self.module(leaf.module)
        bias = self.biases.setdefault(key, (sample.address - leaf.offset) & MASK)
        self.add(MAPPINGS, (*key, bias))
        return leaf.offset + bias

    def take_columns(self):
        """The columns that define whatever has been added since the last call."""
        new, first = self.unwritten, [self.first(which) for which in range(9)]
        self.unwritten = [[] for _ in range(9)]
        if not any(new):
            return {}

        def to(which):
            return lambda ids: references(ids, first[which])

        def parents(ids):
            return [0 if up == own - 1 else up + 1 for own, up in enumerate(ids, first[STACKS])]

        columns = {
            8: b"".join(varints(start, len(entries)) for start, entries in zip(first, new)),
            9: strings(*new[NAMES]),
            10: strings(*new[TEXTS])}
        for which, first_column, transforms in [
            (MODULES, 16, [to(TEXTS), to(TEXTS), list, list, list]),
            (SYMBOLS, 24, [to(MODULES), to(NAMES), to(TEXTS), list, list]),
            (LOCATIONS, 32, [to(SYMBOLS), list, list, list]),
            (STACKS, 40, [parents, to(LOCATIONS)]),
            (SITES, 44, [deltas]),
            (THREADS, 48, [to(TEXTS), deltas, deltas, list]),
            (MAPPINGS, 56, [deltas, list, list]),
        ]:
            for field, transform in enumerate(transforms):
                columns[first_column + field] = transform([entry[field] for entry in new[which]])
        return columns
