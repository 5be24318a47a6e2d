"""Deflate with the fixed codes of RFC 1951. Unlike zlib's, its output is the same everywhere."""

SHORTEST, LONGEST, FARTHEST = 3, 258, 32768
END_OF_BLOCK = 256


def code(number, width):
    return f"{number:0{width}b}"


def extra(number, width):
    return code(number % 2**width, width)[::-1] if width else ""


def symbol(number):
    if number < 144:
        return code(0x30 + number, 8)
    if number < 256:
        return code(0x190 + number - 144, 9)
    return code(number - 256, 7) if number < 280 else code(0xC0 + number - 280, 8)


def match(length, distance):
    rest = length - SHORTEST
    width = max(rest.bit_length() - 3, 0)
    bits = symbol(257 + 4 * width + (rest >> width)) + extra(rest, width)
    if length == LONGEST:
        bits = symbol(285)
    rest = distance - 1
    width = max(rest.bit_length() - 2, 0)
    return bits + code(2 * width + (rest >> width), 5) + extra(rest, width)


def deflate(data):
    pieces = ["110"]  # the last block, with fixed codes
    last_seen = {}
    at = 0
    while at < len(data):
        key = data[at:at + SHORTEST]
        source = last_seen.get(key)
        last_seen[key] = at
        length = 0
        if source is not None and at - source <= FARTHEST:
            most = min(LONGEST, len(data) - at)
            while length < most and data[source + length] == data[at + length]:
                length += 1
        pieces.append(match(length, at - source) if length else symbol(data[at]))
        at += length or 1
    bits = "".join(pieces) + symbol(END_OF_BLOCK)
    return int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")
