"""What a faulty writer might make: the checksums are right. Each fault has a run to itself."""

from encode_records import description_record, outcome_record
from fixed_deflate import deflate
from model import Description, Outcome
from scene import COPY, FAULTS, MAIN, PARSE, WORKER, count, ending, new_run, phase, sample
from wire import CONSTANT, DEFLATE, TOKENS, Body, nested, strings, varint, varints, zigzag

MALFORMED = "a chunk is malformed: "
UNDEFINED = "it uses an ID that is not defined"
TOO_WIDE = "a number does not fit in 32 bits"
UNLIKE_SUMS = "its samples do not match its sums"
SUMS_BREAK = "its sums do not follow those before"


def spoil(case, message, columns=None, **fields):
    """A run whose one data chunk has these columns and fields in place of the right ones.

    That chunk defines 3 names, 6 texts, 2 modules, 3 each of symbols, locations and stacks, and 2
    each of sites, threads and mappings. It has 2 rows in 2 lanes, and a checkpoint.
    """
    run = new_run(case.dump.runs + 1)
    case.read(run.segment())
    samples = [sample(400, MAIN, PARSE), sample(900, MAIN, COPY, thread=WORKER)]
    chunk = run.data(samples, count(1000, 210))
    chunk.columns |= columns or {}
    vars(chunk).update(fields)
    case.pass_over(chunk, MALFORMED + message)
    case.read(ending(run, 1))


def bad_malformed_framing(case):
    spoil(case, "it is out of place in its segment", position=7)
    spoil(case, "it is out of place in its segment", kind=1)
    spoil(case, "a column runs past its end", suffix=varints(200, 5 * 8) + b"four")
    spoil(case, "a column runs past its end", suffix=b"\xff" * 9 + b"\x02\0")
    spoil(case, "its columns are out of order", {200: b"x"}, suffix=varints(200, 0))


def bad_malformed_encodings(case):
    wrong_size = "a column does not inflate to its stated size"
    wrong_count = "a column holds the wrong number of values"
    for stated, stream in [(3, deflate(b"\1\2")), (1, deflate(b"\1\2")), (2, b"\x07"),
                           (2, deflate(b"\1\2") + b"\0"), (2, deflate(b"\1\2")[:-1])]:
        spoil(case, wrong_size, {81: Body(DEFLATE, varint(stated) + stream)})
    spoil(case, "a column of bytes is encoded as numbers", {9: Body(CONSTANT, b"\1")})
    for body in b"\1\2\3", b"\1\x80", Body(CONSTANT, b"\1\1"), Body(CONSTANT, b""):
        spoil(case, wrong_count, {81: body})
    spoil(case, "a column of tokens runs past its end", {81: Body(TOKENS, b"\3\1")})
    spoil(case, wrong_size, {81: Body(TOKENS, b"\0" + nested(deflate(b"\1")))})
    for low_bits in b"", b"\0\0":
        spoil(case, "a column's low bits do not match its tokens",
              {81: Body(TOKENS, b"\0" + nested(deflate(b"\x10\1")) + low_bits)})


def bad_malformed_dictionaries(case):
    for extents in varints(2, 0) * 9, varints(0, 0) * 9, varints(1, 0) * 8:
        spoil(case, "its entries do not follow those before", {8: extents})
    for names in strings("a", "b"), strings("a", "b", "c", "d"), strings("a", "b") + b"c":
        spoil(case, "a column holds the wrong number of strings", {9: names})
    spoil(case, UNDEFINED, {25: [0, 0, 9]})
    spoil(case, UNDEFINED, {41: [0, 0, 2**32 + 2]})
    spoil(case, TOO_WIDE, {18: [1, 2**32]})
    spoil(case, TOO_WIDE, {34: [0, 0, zigzag(-1)]})
    spoil(case, TOO_WIDE, {49: [zigzag(2**31), 0]})
    spoil(case, "a location has no symbol", {32: [0, 0, 1]})
    spoil(case, "a stack precedes its parent", {40: [0, 3, 0]})
    spoil(case, "a stack has no location", {41: [0, 0, 1]})
    spoil(case, "a site has no stack", {44: [0, 6]})
    spoil(case, "a mapping is defined twice", {56: [2, 0], 57: [1, 1]})


def bad_malformed_samples(case):
    spoil(case, SUMS_BREAK, {65: [1]})
    spoil(case, SUMS_BREAK, {64: [2**63]})
    spoil(case, SUMS_BREAK, {66: [0], 72: b""})
    spoil(case, UNLIKE_SUMS, {72: b""})
    spoil(case, UNLIKE_SUMS, {66: [0], 67: [0]})
    for header in varints(0, 1, 0), varints(3, 1, 0), varints(2, 1):
        spoil(case, "the header of its samples is unreadable", {72: header})
    spoil(case, "a lane's field is out of range", {73: [0, 1]})
    spoil(case, "a lane's field is out of range", {76: [0, 2**32]})
    spoil(case, "a sample is in a lane that is not defined", {80: [0, 3]})
    spoil(case, "its periods do not match its sums", {82: [0, 2]})
    spoil(case, UNDEFINED, {83: [0, 9]})
    spoil(case, UNDEFINED, {75: [2, 4]})
    spoil(case, "a sample's mapping is not defined", {57: [1, 1]})


def bad_malformed_records(case):
    spoil(case, "a note is cut short", {3: strings("key")})
    spoil(case, "its checkpoint is cut short", {96: varints(2000, 0)})

    failed_but_complete = outcome_record(Outcome(0, dict(exit_code=1, signal=0)))
    for outcome in failed_but_complete, outcome_record(Outcome(4)), bytes(12):
        run = new_run(case.dump.runs + 1)
        case.read(run.segment(), phase(run, 1))
        end = ending(run, 1)
        end.columns[2] = outcome
        case.pass_over(end, MALFORMED + "the run's outcome is unreadable")
        case.end_run()

    run = new_run(case.dump.runs + 1)
    case.read(run.segment(), phase(run, 1))
    again = run.segment()
    again.columns[1] = description_record(run.description._replace(command=["other"]))
    case.dump.segment()
    case.segment = again.sequence
    case.pass_over(again, MALFORMED + "a segment describes its run differently")
    case.read(phase(run, 2), ending(run, 2))

    for scale in 0.0, float("nan"):
        run = new_run(case.dump.runs + 1, events=[FAULTS._replace(scale=scale)])
        case.begin_run(Description())
        case.pass_over(bytes(run.segment()) + bytes(run.end()),
                       "the run's description is damaged, so none of it can be read")
        case.end_run()
